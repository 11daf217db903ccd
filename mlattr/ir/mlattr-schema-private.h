/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* The layouts of operations' properties. Bytecode stores properties without names, so reading them
 * takes this knowledge. */

#define MLATTR_SEGMENT_SIZES "operandSegmentSizes"
#define MLATTR_MAX_PROPERTIES 64
#define MLATTR_MAX_SEGMENTS 256

typedef enum
{
  /* Attributes, which bytecode names by their index. */
  MLATTR_FIELD_ANY,
  MLATTR_FIELD_ARRAY,
  MLATTR_FIELD_DENSE_ARRAY,
  MLATTR_FIELD_DICTIONARY,
  MLATTR_FIELD_FLOAT,
  MLATTR_FIELD_INTEGER,
  MLATTR_FIELD_STRING,
  MLATTR_FIELD_SYMBOL,
  MLATTR_FIELD_TYPE,
  MLATTR_FIELD_UNIT,

  /* Dense arrays in version 5, and plain numbers at the end of the blob after that. */
  MLATTR_FIELD_OPERAND_SEGMENTS,
  MLATTR_FIELD_RESULT_SEGMENTS,
} MlattrFieldKind;

typedef struct
{
  const char *name;
  gboolean is_optional;
  MlattrFieldKind kind;
  guint n_segments;
} MlattrField;

static inline gboolean
mlattr_field_is_segments (const MlattrField *self)
{
  return self->kind == MLATTR_FIELD_OPERAND_SEGMENTS || self->kind == MLATTR_FIELD_RESULT_SEGMENTS;
}

/* One layout of one operation. An operation whose layout changed has several. */
typedef struct
{
  const char *operation;
  MlattrField fields[17]; /* sorted by name, up to a NULL one */

  /* Set where layouts differ in names alone: the releases known to use these. */
  guint first_release;
  guint last_release;
} MlattrSchema;

/* The first layout of the operation, and the next after @schema; NULL if there is none. */
const MlattrSchema *mlattr_schema_find (const char *operation);
const MlattrSchema *mlattr_schema_next (const MlattrSchema *schema);

/* Whether the name is that of a property of the operation in any layout. */
gboolean mlattr_schema_has_property (const char *operation, const char *name);

/* Whether MLIR is known to move all properties of the operation's dialect into place when it finds
 * them in the ordinary dictionary. */
gboolean mlattr_properties_fit_dictionary (const char *operation);
