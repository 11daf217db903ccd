/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-view-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-layout.h>
#include <mlattr/values/mlattr-subview.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-view
 * @title: MlattrView
 * @short_description: A read-only window on tensor data
 *
 * A view is a #GBytes together with a static memref type that says where the elements lie in it.
 * Slicing and transposing make new views of the same bytes, which stay alive as long as any view
 * does. A splat is a view whose strides are zero.
 *
 * Elements are little-endian, take mlattr_type_get_element_size() bytes each, and need not be
 * aligned.
 *
 * |[<!-- language="C" -->
 * static const float numbers[] = { 1, 2, 3, 4, 5, 6 };
 * g_autoptr (GBytes) bytes = g_bytes_new_static (numbers, sizeof numbers);
 * g_autoptr (MlattrFloatType) f32 = mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F32);
 *
 * g_autoptr (MlattrView) matrix =
 *     mlattr_view_new_contiguous (bytes, MLATTR_TYPE (f32), (gint64[]){ 2, 3 }, 2, error);
 * if (matrix == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrView) transposed = mlattr_view_transpose (matrix, (gint64[]){ 1, 0 }, 2, error);
 * if (transposed == NULL)
 *   return FALSE;
 *
 * g_print ("%g\n", mlattr_view_get_double (transposed, 1, NULL)); // prints 4
 * ]|
 */

struct _MlattrViewClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrView, mlattr_view, G_TYPE_OBJECT)

static gboolean
check_extent (MlattrView *self, GError **error)
{
  gint64 start, end;

  if (mlattr_memref_type_get_layout (self->type) == NULL
      && self->n_elements <= g_bytes_get_size (self->bytes) / self->element_size)
    return TRUE;
  if (!mlattr_memref_type_get_byte_extent (self->type, &start, &end, error))
    return FALSE;
  if (start >= 0 && (guint64) end <= g_bytes_get_size (self->bytes))
    return TRUE;

  g_autofree char *text = mlattr_describe (self->type);
  return mlattr_fail (error, OUT_OF_RANGE,
                      "%s reaches from byte %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                      ", outside the %zu given",
                      text, start, end, g_bytes_get_size (self->bytes));
}

static gboolean
set_contents (MlattrView *self, GBytes *bytes, MlattrMemRefType *type, GError **error)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (type));
  gint64 count = mlattr_shaped_type_get_n_elements (MLATTR_SHAPED_TYPE (type), error);

  self->is_default = FALSE;
  self->layout = NULL;
  self->type = g_object_ref (type);
  self->bytes = g_bytes_ref (bytes);
  if (count < 0 || !mlattr_type_get_encoding (element_type, &self->encoding, error)
      || (self->layout = mlattr_memref_type_get_strided_layout (type, error)) == NULL)
    return FALSE;

  self->n_elements = count;
  self->element_size = mlattr_encoding_get_size (&self->encoding);
  self->shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (type), &self->rank);
  self->strides = mlattr_strided_layout_attr_get_strides (self->layout, &self->rank);
  self->is_contiguous = mlattr_memref_type_is_contiguous (type);

  gint64 offset = mlattr_strided_layout_attr_get_offset (self->layout);
  gboolean is_static = offset != MLATTR_DYNAMIC;
  for (gsize i = 0; i < self->rank; i++)
    is_static &= self->strides[i] != MLATTR_DYNAMIC;
  if (!is_static)
    return mlattr_refuse (type, "has a dynamic stride or offset, which a view cannot", error);
  if (!check_extent (self, error))
    return FALSE;

  self->origin = count > 0
                     ? (const guint8 *) g_bytes_get_data (bytes, NULL) + offset * self->element_size
                     : (const guint8 *) "";
  return TRUE;
}

static void
mlattr_view_finalize (GObject *object)
{
  MlattrView *self = MLATTR_VIEW (object);

  if (!self->is_default)
    {
      g_bytes_unref (self->bytes);
      g_object_unref (self->type);
      g_clear_object (&self->layout);
    }
  G_OBJECT_CLASS (mlattr_view_parent_class)->finalize (object);
}

static void
mlattr_view_class_init (MlattrViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_view_finalize;
}

/* A view that a script makes without a constructor is a single f32 zero. */
static void
mlattr_view_init (MlattrView *self)
{
  static MlattrView default_view;
  static gsize is_ready;

  if (g_once_init_enter (&is_ready))
    {
      g_autoptr (GBytes) zero = g_bytes_new (&(float){ 0 }, sizeof (float));
      g_autoptr (MlattrMemRefType) type = g_object_new (MLATTR_TYPE_MEMREF_TYPE, NULL);

      set_contents (&default_view, zero, type, NULL);
      default_view.is_default = TRUE;
      g_once_init_leave (&is_ready, TRUE);
    }
  memcpy (&self->parent_instance + 1, &default_view.parent_instance + 1,
          sizeof default_view - sizeof (GObject));
}

/* Makes equal values have equal bytes. Any byte but zero is a true i1, as it is in C and in
 * NumPy. */
static GBytes *
normalize (GBytes *bytes, MlattrType *element_type, const MlattrEncoding *encoding, GError **error)
{
  if (!mlattr_type_is_signless_integer (element_type, 1))
    return mlattr_clear_spare_bits (bytes, encoding, error);

  gsize size;
  const guint8 *flags = g_bytes_get_data (bytes, &size);
  guint8 seen = 0, *copy;

  for (gsize i = 0; i < size; i++)
    seen |= flags[i];
  if (seen <= 1)
    return g_bytes_ref (bytes);

  GBytes *normal = mlattr_bytes_allocate (size, 1, &copy, error);
  for (gsize i = 0; normal != NULL && i < size; i++)
    copy[i] = flags[i] != 0;
  return normal;
}

/* Takes @type, which is NULL after a failure. */
static MlattrView *
view_new_take (GBytes *bytes, MlattrMemRefType *type, GError **error)
{
  g_autoptr (MlattrMemRefType) owned = type;

  if (owned == NULL)
    return NULL;

  g_autoptr (MlattrView) self = g_object_new (MLATTR_TYPE_VIEW, NULL);
  return set_contents (self, bytes, owned, error) ? g_steal_pointer (&self) : NULL;
}

/* Makes another view of the bytes of @self. Takes @type, which is NULL after a failure. */
static MlattrView *
view_with_type (MlattrView *self, MlattrMemRefType *type, GError **error)
{
  MlattrView *view = view_new_take (self->bytes, type, error);

  mlattr_object_inherit_read_permissions (view, self);
  return view;
}

/**
 * mlattr_view_new:
 * @bytes: the buffer
 * @type: a memref type of numbers, with static sizes, strides and offset
 * @error: return location for a #GError
 *
 * Creates a view of the caller's bytes. They are not copied, unless the elements are narrower than
 * their bytes and some spare bits are set. For `i1`, any byte but zero is true.
 *
 * Returns: (transfer full): the view, or %NULL if @type is unsuitable or reaches outside @bytes
 */
MlattrView *
mlattr_view_new (GBytes *bytes, MlattrMemRefType *type, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (type), NULL);

  MlattrType *element_type = mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (type));
  MlattrEncoding encoding;

  if (!mlattr_check_number_type (element_type, error)
      || !mlattr_type_get_encoding (element_type, &encoding, error))
    return NULL;

  g_autoptr (GBytes) cleared = normalize (
      bytes, mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (type)), &encoding, error);
  return cleared != NULL ? view_new_take (cleared, g_object_ref (type), error) : NULL;
}

MlattrView *
mlattr_view_wrap (GBytes *bytes,
                  MlattrType *element_type,
                  const gint64 *shape,
                  gsize rank,
                  const gint64 *repeat_like,
                  GError **error)
{
  g_autoptr (MlattrMemRefType) plain = mlattr_memref_type_new (
      shape, rank, mlattr_type_get_stored_type (element_type), NULL, NULL, error);
  gint64 strides[MLATTR_MAX_RANK], stride = 1;
  gboolean is_plain = TRUE;

  if (plain == NULL)
    return NULL;

  for (gsize i = rank; i-- > 0;)
    {
      strides[i] = repeat_like != NULL && repeat_like[i] == 0 ? 0 : stride;
      is_plain &= strides[i] != 0 && shape[i] != 0;
      if (strides[i] != 0 && !mlattr_extent_multiply (stride, shape[i], &stride, error))
        return NULL;
    }
  return view_new_take (
      bytes,
      is_plain ? g_steal_pointer (&plain)
               : mlattr_memref_type_with_strides (plain, shape, strides, rank, 0, error),
      error);
}

MlattrView *
mlattr_view_wrap_result (MlattrView *self,
                         GBytes *bytes,
                         MlattrType *element_type,
                         const gint64 *repeat_like,
                         GError **error)
{
  MlattrView *view =
      mlattr_view_wrap (bytes, element_type, self->shape, self->rank, repeat_like, error);

  mlattr_object_inherit_read_permissions (view, self);
  return view;
}

MlattrView *
mlattr_view_wrap_splat (GBytes *element, MlattrShapedType *type, GError **error)
{
  static const gint64 all_repeat[MLATTR_MAX_RANK] = { 0 };
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  return mlattr_view_wrap (element, mlattr_shaped_type_get_element_type (type), shape, rank,
                           all_repeat, error);
}

/**
 * mlattr_view_new_contiguous:
 * @bytes: the elements
 * @element_type: a type of number
 * @shape: (array length=rank) (nullable): the size of each dimension
 * @rank: the length of @shape
 * @error: return location for a #GError
 *
 * Creates a view of bytes that hold all elements in row-major order, and nothing else.
 *
 * Returns: (transfer full): the view, or %NULL if @bytes is of another length
 */
MlattrView *
mlattr_view_new_contiguous (GBytes *bytes,
                            MlattrType *element_type,
                            const gint64 *shape,
                            gsize rank,
                            GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);
  g_return_val_if_fail (MLATTR_IS_TYPE (element_type), NULL);

  g_autoptr (MlattrShapedType) type = mlattr_tensor_of (shape, rank, element_type, error);
  MlattrEncoding encoding;

  if (type == NULL || !mlattr_type_get_encoding (element_type, &encoding, error)
      || !mlattr_check_data_size (type, g_bytes_get_size (bytes), error))
    return NULL;

  g_autoptr (GBytes) cleared = normalize (bytes, element_type, &encoding, error);
  return cleared != NULL ? mlattr_view_wrap (cleared, element_type, shape, rank, NULL, error)
                         : NULL;
}

/**
 * mlattr_view_get_bytes:
 * @self: a #MlattrView
 *
 * Gets the whole buffer that the view looks into. For the elements in order, use
 * mlattr_view_to_bytes().
 *
 * Returns: (transfer none): the buffer
 */
GBytes *
mlattr_view_get_bytes (MlattrView *self)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  return self->bytes;
}

/**
 * mlattr_view_get_element_type:
 * @self: a #MlattrView
 *
 * Gets the type of the elements.
 *
 * Returns: (transfer none): the type
 */
MlattrType *
mlattr_view_get_element_type (MlattrView *self)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  return mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (self->type));
}

/**
 * mlattr_view_get_shape:
 * @self: a #MlattrView
 * @rank: (out): the length of the result
 *
 * Gets the size of each dimension.
 *
 * Returns: (array length=rank) (transfer none): the sizes
 */
const gint64 *
mlattr_view_get_shape (MlattrView *self, gsize *rank)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  *rank = self->rank;
  return self->shape;
}

/**
 * mlattr_view_get_strides:
 * @self: a #MlattrView
 * @rank: (out): the length of the result
 *
 * Gets the step of each dimension, in elements.
 *
 * Returns: (array length=rank) (transfer none): the strides
 */
const gint64 *
mlattr_view_get_strides (MlattrView *self, gsize *rank)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  *rank = self->rank;
  return self->strides;
}

/**
 * mlattr_view_get_offset:
 * @self: a #MlattrView
 *
 * Gets the position of the first element in the buffer.
 *
 * Returns: the offset, in elements
 */
gint64
mlattr_view_get_offset (MlattrView *self)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), 0);

  return mlattr_strided_layout_attr_get_offset (self->layout);
}

/**
 * mlattr_view_get_n_elements:
 * @self: a #MlattrView
 *
 * Counts the elements.
 *
 * Returns: the count
 */
gint64
mlattr_view_get_n_elements (MlattrView *self)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), 0);

  return self->n_elements;
}

/**
 * mlattr_view_get_memref_type:
 * @self: a #MlattrView
 *
 * Describes the view as MLIR would.
 *
 * Returns: (transfer none): the type
 */
MlattrMemRefType *
mlattr_view_get_memref_type (MlattrView *self)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  return self->type;
}

/**
 * mlattr_view_is_contiguous:
 * @self: a #MlattrView
 *
 * Tells whether the elements follow each other in row-major order without gaps.
 *
 * Returns: whether they do
 */
gboolean
mlattr_view_is_contiguous (MlattrView *self)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), FALSE);

  return self->is_contiguous;
}

/**
 * mlattr_view_subview:
 * @self: a #MlattrView
 * @offsets: (array length=n_offsets) (nullable): the first index in each dimension
 * @n_offsets: the length of @offsets
 * @sizes: (array length=n_sizes) (nullable): how many elements to take in each
 * @n_sizes: the length of @sizes
 * @strides: (array length=n_strides) (nullable): the step in each
 * @n_strides: the length of @strides
 * @error: return location for a #GError
 *
 * Slices the view without a copy, by the rule of mlattr_memref_type_subview().
 *
 * Returns: (transfer full): the slice, or %NULL if it is out of bounds
 */
MlattrView *
mlattr_view_subview (MlattrView *self,
                     const gint64 *offsets,
                     gsize n_offsets,
                     const gint64 *sizes,
                     gsize n_sizes,
                     const gint64 *strides,
                     gsize n_strides,
                     GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  /* A dynamic number times zero is zero, so the check of the result's type could miss these. */
  for (gsize i = 0; i < MIN (n_offsets, n_strides); i++)
    if (offsets[i] == MLATTR_DYNAMIC || strides[i] == MLATTR_DYNAMIC)
      return mlattr_fail_null (error, INVALID, "a slice of a view cannot be dynamic");

  return view_with_type (self,
                         mlattr_memref_type_subview (self->type, offsets, n_offsets, sizes, n_sizes,
                                                     strides, n_strides, error),
                         error);
}

/**
 * mlattr_view_drop_dimensions:
 * @self: a #MlattrView
 * @dropped: (array length=n_dropped) (nullable): their positions
 * @n_dropped: the length of @dropped
 * @error: return location for a #GError
 *
 * Removes dimensions of size 1, without a copy.
 *
 * Returns: (transfer full): the view, or %NULL if one does not exist or has another size
 */
MlattrView *
mlattr_view_drop_dimensions (MlattrView *self,
                             const gint64 *dropped,
                             gsize n_dropped,
                             GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  return view_with_type (
      self, mlattr_memref_type_drop_dimensions (self->type, dropped, n_dropped, error), error);
}

/**
 * mlattr_view_transpose:
 * @self: a #MlattrView
 * @permutation: (array length=rank) (nullable): for each dimension of the result, the dimension of
 *   @self that it is
 * @rank: the length of @permutation
 * @error: return location for a #GError
 *
 * Reorders the dimensions without a copy.
 *
 * Returns: (transfer full): the view, or %NULL unless each dimension is named once
 */
MlattrView *
mlattr_view_transpose (MlattrView *self, const gint64 *permutation, gsize rank, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  gint64 shape[MLATTR_MAX_RANK], strides[MLATTR_MAX_RANK];
  gboolean is_taken[MLATTR_MAX_RANK] = { FALSE };

  for (gsize i = 0; i < self->rank || i < rank; i++)
    {
      if (rank != self->rank || (guint64) permutation[i] >= rank || is_taken[permutation[i]])
        return mlattr_fail_null (
            error, INVALID, "a permutation must name each of the %zu dimensions once", self->rank);
      is_taken[permutation[i]] = TRUE;
      shape[i] = self->shape[permutation[i]];
      strides[i] = self->strides[permutation[i]];
    }
  return view_with_type (self,
                         mlattr_memref_type_with_strides (self->type, shape, strides, rank,
                                                          mlattr_view_get_offset (self), error),
                         error);
}

MlattrView *
mlattr_view_drop_repeats (MlattrView *self, guint64 *times)
{
  gint64 shape[MLATTR_MAX_RANK];

  *times = 1;
  for (gsize i = 0; i < self->rank && self->n_elements > 0; i++)
    {
      shape[i] = self->strides[i] == 0 ? 1 : self->shape[i];
      *times *= self->shape[i] / shape[i];
    }
  if (*times == 1)
    return g_object_ref (self);
  return view_with_type (self,
                         mlattr_memref_type_with_strides (self->type, shape, self->strides,
                                                          self->rank, mlattr_view_get_offset (self),
                                                          NULL),
                         NULL);
}
