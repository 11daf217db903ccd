/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-tree-private.h>

#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-block
 * @title: Regions, blocks and values
 * @short_description: What an operation contains
 *
 * A region belongs to an operation and holds blocks. A block holds operations, and may take
 * arguments. An SSA value is a block's argument or an operation's result.
 */

struct _MlattrRegionClass
{
  GObjectClass parent_class;
};

struct _MlattrBlockClass
{
  GObjectClass parent_class;
};

struct _MlattrSsaValueClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrRegion, mlattr_region, G_TYPE_OBJECT)
G_DEFINE_TYPE (MlattrBlock, mlattr_block, G_TYPE_OBJECT)
G_DEFINE_TYPE (MlattrSsaValue, mlattr_ssa_value, G_TYPE_OBJECT)

/* Successors are kept alive by the region alone, and another thread may still hold an operation. */
static void
forget_successors (MlattrBlock *block)
{
  for (guint i = 0; i < mlattr_list_length (block->operations); i++)
    {
      MlattrOperation *operation = block->operations->pdata[i];

      if (operation->successors != NULL)
        operation->obstacle = "the region of its successors was freed";
      g_clear_pointer (&operation->successors, g_ptr_array_unref);
    }
}

static void
mlattr_region_finalize (GObject *object)
{
  MlattrRegion *self = MLATTR_REGION (object);

  for (guint i = 0; i < mlattr_list_length (self->blocks); i++)
    {
      MLATTR_BLOCK (self->blocks->pdata[i])->region = NULL;
      forget_successors (self->blocks->pdata[i]);
    }
  mlattr_list_abandon (&self->blocks);
  G_OBJECT_CLASS (mlattr_region_parent_class)->finalize (object);
}

static void
mlattr_region_class_init (MlattrRegionClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = mlattr_node_dispose;
  G_OBJECT_CLASS (klass)->finalize = mlattr_region_finalize;
}

static void
mlattr_region_init (MlattrRegion *self)
{
  self->node.kind = MLATTR_NODE_REGION;
}

void
mlattr_region_attach_block (MlattrRegion *self, MlattrBlock *block)
{
  block->region = self;
  block->position = mlattr_list_length (self->blocks);
  mlattr_list_add_child (&self->blocks, block);
}

/**
 * mlattr_region_add_block:
 * @self: a #MlattrRegion
 * @error: return location for a #GError
 *
 * Adds an empty block. The first is the region's entry.
 *
 * Returns: (transfer none): the block, or %NULL if the region is frozen
 */
MlattrBlock *
mlattr_region_add_block (MlattrRegion *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_REGION (self), NULL);

  if (!mlattr_check_not_frozen (self->is_frozen, error))
    return NULL;

  MlattrBlock *block = g_object_new (MLATTR_TYPE_BLOCK, NULL);
  mlattr_region_attach_block (self, block);
  g_object_unref (block);
  return block;
}

/**
 * mlattr_region_get_blocks:
 * @self: a #MlattrRegion
 * @n_blocks: (out): the length of the result
 *
 * Gets the blocks.
 *
 * Returns: (array length=n_blocks) (transfer none): the blocks
 */
MlattrBlock **
mlattr_region_get_blocks (MlattrRegion *self, gsize *n_blocks)
{
  g_return_val_if_fail (MLATTR_IS_REGION (self), NULL);

  return mlattr_list_get_all (self->blocks, n_blocks);
}

/**
 * mlattr_region_get_operation:
 * @self: a #MlattrRegion
 *
 * Gets the operation that the region belongs to.
 *
 * Returns: (transfer none) (nullable): the operation, if there is one
 */
MlattrOperation *
mlattr_region_get_operation (MlattrRegion *self)
{
  g_return_val_if_fail (MLATTR_IS_REGION (self), NULL);

  return self->operation;
}

static void
mlattr_block_finalize (GObject *object)
{
  MlattrBlock *self = MLATTR_BLOCK (object);

  for (guint i = 0; i < mlattr_list_length (self->arguments); i++)
    MLATTR_SSA_VALUE (self->arguments->pdata[i])->block = NULL;
  for (guint i = 0; i < mlattr_list_length (self->operations); i++)
    MLATTR_OPERATION (self->operations->pdata[i])->block = NULL;
  mlattr_list_abandon (&self->arguments);
  mlattr_list_abandon (&self->operations);
  G_OBJECT_CLASS (mlattr_block_parent_class)->finalize (object);
}

static void
mlattr_block_class_init (MlattrBlockClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = mlattr_node_dispose;
  G_OBJECT_CLASS (klass)->finalize = mlattr_block_finalize;
}

static void
mlattr_block_init (MlattrBlock *self)
{
  self->node.kind = MLATTR_NODE_BLOCK;
}

void
mlattr_block_attach_argument (MlattrBlock *self,
                              MlattrSsaValue *value,
                              MlattrType *type,
                              MlattrLocation *location)
{
  g_set_object (&value->type, type);
  g_set_object (&value->location, location);
  value->block = self;
  mlattr_list_add_child (&self->arguments, value);
}

void
mlattr_block_attach_operation (MlattrBlock *self, MlattrOperation *operation)
{
  operation->block = self;
  mlattr_list_add_child (&self->operations, operation);
}

MlattrOperation *
mlattr_block_take_only_operation (MlattrBlock *self)
{
  MlattrOperation *operation = g_object_ref (self->operations->pdata[0]);

  operation->block = NULL;
  g_clear_pointer (&self->operations, g_ptr_array_unref);
  return operation;
}

/**
 * mlattr_block_add_argument:
 * @self: a #MlattrBlock
 * @type: its type
 * @location: (nullable): where it came from
 * @error: return location for a #GError
 *
 * Adds an argument.
 *
 * Returns: (transfer none): the argument, or %NULL if the block is frozen
 */
MlattrSsaValue *
mlattr_block_add_argument (MlattrBlock *self,
                           MlattrType *type,
                           MlattrLocation *location,
                           GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), NULL);
  g_return_val_if_fail (MLATTR_IS_TYPE (type), NULL);

  if (!mlattr_check_not_frozen (self->is_frozen, error))
    return NULL;

  MlattrSsaValue *value = g_object_new (MLATTR_TYPE_SSA_VALUE, NULL);
  mlattr_block_attach_argument (self, value, type, location);
  g_object_unref (value);
  return value;
}

static gboolean
has_nested_operations (MlattrOperation *operation)
{
  for (guint i = 0; i < mlattr_list_length (operation->regions); i++)
    {
      MlattrRegion *region = operation->regions->pdata[i];

      for (guint j = 0; j < mlattr_list_length (region->blocks); j++)
        if (MLATTR_BLOCK (region->blocks->pdata[j])->operations != NULL)
          return TRUE;
    }
  return FALSE;
}

MlattrOperation *
mlattr_block_get_parent (MlattrBlock *self)
{
  return self != NULL && self->region != NULL ? self->region->operation : NULL;
}

/* Climbs only if it must, so that building a deep tree takes linear time. */
static gboolean
is_inside (MlattrBlock *block, MlattrOperation *operation)
{
  gboolean may_be_higher = has_nested_operations (operation);

  for (MlattrOperation *parent = mlattr_block_get_parent (block); parent != NULL;
       parent = may_be_higher ? mlattr_block_get_parent (parent->block) : NULL)
    if (parent == operation)
      return TRUE;
  return FALSE;
}

/**
 * mlattr_block_append:
 * @self: a #MlattrBlock
 * @operation: an operation that is in no block yet
 * @error: return location for a #GError
 *
 * Adds an operation at the end.
 *
 * Returns: whether it was added; %FALSE if either is frozen, or if the operation has a place
 *   already or contains the block
 */
gboolean
mlattr_block_append (MlattrBlock *self, MlattrOperation *operation, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_OPERATION (operation), FALSE);

  if (!mlattr_check_not_frozen (self->is_frozen || operation->is_frozen, error))
    return FALSE;
  if (operation->block != NULL)
    return mlattr_fail (error, INVALID, "the operation is in a block already");
  if (is_inside (self, operation))
    return mlattr_fail (error, INVALID, "an operation cannot contain itself");

  mlattr_block_attach_operation (self, operation);
  return TRUE;
}

/**
 * mlattr_block_get_arguments:
 * @self: a #MlattrBlock
 * @n_arguments: (out): the length of the result
 *
 * Gets the arguments.
 *
 * Returns: (array length=n_arguments) (transfer none): the arguments
 */
MlattrSsaValue **
mlattr_block_get_arguments (MlattrBlock *self, gsize *n_arguments)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), NULL);

  return mlattr_list_get_all (self->arguments, n_arguments);
}

/**
 * mlattr_block_get_operations:
 * @self: a #MlattrBlock
 * @n_operations: (out): the length of the result
 *
 * Gets the operations.
 *
 * Returns: (array length=n_operations) (transfer none): the operations
 */
MlattrOperation **
mlattr_block_get_operations (MlattrBlock *self, gsize *n_operations)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), NULL);

  return mlattr_list_get_all (self->operations, n_operations);
}

/**
 * mlattr_block_get_region:
 * @self: a #MlattrBlock
 *
 * Gets the region that the block is in.
 *
 * Returns: (transfer none) (nullable): the region, if there is one
 */
MlattrRegion *
mlattr_block_get_region (MlattrBlock *self)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), NULL);

  return self->region;
}

static void
mlattr_ssa_value_finalize (GObject *object)
{
  MlattrSsaValue *self = MLATTR_SSA_VALUE (object);

  g_clear_object (&self->type);
  g_clear_object (&self->location);
  G_OBJECT_CLASS (mlattr_ssa_value_parent_class)->finalize (object);
}

static void
mlattr_ssa_value_class_init (MlattrSsaValueClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = mlattr_node_dispose;
  G_OBJECT_CLASS (klass)->finalize = mlattr_ssa_value_finalize;
}

static void
mlattr_ssa_value_init (MlattrSsaValue *self)
{
  self->node.kind = MLATTR_NODE_VALUE;
}

/**
 * mlattr_ssa_value_get_value_type:
 * @self: a #MlattrSsaValue
 *
 * Gets the type.
 *
 * Returns: (transfer none): the type
 */
MlattrType *
mlattr_ssa_value_get_value_type (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  return self->type != NULL ? self->type : mlattr_type_peek_f32 ();
}

/**
 * mlattr_ssa_value_get_location:
 * @self: a #MlattrSsaValue
 *
 * Gets the location of an argument, or that of a result's operation.
 *
 * Returns: (transfer none): the location, which may be `unknown`
 */
MlattrLocation *
mlattr_ssa_value_get_location (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  if (self->operation != NULL)
    return self->operation->location;
  return self->location != NULL ? self->location : mlattr_location_peek_unknown ();
}

/**
 * mlattr_ssa_value_get_operation:
 * @self: a #MlattrSsaValue
 *
 * Gets the operation that defines the value.
 *
 * Returns: (transfer none) (nullable): the operation, if the value is a result
 */
MlattrOperation *
mlattr_ssa_value_get_operation (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  return self->operation;
}

/**
 * mlattr_ssa_value_get_block:
 * @self: a #MlattrSsaValue
 *
 * Gets the block that takes the value as an argument, or that its operation is in.
 *
 * Returns: (transfer none) (nullable): the block, if there is one
 */
MlattrBlock *
mlattr_ssa_value_get_block (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  return self->operation != NULL ? self->operation->block : self->block;
}
