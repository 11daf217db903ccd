/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-layouts.h>
#include <mlattr/ir/mlattr-program-file-private.h>
#include <mlattr/ir/mlattr-traits-private.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-location.h>
#include <mlattr/values/mlattr-immutable-private.h>

/* A program is a graph of operations in flat arrays. Everything in it goes by its id, which is its
 * position in its array and is never reused. The operations of a file are numbered in the file's
 * order, so `op12` has the id 12.
 *
 * Types, attributes and locations are entries. The file decodes its own on demand, and those that an
 * edit brings are numbered after them.
 *
 * Any thread may read a frozen program. One that is not frozen belongs to one thread. */

/* This stands in place of an id or an index where there is none. */
#define MLATTR_NO_INDEX G_MAXUINT

typedef struct
{
  MlattrStringAttr *attribute; /* the name with its own bytes */
  char *text;                  /* the same, escaped for a person; a GRefString */
  MlattrTraits traits;
} MlattrNameData;

/* This is the first reason, if any, why a root cannot be written to another file. */
typedef enum
{
  MLATTR_ROOT_IS_PORTABLE,
  MLATTR_ROOT_HAS_CHUNKS,
  MLATTR_ROOT_HAS_FOREIGN_RESOURCES,
} MlattrRootPortability;

typedef struct
{
  const char *symbol; /* the one that it defines, escaped; or NULL */
  guint name;
  guint location; /* an entry, as the next two are; each may be MLATTR_NO_INDEX */
  guint properties;
  guint attributes;
  guint block;
  guint previous;
  guint next;
  guint first_operand; /* a use */
  guint n_operands;
  guint first_result;
  guint n_results;
  guint first_successor; /* in `successors` */
  guint n_successors;
  guint first_region;
  guint last_region;

  MlattrRootPortability root_portability : 2;
  guint is_isolated : 1;   /* its regions use no value from outside */
  guint has_own_scope : 1; /* bytecode numbers the values in its regions from 0 */
  guint is_erased : 1;
  guint is_moved : 1;           /* an edit placed or moved it */
  guint is_changed : 1;         /* an edit changed more than which values its operands are */
  guint has_new_operand : 1;    /* an edit gave it an operand */
  guint has_lost_attribute : 1; /* an edit removed an attribute */
  guint has_own_properties : 1; /* no other operation has that entry */
  guint has_own_attributes : 1;
} MlattrOperationData;

/* A result has an operation and an argument has a block. A value that a damaged file uses and does not
 * define has neither. */
typedef struct
{
  guint type;     /* an entry; MLATTR_NO_INDEX if the text does not settle it */
  guint location; /* of an argument */
  guint operation;
  guint block;
  guint next_argument;
  guint first_use;
  gboolean is_erased;
} MlattrValueData;

/* A use is an operand. The uses of one value are a list, in no order. */
typedef struct
{
  guint value;
  guint operation;
  guint previous;
  guint next;
} MlattrUseData;

typedef struct
{
  guint region;
  guint next;
  guint position; /* in its region */
  guint first_argument;
  guint last_argument;
  guint n_arguments;
  guint first_operation;
  guint last_operation;
  guint n_operations;
  guint n_edits; /* of its lists of arguments and operations */
  guint is_erased : 1;
  guint has_new_arguments : 1;
  guint needs_terminator : 1; /* an edit took away its terminator */
} MlattrBlockData;

typedef struct
{
  guint operation;
  guint next;
  guint first_block;
  guint last_block;
  guint n_blocks;
  gboolean is_erased;
} MlattrRegionData;

typedef enum
{
  MLATTR_PART_OPERATION,
  MLATTR_PART_VALUE,
  MLATTR_PART_BLOCK,
  MLATTR_PART_REGION,
  MLATTR_N_PARTS,
} MlattrPart;

/* The origin is the document that a program was read from, with the edits that it had then. It is
 * an atomic rc box, and keeps alive all that the program's file borrows. */
typedef struct
{
  /* Writes @operation in the file's own format, and finishes the sink. Only text can write an
   * operation that is not the root. */
  gboolean (*write) (gpointer data,
                     MlattrProgram *program,
                     guint operation,
                     MlattrSink *sink,
                     GError **error);
  gpointer data;
  GDestroyNotify free_data;
} MlattrProgramOrigin;

struct _MlattrProgram
{
  GObject parent_instance;

  GArray *operations;
  GArray *values;
  GArray *uses;
  GArray *blocks;
  GArray *regions;
  GArray *successors; /* blocks */
  GArray *names;
  GPtrArray *entries; /* those after the file's */

  MlattrProgramFile *file;     /* or NULL */
  MlattrProgramOrigin *origin; /* or NULL */
  MlattrLayouts *layouts;      /* or NULL */
  guint root;                  /* the operation at the top of the file, or MLATTR_NO_INDEX */

  gboolean is_frozen;
  gboolean is_edited;
  gboolean has_dropped;      /* an edit may have left something in the file unused */
  gboolean has_lost_symbol;  /* an edit erased or renamed a symbol, or changed a function's type */
  gboolean drops_all_unused; /* a save also drops what was unused before any edit */
  gboolean allows_leftovers;

  /* These are made on first need. */
  GHashTable *name_ids;
  GPtrArray *handles[MLATTR_N_PARTS];
  GMutex handle_lock;
};

#define MLATTR_TYPE_PROGRAM (mlattr_program_get_type ())
G_DECLARE_FINAL_TYPE (MlattrProgram, mlattr_program, MLATTR, PROGRAM, GObject)

MlattrProgram *mlattr_program_new (void);

/* Gives a frozen program that shares the arrays of @self, which must not change any more. */
MlattrProgram *mlattr_program_share (MlattrProgram *self);

/* Gives a copy that can be edited. Its ids are the same. */
MlattrProgram *mlattr_program_copy (MlattrProgram *self);

void mlattr_program_set_origin (MlattrProgram *self, const MlattrProgramOrigin *origin);

/* Moves all of @other, which must have no file, to the end of @self. @offsets gets what was added to
 * the ids of each MlattrPart. */
void mlattr_program_absorb (MlattrProgram *self, MlattrProgram *other, guint *offsets);

/* Decodes every entry, so that the program no longer needs its file. */
gboolean mlattr_program_detach_from_file (MlattrProgram *self, GError **error);

/* A pointer from these getters is valid until its array grows. */

static inline MlattrOperationData *
mlattr_program_get_operation (const MlattrProgram *self, guint id)
{
  return &g_array_index (self->operations, MlattrOperationData, id);
}

static inline MlattrValueData *
mlattr_program_get_value (const MlattrProgram *self, guint id)
{
  return &g_array_index (self->values, MlattrValueData, id);
}

static inline MlattrUseData *
mlattr_program_get_use (const MlattrProgram *self, guint id)
{
  return &g_array_index (self->uses, MlattrUseData, id);
}

static inline MlattrBlockData *
mlattr_program_get_block (const MlattrProgram *self, guint id)
{
  return &g_array_index (self->blocks, MlattrBlockData, id);
}

static inline MlattrRegionData *
mlattr_program_get_region (const MlattrProgram *self, guint id)
{
  return &g_array_index (self->regions, MlattrRegionData, id);
}

static inline const MlattrNameData *
mlattr_program_get_name_data (const MlattrProgram *self, guint operation)
{
  return &g_array_index (self->names, MlattrNameData,
                         mlattr_program_get_operation (self, operation)->name);
}

static inline const char *
mlattr_program_get_name (const MlattrProgram *self, guint operation)
{
  return mlattr_program_get_name_data (self, operation)->text;
}

static inline gboolean
mlattr_program_is_named (const MlattrProgram *self, guint operation, const char *name)
{
  return g_str_equal (mlattr_program_get_name (self, operation), name);
}

static inline gboolean
mlattr_program_has_trait (const MlattrProgram *self, guint operation, MlattrTraits trait)
{
  return (mlattr_program_get_name_data (self, operation)->traits & trait) != 0;
}

/* Gives the value of an operand. */
static inline guint
mlattr_program_get_operand (const MlattrProgram *self, guint operation, guint index)
{
  return mlattr_program_get_use (self, mlattr_program_get_operation (self, operation)->first_operand
                                           + index)
      ->value;
}

static inline guint
mlattr_program_get_successor (const MlattrProgram *self, guint operation, guint index)
{
  return g_array_index (self->successors, guint,
                        mlattr_program_get_operation (self, operation)->first_successor + index);
}

/* Gives the operation around a block. Both @block and the result may be MLATTR_NO_INDEX. */
static inline guint
mlattr_program_get_block_parent (const MlattrProgram *self, guint block)
{
  guint region = block != MLATTR_NO_INDEX ? mlattr_program_get_block (self, block)->region : block;

  return region != MLATTR_NO_INDEX ? mlattr_program_get_region (self, region)->operation : region;
}

static inline guint
mlattr_program_get_parent (const MlattrProgram *self, guint operation)
{
  return mlattr_program_get_block_parent (self,
                                          mlattr_program_get_operation (self, operation)->block);
}

/* Gives the first block of an operation's first region, or MLATTR_NO_INDEX. */
static inline guint
mlattr_program_get_body (const MlattrProgram *self, guint operation)
{
  guint region = mlattr_program_get_operation (self, operation)->first_region;

  return region != MLATTR_NO_INDEX ? mlattr_program_get_region (self, region)->first_block : region;
}

/* Gives the block of an argument, or that of a result's operation. */
static inline guint
mlattr_program_get_defining_block (const MlattrProgram *self, guint value)
{
  const MlattrValueData *data = mlattr_program_get_value (self, value);

  if (data->operation == MLATTR_NO_INDEX)
    return data->block;
  return mlattr_program_get_operation (self, data->operation)->block;
}

/* Tells whether the operation is written in the file. The module that is implied around a text is
 * not. */
static inline gboolean
mlattr_program_is_from_file (const MlattrProgram *self, guint operation)
{
  return self->file != NULL && operation < self->file->n_operations;
}

static inline guint
mlattr_program_count_file_entries (const MlattrProgram *self)
{
  return self->file != NULL ? self->file->n_entries : 0;
}

static inline gboolean
mlattr_program_is_file_entry (const MlattrProgram *self, guint entry)
{
  return self->file != NULL && entry < self->file->n_entries;
}

/* Gives the nearest operation around this one that defines a symbol, or MLATTR_NO_INDEX. */
guint mlattr_program_get_enclosing_symbol (const MlattrProgram *self, guint operation);

/* Tells whether a `// -----` line stands between two operations, which then share no symbols. */
gboolean mlattr_program_are_in_different_chunks (const MlattrProgram *self, guint a, guint b);

/* Prefixes the error's message with the operation, as in `op12 'onnx.Add': `. Returns FALSE. */
gboolean mlattr_program_prefix_error (const MlattrProgram *self, guint operation, GError **error);

/* These loop over ids. The body must not take the current one out of its list. */

#define MLATTR_FOR_EACH_OPERATION(id, program, block)                                              \
  for (guint id = mlattr_program_get_block (program, block)->first_operation;                      \
       id != MLATTR_NO_INDEX; id = mlattr_program_get_operation (program, id)->next)

#define MLATTR_FOR_EACH_ARGUMENT(id, program, block)                                               \
  for (guint id = mlattr_program_get_block (program, block)->first_argument;                       \
       id != MLATTR_NO_INDEX; id = mlattr_program_get_value (program, id)->next_argument)

#define MLATTR_FOR_EACH_BLOCK(id, program, region)                                                 \
  for (guint id = mlattr_program_get_region (program, region)->first_block; id != MLATTR_NO_INDEX; \
       id = mlattr_program_get_block (program, id)->next)

#define MLATTR_FOR_EACH_REGION(id, program, operation)                                             \
  for (guint id = mlattr_program_get_operation (program, operation)->first_region;                 \
       id != MLATTR_NO_INDEX; id = mlattr_program_get_region (program, id)->next)

#define MLATTR_FOR_EACH_USE(id, program, value)                                                    \
  for (guint id = mlattr_program_get_value (program, value)->first_use; id != MLATTR_NO_INDEX;     \
       id = mlattr_program_get_use (program, id)->next)

/* Entries */

/* Gives the value of an entry, which the program owns. The result is NULL without an error if there
 * is none. */
gpointer mlattr_program_read (const MlattrProgram *self, guint entry, GType class, GError **error);

/* Makes @value a new entry and gives its id, or MLATTR_NO_INDEX for NULL. */
guint mlattr_program_add_entry (MlattrProgram *self, gpointer value);

/* Gives the type of a value. Fails if custom syntax does not determine it. */
MlattrType *mlattr_program_read_type (const MlattrProgram *self, guint value, GError **error);

/* Gives `unknown` where there is no location, or it cannot be read. */
MlattrLocation *mlattr_program_read_location (const MlattrProgram *self, guint entry);

/* The next functions build a program. They check nothing, and do not count as edits. */

guint mlattr_program_add_name (MlattrProgram *self, MlattrStringAttr *name);

/* Gives the id that the name has already, if it has one. */
guint mlattr_program_intern_name (MlattrProgram *self, const char *name, gsize length);

guint mlattr_program_add_operation (MlattrProgram *self, guint name);
guint mlattr_program_add_block (MlattrProgram *self);

/* Adds values that nothing defines yet, and gives the first. */
guint mlattr_program_add_values (MlattrProgram *self, guint count);

/* Appends a region to @operation. The region has no owner if that is MLATTR_NO_INDEX. */
guint mlattr_program_add_region (MlattrProgram *self, guint operation);

/* Appends an operand and gives its use. All operands of one operation must be added in a row.
 * @value may be MLATTR_NO_INDEX until it is known. */
guint mlattr_program_add_operand (MlattrProgram *self, guint operation, guint value);
void mlattr_program_add_successor (MlattrProgram *self, guint operation, guint block);

/* Makes a use refer to @value, which may be MLATTR_NO_INDEX. */
void mlattr_program_link_use (MlattrProgram *self, guint use, guint value);

void mlattr_program_link_results (MlattrProgram *self, guint operation, guint first, guint count);
void mlattr_program_link_argument (MlattrProgram *self, guint block, guint value);
void mlattr_program_link_block (MlattrProgram *self, guint region, guint block);

/* Puts an operation that is in no block before @next, or at the end if that is MLATTR_NO_INDEX. */
void mlattr_program_link_operation (MlattrProgram *self, guint operation, guint block, guint next);
void mlattr_program_unlink_operation (MlattrProgram *self, guint operation);

/* A reader calls this last, and the program takes @file. The top-level operations must be in block
 * 0 of region 0. If there is only one and it @is_root, it becomes the root; otherwise a module is
 * implied. */
void mlattr_program_end_reading (MlattrProgram *self, MlattrProgramFile *file, gboolean is_root);

/* Walking */

typedef enum
{
  MLATTR_VISIT_START,
  MLATTR_VISIT_OPERATION,
  MLATTR_VISIT_REGION,
  MLATTR_VISIT_BLOCK,
  MLATTR_VISIT_REGION_END,
  MLATTR_VISIT_OPERATION_END,
} MlattrVisit;

/* A walk visits an operation and all in it, in the order of their text. It needs no stack. */
typedef struct
{
  const MlattrProgram *program;
  guint root;

  /* This is the place of the last step. In a region, `operation` is the one that has it. */
  MlattrVisit visit;
  guint operation;
  guint region;
  guint block;
  guint depth; /* how many operations are around `operation`, up to the root */
} MlattrWalk;

static inline MlattrWalk
mlattr_walk_new (const MlattrProgram *program, guint root)
{
  return (MlattrWalk){ .program = program, .root = root, .operation = root };
}

/* These return FALSE at the end. */
gboolean mlattr_walk_next (MlattrWalk *self);
gboolean mlattr_walk_next_operation (MlattrWalk *self);

/* Passes over the regions of the operation that was just visited, and over its end. */
static inline void
mlattr_walk_skip (MlattrWalk *self)
{
  self->visit = MLATTR_VISIT_OPERATION_END;
}
