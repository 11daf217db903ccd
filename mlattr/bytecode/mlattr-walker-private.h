/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-container-private.h>

/* A walker steps through the IR section without recursion and without building anything. */

typedef enum
{
  MLATTR_STEP_DONE, /* at the end, and after a failure */
  MLATTR_STEP_OPERATION,
  MLATTR_STEP_REGION,
  MLATTR_STEP_BLOCK,
  MLATTR_STEP_REGIONS_END, /* after the last region of an operation */
} MlattrStep;

/* This is a list of varints that the walker has already checked. */
typedef struct
{
  guint count;
  const guint8 *start;
} MlattrIndexList;

/* A reference is an index and the bytes of the file that hold it. `at.start` is NULL if it is
 * absent. */
typedef struct
{
  guint index;
  MlattrRange at;
} MlattrReference;

typedef struct
{
  guint name;
  guint location;
  MlattrReference dictionary;
  MlattrReference properties;
  MlattrIndexList result_types;
  MlattrIndexList operands;
  MlattrIndexList successors;
  guint n_regions;
  gboolean is_isolated;
} MlattrOperationRecord;

typedef struct
{
  const MlattrContainer *container;
  MlattrCursor cursor;
  GArray *frames;
  guint64 budget; /* how many more values and blocks the section has bytes for */

  /* The next fields describe what the last step found. */
  MlattrOperationRecord operation;
  guint n_blocks;
  guint n_values;
  MlattrIndexList arguments;

  /* At MLATTR_STEP_REGIONS_END, these bytes hold the length of the regions' own section, if they
   * have one. Its payload runs from there to the cursor. */
  MlattrRange section_length;
} MlattrWalker;

void mlattr_walker_init (MlattrWalker *self, const MlattrContainer *container, GError **error);
MlattrStep mlattr_walker_next (MlattrWalker *self);
void mlattr_walker_clear (MlattrWalker *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrWalker, mlattr_walker_clear)

MlattrCursor mlattr_walker_read_list (MlattrWalker *self, MlattrIndexList list);

/* Reads a block argument. Returns whether it has a location. */
gboolean mlattr_read_argument (const MlattrContainer *container,
                               MlattrCursor *cursor,
                               guint *type,
                               guint *location);
