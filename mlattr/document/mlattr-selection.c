/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-selection-private.h>

#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/source/mlattr-users-private.h>

static gboolean
matches_a_user (MlattrSource *source, guint index, GPatternSpec *glob)
{
  g_autoptr (GArray) users = mlattr_source_find_users (source, index);

  for (guint i = 0; i < users->len; i++)
    {
      const char *location =
          mlattr_source_get_location_text (source, g_array_index (users, guint, i));

      if (location != NULL && g_pattern_spec_match_string (glob, location))
        return TRUE;
    }
  return FALSE;
}

/* MLATTR_NO_INDEX unless one operation holds the constant, once. */
static guint
get_only_holder (MlattrSource *source, guint index)
{
  MlattrProgram *program = mlattr_source_get_program (source);
  guint n_references;
  const guint *references = mlattr_source_list_references (source, index, &n_references);

  if (n_references != 1)
    return MLATTR_NO_INDEX;
  return mlattr_program_get_constant_reference (program, references[0])->operation;
}

/* The constants of one operation have the same users, so each operation's verdict is kept. */
static gboolean
matches_a_user_once (MlattrSource *source, guint index, GPatternSpec *glob, GHashTable *verdicts)
{
  guint holder = get_only_holder (source, index);
  gpointer verdict;

  if (holder == MLATTR_NO_INDEX)
    return matches_a_user (source, index, glob);
  if (!g_hash_table_lookup_extended (verdicts, GUINT_TO_POINTER (holder), NULL, &verdict))
    {
      verdict = GINT_TO_POINTER (matches_a_user (source, index, glob));
      g_hash_table_insert (verdicts, GUINT_TO_POINTER (holder), verdict);
    }
  return GPOINTER_TO_INT (verdict);
}

static gboolean
mark_by_glob (MlattrSource *source, const char *pattern, guint8 *marks, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (pattern, -1);
  g_autoptr (GPatternSpec) glob = g_pattern_spec_new (valid);
  g_autoptr (GHashTable) verdicts = g_hash_table_new (NULL, NULL);
  gboolean is_found = FALSE;

  for (guint i = 0; i < source->records->len; i++)
    {
      g_autofree char *name = mlattr_source_dup_name (source, i);

      if (g_pattern_spec_match_string (glob, name)
          || matches_a_user_once (source, i, glob, verdicts))
        marks[i] = is_found = TRUE;
    }
  if (is_found)
    return TRUE;

  g_autofree char *quoted = mlattr_quote (pattern, -1);
  return mlattr_fail (error, NOT_FOUND, "no constant matches %s", quoted);
}

gboolean
mlattr_mark_matches (MlattrSource *source, const char *pattern, guint8 *marks, GError **error)
{
  guint index = mlattr_source_find_name (source, pattern);

  if (index != MLATTR_NO_INDEX)
    {
      marks[index] = TRUE;
      return TRUE;
    }
  if (strpbrk (pattern, "*?") != NULL)
    return mark_by_glob (source, pattern, marks, error);
  return mark_by_glob (source, pattern, marks, NULL)
         || mlattr_source_require_name (source, pattern, &index, error);
}

/**
 * mlattr_document_select:
 * @self: a #MlattrDocument
 * @patterns: (array zero-terminated=1) (nullable): names, or globs with `*` and `?`
 * @error: return location for a #GError
 *
 * Finds constants in the order of the document; without patterns, all. A pattern that is a
 * constant's name means that one. Any other must match the whole of a name or of a user's location,
 * so `*layer_1*` finds a layer's weights even where their names are generated.
 *
 * Returns: (transfer container) (element-type MlattrConstant): the constants, or %NULL if a pattern
 *   matches none
 *
 * Since: 0.2
 */
GPtrArray *
mlattr_document_select (MlattrDocument *self, const char *const *patterns, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  guint n_records = self->source->records->len;
  gboolean wants_all = patterns == NULL || *patterns == NULL;
  g_autofree guint8 *marks = g_malloc0 (n_records);
  for (; !wants_all && *patterns != NULL; patterns++)
    if (!mlattr_mark_matches (self->source, *patterns, marks, error))
      return NULL;

  GPtrArray *constants = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < n_records; i++)
    if (wants_all || marks[i])
      g_ptr_array_add (constants, mlattr_document_get_constant (self, i, NULL));
  return constants;
}
