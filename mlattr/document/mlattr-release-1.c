/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-release-1-private.h>

#include <mlattr/document/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/document/text/mlattr-text-source-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>

#include <xxhash.h>

/* The first release saw a tensor only as a whole attribute, knew the properties of a few
 * operations, and made one constant of a resource and of each entry whose owner it missed. */

typedef struct
{
  const char *name;
  MlattrChosenName chosen;
  guint ordinal; /* for `const_N` */
  guint site;    /* the first that it stood for */
  guint n_sites;
  gboolean is_unowned;
  gboolean has_type;
} Constant;

struct _MlattrRelease1
{
  MlattrSource *source;
  GArray *constants;
  MlattrNameTable names;
  guint *donors; /* for each site: 1 + the constant that covered it, or 0 */
  guint8 *reached_all_users;
};

static const char *const known_operations[] = {
  "arith.constant",
  "builtin.module",
  "func.func",
  "llvm.mlir.constant",
  "llvm.mlir.global",
  "memref.global",
  "ml_program.global",
  "stablehlo.constant",
  "tosa.const",
  "vhlo.constant_v1",
  NULL,
};

static Constant *
get_constant (MlattrRelease1 *self, guint number)
{
  return &g_array_index (self->constants, Constant, number - 1);
}

static void
cover (MlattrRelease1 *self, guint site, guint number)
{
  if (self->donors[site] != 0)
    return;
  self->donors[site] = number;
  get_constant (self, number)->n_sites++;
}

/* Returns 1 + its index. */
static guint
add_constant (MlattrRelease1 *self, Constant constant)
{
  g_array_append_val (self->constants, constant);
  cover (self, constant.site, self->constants->len);
  return self->constants->len;
}

/* The uses of a key with one type were one constant, and every `// -----` ended its scope. Returns
 * where the number of that constant is kept, or NULL if the literal stood alone. */
static guint *
find_alike (GHashTable *numbers, MlattrTextSource *text, const MlattrLiteral *literal, guint index)
{
  const MlattrSite *site = mlattr_source_get_site (&text->source, index);

  if (!site->has_key && site->storage != MLATTR_STORAGE_RESOURCE)
    return NULL;

  g_autoptr (MlattrStringAttr) key = mlattr_text_source_read_key (text, literal);
  g_autoptr (MlattrStringAttr) typed =
      mlattr_string_attr_with_type (key, MLATTR_TYPE (site->type), NULL);
  if (typed == NULL)
    return NULL;
  if (!g_hash_table_contains (numbers, typed))
    g_hash_table_insert (numbers, g_object_ref (typed), g_new0 (guint, 1));
  return g_hash_table_lookup (numbers, typed);
}

static gboolean
had_type (const MlattrLiteral *literal)
{
  if (literal->has_leading_type)
    return FALSE;
  return !literal->is_in_global
         || g_strstr_len (literal->type, literal->text.start - literal->type, "!emitc.") == NULL;
}

static void
list_text (MlattrRelease1 *self, MlattrTextSource *text)
{
  g_autoptr (GHashTable) numbers =
      g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, g_free);

  for (guint i = 0; i < text->outline.literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (text->outline.literals, MlattrLiteral, i);
      guint site = text->site_of_literal[i];

      if (i > 0 && literal->n_markers != literal[-1].n_markers)
        g_hash_table_remove_all (numbers);

      if (literal->kind == MLATTR_LITERAL_PARAMETER)
        continue;

      guint *alike = find_alike (numbers, text, literal, site);
      if (alike != NULL && *alike != 0)
        {
          cover (self, site, *alike);
          continue;
        }

      guint number = add_constant (
          self, (Constant){ .chosen = mlattr_source_get_site (&text->source, site)->name,
                            .ordinal = literal->ordinal,
                            .site = site,
                            .has_type = had_type (literal) });
      if (alike != NULL)
        *alike = number;
    }
}

static gboolean
is_literal (const MlattrEntry *entry)
{
  const char *text = (const char *) entry->data.start;

  if (entry->flavor != MLATTR_FLAVOR_TEXT)
    return TRUE;
  return mlattr_range_get_size (entry->data) > strlen ("sparse<")
         && (strncmp (text, "dense<", 6) == 0 || strncmp (text, "sparse<", 7) == 0);
}

/* Its strip reached all users, and spent one byte too many on the length to be known again. */
static gboolean
was_stripped (const MlattrEntry *entry)
{
  MlattrRange fields;
  guint64 type, length;

  if (mlattr_entry_get_code (entry, &fields) != MLATTR_CODE_DENSE)
    return FALSE;

  fields.start += mlattr_decode_varint (fields.start, fields.end, &type);
  gsize spent = mlattr_decode_varint (fields.start, fields.end, &length);
  return spent == mlattr_measure_varint (length) + 1;
}

static gboolean
was_seen (const MlattrInventory *inventory, const MlattrUse *use, guint name, gboolean is_known)
{
  const MlattrContainer *container = inventory->container;
  guint dialect = mlattr_container_get_operation_name (container, name)->dialect;
  gboolean is_property = g_array_index (inventory->links, MlattrLink, use->first_link).is_properties
                         && mlattr_container_get_operation_name (container, name)->is_registered;

  if (use->is_nested || !is_literal (mlattr_container_get_attribute (container, use->entry)))
    return FALSE;
  if (mlattr_container_get_dialect (container, dialect)->flavor == MLATTR_FLAVOR_VHLO)
    return is_known;
  return is_known || !is_property;
}

/* Returns the number of uses that were seen. @numbers gets the first constant of each entry. */
static guint
list_owned (MlattrRelease1 *self, MlattrBytecodeSource *source, guint *numbers)
{
  g_autoptr (GError) ruled_out = NULL; /* the file was walked when it was opened */
  g_auto (MlattrWalker) walker;
  g_auto (MlattrInventory) inventory;
  const MlattrPlace *place = (const MlattrPlace *) source->places->data;
  guint n_seen = 0;

  mlattr_walker_init (&walker, &source->container, &ruled_out);
  mlattr_inventory_init (&inventory, &source->container, source->kinds);
  while (mlattr_inventory_next (&inventory, &walker))
    {
      if (inventory.uses->len == 0)
        continue;

      g_autoptr (MlattrStringAttr) name =
          mlattr_container_dup_operation_name (&source->container, walker.operation.name);
      gboolean is_known =
          g_strv_contains (known_operations, mlattr_string_attr_get_value (name, NULL) ?: "");
      MlattrRange symbol =
          is_known || !inventory.is_symbol_a_property ? inventory.symbol : (MlattrRange){ NULL };

      for (guint i = 0; i < inventory.uses->len; i++, place++)
        {
          Constant constant = { .ordinal = n_seen, .site = place->first_site, .has_type = TRUE };

          if (!was_seen (&inventory, mlattr_inventory_get_use (&inventory, i),
                         walker.operation.name, is_known))
            continue;

          n_seen++;
          if (source->kinds[place->entry] == MLATTR_TENSOR_RESOURCE && numbers[place->entry] != 0)
            continue;

          constant.chosen = mlattr_bytecode_source_choose_name (source, place->entry, symbol,
                                                                walker.operation.location);
          guint number = add_constant (self, constant);
          if (numbers[place->entry] == 0)
            numbers[place->entry] = number;
        }
    }
  return n_seen;
}

static void
list_bytecode (MlattrRelease1 *self, MlattrBytecodeSource *source)
{
  const MlattrContainer *container = &source->container;
  guint n_sites = source->source.sites->len, parts[2];
  g_autofree guint *numbers = g_new0 (guint, container->attributes->len);
  g_autofree guint *first_sites = g_new0 (guint, container->attributes->len); /* plus 1 */
  guint n_seen = list_owned (self, source, numbers);

  for (guint i = n_sites; i-- > 0;)
    first_sites[mlattr_source_get_site (&source->source, i)->item] = i + 1;
  for (guint i = 0; i < container->attributes->len; i++)
    if (mlattr_get_sparse_parts (container, i, parts))
      first_sites[parts[0]] = first_sites[parts[1]] = 0;

  for (guint i = 0; i < container->attributes->len; i++)
    if (numbers[i] == 0 && first_sites[i] != 0
        && is_literal (mlattr_container_get_attribute (container, i)))
      numbers[i] =
          add_constant (self, (Constant){ .chosen = mlattr_bytecode_source_choose_name (
                                              source, i, (MlattrRange){ NULL }, MLATTR_NO_INDEX),
                                          .ordinal = n_seen + i,
                                          .site = first_sites[i] - 1,
                                          .is_unowned = TRUE,
                                          .has_type = TRUE });

  for (guint i = 0; i < n_sites; i++)
    {
      guint entry = mlattr_source_get_site (&source->source, i)->item;

      if (numbers[entry] == 0 || mlattr_bytecode_source_get_detail (source, i)->literal > 0)
        continue;
      if (get_constant (self, numbers[entry])->is_unowned
          || source->kinds[entry] == MLATTR_TENSOR_RESOURCE
          || was_stripped (mlattr_container_get_attribute (container, entry)))
        {
          cover (self, i, numbers[entry]);
          self->reached_all_users[i] = TRUE;
        }
    }
}

/* Chosen names came first, and generated ones made way for them. */
static void
name_constants (MlattrRelease1 *self, gboolean are_generated)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint i = 0; i < self->constants->len; i++)
    {
      Constant *constant = get_constant (self, i + 1);

      if ((constant->chosen.origin == MLATTR_NAMED_BY_NOTHING) != are_generated)
        continue;

      if (are_generated)
        g_string_printf (name, "const_%u", constant->ordinal);
      else
        mlattr_spell_chosen_name (name, &constant->chosen);
      mlattr_name_table_make_unique (&self->names, NULL, name);
      constant->name = mlattr_name_table_add (&self->names, name->str, i);
    }
}

MlattrRelease1 *
mlattr_release_1_new (MlattrSource *source)
{
  MlattrRelease1 *self = g_new0 (MlattrRelease1, 1);

  self->source = source;
  self->constants = g_array_new (FALSE, FALSE, sizeof (Constant));
  self->donors = g_new0 (guint, source->sites->len);
  self->reached_all_users = g_malloc0 (source->sites->len);
  mlattr_name_table_init (&self->names);

  if (mlattr_source_is_text (source))
    list_text (self, (MlattrTextSource *) source);
  else if (mlattr_source_is_bytecode (source))
    list_bytecode (self, (MlattrBytecodeSource *) source);

  name_constants (self, FALSE);
  name_constants (self, TRUE);
  return self;
}

void
mlattr_release_1_free (MlattrRelease1 *self)
{
  mlattr_name_table_clear (&self->names);
  g_array_unref (self->constants);
  g_free (self->donors);
  g_free (self->reached_all_users);
  g_free (self);
}

const MlattrNameTable *
mlattr_release_1_get_names (MlattrRelease1 *self)
{
  return &self->names;
}

const char *
mlattr_release_1_get_name_from (MlattrRelease1 *self, guint site, const char *chosen)
{
  g_autoptr (GString) stem = g_string_new (NULL);

  if (self->donors[site] == 0)
    return NULL;

  const Constant *constant = get_constant (self, self->donors[site]);
  mlattr_spell_chosen_name (stem, &constant->chosen);
  return constant->site == site && g_str_equal (stem->str, chosen) ? constant->name : NULL;
}

guint
mlattr_release_1_find_site (MlattrRelease1 *self, const char *name)
{
  guint index = mlattr_name_table_find (&self->names, name);

  if (index == MLATTR_NO_INDEX)
    return MLATTR_NO_INDEX;

  const Constant *constant = get_constant (self, index + 1);
  if (constant->is_unowned && constant->n_sites > 1
      && constant->chosen.origin == MLATTR_NAMED_BY_NOTHING)
    return MLATTR_NO_INDEX;
  return constant->site;
}

const char *
mlattr_release_1_get_donor (MlattrRelease1 *self, guint site)
{
  return self->donors[site] != 0 ? get_constant (self, self->donors[site])->name : NULL;
}

gboolean
mlattr_release_1_reached_all_users (MlattrRelease1 *self, guint site)
{
  return self->reached_all_users[site];
}

/* A sum over names and types. Constants without an owner counted only if there were no others. */
char *
mlattr_release_1_dup_fingerprint (MlattrRelease1 *self)
{
  guint64 sums[2] = { 0, 0 };

  for (guint i = 0; i < self->constants->len; i++)
    {
      const Constant *constant = get_constant (self, i + 1);
      MlattrShapedType *type = mlattr_source_get_site (self->source, constant->site)->type;
      g_autofree char *text =
          type != NULL && constant->has_type ? mlattr_describe (type) : g_strdup ("");
      guint64 seed = XXH3_64bits (constant->name, strlen (constant->name));

      sums[constant->is_unowned] += XXH3_64bits_withSeed (text, strlen (text), seed);
    }
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x", sums[0] != 0 ? sums[0] : sums[1]);
}
