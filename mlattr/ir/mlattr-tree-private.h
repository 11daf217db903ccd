/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-block.h>
#include <mlattr/ir/mlattr-layouts.h>
#include <mlattr/ir/mlattr-node-private.h>
#include <mlattr/values/mlattr-immutable-private.h>

/* The links back up are plain pointers, which a parent clears when it goes. Lists are NULL while
 * they are empty. */

struct _MlattrOperation
{
  MlattrNode node;

  MlattrStringAttr *name;
  MlattrLocation *location;
  MlattrDictionaryAttr *attributes; /* or NULL */
  MlattrAttribute *properties;      /* or NULL */
  GPtrArray *operands;
  GPtrArray *results;
  GPtrArray *successors; /* not owned: they are blocks of the region that this is in */
  GPtrArray *regions;
  MlattrBlock *block;
  MlattrLayouts *layouts; /* of a document's root, or NULL */

  const char *obstacle; /* why it cannot be written out faithfully, if so */
  gboolean has_unread_properties;
  gboolean is_frozen;
};

struct _MlattrRegion
{
  MlattrNode node;

  GPtrArray *blocks;
  MlattrOperation *operation;
  gboolean is_frozen;
};

struct _MlattrBlock
{
  MlattrNode node;

  GPtrArray *arguments;
  GPtrArray *operations;
  MlattrRegion *region;
  guint position;
  gboolean is_frozen;
};

struct _MlattrSsaValue
{
  MlattrNode node;

  MlattrType *type;           /* NULL while a reader has seen only uses */
  MlattrLocation *location;   /* of an argument, or NULL */
  MlattrOperation *operation; /* of a result */
  MlattrBlock *block;         /* of an argument */
};

static inline guint
mlattr_list_length (const GPtrArray *list)
{
  return list != NULL ? list->len : 0;
}

gpointer mlattr_list_get_all (GPtrArray *list, gsize *length);

#define MLATTR_ENCODED_VALUES                                                                      \
  "it uses an attribute or type in its dialect's private binary encoding"
#define MLATTR_SEVERAL_CHUNKS                                                                      \
  "its file has several chunks, which would become one module; split it at the '// -----' lines"
#define MLATTR_FOREIGN_RESOURCES "its file holds resources of a dialect or tool other than builtin"

/* The operation around a block, which may be NULL. */
MlattrOperation *mlattr_block_get_parent (MlattrBlock *self);

gboolean mlattr_check_not_frozen (gboolean is_frozen, GError **error);
gboolean mlattr_check_operation_name (MlattrStringAttr *name, GError **error);
MlattrLocation *mlattr_location_peek_unknown (void);

/* One dictionary of both, either of which may be NULL. Fails if they share a name. */
MlattrDictionaryAttr *mlattr_merge_attributes (MlattrAttribute *properties,
                                               MlattrDictionaryAttr *attributes,
                                               GError **error);

/* Looks among both, and returns NULL if neither has @name. */
MlattrAttribute *mlattr_find_attribute (MlattrAttribute *properties,
                                        MlattrDictionaryAttr *attributes,
                                        const char *name);

/* For readers, which check what they need themselves. Arguments are borrowed. */
MlattrOperation *mlattr_operation_new_empty (MlattrStringAttr *name, GError **error);
void mlattr_operation_add_result (MlattrOperation *self, MlattrSsaValue *value, MlattrType *type);
void mlattr_region_attach_block (MlattrRegion *self, MlattrBlock *block);
void mlattr_block_attach_argument (MlattrBlock *self,
                                   MlattrSsaValue *value,
                                   MlattrType *type,
                                   MlattrLocation *location);
void mlattr_block_attach_operation (MlattrBlock *self, MlattrOperation *operation);
MlattrOperation *mlattr_block_take_only_operation (MlattrBlock *self);
void mlattr_operation_freeze (MlattrOperation *self);

static inline gboolean
mlattr_operation_is (MlattrOperation *self, const char *name)
{
  return g_str_equal (mlattr_operation_get_name (self), name);
}

/* Puts the operation's name before the message. Yields FALSE. */
gboolean mlattr_operation_blame (MlattrOperation *self, GError **error);

/* Visits a tree in the order of its text, without recursion. */
typedef enum
{
  MLATTR_VISIT_DONE,
  MLATTR_VISIT_OPERATION,
  MLATTR_VISIT_REGION,
  MLATTR_VISIT_BLOCK,
  MLATTR_VISIT_REGION_END,
  MLATTR_VISIT_OPERATION_END,
} MlattrVisit;

typedef struct
{
  GArray *stack;
  MlattrOperation *root; /* until it is visited */
  gboolean is_in_leaf;   /* an operation without regions takes no room on the stack */

  /* The place of the last step, as far as it has one. */
  MlattrOperation *operation;
  MlattrRegion *region;
  MlattrBlock *block;
  guint depth; /* how many operations enclose `operation` */
} MlattrTreeIter;

void mlattr_tree_iter_init (MlattrTreeIter *self, MlattrOperation *root);
MlattrVisit mlattr_tree_iter_next (MlattrTreeIter *self);
void mlattr_tree_iter_clear (MlattrTreeIter *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrTreeIter, mlattr_tree_iter_clear)

/* The values that the region itself defines, in order. */
GPtrArray *mlattr_region_list_values (MlattrRegion *self);

/* Fails if writing the tree could lose anything, or if it uses a value that is not in scope. */
gboolean mlattr_operation_check_portable (MlattrOperation *root, GError **error);

/* The same for one step of a walk. @open_regions is a set that starts empty. */
gboolean mlattr_check_portable_visit (const MlattrTreeIter *iter,
                                      MlattrVisit visit,
                                      GHashTable *open_regions,
                                      GError **error);

/* Gathers the resources of a file that is to be written, one for each key. */
typedef struct
{
  GPtrArray *resources; /* not owned */
  GHashTable *by_key;
  gpointer culprit; /* why the file cannot be written, if so */
  const char *complaint;
} MlattrResourceList;

void mlattr_resource_list_init (MlattrResourceList *self);
void mlattr_resource_list_clear (MlattrResourceList *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrResourceList, mlattr_resource_list_clear)

/* Takes note of any value, but not of its parts. */
void mlattr_resource_list_add (MlattrResourceList *self, gpointer value);
gboolean mlattr_resource_list_check (MlattrResourceList *self, GError **error);
