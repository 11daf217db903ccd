/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib-object.h>

/* What operations, regions, blocks and SSA values share, so that a reference to any of them keeps
 * their whole tree alive. mlattr-node.c says how. */

typedef enum
{
  MLATTR_NODE_OPERATION,
  MLATTR_NODE_REGION,
  MLATTR_NODE_BLOCK,
  MLATTR_NODE_VALUE,
} MlattrNodeKind;

typedef struct _MlattrNode MlattrNode;
struct _MlattrNode
{
  GObject parent_instance;

  MlattrNode *partner; /* the root of an anchor, or the anchor of a root */
  GThread *revived_by; /* the last thread whose dispose left this alive */
  gint n_links;        /* from its parent and its users; together they are one reference */
  guint index;         /* in its parent's list */
  guint8 kind;
  guint8 is_disposing;
  guint8 is_orphan; /* its tree is being freed */
};

/* Adds a link to @node, which is borrowed, at the end of @list. */
void mlattr_list_add (GPtrArray **list, gpointer node);

/* The same for a child. The caller sets the pointer back up. */
void mlattr_list_add_child (GPtrArray **list, gpointer child);

/* Frees a list of children. In any other way they would take themselves for roots. */
void mlattr_list_abandon (GPtrArray **list);

void mlattr_node_dispose (GObject *object);
