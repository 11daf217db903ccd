/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/values/attributes/mlattr-location.h>

/* The program is what text and bytecode both tell of a file's operations: their names, their
 * nesting, the constants that they hold and who takes whose values. It is flat, and has no values
 * in it. All its strings are escaped, and live as long as it does. */

typedef struct
{
  const char *name;
  const char *symbol; /* the one that it defines, or NULL */
  guint parent;       /* MLATTR_NO_INDEX at the top */
  guint function;     /* the nearest operation around it that defines a symbol, if any */

  /* 1 + where the source has these: an offset in text, or an entry. 0 if there is none. */
  guint64 location;
  guint64 result_type; /* of the first result */

  guint64 start; /* in text: the offset of its first token */
  guint chunk;
  guint has_operands : 1;
  guint has_results : 1;
  guint has_children : 1;
} MlattrProgramOperation;

/* An operation has a constant among its attributes. */
typedef struct
{
  guint record;
  guint operation;
  const char *attribute; /* NULL where custom syntax does not spell it */
} MlattrHolding;

/* Reads the values that a program only points at. Calls are made one at a time. */
typedef struct
{
  /* Returns a new reference, or NULL if it cannot be read or is not of @class. */
  gpointer (*read) (gpointer state, guint chunk, guint64 at, GType class);
  gpointer state;
  GDestroyNotify free_state;
} MlattrValueReader;

/* The items from `starts[key]` up to `starts[key + 1]` belong to a key. */
typedef struct
{
  guint *starts;
  guint *items;
} MlattrBuckets;

struct _MlattrProgram
{
  GArray *operations; /* MlattrProgramOperation, in the order of the file */
  GArray *holdings;   /* MlattrHolding, by operation and then by attribute */
  MlattrValueReader reader;

  /* Private. */
  GStringChunk *text;
  GString *scratch;
  GArray *flows;
  GArray *references;
  MlattrBuckets holdings_by_record;
  MlattrBuckets takers_by_operation;
  GMutex lock;
  GHashTable *locations;
  GHashTable *shaped_results;
};

/* Made on first need, from any thread. */
MlattrProgram *mlattr_source_get_program (MlattrSource *source);
void mlattr_program_free (MlattrProgram *self);

static inline MlattrProgramOperation *
mlattr_program_get_operation (MlattrProgram *self, guint index)
{
  return &g_array_index (self->operations, MlattrProgramOperation, index);
}

static inline const MlattrHolding *
mlattr_program_get_holding (MlattrProgram *self, guint index)
{
  return &g_array_index (self->holdings, MlattrHolding, index);
}

/* The indices of a constant's holdings. The first is that of its owner. */
const guint *mlattr_program_list_holdings (MlattrProgram *self, guint record, guint *n_holdings);

/* NULL if no operation is known to hold the constant. */
const MlattrHolding *mlattr_program_get_owner (MlattrProgram *self, guint record);

/* The indices of the operations that take the constant's value, in the order of the file. */
GArray *mlattr_program_find_users (MlattrProgram *self, guint record);

/* An operation's location as short text for a person, or NULL if it is unknown. */
const char *mlattr_program_get_location_text (MlattrProgram *self, guint operation);

/* The type of an operation's first result, or NULL unless that is a shaped type. */
MlattrShapedType *mlattr_program_get_shaped_result (MlattrProgram *self, guint operation);

/* For the `read_program` of a source. */

const char *mlattr_program_intern (MlattrProgram *self, gconstpointer text, gsize length);
guint mlattr_program_add_operation (MlattrProgram *self, const char *name, guint parent);
void mlattr_program_add_holding (MlattrProgram *self,
                                 guint record,
                                 guint operation,
                                 const char *attribute);

/* A result of @maker is an operand of @taker. */
void mlattr_program_add_flow (MlattrProgram *self, guint maker, guint taker);

/* An attribute of the operation names @symbol, which is interned. */
void mlattr_program_add_reference (MlattrProgram *self, guint operation, const char *symbol);
