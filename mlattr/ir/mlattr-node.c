/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Parents own their children, and references back up would make cycles. So when a root loses its
 * last reference, it looks for a node that is still in use and makes that one the anchor: the
 * anchor owns the root, and the tree stops owning the anchor. When the anchor goes, it looks for
 * the next. The tree is freed when there is none.
 *
 * Nothing of this happens while the root is held, which is why threads that share a tree hold it. */

#include <mlattr/ir/mlattr-tree-private.h>

static MlattrNode *
get_parent (MlattrNode *self)
{
  switch ((MlattrNodeKind) self->kind)
    {
    case MLATTR_NODE_OPERATION:
      return (MlattrNode *) ((MlattrOperation *) self)->block;
    case MLATTR_NODE_REGION:
      return (MlattrNode *) ((MlattrRegion *) self)->operation;
    case MLATTR_NODE_BLOCK:
      return (MlattrNode *) ((MlattrBlock *) self)->region;
    case MLATTR_NODE_VALUE:
      break;
    }

  MlattrSsaValue *value = (MlattrSsaValue *) self;
  return value->operation != NULL ? (MlattrNode *) value->operation : (MlattrNode *) value->block;
}

/* The values that a node defines count as its first children. */
typedef struct
{
  GPtrArray *values;
  GPtrArray *others;
} Children;

static Children
get_children (MlattrNode *self)
{
  MlattrOperation *operation = (MlattrOperation *) self;
  MlattrBlock *block = (MlattrBlock *) self;

  switch ((MlattrNodeKind) self->kind)
    {
    case MLATTR_NODE_OPERATION:
      return (Children){ .values = operation->results, .others = operation->regions };
    case MLATTR_NODE_REGION:
      return (Children){ .others = ((MlattrRegion *) self)->blocks };
    case MLATTR_NODE_BLOCK:
      return (Children){ .values = block->arguments, .others = block->operations };
    case MLATTR_NODE_VALUE:
      break;
    }
  return (Children){ 0 };
}

/* NULL if there is none at that place. */
static MlattrNode *
get_child (MlattrNode *self, guint place)
{
  Children children = get_children (self);
  guint n_values = mlattr_list_length (children.values);

  if (place < n_values)
    return children.values->pdata[place];
  if (place - n_values < mlattr_list_length (children.others))
    return children.others->pdata[place - n_values];
  return NULL;
}

static guint
count_children (MlattrNode *self)
{
  Children children = get_children (self);

  return mlattr_list_length (children.values) + mlattr_list_length (children.others);
}

static guint
get_place (MlattrNode *self, MlattrNode *parent)
{
  if (self->kind == MLATTR_NODE_VALUE)
    return self->index;
  return mlattr_list_length (get_children (parent).values) + self->index;
}

static MlattrNode *
get_next (MlattrNode *self)
{
  MlattrNode *next = get_child (self, 0);

  for (MlattrNode *parent; next == NULL && (parent = get_parent (self)) != NULL; self = parent)
    next = get_child (parent, get_place (self, parent) + 1);
  return next;
}

static MlattrNode *
get_previous (MlattrNode *self)
{
  MlattrNode *node = get_parent (self);

  for (guint place = node != NULL ? get_place (self, node) : 0; place > 0;
       place = count_children (node))
    node = get_child (node, place - 1);
  return node;
}

/* GObject drops its last reference only after dispose returns, and that one is no user's. Whether
 * another thread has dropped it yet cannot be known. */
static gboolean
is_in_use (MlattrNode *self)
{
  gint n_others = g_atomic_int_get (&G_OBJECT (self)->ref_count) - 1;

  if (n_others == 1 && self->revived_by != NULL)
    return self->revived_by == g_thread_self () && !self->is_disposing;
  return n_others > 0;
}

/* The nearest in either direction, so that stepping through a tree stays linear. */
static MlattrNode *
find_node_in_use (MlattrNode *start)
{
  MlattrNode *after = start, *before = start;

  while (after != NULL || before != NULL)
    {
      if (after != NULL && (after = get_next (after)) != NULL && is_in_use (after))
        return after;
      if (before != NULL && (before = get_previous (before)) != NULL && is_in_use (before))
        return before;
    }
  return NULL;
}

/* Gives the anchor back to its tree. The caller gets its reference to the root. */
static MlattrNode *
weigh_anchor (MlattrNode *anchor)
{
  MlattrNode *root = g_steal_pointer (&anchor->partner);

  root->partner = NULL;
  g_object_ref (anchor);
  return root;
}

/* Takes the reference to @root. */
static void
cast_anchor (MlattrNode *anchor, MlattrNode *root)
{
  anchor->partner = root;
  root->partner = anchor;
  g_object_unref (anchor);
}

/* Both tell whether the tree lives on. */

static gboolean
leave_as_root (MlattrNode *self)
{
  MlattrNode *next = find_node_in_use (self);

  if (next != NULL)
    cast_anchor (next, g_object_ref (self));
  return next != NULL;
}

static gboolean
leave_as_anchor (MlattrNode *self)
{
  MlattrNode *root = weigh_anchor (self);
  MlattrNode *next = find_node_in_use (self);

  if (next != NULL && next != root)
    cast_anchor (next, root);
  else
    g_object_unref (root);
  return next != NULL;
}

static gboolean
leave (MlattrNode *self)
{
  self->revived_by = g_thread_self ();
  self->is_disposing = TRUE;
  gboolean lives_on = self->partner != NULL ? leave_as_anchor (self) : leave_as_root (self);
  self->is_disposing = FALSE;
  return lives_on;
}

void
mlattr_node_dispose (GObject *object)
{
  MlattrNode *self = (MlattrNode *) object;
  GObjectClass *parent_class = g_type_class_peek (G_TYPE_OBJECT);
  gboolean is_last = g_atomic_int_get (&object->ref_count) == 1; /* or g_object_run_dispose() */

  if (self->is_orphan || !is_last || !leave (self))
    parent_class->dispose (object);
}

static void
unlink_node (gpointer node)
{
  if (g_atomic_int_dec_and_test (&((MlattrNode *) node)->n_links))
    g_object_unref (node);
}

void
mlattr_list_add (GPtrArray **list, gpointer node)
{
  if (*list == NULL)
    *list = g_ptr_array_new_full (1, unlink_node);
  if (g_atomic_int_add (&((MlattrNode *) node)->n_links, 1) == 0)
    g_object_ref (node);
  g_ptr_array_add (*list, node);
}

void
mlattr_list_add_child (GPtrArray **list, gpointer child)
{
  MlattrNode *self = child;

  self->index = mlattr_list_length (*list);
  self->is_orphan = FALSE;
  mlattr_list_add (list, self);

  /* It is no root any more: the new tree's holder stands in for its anchor. */
  if (self->partner != NULL)
    g_object_unref (weigh_anchor (self->partner));
}

/* Nested lists wait until the stack has unwound, so that freeing a deep tree does not recurse. */
void
mlattr_list_abandon (GPtrArray **list)
{
  static _Thread_local GQueue *waiting;
  GPtrArray *children = g_steal_pointer (list);
  GQueue queue = G_QUEUE_INIT;

  if (children == NULL)
    return;

  for (guint i = 0; i < children->len; i++)
    ((MlattrNode *) children->pdata[i])->is_orphan = TRUE;
  if (waiting != NULL)
    {
      g_queue_push_tail (waiting, children);
      return;
    }

  for (waiting = &queue; children != NULL; children = g_queue_pop_tail (&queue))
    g_ptr_array_unref (children);
  waiting = NULL;
}
