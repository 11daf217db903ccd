/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/types/mlattr-memref-type.h>

#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-memref-type
 * @title: Memref types
 * @short_description: Shaped types of memory
 *
 * A memref type describes elements in memory. Its layout maps indices to positions, and is
 * row-major unless one is given. As in MLIR, an identity map and a memory space of 0 are the same
 * as none.
 */

enum
{
  ELEMENT_TYPE,
  MEMORY_SPACE,
  LAYOUT
};

MLATTR_DEFINE_IMMUTABLE (
    MlattrMemRefType,
    mlattr_memref_type,
    MLATTR_TYPE_SHAPED_TYPE,
    MEMREF_TYPE,
    mlattr_memref_type_new (NULL, 0, mlattr_type_peek_f32 (), NULL, NULL, NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrUnrankedMemRefType,
                         mlattr_unranked_memref_type,
                         MLATTR_TYPE_SHAPED_TYPE,
                         UNRANKED_MEMREF_TYPE,
                         mlattr_unranked_memref_type_new (mlattr_type_peek_f32 (), NULL, NULL))

static gboolean
check_element (MlattrType *type, GError **error)
{
  return (mlattr_type_is_number (type) && !MLATTR_IS_MXI8_TYPE (type))
         || MLATTR_IS_VECTOR_TYPE (type) || MLATTR_IS_MEMREF_TYPE (type)
         || MLATTR_IS_UNRANKED_MEMREF_TYPE (type) || mlattr_type_is_of_a_dialect (type)
         || mlattr_refuse (type,
                           "cannot be the element of a memref: expected an integer, index, float, "
                           "complex, vector, memref or dialect type",
                           error);
}

static gboolean
normalize_memory_space (MlattrAttribute **space, GError **error)
{
  g_autoptr (GError) too_wide = NULL;

  if (MLATTR_IS_INTEGER_ATTR (*space)
      && mlattr_integer_attr_get_value (MLATTR_INTEGER_ATTR (*space), &too_wide) == 0
      && too_wide == NULL)
    *space = NULL;

  return *space == NULL || MLATTR_IS_INTEGER_ATTR (*space) || MLATTR_IS_STRING_ATTR (*space)
         || MLATTR_IS_DICTIONARY_ATTR (*space) || MLATTR_IS_OPAQUE_ATTR (*space)
         || mlattr_refuse (*space,
                           "cannot be a memory space: expected an integer, a string, a dictionary "
                           "or a dialect's attribute",
                           error);
}

static gboolean
normalize_layout (MlattrAttribute **layout, gsize rank, GError **error)
{
  gsize layout_rank = rank;

  if (MLATTR_IS_STRIDED_LAYOUT_ATTR (*layout))
    mlattr_strided_layout_attr_get_strides (MLATTR_STRIDED_LAYOUT_ATTR (*layout), &layout_rank);
  else if (MLATTR_IS_AFFINE_MAP_ATTR (*layout))
    {
      layout_rank = mlattr_affine_map_attr_get_n_dimensions (MLATTR_AFFINE_MAP_ATTR (*layout));
      if (mlattr_affine_map_attr_is_identity (MLATTR_AFFINE_MAP_ATTR (*layout)))
        *layout = NULL;
    }
  else if (*layout != NULL && !MLATTR_IS_OPAQUE_ATTR (*layout))
    return mlattr_refuse (*layout, "cannot be a layout: expected strides or an affine map", error);

  if (layout_rank != rank)
    return mlattr_fail (error, INVALID, "the layout has %zu dimensions, but the memref has %zu",
                        layout_rank, rank);
  return TRUE;
}

/**
 * mlattr_memref_type_new:
 * @shape: (array length=rank) (nullable): the sizes, each at least 0 or %MLATTR_DYNAMIC
 * @rank: the length of @shape
 * @element_type: the type of the elements
 * @layout: (nullable): a #MlattrStridedLayoutAttr or #MlattrAffineMapAttr of the same rank, or a
 *   dialect's attribute
 * @memory_space: (nullable): an integer, a string, a dictionary or a dialect's attribute
 * @error: return location for a #GError
 *
 * Creates a memref type, such as `memref<2x?xf32, strided<[?, 1]>, 3>`.
 *
 * Returns: (transfer full): the type, or %NULL if an argument is unsuitable
 */
MlattrMemRefType *
mlattr_memref_type_new (const gint64 *shape,
                        gsize rank,
                        MlattrType *element_type,
                        MlattrAttribute *layout,
                        MlattrAttribute *memory_space,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (element_type), NULL);

  if (!mlattr_check_shape (shape, rank, error) || !check_element (element_type, error)
      || !normalize_layout (&layout, rank, error) || !normalize_memory_space (&memory_space, error))
    return NULL;

  MlattrFields fields = { MLATTR_PARTS (element_type, memory_space, layout), .numbers = shape,
                          .n_numbers = rank };
  return mlattr_immutable_new_cached (MLATTR_TYPE_MEMREF_TYPE, &fields, error);
}

/**
 * mlattr_memref_type_get_layout:
 * @self: a #MlattrMemRefType
 *
 * Gets the layout as it was given. See also mlattr_memref_type_get_strided_layout().
 *
 * Returns: (transfer none) (nullable): the layout, or %NULL for the identity
 */
MlattrAttribute *
mlattr_memref_type_get_layout (MlattrMemRefType *self)
{
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (self), NULL);

  return mlattr_part (self, LAYOUT);
}

/**
 * mlattr_memref_type_get_memory_space:
 * @self: a #MlattrMemRefType
 *
 * Gets the memory space.
 *
 * Returns: (transfer none) (nullable): the memory space, or %NULL for the default one
 */
MlattrAttribute *
mlattr_memref_type_get_memory_space (MlattrMemRefType *self)
{
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (self), NULL);

  return mlattr_part (self, MEMORY_SPACE);
}

/**
 * mlattr_unranked_memref_type_new:
 * @element_type: the type of the elements
 * @memory_space: (nullable): as for mlattr_memref_type_new()
 * @error: return location for a #GError
 *
 * Creates a memref type of unknown rank, such as `memref<*xf32>`.
 *
 * Returns: (transfer full): the type, or %NULL if an argument is unsuitable
 */
MlattrUnrankedMemRefType *
mlattr_unranked_memref_type_new (MlattrType *element_type,
                                 MlattrAttribute *memory_space,
                                 GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (element_type), NULL);

  if (!check_element (element_type, error) || !normalize_memory_space (&memory_space, error))
    return NULL;

  return mlattr_immutable_new_cached (MLATTR_TYPE_UNRANKED_MEMREF_TYPE,
                                      &(MlattrFields){ MLATTR_PARTS (element_type, memory_space) },
                                      error);
}

/**
 * mlattr_unranked_memref_type_get_memory_space:
 * @self: a #MlattrUnrankedMemRefType
 *
 * Gets the memory space.
 *
 * Returns: (transfer none) (nullable): the memory space, or %NULL for the default one
 */
MlattrAttribute *
mlattr_unranked_memref_type_get_memory_space (MlattrUnrankedMemRefType *self)
{
  g_return_val_if_fail (MLATTR_IS_UNRANKED_MEMREF_TYPE (self), NULL);

  return mlattr_part (self, MEMORY_SPACE);
}
