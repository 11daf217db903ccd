/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-subtract.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/numeric/mlattr-big-int-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/mlattr-view-private.h>

#include <math.h>

/**
 * SECTION:mlattr-subtract
 * @title: Subtracting constants
 * @short_description: The difference of two constants, element by element
 *
 * mlattr_elements_attr_compare() says how far two constants are apart. Their difference shows
 * where.
 */

#define RUN 1024

/* This is a run of elements seen as real numbers, so that a complex number counts as two. */
typedef struct
{
  MlattrEncoding encoding;
  const guint8 *data;
} Parts;

static Parts
get_parts (const MlattrRuns *runs)
{
  Parts parts = { .encoding = runs->view->encoding, .data = runs->data };

  parts.encoding.is_complex = FALSE;
  return parts;
}

/* Doubles would round away a small difference between large integers. */
static void
subtract_integers (Parts a, Parts b, gsize count, double *result)
{
  g_auto (MlattrBigInt) left = mlattr_big_int_new (), right = mlattr_big_int_new ();

  for (gsize i = 0; i < count; i++)
    {
      mlattr_integer_load (left.value, &a.encoding,
                           a.data + i * mlattr_encoding_get_size (&a.encoding));
      mlattr_integer_load (right.value, &b.encoding,
                           b.data + i * mlattr_encoding_get_size (&b.encoding));
      mpz_sub (left.value, left.value, right.value);
      if (mpz_sizeinbase (left.value, 2) < DBL_MAX_EXP)
        result[i] = mpz_get_d (left.value);
      else
        result[i] = copysign (INFINITY, mpz_sgn (left.value));
    }
}

static void
subtract_parts (Parts a, Parts b, gsize count, double *result)
{
  double others[2 * RUN];

  if (a.encoding.kind != MLATTR_NUMBER_FLOAT && b.encoding.kind != MLATTR_NUMBER_FLOAT
      && MAX (a.encoding.width, b.encoding.width) > DBL_MANT_DIG)
    {
      subtract_integers (a, b, count, result);
      return;
    }

  mlattr_approximate (&a.encoding, a.data, result, count);
  mlattr_approximate (&b.encoding, b.data, others, count);
  for (gsize i = 0; i < count; i++)
    {
      gboolean is_same = result[i] == others[i] || (isnan (result[i]) && isnan (others[i]));

      result[i] = is_same ? 0 : result[i] - others[i];
    }
}

static gboolean
check_alike (MlattrView *a, MlattrView *b, GError **error)
{
  gboolean is_alike = a->rank == b->rank && a->encoding.is_complex == b->encoding.is_complex;

  for (gsize i = 0; is_alike && i < a->rank; i++)
    is_alike = a->shape[i] == b->shape[i];
  if (!is_alike)
    return mlattr_fail (error, INVALID,
                        "the constants differ in shape, or only one of them is complex");
  return TRUE;
}

static MlattrType *
make_result_type (MlattrView *view)
{
  if (view->encoding.is_complex)
    return MLATTR_TYPE (mlattr_complex_type_new (mlattr_type_peek_f64 (), NULL));
  return g_object_ref (mlattr_type_peek_f64 ());
}

/**
 * mlattr_elements_attr_subtract:
 * @self: a #MlattrElementsAttr
 * @other: a constant of the same shape; its element type may differ
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Computes @self minus @other. What has not changed gives zero, even a NaN or an infinity. Floats
 * wider than `f64` are rounded to it first. Sparse constants are expanded.
 *
 * Returns: (transfer full): a dense constant of `f64` or `complex<f64>`; %NULL if the two do not
 *   fit each other, one has no numbers, or the call is cancelled
 *
 * Since: 0.2
 */
MlattrElementsAttr *
mlattr_elements_attr_subtract (MlattrElementsAttr *self,
                               MlattrElementsAttr *other,
                               GCancellable *cancellable,
                               GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), NULL);
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (other), NULL);

  g_autoptr (MlattrView) a = mlattr_elements_attr_get_view (self, error);
  if (a == NULL)
    return NULL;
  g_autoptr (MlattrView) b = mlattr_elements_attr_get_view (other, error);
  if (b == NULL || !check_alike (a, b, error))
    return NULL;

  gboolean is_splat = mlattr_elements_attr_is_splat (self) && mlattr_elements_attr_is_splat (other);
  guint64 count = is_splat ? MIN (a->n_elements, 1) : a->n_elements;
  gsize n_parts = a->encoding.is_complex ? 2 : 1;
  guint8 *data;
  g_autoptr (GBytes) bytes = mlattr_bytes_allocate (count, n_parts * sizeof (double), &data, error);
  if (bytes == NULL)
    return NULL;

  g_auto (MlattrRuns) left, right;
  mlattr_runs_init (&left, a, MIN (count, RUN));
  mlattr_runs_init (&right, b, MIN (count, RUN));
  while (mlattr_runs_next (&left) && mlattr_runs_next (&right) && left.first < count)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      subtract_parts (get_parts (&left), get_parts (&right), left.count * n_parts,
                      (double *) data + left.first * n_parts);
    }

  g_autoptr (MlattrType) type = make_result_type (a);
  g_autoptr (MlattrView) view =
      mlattr_view_wrap (bytes, type, a->shape, a->rank, is_splat ? a->strides : NULL, error);
  if (view == NULL)
    return NULL;

  mlattr_object_inherit_read_permissions (view, self);
  mlattr_object_inherit_read_permissions (view, other);
  return MLATTR_ELEMENTS_ATTR (mlattr_dense_elements_attr_new_from_view (view, NULL, error));
}
