/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-pseudonyms-private.h>

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>

#include <string.h>

/* Every text in this struct is escaped. */
struct _MlattrPseudonyms
{
  GHashTable *table; /* a text → its pseudonym, or NULL if it stays */
  GPtrArray *kept;
  guint last_number;
  GString *scratch;
};

/* These names stay, because tools give them and some look for them again. */
static const char *const usual_names[] = {
  "",     "__elided__", "_platform_index", "empty_mesh", "maximal_mesh_0",
  "mesh", "model",      "module",          "private",    "public",
};

MlattrPseudonyms *
mlattr_pseudonyms_new (void)
{
  MlattrPseudonyms *self = g_rc_box_new0 (MlattrPseudonyms);

  self->table = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->kept = g_ptr_array_new ();
  self->scratch = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (usual_names); i++)
    g_hash_table_insert (self->table, g_strdup (usual_names[i]), NULL);
  return self;
}

static void
pseudonyms_clear (gpointer data)
{
  MlattrPseudonyms *self = data;

  g_hash_table_unref (self->table);
  g_ptr_array_unref (self->kept);
  g_string_free (self->scratch, TRUE);
}

void
mlattr_pseudonyms_unref (MlattrPseudonyms *self)
{
  g_rc_box_release_full (self, pseudonyms_clear);
}

static const char *
escape (MlattrPseudonyms *self, const char *text, gsize length)
{
  mlattr_append_escaped (g_string_truncate (self->scratch, 0), text, length);
  return self->scratch->str;
}

static void
keep (MlattrPseudonyms *self, const char *text, gsize length, gboolean is_listed)
{
  if (g_hash_table_contains (self->table, escape (self, text, length)))
    return;

  char *escaped = g_strdup (self->scratch->str);
  g_hash_table_insert (self->table, escaped, NULL);
  if (is_listed)
    g_ptr_array_add (self->kept, escaped);
}

void
mlattr_pseudonyms_note (MlattrPseudonyms *self,
                        gconstpointer text,
                        gsize length,
                        MlattrStringRole role)
{
  if (length == 0 || role == MLATTR_STRING_NAME
      || (role == MLATTR_STRING_UNKNOWN && mlattr_has_path (text, length)))
    return;

  keep (self, text, length, role != MLATTR_STRING_KEYWORD);

  /* A string may hold a printed attribute, which names symbols. */
  for (const char *p = text, *end = p + length; (p = memchr (p, '@', end - p)) != NULL;)
    {
      const char *symbol = ++p;

      while (p < end && (g_ascii_isalnum (*p) || *p == '_' || *p == '.' || *p == '$'))
        p++;
      keep (self, symbol, p - symbol, FALSE);
    }
}

/* Tells whether @word occurs in an attribute that is a string, or in the body of a dialect's
 * attribute. */
static gboolean
attribute_contains (const MlattrProgram *program,
                    guint operation,
                    const char *attribute,
                    const char *word)
{
  gpointer value = mlattr_program_find_attribute (program, operation, attribute);
  GBytes *bytes = value != NULL ? mlattr_fields (value)->bytes : NULL;

  return bytes != NULL && g_bytes_get_size (bytes) > 0
         && g_strstr_len (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), word) != NULL;
}

gboolean
mlattr_function_is_public (const MlattrProgram *program, guint operation)
{
  guint parent = mlattr_program_get_parent (program, operation);
  guint outer = parent != MLATTR_NO_INDEX ? mlattr_program_get_parent (program, parent) : parent;

  return (outer == MLATTR_NO_INDEX || mlattr_program_is_named (program, outer, "builtin.module"))
         && !attribute_contains (program, operation, "sym_visibility", "private")
         && !attribute_contains (program, operation, "sym_visibility", "nested")
         && !attribute_contains (program, operation, "linkage", "private")
         && !attribute_contains (program, operation, "linkage", "internal");
}

void
mlattr_pseudonyms_note_function (MlattrPseudonyms *self,
                                 const MlattrProgram *program,
                                 guint operation,
                                 gboolean is_private)
{
  const char *symbol = mlattr_program_get_operation (program, operation)->symbol;

  if (symbol == NULL || !mlattr_program_has_trait (program, operation, MLATTR_TRAIT_FUNCTION))
    return;

  if (mlattr_program_get_body (program, operation) == MLATTR_NO_INDEX
      || (!is_private && mlattr_function_is_public (program, operation)))
    keep (self, symbol, strlen (symbol), TRUE);
}

const char *
mlattr_pseudonyms_get (MlattrPseudonyms *self, gconstpointer text, gsize length)
{
  char *pseudonym = NULL;
  gpointer other = NULL;

  if (length == 0
      || g_hash_table_lookup_extended (self->table, escape (self, text, length), NULL,
                                       (gpointer *) &pseudonym))
    return pseudonym;

  do
    {
      g_free (pseudonym);
      pseudonym = g_strdup_printf ("n%u", ++self->last_number);
    }
  while (g_hash_table_lookup_extended (self->table, pseudonym, NULL, &other) && other == NULL);

  g_hash_table_insert (self->table, g_strdup (self->scratch->str), pseudonym);
  return pseudonym;
}

gboolean
mlattr_is_pseudonym (const char *name)
{
  return name[0] == 'n' && g_ascii_string_to_unsigned (name + 1, 10, 1, G_MAXUINT, NULL, NULL);
}

MlattrStringAttr *
mlattr_pseudonyms_rename (MlattrPseudonyms *self, MlattrStringAttr *name)
{
  gsize length;
  const guint8 *text = mlattr_string_attr_get_data (name, &length);
  const char *pseudonym = self != NULL ? mlattr_pseudonyms_get (self, text, length) : NULL;

  return pseudonym != NULL ? mlattr_string_attr_new (pseudonym) : g_object_ref (name);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GPtrArray *
mlattr_pseudonyms_list_kept (MlattrPseudonyms *self)
{
  g_ptr_array_sort (self->kept, compare_texts);
  return self->kept;
}
