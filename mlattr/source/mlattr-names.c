/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-names-private.h>

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/source/mlattr-release-1-private.h>

#define MAX_COMPARED 128

/* These are linked lists of the constants that are named by a key, but did not get the name that
 * the key asks for. */
typedef struct
{
  MlattrNameTable first; /* by the name that they ask for, without its number */
  guint *next;           /* for each constant */
} RenamedKeys;

struct _MlattrNames
{
  MlattrNameTable table;
  const char **chosen;    /* for each constant; NULL where the name is generated */
  gboolean has_conflicts; /* only then may a chosen name look like a generated one */

  /* These are made on first need. */
  MlattrNameTable *generated;
  MlattrRelease1 *release_1;
  RenamedKeys *renamed_keys;
  guint8 *is_repeated; /* for each constant */
};

static void
renamed_keys_free (RenamedKeys *self)
{
  mlattr_name_table_clear (&self->first);
  g_free (self->next);
  g_free (self);
}

void
mlattr_names_free (MlattrNames *self)
{
  g_clear_pointer (&self->renamed_keys, renamed_keys_free);
  if (self->generated != NULL)
    mlattr_name_table_clear (self->generated);
  g_free (self->generated);
  g_clear_pointer (&self->release_1, mlattr_release_1_free);
  mlattr_name_table_clear (&self->table);
  g_free (self->is_repeated);
  g_free (self->chosen);
  g_free (self);
}

static gboolean
is_numbered (const char *name, const char *prefix)
{
  if (!g_str_has_prefix (name, prefix))
    return FALSE;

  const char *number = name + strlen (prefix);
  char after = number[strspn (number, "0123456789")];
  if (!g_ascii_isdigit (*number))
    return FALSE;
  return after == '\0' || after == '#' || (after == '.' && g_str_equal (prefix, "op"));
}

gboolean
mlattr_is_generated_name (const char *name)
{
  return is_numbered (name, "const_") || is_numbered (name, "op") || is_numbered (name, "entry");
}

/* Returns the length of @name without a suffix such as `#2`. */
static gsize
measure_stem (const char *name)
{
  const char *suffix = strrchr (name, '#');

  if (suffix != NULL && g_ascii_string_to_unsigned (suffix + 1, 10, 2, G_MAXUINT, NULL, NULL))
    return suffix - name;
  return strlen (name);
}

gboolean
mlattr_name_depends_on_order (const char *name)
{
  return name[measure_stem (name)] != '\0' || mlattr_is_generated_name (name)
         || mlattr_is_pseudonym (name);
}

/* Gives each constant the name that the file has for it, which is the usual case. Returns FALSE if
 * names conflict, or if version 0.1 may have given one of them to another constant. */
static gboolean
assign_plain_names (MlattrNames *self, MlattrSource *source)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint i = 0; i < source->records->len; i++)
    {
      const MlattrConstantRecord *record = mlattr_source_get_record (source, i);

      if (record->name.origin == MLATTR_NAMED_BY_NOTHING)
        continue;
      if (record->name.origin == MLATTR_NAMED_BY_SYMBOL && record->has_key)
        return FALSE;

      mlattr_format_chosen_name (name, &record->name);
      if (mlattr_name_depends_on_order (name->str)
          || mlattr_name_table_find (&self->table, name->str) != MLATTR_NO_INDEX)
        return FALSE;
      self->chosen[i] = mlattr_name_table_add (&self->table, name->str, i);
    }
  return TRUE;
}

static gboolean
is_named_by_parameter_key (const MlattrConstantRecord *record)
{
  return record->storage == MLATTR_STORAGE_PARAMETER && record->name.origin == MLATTR_NAMED_BY_KEY;
}

/* Parameter keys become names last, since a global often has the same name as its parameter's
 * key. */
static void
name_by_parameter_keys (MlattrNames *self, MlattrSource *source, const MlattrNameTable *old_names)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint i = 0; i < source->records->len; i++)
    {
      if (!is_named_by_parameter_key (mlattr_source_get_record (source, i)))
        continue;

      mlattr_format_chosen_name (name, &mlattr_source_get_record (source, i)->name);
      mlattr_name_table_make_unique (&self->table, old_names, name);
      self->chosen[i] = mlattr_name_table_add (&self->table, name->str, i);
    }
}

/* A constant keeps the name that version 0.1 gave it. In text, any other constant gets the next
 * free number. In bytecode that number would change whenever mlattr learns more operations, so
 * there such a constant keeps its generated name unless no other one asks for the same name. */
static void
resolve_conflicts (MlattrNames *self, MlattrSource *source)
{
  const MlattrNameTable *old_names = &self->release_1->names;
  g_autoptr (GString) name = g_string_new (NULL);
  g_auto (MlattrNameTable) wanted;

  mlattr_name_table_init (&wanted);
  for (guint i = 0; i < source->records->len; i++)
    {
      if (mlattr_source_get_record (source, i)->name.origin == MLATTR_NAMED_BY_NOTHING
          || is_named_by_parameter_key (mlattr_source_get_record (source, i)))
        continue;

      mlattr_format_chosen_name (name, &mlattr_source_get_record (source, i)->name);
      const char *old = mlattr_release_1_get_name_from (self->release_1, i, name->str);
      if (old != NULL)
        self->chosen[i] = mlattr_name_table_add (&self->table, old, i);
      else if (source->klass->format == MLATTR_FILE_FORMAT_TEXT)
        {
          mlattr_name_table_make_unique (&self->table, old_names, name);
          self->chosen[i] = mlattr_name_table_add (&self->table, name->str, i);
        }
      else if (mlattr_name_table_find (old_names, name->str) == MLATTR_NO_INDEX)
        {
          guint previous = mlattr_name_table_find (&wanted, name->str);
          const char *kept = mlattr_name_table_add (&wanted, name->str, i);

          if (previous == MLATTR_NO_INDEX)
            self->chosen[i] = kept;
          else
            self->chosen[previous] = NULL;
        }
    }

  for (guint i = 0; i < source->records->len; i++)
    if (self->chosen[i] != NULL && mlattr_name_table_find (&wanted, self->chosen[i]) == i)
      self->chosen[i] = mlattr_name_table_add (&self->table, self->chosen[i], i);
  name_by_parameter_keys (self, source, old_names);
}

/* JAX wraps a location in the kind of its operation, as in `"jit:"("f/jit")`, and gives that to the
 * constants of an inner function. Such a location names no constant. It stays in the table, because
 * older maps use it. */
static void
drop_jax_wrapper_names (MlattrNames *self, MlattrSource *source)
{
  for (guint i = 0; i < source->records->len; i++)
    {
      const MlattrChosenName *name = &mlattr_source_get_record (source, i)->name;

      if (name->origin == MLATTR_NAMED_BY_LOCATION && name->text[name->length - 1] == ':')
        self->chosen[i] = NULL;
    }
}

static MlattrNames *
names_new (MlattrSource *source)
{
  MlattrNames *self = g_new0 (MlattrNames, 1);

  self->chosen = g_new0 (const char *, source->records->len);
  mlattr_name_table_init (&self->table);
  return self;
}

static MlattrNames *
get_names (MlattrSource *source)
{
  if (g_once_init_enter (&source->names))
    {
      MlattrNames *self = names_new (source);

      if (!assign_plain_names (self, source))
        {
          mlattr_names_free (self);
          self = names_new (source);
          self->release_1 = mlattr_release_1_new (source);
          self->has_conflicts = TRUE;
          resolve_conflicts (self, source);
        }
      drop_jax_wrapper_names (self, source);
      g_once_init_leave (&source->names, self);
    }
  return source->names;
}

MlattrRelease1 *
mlattr_source_get_release_1 (MlattrSource *source)
{
  MlattrNames *self = get_names (source);

  if (g_once_init_enter (&self->release_1))
    g_once_init_leave (&self->release_1, mlattr_release_1_new (source));
  return self->release_1;
}

static char *
generate_name (MlattrSource *source, guint index)
{
  const MlattrNames *self = get_names (source);
  g_autofree char *stem = source->klass->generate_name (source, index);

  if (!self->has_conflicts)
    return g_steal_pointer (&stem);

  GString *name = g_string_new (stem);
  for (guint suffix = 2; mlattr_name_table_find (&self->table, name->str) != MLATTR_NO_INDEX;
       suffix++)
    g_string_printf (name, "%s#%u", stem, suffix);
  return g_string_free (name, FALSE);
}

char *
mlattr_source_dup_name (MlattrSource *self, guint index)
{
  const char *chosen = get_names (self)->chosen[index];

  return chosen != NULL ? g_strdup (chosen) : generate_name (self, index);
}

static guint8 *
find_repeats (MlattrSource *source)
{
  g_autoptr (GString) name = g_string_new (NULL);
  guint8 *is_repeated = g_malloc0 (source->records->len + 1);
  g_auto (MlattrNameTable) seen;

  mlattr_name_table_init (&seen);
  for (guint i = 0; i < source->records->len; i++)
    {
      if (mlattr_source_get_record (source, i)->name.origin == MLATTR_NAMED_BY_NOTHING)
        continue;

      mlattr_format_chosen_name (name, &mlattr_source_get_record (source, i)->name);
      guint first = mlattr_name_table_find (&seen, name->str);
      if (first == MLATTR_NO_INDEX)
        mlattr_name_table_add (&seen, name->str, i);
      else
        is_repeated[first] = is_repeated[i] = TRUE;
    }
  return is_repeated;
}

gboolean
mlattr_source_has_repeated_name (MlattrSource *self, guint index)
{
  MlattrNames *names = get_names (self);

  if (g_once_init_enter (&names->is_repeated))
    g_once_init_leave (&names->is_repeated, find_repeats (self));
  return names->is_repeated[index];
}

/* An edit can end a conflict, and a constant in bytecode then gets its chosen name. So its
 * generated name stays valid too. */
static gboolean
accepts_generated_name (MlattrSource *source, guint index)
{
  const char *chosen = get_names (source)->chosen[index];

  if (chosen == NULL)
    return TRUE;
  return mlattr_source_is_bytecode (source) && !mlattr_is_generated_name (chosen)
         && mlattr_source_get_record (source, index)->name.origin != MLATTR_NAMED_BY_SYMBOL;
}

static const MlattrNameTable *
get_generated_names (MlattrSource *source)
{
  MlattrNames *self = get_names (source);

  if (g_once_init_enter (&self->generated))
    {
      MlattrNameTable *table = g_new (MlattrNameTable, 1);

      mlattr_name_table_init (table);
      for (guint i = 0; i < source->records->len; i++)
        {
          if (!accepts_generated_name (source, i))
            continue;

          g_autofree char *name = generate_name (source, i);
          mlattr_name_table_add (table, name, i);
        }
      g_once_init_leave (&self->generated, table);
    }
  return self->generated;
}

static guint
find_by_parameter_key (MlattrSource *source, const char *key)
{
  GPtrArray *parameters = mlattr_source_find_parameters (source, key);

  if (parameters == NULL || parameters->len > 1)
    return MLATTR_NO_INDEX;
  return ((const MlattrParameter *) parameters->pdata[0])->record;
}

guint
mlattr_source_find_name (MlattrSource *self, const char *name)
{
  guint index = mlattr_name_table_find (&get_names (self)->table, name);

  if (index == MLATTR_NO_INDEX && mlattr_is_generated_name (name))
    index = mlattr_name_table_find (get_generated_names (self), name);
  if (index == MLATTR_NO_INDEX)
    index = find_by_parameter_key (self, name);
  return index;
}

static RenamedKeys *
renamed_keys_new (MlattrNames *names, MlattrSource *source)
{
  g_autoptr (GString) wanted = g_string_new (NULL);
  RenamedKeys *self = g_new (RenamedKeys, 1);

  self->next = g_new (guint, source->records->len);
  mlattr_name_table_init (&self->first);
  for (guint i = 0; i < source->records->len; i++)
    {
      const MlattrChosenName *name = &mlattr_source_get_record (source, i)->name;

      if (name->origin != MLATTR_NAMED_BY_KEY)
        continue;
      mlattr_format_chosen_name (wanted, name);
      if (g_strcmp0 (names->chosen[i], wanted->str) == 0)
        continue;

      g_string_truncate (wanted, measure_stem (wanted->str));
      self->next[i] = mlattr_name_table_find (&self->first, wanted->str);
      mlattr_name_table_add (&self->first, wanted->str, i);
    }
  return self;
}

guint
mlattr_source_get_first_renamed (MlattrSource *self, guint index)
{
  MlattrNames *names = get_names (self);
  const char *name = names->chosen[index];

  if (name == NULL)
    return MLATTR_NO_INDEX;
  if (g_once_init_enter (&names->renamed_keys))
    g_once_init_leave (&names->renamed_keys, renamed_keys_new (names, self));

  g_autofree char *stem = g_strndup (name, measure_stem (name));
  return mlattr_name_table_find (&names->renamed_keys->first, stem);
}

guint
mlattr_source_get_next_renamed (MlattrSource *self, guint previous)
{
  return self->names->renamed_keys->next[previous];
}

/* Counts the bytes that must be added, dropped or changed to turn the start of @a into that of
 * @b. */
static guint
measure_distance (const char *a, const char *b)
{
  guint length = strnlen (b, MAX_COMPARED), row[MAX_COMPARED + 1];

  for (guint j = 0; j <= length; j++)
    row[j] = j;

  for (guint i = 0; i < MAX_COMPARED && a[i] != '\0'; i++)
    {
      guint diagonal = row[0]++;

      for (guint j = 1; j <= length; j++)
        {
          guint changed = diagonal + (a[i] != b[j - 1]);

          diagonal = row[j];
          row[j] = MIN (changed, MIN (row[j], row[j - 1]) + 1);
        }
    }
  return row[length];
}

static char *
quote_nearest_name (MlattrSource *self, const char *name)
{
  char *nearest = NULL;
  guint least = G_MAXUINT;

  for (guint i = 0; i < self->records->len; i++)
    {
      g_autofree char *candidate = mlattr_source_dup_name (self, i);
      guint distance = measure_distance (name, candidate);

      if (distance >= least)
        continue;
      least = distance;
      g_free (nearest);
      nearest = mlattr_quote (candidate, -1);
    }
  return nearest;
}

gboolean
mlattr_source_require_name (MlattrSource *self, const char *name, guint *index, GError **error)
{
  *index = mlattr_source_find_name (self, name);
  if (*index != MLATTR_NO_INDEX)
    return TRUE;
  if (error == NULL)
    return FALSE;

  g_autofree char *quoted = mlattr_quote (name, -1);
  g_autofree char *nearest = quote_nearest_name (self, name);
  if (nearest == NULL)
    return mlattr_fail (error, NOT_FOUND, "there is no constant %s", quoted);
  return mlattr_fail (error, NOT_FOUND, "there is no constant %s; the nearest name is %s", quoted,
                      nearest);
}

gboolean
mlattr_source_prefix_error (MlattrSource *self, guint index, GError **error)
{
  g_autofree char *name = error != NULL ? mlattr_source_dup_name (self, index) : NULL;

  return name != NULL && mlattr_prefix_constant_name (name, error);
}
