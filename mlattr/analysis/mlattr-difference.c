/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-difference-private.h>

#include <mlattr/analysis/mlattr-numbers-private.h>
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
  if (part->width == 64)
    {
      /* Flipping the sign bits makes signed numbers unsigned, in the same order and as far
       * apart. */
      guint64 bias = part->kind == MLATTR_NUMBER_SIGNED ? G_GUINT64_CONSTANT (1) << 63 : 0, x, y;

      memcpy (&x, a, sizeof x);
      memcpy (&y, b, sizeof y);
      return MAX (x ^ bias, y ^ bias) - MIN (x ^ bias, y ^ bias);
    }
  if (memcmp (a, b, mlattr_encoding_get_size (part)) == 0)
    return 0;

  g_auto (MlattrBigInt) left = mlattr_big_int_new (), right = mlattr_big_int_new ();
  mlattr_integer_load (left.value, part, a);
  mlattr_integer_load (right.value, part, b);
  mpz_sub (left.value, left.value, right.value);
  return mpz_sizeinbase (left.value, 2) < DBL_MAX_EXP ? fabs (mpz_get_d (left.value)) : INFINITY;
}

/* Computes hypot(). That function is slow, so it is called only where the squares leave a double's
 * range. */
static double
measure_magnitude (double x, double y)
{
  double sum = x * x + y * y;

  return isnormal (sum) || (x == 0 && y == 0) ? sqrt (sum) : hypot (x, y);
}

/* These are the elements of a run as doubles. A complex number has two in `a` and `b`. */
typedef struct
{
  double a[2 * RUN];
  double b[2 * RUN];
  double distances[2 * RUN];
  gboolean is_complex;
} Doubles;

static void
load_doubles (Doubles *self,
              const MlattrEncoding *encoding,
              const guint8 *a,
              const guint8 *b,
              gsize count)
{
  MlattrEncoding part = *encoding;
  gsize n_parts = encoding->is_complex ? 2 * count : count;

  self->is_complex = encoding->is_complex;
  part.is_complex = FALSE;
  mlattr_approximate (&part, a, self->a, n_parts);
  mlattr_approximate (&part, b, self->b, n_parts);

  gsize size = mlattr_encoding_get_size (&part);
  if (part.kind != MLATTR_NUMBER_FLOAT && part.width > DBL_MANT_DIG)
    for (gsize i = 0; i < n_parts; i++)
      self->distances[i] = measure_integer_distance (&part, a + i * size, b + i * size);
  else
    for (gsize i = 0; i < n_parts; i++)
      self->distances[i] = self->a[i] == self->b[i] ? 0 : fabs (self->a[i] - self->b[i]);

  for (gsize i = 0; i < count && self->is_complex; i++)
    self->distances[i] = measure_magnitude (self->distances[2 * i], self->distances[2 * i + 1]);
}

static gboolean
is_nan (const Doubles *self, const double *numbers, gsize index)
{
  return self->is_complex ? isnan (numbers[2 * index]) || isnan (numbers[2 * index + 1])
                          : isnan (numbers[index]);
}

static gboolean
is_tolerated (const MlattrDifference *difference, const Doubles *run, gsize i)
{
  if (difference->relative_tolerance == 0 && difference->absolute_tolerance == 0)
    return FALSE;
  if (run->distances[i] <= difference->absolute_tolerance)
    return TRUE;
  if (!isfinite (run->distances[i]))
    return is_nan (run, run->a, i) && is_nan (run, run->b, i);

  double magnitude =
      run->is_complex ? measure_magnitude (run->b[2 * i], run->b[2 * i + 1]) : fabs (run->b[i]);
  return run->distances[i]
         <= difference->absolute_tolerance + difference->relative_tolerance * magnitude;
}

/* Compares two runs. @count is at most RUN, and each of the elements stands for @times. */
static void
compare_run (MlattrDifference *difference,
             const MlattrEncoding *encoding,
             const guint8 *a,
             const guint8 *b,
             gsize count,
             guint64 times)
{
  gsize size = mlattr_encoding_get_size (encoding);
  MlattrDifference sum = *difference;
  Doubles run;

  if (times == 0 || memcmp (a, b, count * size) == 0)
    return;

  load_doubles (&run, encoding, a, b, count);
  for (gsize i = 0; i < count; i++)
    {
      double distance = run.distances[i];

      /* Only the bits tell zeros of both signs, or NaNs, apart. */
      if (!(distance > 0) && memcmp (a + i * size, b + i * size, size) == 0)
        continue;

      sum.sum_of_squares += distance * distance * (double) times;
      if (is_tolerated (&sum, &run, i))
        {
          sum.n_tolerated += times;
          continue;
        }

      if (isnan (distance) || distance > sum.largest)
        sum.largest = distance;
      sum.count += times;
    }
  *difference = sum;
}

/* This is a splat or a sparse constant as it is stored: a few elements by their index, and a
 * default for all others. */
typedef struct
{
  MlattrView *values;
  GHashTable *by_index;
  const guint8 *default_element;
} Unexpanded;

static void
unexpanded_clear (Unexpanded *self)
{
  g_clear_object (&self->values);
  g_clear_pointer (&self->by_index, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Unexpanded, unexpanded_clear)

static gboolean
is_splat_or_sparse (MlattrElementsAttr *value)
{
  return MLATTR_IS_SPARSE_ELEMENTS_ATTR (value) || mlattr_elements_attr_is_splat (value);
}

static gboolean
unexpanded_init (Unexpanded *self, gpointer value, GError **error)
{
  static const guint8 zero[MLATTR_MAX_ELEMENT_SIZE];
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (gint64));
  gboolean is_sparse = MLATTR_IS_SPARSE_ELEMENTS_ATTR (value);

  self->values = is_sparse ? mlattr_sparse_elements_attr_get_visible_values (value, indices, error)
                           : mlattr_elements_attr_get_view (value, error);
  if (self->values == NULL)
    return FALSE;

  self->default_element = is_sparse ? zero : self->values->origin;
  self->by_index = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < indices->len; i++)
    g_hash_table_insert (self->by_index, GSIZE_TO_POINTER (g_array_index (indices, gint64, i)),
                         (gpointer) (self->values->origin + i * self->values->element_size));
  return TRUE;
}

static gboolean
compare_unexpanded (MlattrDifference *difference,
                    MlattrElementsAttr *self,
                    MlattrElementsAttr *other,
                    GError **error)
{
  g_auto (Unexpanded) a = { 0 }, b = { 0 };
  guint64 n_left = mlattr_elements_attr_get_n_elements (self);
  gpointer index, element;
  GHashTableIter iter;

  if (!unexpanded_init (&a, self, error) || !unexpanded_init (&b, other, error))
    return FALSE;

  const MlattrEncoding *encoding = &a.values->encoding;
  for (g_hash_table_iter_init (&iter, a.by_index); g_hash_table_iter_next (&iter, &index, &element);
       n_left--)
    {
      compare_run (difference, encoding, element,
                   g_hash_table_lookup (b.by_index, index) ?: b.default_element, 1, 1);
      g_hash_table_remove (b.by_index, index);
    }
  for (g_hash_table_iter_init (&iter, b.by_index); g_hash_table_iter_next (&iter, NULL, &element);
       n_left--)
    compare_run (difference, encoding, a.default_element, element, 1, 1);

  compare_run (difference, encoding, a.default_element, b.default_element, 1, n_left);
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
      compare_run (difference, &a->encoding, left.data, right.data, left.count, 1);
    }
  return TRUE;
}

/* Compares two lists of runs that have the same number of elements. The runs' counts end as 0. */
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
          difference->largest = difference->sum_of_squares = NAN;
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

  /* Equal sparse constants are accepted early, because reading one needs a zero, and f8E8M0FNU has
   * none. */
  if (MLATTR_IS_SPARSE_ELEMENTS_ATTR (a) && mlattr_equal (a, b))
    return TRUE;
  if (is_splat_or_sparse (a) && is_splat_or_sparse (b))
    return compare_unexpanded (self, a, b, error);
  return compare_numbers (self, a, b, cancellable, error);
}

double
mlattr_difference_get_relative_error (const MlattrDifference *self, MlattrElementsAttr *a)
{
  g_auto (MlattrNumbers) numbers = { 0 };
  double values[MLATTR_NUMBERS_RUN], sum = 0;

  if (!(self->sum_of_squares > 0))
    return self->sum_of_squares;
  if (!mlattr_numbers_init (&numbers, a, NULL))
    return NAN;

  guint64 n_numbers = numbers.view->n_elements;
  for (guint64 first = 0; first < n_numbers; first += MLATTR_NUMBERS_RUN)
    {
      gsize count = MIN (n_numbers - first, MLATTR_NUMBERS_RUN);

      /* Infinities and NaNs, which masks have, are left out because they would swamp the norm. */
      mlattr_numbers_read (&numbers, first, 1, count, values);
      for (gsize i = 0; i < count; i++)
        sum += isfinite (values[i]) ? values[i] * values[i] : 0;
    }
  return sqrt (self->sum_of_squares / (sum * (double) numbers.times));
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
