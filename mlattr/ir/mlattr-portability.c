/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-tree-private.h>

#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/mlattr-immutable-private.h>

static const char *
find_obstacle (MlattrOperation *operation, GHashTable *open_regions)
{
  if (mlattr_operation_is_opaque (operation))
    return operation->obstacle != NULL ? operation->obstacle : MLATTR_ENCODED_VALUES;

  for (guint i = 0; i < mlattr_list_length (operation->operands); i++)
    {
      MlattrBlock *home = mlattr_ssa_value_get_block (operation->operands->pdata[i]);

      if (home == NULL || !g_hash_table_contains (open_regions, home->region))
        return "it uses a value that no region around it defines";
    }
  if (operation->successors != NULL
      && !g_hash_table_contains (open_regions, operation->block->region))
    return "its successors are outside the tree";
  for (guint i = 0; i < mlattr_list_length (operation->successors); i++)
    if (MLATTR_BLOCK (operation->successors->pdata[i])->position == 0)
      return "it branches to the entry of its region";
  return NULL;
}

static const char *
find_block_obstacle (MlattrBlock *block)
{
  for (guint i = 0; i < mlattr_list_length (block->arguments); i++)
    {
      MlattrSsaValue *argument = block->arguments->pdata[i];

      if (mlattr_fields (argument->type)->is_encoded
          || mlattr_fields (mlattr_ssa_value_get_location (argument))->is_encoded)
        return MLATTR_ENCODED_VALUES;
    }
  return NULL;
}

gboolean
mlattr_check_portable_visit (const MlattrTreeIter *iter,
                             MlattrVisit visit,
                             GHashTable *open_regions,
                             GError **error)
{
  const char *obstacle = NULL;

  if (visit == MLATTR_VISIT_OPERATION)
    obstacle = find_obstacle (iter->operation, open_regions);
  else if (visit == MLATTR_VISIT_BLOCK)
    obstacle = find_block_obstacle (iter->block);
  else if (visit == MLATTR_VISIT_REGION)
    g_hash_table_add (open_regions, iter->region);
  else if (visit == MLATTR_VISIT_REGION_END)
    g_hash_table_remove (open_regions, iter->region);

  if (obstacle == NULL)
    return TRUE;

  (void) mlattr_fail (error, UNSUPPORTED, "cannot be written faithfully: %s", obstacle);
  return mlattr_operation_blame (iter->operation, error);
}

gboolean
mlattr_operation_check_portable (MlattrOperation *root, GError **error)
{
  g_autoptr (GHashTable) open_regions = g_hash_table_new (NULL, NULL);
  g_auto (MlattrTreeIter) iter;

  mlattr_tree_iter_init (&iter, root);
  for (MlattrVisit visit; (visit = mlattr_tree_iter_next (&iter)) != MLATTR_VISIT_DONE;)
    if (!mlattr_check_portable_visit (&iter, visit, open_regions, error))
      return FALSE;
  return TRUE;
}

void
mlattr_resource_list_init (MlattrResourceList *self)
{
  *self = (MlattrResourceList){
    .resources = g_ptr_array_new (),
    .by_key = g_hash_table_new (mlattr_hash, mlattr_equal),
  };
}

void
mlattr_resource_list_clear (MlattrResourceList *self)
{
  g_clear_pointer (&self->resources, g_ptr_array_unref);
  g_clear_pointer (&self->by_key, g_hash_table_unref);
}

static void
refuse (MlattrResourceList *self, gpointer culprit, const char *complaint)
{
  self->culprit = culprit;
  self->complaint = complaint;
}

/* Such text depends on the rest of its file, in ways that only its dialect could carry over. */
static gboolean
refers_to_file (GBytes *body)
{
  gsize size;
  const char *text = g_bytes_get_data (body, &size);

  return size > 0
         && (memmem (text, size, "dense_resource<", strlen ("dense_resource<")) != NULL
             || memmem (text, size, "distinct[", strlen ("distinct[")) != NULL);
}

/* Two slices of one place in a file are equal without a look at their data. */
static gboolean
is_same_data (GBytes *a, GBytes *b)
{
  if (a == NULL || b == NULL)
    return a == b;
  if (g_bytes_get_data (a, NULL) == g_bytes_get_data (b, NULL))
    return g_bytes_get_size (a) == g_bytes_get_size (b);
  return g_bytes_equal (a, b);
}

void
mlattr_resource_list_add (MlattrResourceList *self, gpointer value)
{
  const MlattrFields *fields = mlattr_fields (value);

  if ((mlattr_kind (value) == MLATTR_KIND_OPAQUE_ATTR
       || mlattr_kind (value) == MLATTR_KIND_OPAQUE_TYPE)
      && refers_to_file (fields->bytes))
    refuse (self, value, "holds a resource or a distinct attribute, which would lose its identity");
  if (mlattr_kind (value) != MLATTR_KIND_DENSE_RESOURCE_ELEMENTS_ATTR)
    return;

  MlattrStringAttr *key = mlattr_dense_resource_elements_attr_get_key (value);
  gpointer first = g_hash_table_lookup (self->by_key, key);

  if (first == NULL)
    {
      g_hash_table_insert (self->by_key, key, value);
      g_ptr_array_add (self->resources, value);
    }
  else if (!is_same_data (mlattr_fields (first)->bytes, fields->bytes))
    refuse (self, key, "is the key of two resources with different data");
}

gboolean
mlattr_resource_list_check (MlattrResourceList *self, GError **error)
{
  return self->culprit == NULL || mlattr_refuse (self->culprit, self->complaint, error);
}
