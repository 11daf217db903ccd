/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-comparison.h>

#include <mlattr/compare/mlattr-comparer-private.h>
#include <mlattr/document/mlattr-document-private.h>

#include <math.h>

/**
 * SECTION:mlattr-comparison
 * @title: MlattrComparison
 * @short_description: How two models differ
 *
 * Compares the constants of two documents, with their edits, and the programs around them. The
 * format, the storage of data, locations, comments and the names of SSA values do not count.
 * The changes to the program come first, and then those to the constants.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrDocument) before = mlattr_document_new_from_mapped_file ("model.mlirbc", error);
 * if (before == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrDocument) after = mlattr_document_new_from_mapped_file ("model.mlirbc", error);
 * if (after == NULL || !mlattr_document_strip (after, "fc1.bias", TRUE, error))
 *   return FALSE;
 *
 * g_autoptr (MlattrComparison) changes =
 *     mlattr_comparison_new (before, after, 0, 0, FALSE, NULL, NULL, NULL, error);
 * if (changes == NULL)
 *   return FALSE;
 *
 * for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (changes)); i++)
 *   {
 *     g_autoptr (MlattrChange) change = g_list_model_get_item (G_LIST_MODEL (changes), i);
 *
 *     g_print ("%s\n", mlattr_change_get_subject (change)); // prints fc1.bias
 *   }
 * ]|
 */

struct _MlattrComparison
{
  GObject parent_instance;

  GPtrArray *changes;
  MlattrVerdict verdict;
  gboolean is_complete;
  GString *summary;
  guint n_constants;
  guint n_operations;
};

struct _MlattrComparisonClass
{
  GObjectClass parent_class;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_TYPE_WITH_CODE (MlattrComparison,
                         mlattr_comparison,
                         G_TYPE_OBJECT,
                         G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static GType
get_item_type (GListModel *model)
{
  return MLATTR_TYPE_CHANGE;
}

static guint
get_n_items (GListModel *model)
{
  return MLATTR_COMPARISON (model)->changes->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  GPtrArray *changes = MLATTR_COMPARISON (model)->changes;

  return position < changes->len ? g_object_ref (changes->pdata[position]) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
mlattr_comparison_finalize (GObject *object)
{
  MlattrComparison *self = MLATTR_COMPARISON (object);

  g_ptr_array_unref (self->changes);
  g_string_free (self->summary, TRUE);
  G_OBJECT_CLASS (mlattr_comparison_parent_class)->finalize (object);
}

static void
mlattr_comparison_class_init (MlattrComparisonClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_comparison_finalize;
}

static void
mlattr_comparison_init (MlattrComparison *self)
{
  self->changes = g_ptr_array_new_with_free_func (g_object_unref);
  self->verdict = MLATTR_VERDICT_UNKNOWN;
  self->summary = g_string_new (NULL);
}

static gboolean
has_vhlo (const MlattrProgram *program)
{
  for (guint i = 0; i < program->names->len; i++)
    if (g_array_index (program->names, MlattrNameData, i).traits & MLATTR_TRAIT_VHLO)
      return TRUE;
  return FALSE;
}

static guint *
new_partners (guint count)
{
  guint *partners = g_new (guint, count);

  for (guint i = 0; i < count; i++)
    partners[i] = MLATTR_NO_INDEX;
  return partners;
}

static MlattrComparedFile
compared_file_new (MlattrComparer *comparer, MlattrDocument *document, MlattrDocument *other)
{
  MlattrSource *source = document->source;
  MlattrProgram *program = mlattr_source_get_program (source);
  gboolean has_other_vhlo = has_vhlo (mlattr_source_get_program (other->source));
  MlattrComparedFile file = {
    .comparer = comparer,
    .document = document,
    .source = source,
    .program = program,
    .has_vhlo = has_vhlo (program),
    .skips_casts = has_vhlo (program) && !has_other_vhlo,
    .partners = new_partners (program->operations->len),
    .block_partners = new_partners (program->blocks->len),
    .checksums = g_new0 (guint64, source->records->len),
    .is_unpaired = g_new0 (guint8, source->records->len),
  };

  if (mlattr_source_is_text (source) || mlattr_source_is_bytecode (source))
    file.reader = mlattr_contents_reader_new (
        program, has_other_vhlo && mlattr_source_is_text (other->source));
  return file;
}

static void
compared_file_clear (MlattrComparedFile *file)
{
  g_clear_pointer (&file->reader, mlattr_contents_reader_free);
  g_free (file->partners);
  g_free (file->block_partners);
  g_free (file->checksums);
  g_free (file->is_unpaired);
}

static void
mlattr_comparer_clear (MlattrComparer *self)
{
  compared_file_clear (&self->a);
  compared_file_clear (&self->b);
  mlattr_digests_clear (&self->digests);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrComparer, mlattr_comparer_clear)

static guint64
get_pair_size (const MlattrComparer *comparer, MlattrIdPair pair)
{
  return pair.a != MLATTR_NO_INDEX ? mlattr_source_get_record (comparer->a.source, pair.a)->size
                                   : 0;
}

static gboolean
compare_constants (MlattrComparer *comparer,
                   GArray *pairs,
                   MlattrProgressFunc progress,
                   gpointer data,
                   GError **error)
{
  guint64 done = 0, total = 0;

  for (guint i = 0; i < pairs->len; i++)
    total += get_pair_size (comparer, g_array_index (pairs, MlattrIdPair, i));

  for (guint i = 0; i < pairs->len; i++)
    {
      if (!mlattr_comparer_compare_constants (comparer, g_array_index (pairs, MlattrIdPair, i),
                                              error))
        return FALSE;

      done += get_pair_size (comparer, g_array_index (pairs, MlattrIdPair, i));
      if (progress != NULL)
        progress (done, total, data);
    }
  return TRUE;
}

static void
append_count (GString *text, const char *before, guint count, const char *noun)
{
  g_string_append_printf (text, "%s%u %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void
summarize (MlattrComparison *self, const MlattrComparer *comparer)
{
  GString *text = self->summary;
  guint n_unknown = 0;

  for (guint i = 0; i < self->changes->len; i++)
    n_unknown += mlattr_change_get_kind (self->changes->pdata[i]) == MLATTR_CHANGE_KIND_UNKNOWN;

  self->n_constants = comparer->n_constants;
  self->n_operations = comparer->n_operations;
  self->is_complete =
      n_unknown == 0 && comparer->n_partly_compared == 0 && comparer->n_without_data == 0;
  if (n_unknown < self->changes->len)
    self->verdict = MLATTR_VERDICT_DIFFERENT;
  else if (n_unknown == 0 && comparer->n_partly_compared == 0)
    self->verdict = MLATTR_VERDICT_SAME;

  if (self->verdict == MLATTR_VERDICT_DIFFERENT)
    append_count (text, "", self->changes->len - n_unknown, "difference");
  else
    g_string_append (text, self->is_complete ? "no difference" : "no difference found");

  append_count (text, " in ", self->n_constants, "constant");
  if (!comparer->is_constants_only)
    append_count (text, " and ", self->n_operations, "operation");
  if (comparer->n_tolerated > 0)
    append_count (text, "; within the tolerance: ", comparer->n_tolerated, "constant");

  const char *separator = "; not compared: ";
  if (comparer->is_constants_only)
    g_string_append_printf (text, "%sthe program", g_steal_pointer (&separator));
  if (comparer->n_without_data > 0)
    {
      g_string_append (text, g_steal_pointer (&separator) ?: ", ");
      append_count (text, "the elements of ", comparer->n_without_data, "constant");
      g_string_append (text, " without data");
    }
  if (comparer->n_partly_compared > 0)
    {
      g_string_append (text, g_steal_pointer (&separator) ?: ", ");
      append_count (text, "some attributes of ", comparer->n_partly_compared, "operation");
      g_string_append (text, " that the two files spell differently (give both in one form)");
    }
  if (n_unknown > 0)
    {
      append_count (text, separator ?: ", ", n_unknown, "part");
      g_string_append (text, " marked unknown");
    }
}

/**
 * mlattr_comparison_new:
 * @before: a #MlattrDocument
 * @after: another
 * @relative_tolerance: 0, or the share of an element of @after that it may be off by
 * @absolute_tolerance: 0, or how much further it may be off
 * @constants_only: whether to leave the program out
 * @cancellable: (nullable): a #GCancellable
 * @progress: (nullable) (scope call) (closure progress_data): a function to report to
 * @progress_data: its data
 * @error: return location for a #GError
 *
 * Compares two documents, one pair of constants at a time. Any thread may call this.
 *
 * Without a tolerance, elements must have the same bits. With one, they agree as in NumPy's
 * `isclose()`, and NaN agrees with NaN. It applies to tensors of floats and to weights: never to a
 * shape, a stride or a scalar. What cannot be read is a change of the kind
 * %MLATTR_CHANGE_KIND_UNKNOWN, and no error.
 *
 * Returns: (transfer full): the findings, or %NULL if a tolerance is negative or not finite
 *
 * Since: 0.2
 */
MlattrComparison *
mlattr_comparison_new (MlattrDocument *before,
                       MlattrDocument *after,
                       double relative_tolerance,
                       double absolute_tolerance,
                       gboolean constants_only,
                       GCancellable *cancellable,
                       MlattrProgressFunc progress,
                       gpointer progress_data,
                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (before), NULL);
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (after), NULL);

  if (!isfinite (relative_tolerance) || relative_tolerance < 0 || !isfinite (absolute_tolerance)
      || absolute_tolerance < 0)
    return mlattr_fail_null (error, INVALID, "a tolerance must be finite, and 0 or more");

  g_autoptr (MlattrComparison) self = g_object_new (MLATTR_TYPE_COMPARISON, NULL);
  g_auto (MlattrComparer) comparer = {
    .relative_tolerance = relative_tolerance,
    .absolute_tolerance = absolute_tolerance,
    .cancellable = cancellable,
    .changes = self->changes,
  };

  comparer.a = compared_file_new (&comparer, before, after);
  comparer.b = compared_file_new (&comparer, after, before);
  comparer.is_constants_only =
      constants_only || comparer.a.reader == NULL || comparer.b.reader == NULL;

  g_autoptr (GArray) operations = mlattr_comparer_pair_operations (&comparer);
  g_autoptr (GArray) constants = mlattr_comparer_pair_constants (&comparer, operations);
  if ((!comparer.is_constants_only
       && !mlattr_comparer_compare_operations (&comparer, operations, error))
      || !compare_constants (&comparer, constants, progress, progress_data, error)
      || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  summarize (self, &comparer);
  return g_steal_pointer (&self);
}

/**
 * mlattr_verdict_to_string:
 * @verdict: a #MlattrVerdict
 *
 * Gets the word that `mlattr diff --json` uses.
 *
 * Returns: `same`, `different` or `unknown`
 *
 * Since: 0.2
 */
const char *
mlattr_verdict_to_string (MlattrVerdict verdict)
{
  switch (verdict)
    {
    case MLATTR_VERDICT_SAME:
      return "same";
    case MLATTR_VERDICT_DIFFERENT:
      return "different";
    case MLATTR_VERDICT_UNKNOWN:
      break;
    }
  return "unknown";
}

/**
 * mlattr_comparison_get_verdict:
 * @self: a #MlattrComparison
 *
 * Gets the outcome.
 *
 * Returns: the verdict
 *
 * Since: 0.2
 */
MlattrVerdict
mlattr_comparison_get_verdict (MlattrComparison *self)
{
  g_return_val_if_fail (MLATTR_IS_COMPARISON (self), MLATTR_VERDICT_UNKNOWN);

  return self->verdict;
}

/**
 * mlattr_comparison_is_complete:
 * @self: a #MlattrComparison
 *
 * Tells whether all that was asked for could be compared. That fails for what cannot be read, for
 * constants that have data in neither document, and for attributes that one document has in custom
 * syntax and the other in the generic form. Only the second leaves the verdict at
 * %MLATTR_VERDICT_SAME.
 *
 * Returns: whether nothing was left out
 *
 * Since: 0.2
 */
gboolean
mlattr_comparison_is_complete (MlattrComparison *self)
{
  g_return_val_if_fail (MLATTR_IS_COMPARISON (self), FALSE);

  return self->is_complete;
}

/**
 * mlattr_comparison_get_summary:
 * @self: a #MlattrComparison
 *
 * Gets a line that says what was found, what was compared and what was not.
 *
 * Returns: the line
 *
 * Since: 0.2
 */
const char *
mlattr_comparison_get_summary (MlattrComparison *self)
{
  g_return_val_if_fail (MLATTR_IS_COMPARISON (self), NULL);

  return self->summary->str;
}

/**
 * mlattr_comparison_get_n_constants:
 * @self: a #MlattrComparison
 *
 * Counts the constants that were looked at. A pair is one.
 *
 * Returns: the number
 *
 * Since: 0.2
 */
guint
mlattr_comparison_get_n_constants (MlattrComparison *self)
{
  g_return_val_if_fail (MLATTR_IS_COMPARISON (self), 0);

  return self->n_constants;
}

/**
 * mlattr_comparison_get_n_operations:
 * @self: a #MlattrComparison
 *
 * Counts the operations that were looked at. A pair is one, and what the custom syntax of one
 * document leaves out is none.
 *
 * Returns: the number
 *
 * Since: 0.2
 */
guint
mlattr_comparison_get_n_operations (MlattrComparison *self)
{
  g_return_val_if_fail (MLATTR_IS_COMPARISON (self), 0);

  return self->n_operations;
}
