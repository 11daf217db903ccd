/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-schema-private.h>

#include <mlattr/base/mlattr-error-private.h>

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define MAX_MAJOR_VERSION 999

typedef struct
{
  char word[12];
  MlattrFieldKind kind;
  guint width;
} Kind;

static const Kind attribute_kinds[] = {
  { "array", MLATTR_FIELD_ARRAY },
  { "dense_array", MLATTR_FIELD_DENSE_ARRAY },
  { "dictionary", MLATTR_FIELD_DICTIONARY },
  { "float", MLATTR_FIELD_FLOAT },
  { "integer", MLATTR_FIELD_INTEGER },
  { "string", MLATTR_FIELD_STRING },
  { "symbol", MLATTR_FIELD_SYMBOL },
  { "type", MLATTR_FIELD_TYPE },
  { "unit", MLATTR_FIELD_UNIT },
  { "" },
};

static const Kind native_kinds[] = {
  { "bool", MLATTR_FIELD_BOOL },
  { "i8", MLATTR_FIELD_INTEGER, 8 },
  { "i16", MLATTR_FIELD_INTEGER, 16 },
  { "i32", MLATTR_FIELD_INTEGER, 32 },
  { "i64", MLATTR_FIELD_INTEGER, 64 },
  { "overflow", MLATTR_FIELD_OVERFLOW },
  { "string", MLATTR_FIELD_STRING },
  { "unit", MLATTR_FIELD_UNIT },
  { "" },
};

static gboolean
parse_kind (MlattrField *field, const Kind *kinds, const char *word)
{
  for (; *kinds->word != '\0'; kinds++)
    if (g_str_equal (kinds->word, word))
      {
        field->kind = kinds->kind;
        field->width = kinds->width;
        return TRUE;
      }
  return FALSE;
}

static gboolean
parse_native (MlattrField *field, const char *text)
{
  const char *bracket = strchr (text, '<');

  field->storage = MLATTR_PROPERTY_SCALAR;
  if (bracket == NULL || !g_str_has_suffix (bracket, ">"))
    return parse_kind (field, native_kinds, text);

  g_autofree char *element = g_strndup (bracket + 1, strlen (bracket) - 2);
  if (!parse_kind (field, native_kinds, element))
    return FALSE;

  if (g_str_has_prefix (text, "optional<"))
    field->storage = MLATTR_PROPERTY_OPTIONAL;
  else if (g_str_has_prefix (text, "array<"))
    field->storage = MLATTR_PROPERTY_ARRAY;
  else if (g_str_has_prefix (text, "dense_array<") && field->kind == MLATTR_FIELD_INTEGER)
    field->storage = MLATTR_PROPERTY_DENSE_ARRAY;
  return field->storage != MLATTR_PROPERTY_SCALAR;
}

static gboolean
parse_segments (MlattrField *field, const char *text)
{
  guint64 count;

  if (*text != '='
      || !g_ascii_string_to_unsigned (text + 1, 10, 1, MLATTR_MAX_SEGMENTS, &count, NULL))
    return FALSE;

  field->storage = MLATTR_PROPERTY_SEGMENTS;
  field->kind = MLATTR_FIELD_DENSE_ARRAY;
  field->width = 32;
  field->n_segments = count;
  return TRUE;
}

static gboolean
fail_at (const char *word, const char *expected, GError **error)
{
  g_autofree char *quoted = mlattr_quote (word, -1);

  return mlattr_fail (error, SYNTAX, "expected %s, not %s", expected, quoted);
}

static gboolean
parse_field (MlattrField *field, const char *word, GError **error)
{
  const char *rest = word + strspn (word, NAME_CHARACTERS);

  field->name = g_strndup (word, rest - word);
  if (rest == word)
    return fail_at (word, "the name of a property", error);

  if (g_str_equal (field->name, MLATTR_SEGMENT_SIZES)
      || g_str_equal (field->name, MLATTR_RESULT_SEGMENT_SIZES))
    return parse_segments (field, rest)
           || fail_at (word, "'=' and from 1 to " G_STRINGIFY (MLATTR_MAX_SEGMENTS) " segments",
                       error);
  if (*rest == '=')
    return parse_native (field, rest + 1)
           || fail_at (word, "a native type such as i64, bool or optional<i32> after '='", error);

  field->is_optional = *rest == '?';
  rest += field->is_optional;
  if (*rest == '\0' || (*rest == ':' && parse_kind (field, attribute_kinds, rest + 1)))
    return TRUE;
  return fail_at (word, "an attribute such as name, name? or name?:string", error);
}

/* Reads `21` or `21git` from the start of the text, and returns what follows. Any other text is
 * returned whole. */
static const char *
take_release (const char *text, guint *release)
{
  char *end;
  guint64 major = g_ascii_strtoull (text, &end, 10);

  if (!g_ascii_isdigit (*text) || major == 0 || major > MAX_MAJOR_VERSION)
    return text;
  if (!g_str_has_prefix (end, "git"))
    {
      *release = MLATTR_RELEASE (major);
      return end;
    }
  *release = MLATTR_BUILD_BEFORE (major);
  return end + strlen ("git");
}

guint
mlattr_parse_producer (const char *producer)
{
  guint release = 0;

  if (!g_str_has_prefix (producer, "MLIR"))
    return 0;

  const char *rest = take_release (producer + strlen ("MLIR"), &release);
  if (release == 0 || *rest != '.')
    return 0;

  return g_str_has_prefix (rest, ".0.0git") ? release - 1 : release;
}

static gboolean
parse_releases (MlattrSchema *self, const char *word, GError **error)
{
  const char *rest = take_release (word + 1, &self->first_release);

  if (*rest != '-' || *take_release (rest + 1, &self->last_release) != '\0'
      || self->first_release > self->last_release)
    return fail_at (word, "releases such as @19-21, @-20 or @22git-", error);
  return TRUE;
}

/* Attributes and native properties keep their order. Segments go among the attributes by name. */
static gboolean
comes_before (const MlattrField *field, const MlattrField *other)
{
  if (mlattr_field_is_native (field) || mlattr_field_is_native (other))
    return !mlattr_field_is_native (field);
  return (field->storage == MLATTR_PROPERTY_SEGMENTS || other->storage == MLATTR_PROPERTY_SEGMENTS)
         && strcmp (field->name, other->name) < 0;
}

static void
move_into_place (MlattrField *fields, guint last)
{
  for (guint i = last; i > 0 && comes_before (&fields[i], &fields[i - 1]); i--)
    {
      MlattrField moved = fields[i];

      fields[i] = fields[i - 1];
      fields[i - 1] = moved;
    }
}

static gboolean
parse_fields (MlattrSchema *self, const char *const *words, GError **error)
{
  guint n_words = g_strv_length ((char **) words);

  if (n_words > MLATTR_MAX_PROPERTIES)
    return mlattr_fail (error, LIMIT, "the layout passes the limit of %d properties",
                        MLATTR_MAX_PROPERTIES);

  self->fields = g_new0 (MlattrField, n_words);
  for (guint i = 0; i < n_words; i++)
    {
      MlattrField *field = &self->fields[self->n_fields++];

      if (!parse_field (field, words[i], error))
        return FALSE;
      if (mlattr_schema_get_field (self, field->name) != field)
        return mlattr_fail (error, INVALID, "the property '%.64s' is named twice", field->name);
      self->has_segments |= field->storage == MLATTR_PROPERTY_SEGMENTS;
      move_into_place (self->fields, i);
    }
  return TRUE;
}

MlattrSchema *
mlattr_schema_parse (const char *const *words, GError **error)
{
  g_autoptr (MlattrSchema) self = g_atomic_rc_box_new0 (MlattrSchema);

  self->last_release = G_MAXUINT;
  if (*words != NULL && **words == '@' && !parse_releases (self, *words++, error))
    return NULL;

  self->is_opaque = g_strcmp0 (words[0], "...") == 0 && words[1] == NULL;
  if (!self->is_opaque && !parse_fields (self, words, error))
    return NULL;
  return g_steal_pointer (&self);
}

static void
schema_clear (gpointer data)
{
  MlattrSchema *self = data;

  for (guint i = 0; i < self->n_fields; i++)
    g_free (self->fields[i].name);
  g_free (self->fields);
}

void
mlattr_schema_unref (gpointer self)
{
  g_atomic_rc_box_release_full (self, schema_clear);
}

const MlattrField *
mlattr_schema_get_field (const MlattrSchema *self, const char *name)
{
  for (guint i = 0; i < self->n_fields; i++)
    if (g_str_equal (self->fields[i].name, name))
      return &self->fields[i];
  return NULL;
}
