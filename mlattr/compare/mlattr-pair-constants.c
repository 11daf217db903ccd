/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-sides-private.h>

#include <mlattr/analysis/mlattr-difference.h>
#include <mlattr/base/mlattr-subsequence-private.h>
#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/source/mlattr-names-private.h>

/* By the authors' names, then by the operations that hold them, and the rest by their order. */

#define NONE MLATTR_NO_INDEX

typedef struct
{
  MlattrSide *side;
  guint count;
  guint8 *is_settled;
  guint8 *is_named; /* by its author, and unlike any other */
  guint8 *has_namesake;
  GArray *open; /* the holdings or the constants that are being paired */
} Constants;

typedef struct
{
  MlattrSides *sides;
  Constants a;
  Constants b;
  GArray *pairs;
} Pairing;

static Constants
constants_new (MlattrSide *side)
{
  guint count = side->source->records->len;
  Constants self = {
    .side = side,
    .count = count,
    .is_settled = g_new0 (guint8, count),
    .is_named = g_new0 (guint8, count),
    .has_namesake = g_new0 (guint8, count),
    .open = g_array_new (FALSE, FALSE, sizeof (guint)),
  };

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *name = mlattr_source_dup_name (side->source, i);

      self.is_named[i] = !mlattr_name_depends_on_order (name)
                         && !mlattr_source_has_repeated_name (side->source, i);
    }
  return self;
}

static void
constants_clear (Constants *self)
{
  g_free (self->is_settled);
  g_free (self->is_named);
  g_free (self->has_namesake);
  g_array_unref (self->open);
}

static guint
get_open (const Constants *self, guint position)
{
  return g_array_index (self->open, guint, position);
}

static guint64
digest_type (Pairing *self, const Constants *constants, guint record)
{
  return mlattr_digest_value (&self->sides->digests,
                              mlattr_source_get_record (constants->side->source, record)->type);
}

static void
add_pair (Pairing *self, guint a, guint b)
{
  if (a != NONE)
    self->a.is_settled[a] = TRUE;
  if (b != NONE)
    self->b.is_settled[b] = TRUE;
  g_array_append_val (self->pairs, ((MlattrPair){ a, b }));
}

static void
pair_by_names (Pairing *self)
{
  for (guint i = 0; i < self->a.count; i++)
    {
      if (!self->a.is_named[i])
        continue;

      g_autofree char *name = mlattr_source_dup_name (self->a.side->source, i);
      guint found = mlattr_source_find_name (self->b.side->source, name);
      g_autofree char *other =
          found != NONE ? mlattr_source_dup_name (self->b.side->source, found) : NULL;

      if (g_strcmp0 (name, other) != 0 || !self->b.is_named[found])
        continue;

      self->a.has_namesake[i] = self->b.has_namesake[found] = TRUE;
      add_pair (self, i, found);
    }
}

/* Holdings */

static const MlattrConstantReference *
get_open_holding (const Constants *self, guint position)
{
  return mlattr_program_get_constant_reference (self->side->program, get_open (self, position));
}

static void
open_holdings (Constants *self, guint operation)
{
  guint count, first = mlattr_side_find_holdings (self->side, operation, &count);

  self->open->len = 0;
  for (guint i = first; i < first + count; i++)
    g_array_append_val (self->open, i);
}

typedef guint64 (*KeyFunc) (Pairing *self, const Constants *constants, guint position);

static guint64
key_by_attribute (Pairing *self, const Constants *constants, guint position)
{
  const char *attribute = get_open_holding (constants, position)->attribute ?: "";

  return mlattr_digest_add_data (0, attribute, strlen (attribute));
}

static guint64
key_by_held_type (Pairing *self, const Constants *constants, guint position)
{
  return digest_type (self, constants, get_open_holding (constants, position)->record);
}

static guint64 *
list_keys (Pairing *self, const Constants *constants, KeyFunc get_key)
{
  guint64 *keys = g_new (guint64, constants->open->len);

  for (guint i = 0; i < constants->open->len; i++)
    keys[i] = get_key (self, constants, i);
  return keys;
}

static GArray *
find_common (Pairing *self, KeyFunc get_key)
{
  g_autofree guint64 *a = list_keys (self, &self->a, get_key);
  g_autofree guint64 *b = list_keys (self, &self->b, get_key);

  return mlattr_find_common_subsequence (a, self->a.open->len, b, self->b.open->len);
}

static void
drop_closed (GArray *open)
{
  guint n_kept = 0;

  for (guint i = 0; i < open->len; i++)
    if (g_array_index (open, guint, i) != NONE)
      g_array_index (open, guint, n_kept++) = g_array_index (open, guint, i);
  g_array_set_size (open, n_kept);
}

/* Two names may have changed places, which shows nowhere else in the program unless they are symbols
 * or their types differ. */
static void
pair_held (Pairing *self, const MlattrConstantReference *a, const MlattrConstantReference *b)
{
  gboolean goes_by_names = self->a.is_named[a->record] && self->b.is_named[b->record]
                           && (self->a.has_namesake[a->record] || self->b.has_namesake[b->record]);

  if (goes_by_names
      && (self->a.side->script == NULL
          || mlattr_source_get_record (self->a.side->source, a->record)->name.origin
                 == MLATTR_NAMED_BY_SYMBOL
          || digest_type (self, &self->a, a->record) != digest_type (self, &self->b, b->record)))
    return;
  add_pair (self, a->record, b->record);
}

static void
pair_open_holdings (Pairing *self, KeyFunc get_key)
{
  g_autoptr (GArray) common = find_common (self, get_key);

  for (guint i = 0; i < common->len; i++)
    {
      MlattrCommonItem item = g_array_index (common, MlattrCommonItem, i);

      pair_held (self, get_open_holding (&self->a, item.a), get_open_holding (&self->b, item.b));
      g_array_index (self->a.open, guint, item.a) = NONE;
      g_array_index (self->b.open, guint, item.b) = NONE;
    }
  drop_closed (self->a.open);
  drop_closed (self->b.open);
}

static gboolean
is_custom (const MlattrSide *side, const MlattrOperationSummary *operation)
{
  if (!mlattr_source_is_text (side->source))
    return FALSE;

  MlattrLexer lexer = mlattr_text_source_peek_at ((MlattrTextSource *) side->source, NULL);
  lexer.p = lexer.start + operation->start;
  if (operation->has_results)
    lexer.p = MIN (mlattr_find_any (lexer.p, lexer.end, "=") + 1, lexer.end);
  return mlattr_lexer_peek (&lexer) != '"';
}

/* VHLO and the generic form have tensors for what custom syntax spells as `dims = [1, 0]`. */
static gboolean
may_spell_tensors_otherwise (MlattrSides *sides, MlattrPair pair)
{
  const MlattrOperationSummary *a = mlattr_get_operation_summary (sides->a.program, pair.a);
  const MlattrOperationSummary *b = mlattr_get_operation_summary (sides->b.program, pair.b);

  return !g_str_equal (a->name, b->name) || is_custom (&sides->a, a) != is_custom (&sides->b, b);
}

static void
excuse_open_holdings (Constants *self)
{
  for (guint i = 0; i < self->open->len; i++)
    {
      guint record = get_open_holding (self, i)->record;
      g_autoptr (MlattrConstant) constant =
          mlattr_document_get_constant (self->side->document, record, NULL);

      self->is_settled[record] |= !mlattr_constant_is_weight (constant);
    }
}

static void
pair_holdings (Pairing *self, MlattrPair operations)
{
  open_holdings (&self->a, operations.a);
  open_holdings (&self->b, operations.b);
  if (self->a.open->len == 0 && self->b.open->len == 0)
    return;

  if (self->a.open->len != 1 || self->b.open->len != 1)
    {
      pair_open_holdings (self, key_by_attribute);
      pair_open_holdings (self, key_by_held_type);
    }

  if (self->a.open->len == 1 && self->b.open->len == 1)
    pair_held (self, get_open_holding (&self->a, 0), get_open_holding (&self->b, 0));
  else if (may_spell_tensors_otherwise (self->sides, operations))
    {
      excuse_open_holdings (&self->a);
      excuse_open_holdings (&self->b);
    }
}

/* The rest */

static void
open_unsettled (Constants *self)
{
  self->open->len = 0;
  for (guint i = 0; i < self->count; i++)
    if (!self->is_settled[i])
      g_array_append_val (self->open, i);
}

static gboolean
has_open_without_owner (const Constants *self)
{
  for (guint i = 0; i < self->open->len; i++)
    if (mlattr_source_get_owner (self->side->source, get_open (self, i)) == NULL)
      return TRUE;
  return FALSE;
}

static guint64
key_by_type (Pairing *self, const Constants *constants, guint position)
{
  return digest_type (self, constants, get_open (constants, position));
}

static guint64
key_by_content (Pairing *self, const Constants *constants, guint position)
{
  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (
      constants->side->document, get_open (constants, position), NULL);
  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);
  g_autofree char *checksum =
      value != NULL ? mlattr_elements_attr_compute_checksum (value, self->sides->cancellable, NULL)
                    : NULL;

  return mlattr_digest_add_data (key_by_type (self, constants, position), checksum,
                                 checksum != NULL ? strlen (checksum) : 0);
}

/* Bytecode that does not tell the owners has neither the order nor the repeats of its text. */
static void
pair_by_content (Pairing *self, const Constants *text, const Constants *bytecode)
{
  g_autoptr (GHashTable) records = g_hash_table_new (NULL, NULL);
  gpointer found;

  for (guint i = 0; i < bytecode->open->len; i++)
    g_hash_table_insert (records, GSIZE_TO_POINTER (key_by_content (self, bytecode, i)),
                         GUINT_TO_POINTER (get_open (bytecode, i)));

  for (guint i = 0; i < text->open->len; i++)
    {
      if (!g_hash_table_lookup_extended (records, GSIZE_TO_POINTER (key_by_content (self, text, i)),
                                         NULL, &found))
        continue;

      if (text == &self->a)
        add_pair (self, get_open (text, i), GPOINTER_TO_UINT (found));
      else
        add_pair (self, GPOINTER_TO_UINT (found), get_open (text, i));
    }
}

static void
pair_by_order (Pairing *self)
{
  gboolean is_a_text = mlattr_source_is_text (self->a.side->source);
  Constants *text = is_a_text ? &self->a : &self->b, *other = is_a_text ? &self->b : &self->a;

  open_unsettled (&self->a);
  open_unsettled (&self->b);
  if (mlattr_source_is_text (text->side->source) && mlattr_source_is_bytecode (other->side->source)
      && has_open_without_owner (other))
    {
      pair_by_content (self, text, other);
      open_unsettled (&self->a);
      open_unsettled (&self->b);
    }

  g_autoptr (GArray) common = find_common (self, key_by_type);
  for (guint i = 0; i < common->len; i++)
    {
      guint a = get_open (&self->a, g_array_index (common, MlattrCommonItem, i).a);
      guint b = get_open (&self->b, g_array_index (common, MlattrCommonItem, i).b);

      if (!self->a.is_named[a] || !self->b.is_named[b])
        add_pair (self, a, b);
    }
}

static int
compare_pairs (gconstpointer a, gconstpointer b)
{
  const MlattrPair *x = a, *y = b;

  if (x->a != y->a)
    return x->a < y->a ? -1 : 1;
  return (x->b > y->b) - (x->b < y->b);
}

static GArray *
sort_and_drop_repeats (GArray *array)
{
  MlattrPair *pairs = (MlattrPair *) array->data;
  guint n_kept = 0;

  g_array_sort (array, compare_pairs);
  for (guint i = 0; i < array->len; i++)
    if (i == 0 || compare_pairs (&pairs[i], &pairs[n_kept - 1]) != 0)
      pairs[n_kept++] = pairs[i];
  return g_array_set_size (array, n_kept);
}

GArray *
mlattr_sides_pair_constants (MlattrSides *sides)
{
  Pairing self = {
    .sides = sides,
    .a = constants_new (&sides->a),
    .b = constants_new (&sides->b),
    .pairs = g_array_new (FALSE, FALSE, sizeof (MlattrPair)),
  };

  pair_by_names (&self);
  for (guint i = 0; i < sides->a.program->file->n_operations; i++)
    if (sides->a.partners[i] != NONE)
      pair_holdings (&self, (MlattrPair){ i, sides->a.partners[i] });
  pair_by_order (&self);

  for (guint i = 0; i < self.a.count; i++)
    if (!self.a.is_settled[i])
      add_pair (&self, i, NONE);
  for (guint i = 0; i < self.b.count; i++)
    if (!self.b.is_settled[i])
      add_pair (&self, NONE, i);

  constants_clear (&self.a);
  constants_clear (&self.b);
  return sort_and_drop_repeats (self.pairs);
}
