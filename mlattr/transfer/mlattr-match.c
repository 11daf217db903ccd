/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-document-weights.h>

#include <mlattr/base/mlattr-path-private.h>
#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/transfer/mlattr-data-flow-private.h>
#include <mlattr/transfer/mlattr-pairing-private.h>
#include <mlattr/transfer/mlattr-value-hashes-private.h>
#include <mlattr/weights/mlattr-matcher-private.h>
#include <mlattr/weights/mlattr-name-map-private.h>

#include <math.h>

typedef struct
{
  MlattrMatcher *matcher;
  MlattrDataFlow *data_flow;
  const char **own_keys; /* for each constant, the tensor that it would take by its name */
  guint8 *is_matched;    /* for each constant */
  MlattrNameMap *map;
} Search;

static const char **
list_own_keys (MlattrSource *source, MlattrWeights *weights)
{
  const char **keys = g_new0 (const char *, source->records->len);
  g_auto (MlattrPairing) pairing;

  mlattr_pairing_init (&pairing, source, weights, NULL, TRUE, NULL);
  for (guint i = 0; i < pairing.pairs->len; i++)
    {
      const MlattrImportPair *pair = &g_array_index (pairing.pairs, MlattrImportPair, i);

      if (pair->record != MLATTR_NO_INDEX)
        keys[pair->record] = pair->tensor;
    }
  return keys;
}

static void
add_match (Search *self, MlattrConstant *constant, const MlattrMatch *match)
{
  g_autofree char *use = mlattr_data_flow_dup_use (self->data_flow, constant->index);

  self->is_matched[constant->index] = TRUE;
  mlattr_name_map_add (self->map, mlattr_constant_get_name (constant), match->key,
                       &match->permutation, use);
}

static gboolean
check_match (const MlattrMatch *match, GError **error)
{
  if (match->key == NULL)
    return mlattr_fail (error, NOT_FOUND, "no tensor has its values");

  g_autofree char *key = mlattr_quote (match->key, -1);
  if (match->other_key != NULL)
    {
      g_autofree char *other = mlattr_quote (match->other_key, -1);
      return mlattr_fail (error, INVALID, "both %s and %s have its values", key, other);
    }
  if (match->is_symmetric)
    return mlattr_fail (error, INVALID, "%s has its values in more than one order of the axes",
                        key);
  return TRUE;
}

static MlattrView *
read_view (MlattrConstant *constant, GError **error)
{
  if (!mlattr_constant_check_exportable (constant, error))
    return NULL;

  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, error);
  if (value == NULL)
    return NULL;

  MlattrView *view = mlattr_elements_attr_get_view (value, error);
  if (view == NULL)
    mlattr_prefix_constant_name (mlattr_constant_get_name (constant), error);
  return view;
}

static gboolean
match_weight (Search *self, MlattrConstant *constant, GError **error)
{
  const char *name = mlattr_constant_get_name (constant);
  g_autoptr (MlattrView) view = read_view (constant, error);

  if (view == NULL)
    return FALSE;

  MlattrMatch match = mlattr_matcher_find (self->matcher, view, self->own_keys[constant->index]);
  if (!check_match (&match, error))
    return mlattr_prefix_constant_name (name, error);

  add_match (self, constant, &match);
  return TRUE;
}

static gboolean
is_one_float (MlattrShapedType *type)
{
  return type != NULL && mlattr_shaped_type_get_n_elements (type, NULL) == 1
         && MLATTR_IS_FLOAT_TYPE (mlattr_shaped_type_get_element_type (type));
}

/* A number of few bits or digits, such as 1/128 or 1e-5, may be in a program and in a checkpoint
 * for unrelated reasons. */
static gboolean
may_be_chance (double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  double scaled = ldexp (frexp (number, &(int){ 0 }), 12);

  if (!isfinite (number) || scaled == floor (scaled))
    return TRUE;

  g_ascii_formatd (digits, sizeof digits, "%.4g", number);
  return (float) g_ascii_strtod (digits, NULL) == (float) number;
}

/* The bias of a layer with one output is trained, though as a splat it counts as no weight. */
static gboolean
match_one_float (Search *self, MlattrConstant *constant, GError **error)
{
  const char *name = mlattr_constant_get_name (constant);
  g_autoptr (MlattrView) view = read_view (constant, NULL);

  if (view == NULL)
    return TRUE;

  MlattrMatch match = mlattr_matcher_find (self->matcher, view, self->own_keys[constant->index]);
  double number = mlattr_view_get_double (view, 0, NULL);
  if (match.key == NULL || number == 0)
    return TRUE;

  /* Programs are full of such scalars, so they are not reported as left out. */
  if (may_be_chance (number) && view->rank == 0)
    return TRUE;
  if (!check_match (&match, error))
    return mlattr_prefix_constant_name (name, error);
  if (may_be_chance (number))
    {
      g_autofree char *key = mlattr_quote (match.key, -1);

      (void) mlattr_fail (error, INVALID, "%s has its one value, but that may be chance", key);
      return mlattr_prefix_constant_name (name, error);
    }

  add_match (self, constant, &match);
  return TRUE;
}

static gboolean
match_constant (Search *self, MlattrConstant *constant, GError **error)
{
  if (mlattr_constant_is_weight (constant))
    return match_weight (self, constant, error);
  if (is_one_float (mlattr_constant_get_value_type (constant)))
    return match_one_float (self, constant, error);
  return TRUE;
}

/**
 * mlattr_document_match:
 * @self: a #MlattrDocument
 * @weights: the checkpoint that the model was exported from
 * @cancellable: (nullable): a #GCancellable
 * @progress: (scope call) (nullable) (closure progress_data): called after each constant
 * @progress_data: data for @progress
 * @error: return location for a #GError
 *
 * Finds each weight among @weights by its values: equal, or equal after rounding to the constant's
 * type, reshaping or permuting axes. One that fits several tensors takes that of its own name, or else
 * is left out, since a later checkpoint may tell them apart. mlattr_name_map_list_omissions() names
 * all that are left out.
 *
 * A constant of one float is matched too, if its value has too many digits to agree by chance.
 *
 * Returns: (transfer full): the map, for mlattr_batch_set_name_map(); %NULL if it would be empty
 *
 * Since: 0.2
 */
MlattrNameMap *
mlattr_document_match (MlattrDocument *self,
                       MlattrWeights *weights,
                       GCancellable *cancellable,
                       MlattrProgressFunc progress,
                       gpointer progress_data,
                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (weights), NULL);

  g_autoptr (MlattrMatcher) matcher = mlattr_matcher_new (weights);
  g_autoptr (MlattrNameMap) map = g_object_new (MLATTR_TYPE_NAME_MAP, NULL);
  g_autoptr (MlattrDataFlow) data_flow = mlattr_data_flow_new (self->source);
  g_autofree const char **own_keys = list_own_keys (self->source, weights);
  g_autofree char *opaque = mlattr_dup_opaque_note (self->source);
  guint n_constants = mlattr_document_get_n_constants (self);
  g_autofree guint8 *is_matched = g_malloc0 (n_constants);
  Search search = { matcher, data_flow, own_keys, is_matched, map };

  mlattr_name_map_set_opaque_note (map, opaque);
  mlattr_object_inherit_input_files (map, self);
  mlattr_object_inherit_input_files (map, weights);
  for (guint i = 0; i < n_constants; i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (self, i, NULL);
      g_autoptr (GError) cause = NULL;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      if (!match_constant (&search, constant, &cause))
        mlattr_name_map_add_omission (map, cause->message);
      if (progress != NULL)
        progress (i + 1, n_constants, progress_data);
    }

  g_autoptr (MlattrRevision) revision = mlattr_journal_dup_revision (self->journal, NULL);
  g_autofree char *value_hashes = mlattr_dup_value_hashes (revision, data_flow, is_matched);
  mlattr_name_map_set_value_hashes (map, value_hashes);
  if (mlattr_name_map_get_n_names (map) > 0)
    return g_steal_pointer (&map);

  g_auto (GStrv) omissions = mlattr_name_map_list_omissions (map);
  if (omissions[0] == NULL)
    return mlattr_fail_null (error, NOT_FOUND, "the model has no weights");
  return mlattr_fail_null (error, NOT_FOUND, "none of %u weights was matched; %s",
                           g_strv_length (omissions), omissions[0]);
}
