/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-difference.h>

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

typedef struct
{
  guint64 count;
  double largest;
} Difference;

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

/* @count is at most RUN. */
static void
compare_run (Difference *difference,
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
compare_scatters (Difference *difference,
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

  guint64 n_before = difference->count;
  if (n_left > 0)
    compare_run (difference, encoding, a.background, b.background, 1);
  difference->count = n_before + (difference->count - n_before) * n_left;
  return TRUE;
}

static gboolean
compare_numbers (Difference *difference,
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

static void
compare_strings (Difference *difference, MlattrElementsAttr *self, MlattrElementsAttr *other)
{
  guint64 count = mlattr_elements_attr_get_n_elements (self);
  gsize n_a, n_b;
  MlattrStringAttr **a = mlattr_dense_string_elements_attr_get_strings (
      MLATTR_DENSE_STRING_ELEMENTS_ATTR (self), &n_a);
  MlattrStringAttr **b = mlattr_dense_string_elements_attr_get_strings (
      MLATTR_DENSE_STRING_ELEMENTS_ATTR (other), &n_b);
  gsize n_stored = count > 0 ? MAX (n_a, n_b) : 0;

  for (gsize i = 0; i < n_stored; i++)
    if (!mlattr_equal (a[i % n_a], b[i % n_b]))
      difference->count += count / n_stored;
  if (difference->count > 0)
    difference->largest = NAN;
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

  Difference difference = { 0, 0 };
  gboolean ok = TRUE;

  if (!mlattr_equal (mlattr_elements_attr_get_shaped_type (self),
                     mlattr_elements_attr_get_shaped_type (other)))
    ok = mlattr_refuse (mlattr_elements_attr_get_shaped_type (other),
                        "is not the type of the constant that it is compared with", error);
  else if (MLATTR_IS_DENSE_STRING_ELEMENTS_ATTR (self)
           && MLATTR_IS_DENSE_STRING_ELEMENTS_ATTR (other))
    compare_strings (&difference, self, other);
  else if (!MLATTR_IS_SPARSE_ELEMENTS_ATTR (self) || !mlattr_equal (self, other))
    ok = is_scatter (self) && is_scatter (other)
             ? compare_scatters (&difference, self, other, error)
             : compare_numbers (&difference, self, other, cancellable, error);

  *n_different = difference.count;
  *largest_error = difference.largest;
  return ok;
}
