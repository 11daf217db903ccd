/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-difference-private.h>

#include <mlattr/analysis/mlattr-string-runs-private.h>
#include <mlattr/numeric/mlattr-big-int-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>

#include <math.h>

/**
 * SECTION:mlattr-difference
 * @title: Differences
 * @short_description: How far two constants are apart
 *
 * mlattr_immutable_equal() also tells a resource from inline data. This compares elements alone,
 * however they are stored.
 */

#define RUN 1024

/* Doubles would round away a small difference between large integers. */
static double
measure_integer_distance (const MlattrEncoding *part, const guint8 *a, const guint8 *b)
{
  g_auto (MlattrBigInt) left = mlattr_big_int_new (), right = mlattr_big_int_new ();

  mlattr_integer_load (left.value, part, a);
  mlattr_integer_load (right.value, part, b);
  mpz_sub (left.value, left.value, right.value);
  return mpz_sizeinbase (left.value, 2) < DBL_MAX_EXP ? fabs (mpz_get_d (left.value)) : INFINITY;
}

static void
measure_distances (const MlattrEncoding *part,
                   const guint8 *a,
                   const guint8 *b,
                   double *distances,
                   gsize count)
{
  gsize size = mlattr_encoding_get_size (part);
  double others[2 * RUN];

  if (part->kind != MLATTR_NUMBER_FLOAT && part->width > DBL_MANT_DIG)
    {
      for (gsize i = 0; i < count; i++)
        distances[i] = measure_integer_distance (part, a + i * size, b + i * size);
      return;
    }

  mlattr_approximate (part, a, distances, count);
  mlattr_approximate (part, b, others, count);
  for (gsize i = 0; i < count; i++)
    distances[i] = distances[i] == others[i] ? 0 : fabs (distances[i] - others[i]);
}

/* @part is that of a complex number, and @n_parts is 1 or 2. */
static gboolean
is_tolerated (const MlattrDifference *difference,
              const MlattrEncoding *part,
              gsize n_parts,
              const guint8 *a,
              const guint8 *b,
              double distance)
{
  double left[2] = { 0 }, right[2] = { 0 };

  if (difference->relative_tolerance == 0 && difference->absolute_tolerance == 0)
    return FALSE;
  if (distance <= difference->absolute_tolerance)
    return TRUE;

  mlattr_approximate (part, b, right, n_parts);
  if (isfinite (distance))
    return distance <= difference->absolute_tolerance
                           + difference->relative_tolerance * hypot (right[0], right[1]);

  mlattr_approximate (part, a, left, n_parts);
  return (isnan (left[0]) || isnan (left[1])) && (isnan (right[0]) || isnan (right[1]));
}

/* @count is at most RUN. */
static void
compare_run (MlattrDifference *difference,
             const MlattrEncoding *encoding,
             const guint8 *a,
             const guint8 *b,
             gsize count)
{
  gsize size = mlattr_encoding_get_size (encoding);
  MlattrEncoding part = *encoding;
  double distances[2 * RUN];

  if (memcmp (a, b, count * size) == 0)
    return;

  part.is_complex = FALSE;
  measure_distances (&part, a, b, distances, encoding->is_complex ? 2 * count : count);
  for (gsize i = 0; i < count; i++)
    {
      double distance =
          encoding->is_complex ? hypot (distances[2 * i], distances[2 * i + 1]) : distances[i];

      /* Only the bits tell zeros of both signs, or NaNs, apart. */
      if (!(distance > 0) && memcmp (a + i * size, b + i * size, size) == 0)
        continue;
      if (is_tolerated (difference, &part, encoding->is_complex ? 2 : 1, a + i * size, b + i * size,
                        distance))
        {
          difference->n_tolerated++;
          continue;
        }

      if (isnan (distance) || distance > difference->largest)
        difference->largest = distance;
      difference->count++;
    }
}

/* A splat or sparse constant: a few elements by their index, and one that stands for the rest. */
typedef struct
{
  MlattrView *values;
  GHashTable *exceptions;
  const guint8 *background;
} Scatter;

static void
scatter_clear (Scatter *self)
{
  g_clear_object (&self->values);
  g_clear_pointer (&self->exceptions, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scatter, scatter_clear)

static gboolean
is_scatter (MlattrElementsAttr *value)
{
  return MLATTR_IS_SPARSE_ELEMENTS_ATTR (value) || mlattr_elements_attr_is_splat (value);
}

static gboolean
scatter_init (Scatter *self, gpointer value, GError **error)
{
  static const guint8 zero[MLATTR_MAX_ELEMENT_SIZE];
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (gint64));
  gboolean is_sparse = MLATTR_IS_SPARSE_ELEMENTS_ATTR (value);

  self->values = is_sparse ? mlattr_sparse_elements_attr_get_visible_values (value, indices, error)
                           : mlattr_elements_attr_get_view (value, error);
  if (self->values == NULL)
    return FALSE;

  self->background = is_sparse ? zero : self->values->origin;
  self->exceptions = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < indices->len; i++)
    g_hash_table_insert (self->exceptions, GSIZE_TO_POINTER (g_array_index (indices, gint64, i)),
                         (gpointer) (self->values->origin + i * self->values->element_size));
  return TRUE;
}

static gboolean
compare_scatters (MlattrDifference *difference,
                  MlattrElementsAttr *self,
                  MlattrElementsAttr *other,
                  GError **error)
{
  g_auto (Scatter) a = { 0 }, b = { 0 };
  guint64 n_left = mlattr_elements_attr_get_n_elements (self);
  gpointer index, element;
  GHashTableIter iter;

  if (!scatter_init (&a, self, error) || !scatter_init (&b, other, error))
    return FALSE;

  const MlattrEncoding *encoding = &a.values->encoding;
  for (g_hash_table_iter_init (&iter, a.exceptions);
       g_hash_table_iter_next (&iter, &index, &element); n_left--)
    {
      compare_run (difference, encoding, element,
                   g_hash_table_lookup (b.exceptions, index) ?: b.background, 1);
      g_hash_table_remove (b.exceptions, index);
    }
  for (g_hash_table_iter_init (&iter, b.exceptions); g_hash_table_iter_next (&iter, NULL, &element);
       n_left--)
    compare_run (difference, encoding, a.background, element, 1);

  MlattrDifference before = *difference;
  if (n_left > 0)
    compare_run (difference, encoding, a.background, b.background, 1);
  if (difference->count > before.count)
    difference->count += n_left - 1;
  if (difference->n_tolerated > before.n_tolerated)
    difference->n_tolerated += n_left - 1;
  return TRUE;
}

static gboolean
compare_numbers (MlattrDifference *difference,
                 MlattrElementsAttr *self,
                 MlattrElementsAttr *other,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (MlattrView) a = mlattr_elements_attr_get_view (self, error);
  g_autoptr (MlattrView) b = a != NULL ? mlattr_elements_attr_get_view (other, error) : NULL;

  if (b == NULL)
    return FALSE;

  g_auto (MlattrRuns) left, right;
  mlattr_runs_init (&left, a, RUN);
  mlattr_runs_init (&right, b, RUN);
  while (mlattr_runs_next (&left) && mlattr_runs_next (&right))
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      compare_run (difference, &a->encoding, left.data, right.data, left.count);
    }
  return TRUE;
}

/* Uses up the runs, which have as many elements on each side. */
static void
compare_strings (MlattrDifference *difference, GArray *a_runs, GArray *b_runs)
{
  for (guint i = 0, j = 0; i < a_runs->len;)
    {
      MlattrStringRun *a = &g_array_index (a_runs, MlattrStringRun, i);
      MlattrStringRun *b = &g_array_index (b_runs, MlattrStringRun, j);
      guint64 count = MIN (a->count, b->count);

      if (!mlattr_string_runs_have_equal_text (a, b))
        {
          difference->count += count;
          difference->largest = NAN;
        }

      a->count -= count;
      b->count -= count;
      i += a->count == 0;
      j += b->count == 0;
    }
}

gboolean
mlattr_difference_measure (MlattrDifference *self,
                           MlattrElementsAttr *a,
                           MlattrElementsAttr *b,
                           GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (GArray) a_strings = mlattr_list_string_runs (a);
  g_autoptr (GArray) b_strings = mlattr_list_string_runs (b);

  if (a_strings != NULL && b_strings != NULL)
    {
      compare_strings (self, a_strings, b_strings);
      return TRUE;
    }

  /* This needs no zero, which one type of float lacks. */
  if (MLATTR_IS_SPARSE_ELEMENTS_ATTR (a) && mlattr_equal (a, b))
    return TRUE;
  if (is_scatter (a) && is_scatter (b))
    return compare_scatters (self, a, b, error);
  return compare_numbers (self, a, b, cancellable, error);
}

/**
 * mlattr_elements_attr_compare:
 * @self: a #MlattrElementsAttr
 * @other: a constant of the same type
 * @n_different: (out): how many elements differ
 * @largest_error: (out): the largest distance between two that differ; NaN if one of them is NaN or
 *   a string
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Compares the elements of two constants, by their bits.
 *
 * Returns: whether they could be compared: the types are equal, and both have data
 */
gboolean
mlattr_elements_attr_compare (MlattrElementsAttr *self,
                              MlattrElementsAttr *other,
                              guint64 *n_different,
                              double *largest_error,
                              GCancellable *cancellable,
                              GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (other), FALSE);

  MlattrDifference difference = { 0 };
  gboolean ok;

  if (!mlattr_equal (mlattr_elements_attr_get_shaped_type (self),
                     mlattr_elements_attr_get_shaped_type (other)))
    ok = mlattr_refuse (mlattr_elements_attr_get_shaped_type (other),
                        "is not the type of the constant that it is compared with", error);
  else
    ok = mlattr_difference_measure (&difference, self, other, cancellable, error);

  *n_different = difference.count;
  *largest_error = difference.largest;
  return ok;
}
