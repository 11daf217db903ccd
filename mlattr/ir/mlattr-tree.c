/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-tree-private.h>

gpointer
mlattr_list_get_all (GPtrArray *list, gsize *length)
{
  static gpointer none[1];

  *length = mlattr_list_length (list);
  return *length > 0 ? list->pdata : none;
}

gboolean
mlattr_check_not_frozen (gboolean is_frozen, GError **error)
{
  return !is_frozen
         || mlattr_fail (error, INVALID,
                         "a document's operations are frozen: to change them, build a new tree");
}

MlattrLocation *
mlattr_location_peek_unknown (void)
{
  static gpointer unknown;

  if (g_once_init_enter (&unknown))
    g_once_init_leave (&unknown, mlattr_unknown_loc_new ());
  return unknown;
}

/* An operation that is being visited, and the positions of what comes next in it. */
typedef struct
{
  MlattrOperation *operation;
  MlattrRegion *region;
  MlattrBlock *block;
  guint next_region;
  guint next_block;
  guint next_operation;
} Frame;

void
mlattr_tree_iter_init (MlattrTreeIter *self, MlattrOperation *root)
{
  *self = (MlattrTreeIter){ g_array_new (FALSE, FALSE, sizeof (Frame)), root };
}

void
mlattr_tree_iter_clear (MlattrTreeIter *self)
{
  g_clear_pointer (&self->stack, g_array_unref);
}

static MlattrVisit
enter (MlattrTreeIter *self, MlattrOperation *operation)
{
  self->operation = operation;
  self->depth = self->stack->len;
  self->is_in_leaf = operation->regions == NULL;
  if (!self->is_in_leaf)
    g_array_append_val (self->stack, ((Frame){ operation }));
  return MLATTR_VISIT_OPERATION;
}

MlattrVisit
mlattr_tree_iter_next (MlattrTreeIter *self)
{
  if (self->root != NULL)
    return enter (self, g_steal_pointer (&self->root));
  if (self->is_in_leaf)
    {
      self->is_in_leaf = FALSE;
      self->region = NULL;
      return MLATTR_VISIT_OPERATION_END;
    }
  if (self->stack->len == 0)
    return MLATTR_VISIT_DONE;

  Frame *frame = &g_array_index (self->stack, Frame, self->stack->len - 1);
  if (frame->block != NULL && frame->next_operation < mlattr_list_length (frame->block->operations))
    return enter (self, frame->block->operations->pdata[frame->next_operation++]);

  self->operation = frame->operation;
  self->region = frame->region;
  self->depth = self->stack->len - 1;
  if (frame->region != NULL && frame->next_block < mlattr_list_length (frame->region->blocks))
    {
      self->block = frame->block = frame->region->blocks->pdata[frame->next_block++];
      frame->next_operation = 0;
      return MLATTR_VISIT_BLOCK;
    }
  if (frame->region != NULL)
    {
      *frame = (Frame){ frame->operation, .next_region = frame->next_region };
      return MLATTR_VISIT_REGION_END;
    }
  if (frame->next_region < mlattr_list_length (frame->operation->regions))
    {
      self->region = frame->region = frame->operation->regions->pdata[frame->next_region++];
      return MLATTR_VISIT_REGION;
    }

  g_array_set_size (self->stack, self->stack->len - 1);
  return MLATTR_VISIT_OPERATION_END;
}

void
mlattr_operation_freeze (MlattrOperation *self)
{
  g_auto (MlattrTreeIter) iter;

  mlattr_tree_iter_init (&iter, self);
  for (MlattrVisit visit; (visit = mlattr_tree_iter_next (&iter)) != MLATTR_VISIT_DONE;)
    {
      iter.operation->is_frozen = TRUE;
      if (visit == MLATTR_VISIT_REGION)
        iter.region->is_frozen = TRUE;
      if (visit == MLATTR_VISIT_BLOCK)
        iter.block->is_frozen = TRUE;
    }
}

GPtrArray *
mlattr_region_list_values (MlattrRegion *self)
{
  GPtrArray *values = g_ptr_array_new ();

  for (guint i = 0; i < mlattr_list_length (self->blocks); i++)
    {
      MlattrBlock *block = self->blocks->pdata[i];

      if (block->arguments != NULL)
        g_ptr_array_extend (values, block->arguments, NULL, NULL);
      for (guint j = 0; j < mlattr_list_length (block->operations); j++)
        {
          MlattrOperation *operation = block->operations->pdata[j];

          if (operation->results != NULL)
            g_ptr_array_extend (values, operation->results, NULL, NULL);
        }
    }
  return values;
}
