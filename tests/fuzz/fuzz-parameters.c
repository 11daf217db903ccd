/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/revision/mlattr-archive-private.h>

/* Gives a model's parameters data, edits it, and expects each global to have its values in the saved
 * model and archive. */

#define N_ROUNDS 32
#define N_EDITS 5
#define MAX_CONSTANTS 16
#define MAX_ELEMENTS 256

static MlattrView *
make_values (MlattrShapedType *type, GRand *random)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  gsize rank, size = mlattr_shaped_type_get_n_elements (type, NULL)
                     * mlattr_type_get_element_size (element_type);
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  guint8 *data = g_malloc (size), first = g_rand_int (random) % 3; /* so that some are equal */

  for (gsize i = 0; i < size; i++)
    data[i] = first + i;

  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
  return mlattr_view_new_contiguous (bytes, element_type, shape, rank, NULL);
}

static gboolean
is_suitable (MlattrDocument *document)
{
  gboolean has_parameters = FALSE;

  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      g_autofree char *scope = mlattr_constant_dup_scope (constant);

      if (i == MAX_CONSTANTS || !mlattr_constant_check (constant, NULL)
          || (guint64) mlattr_shaped_type_get_n_elements (mlattr_constant_get_value_type (constant),
                                                          NULL)
                 > MAX_ELEMENTS
          || (scope != NULL && !g_str_equal (scope, "model")))
        return FALSE;
      has_parameters |= scope != NULL;
    }
  return has_parameters;
}

static void
bind_values (MlattrDocument *document, GRand *random)
{
  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      g_autofree char *key = mlattr_constant_dup_key (constant);
      g_autoptr (MlattrView) view = make_values (mlattr_constant_get_value_type (constant), random);

      if (key == NULL || view == NULL)
        continue;

      g_autoptr (MlattrWeights) weights =
          mlattr_weights_new_from_views ((const char *[]){ key, NULL }, &view, 1, NULL);
      if (weights != NULL)
        mlattr_document_bind_parameters (document, NULL, weights, NULL);
    }
}

static void
edit (MlattrDocument *document, GRand *random)
{
  static const MlattrStorage storages[] = { MLATTR_STORAGE_INLINE, MLATTR_STORAGE_RESOURCE,
                                            MLATTR_STORAGE_PARAMETER };
  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (
      document, g_rand_int (random) % mlattr_document_get_n_constants (document), NULL);
  g_autoptr (MlattrView) view = make_values (mlattr_constant_get_value_type (constant), random);
  const char *name = mlattr_constant_get_name (constant);

  if (view != NULL && g_rand_boolean (random))
    mlattr_document_replace_from_view (document, name, view, NULL);
  else
    mlattr_document_repack (document, name, storages[g_rand_int (random) % G_N_ELEMENTS (storages)],
                            NULL);
}

/* NULL if the archive is refused. */
static MlattrDocument *
reopen (MlattrDocument *document)
{
  g_autoptr (MlattrRevision) revision = mlattr_journal_dup_revision (document->journal, NULL);
  g_auto (MlattrSink) model = { 0 }, archive = { 0 };
  g_autoptr (GPtrArray) bound = NULL;
  g_autoptr (MlattrWeightsWriter) writer = mlattr_revision_plan_archive (revision, &bound, NULL);
  GError *error = NULL;

  if (writer == NULL || !mlattr_weights_writer_write_irpa (writer, &archive, NULL))
    return NULL;

  mlattr_revision_write (revision, &model);
  g_autoptr (GBytes) model_bytes = mlattr_sink_steal_bytes (&model, &error);
  g_assert_no_error (error);
  MlattrDocument *saved = mlattr_document_new_from_bytes (model_bytes, &error);
  g_assert_no_error (error);

  g_autoptr (GBytes) archive_bytes = mlattr_sink_steal_bytes (&archive, NULL);
  g_autoptr (MlattrWeights) weights = mlattr_weights_new_from_bytes (archive_bytes, &error);
  g_assert_no_error (error);
  mlattr_document_bind_parameters (saved, "model", weights, &error);
  g_assert_no_error (error);
  return saved;
}

static GBytes *
read_data (MlattrDocument *document, const char *name)
{
  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, name, NULL);
  g_autoptr (MlattrElementsAttr) value =
      constant != NULL ? mlattr_constant_get_value (constant, NULL) : NULL;
  g_autoptr (MlattrView) view = value != NULL ? mlattr_elements_attr_get_view (value, NULL) : NULL;

  return view != NULL ? mlattr_view_to_bytes (view, NULL) : NULL;
}

static void
assert_same_globals (MlattrDocument *document, MlattrDocument *saved)
{
  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autofree char *name = mlattr_source_dup_name (document->source, i);
      g_autofree char *second = g_strconcat (name, "#2", NULL);
      g_autoptr (GBytes) expected = read_data (document, name), found = read_data (saved, name);

      if (mlattr_source_get_record (document->source, i)->name.origin != MLATTR_NAMED_BY_SYMBOL
          || mlattr_name_depends_on_order (name) || mlattr_document_contains (document, second)
          || expected == NULL)
        continue;
      if (found == NULL || !g_bytes_equal (expected, found))
        g_error ("the values of %s are lost", name);
    }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_bytes_hash (bytes));

  for (int round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (MlattrDocument) document = mlattr_document_new_from_bytes (bytes, NULL);

      if (document == NULL || !is_suitable (document))
        return 0;

      bind_values (document, random);
      for (int i = 0; i < N_EDITS; i++)
        edit (document, random);

      g_autoptr (MlattrDocument) saved = reopen (document);
      if (saved != NULL)
        assert_same_globals (document, saved);
    }
  return 0;
}
