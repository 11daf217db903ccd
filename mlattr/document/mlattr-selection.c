/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-selection-private.h>

#include <mlattr/base/mlattr-glob-set-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/source/mlattr-users-private.h>

typedef enum
{
  UNTRIED,
  MISSED,
  MATCHED,
} MatchResult;

typedef struct
{
  MlattrSource *source;
  MlattrGlobSet *globs;
  gboolean is_by_operator;
  guint8 *results; /* by operation */
} Matcher;

/* Takes @operations, and tells whether a glob matches one of them. It tries them all, so that the
 * set learns of every glob that matches. */
static gboolean
match_operations (Matcher *self, GArray *operations)
{
  MlattrProgram *program = mlattr_source_get_program (self->source);
  gboolean is_match = FALSE;

  for (guint i = 0; i < operations->len; i++)
    {
      guint id = g_array_index (operations, guint, i);

      if (self->results[id] == UNTRIED)
        {
          const char *text = self->is_by_operator
                                 ? mlattr_program_get_operator (program, id)
                                 : mlattr_source_get_location_text (self->source, id);

          self->results[id] =
              text != NULL && mlattr_glob_set_match (self->globs, text) ? MATCHED : MISSED;
        }
      is_match |= self->results[id] == MATCHED;
    }
  g_array_unref (operations);
  return is_match;
}

static void
mark_by_users (MlattrSource *source, MlattrGlobSet *globs, gboolean is_by_operator, guint8 *marks)
{
  g_autofree guint8 *results = g_malloc0 (mlattr_source_get_program (source)->operations->len);
  g_autofree guint8 *matches = g_malloc0 (source->records->len);
  Matcher matcher = { source, globs, is_by_operator, results };

  for (guint i = 0; i < source->records->len; i++)
    {
      guint first = mlattr_source_get_first_in_same_operations (source, i);

      if (first == i)
        {
          matches[i] = match_operations (&matcher, mlattr_source_find_users (source, i));
          matches[i] |= match_operations (&matcher, mlattr_source_find_reached (source, i));
        }
      marks[i] |= matches[first];
    }
}

/* Matches @patterns against names and locations, or with @is_by_operator against operators. Only
 * the patterns that match nothing stay in the array. */
static void
mark_by_globs (MlattrSource *source, GPtrArray *patterns, gboolean is_by_operator, guint8 *marks)
{
  if (patterns->len == 0)
    return;

  g_autoptr (MlattrGlobSet) globs =
      mlattr_glob_set_new ((const char *const *) patterns->pdata, patterns->len);
  for (guint i = 0; !is_by_operator && i < source->records->len; i++)
    {
      g_autofree char *name = mlattr_source_dup_name (source, i);

      marks[i] |= mlattr_glob_set_match (globs, name);
    }
  mark_by_users (source, globs, is_by_operator, marks);

  guint n_left = 0;
  for (guint i = 0; i < patterns->len; i++)
    if (!mlattr_glob_set_has_matched (globs, i))
      patterns->pdata[n_left++] = patterns->pdata[i];
  g_ptr_array_set_size (patterns, (int) n_left);
}

gboolean
mlattr_mark_matches (MlattrSource *source,
                     const char *const *patterns,
                     guint8 *marks,
                     GError **error)
{
  g_autoptr (GPtrArray) globs = g_ptr_array_new ();
  guint index;

  for (; patterns != NULL && *patterns != NULL; patterns++)
    if ((index = mlattr_source_find_name (source, *patterns)) != MLATTR_NO_INDEX)
      marks[index] = TRUE;
    else
      g_ptr_array_add (globs, (gpointer) *patterns);

  /* Operators come last, or `*conv*` would mean every constant that is converted. */
  mark_by_globs (source, globs, FALSE, marks);
  mark_by_globs (source, globs, TRUE, marks);
  if (globs->len == 0)
    return TRUE;
  if (strpbrk (globs->pdata[0], "*?") == NULL)
    return mlattr_source_require_name (source, globs->pdata[0], &index, error);

  g_autofree char *quoted = mlattr_quote (globs->pdata[0], -1);
  return mlattr_fail (error, NOT_FOUND, "no constant matches %s", quoted);
}

/**
 * mlattr_document_select:
 * @self: a #MlattrDocument
 * @patterns: (array zero-terminated=1) (nullable): names, or globs with `*` and `?`
 * @error: return location for a #GError
 *
 * Finds constants in the order of the document; without patterns, all. A pattern that is a
 * constant's name means that one. Any other must match the whole of a name or of the location of an
 * operation that the constant reaches or that uses it. So `*layer_1*` finds a layer's weights even where
 * their names are generated. A pattern that matches none of those is tried on the operators, such as
 * `onnx.Conv`.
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
  if (!mlattr_mark_matches (self->source, patterns, marks, error))
    return NULL;

  GPtrArray *constants = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < n_records; i++)
    if (wants_all || marks[i])
      g_ptr_array_add (constants, mlattr_document_get_constant (self, i, NULL));
  return constants;
}
