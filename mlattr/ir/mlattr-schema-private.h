/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-attribute.h>

/* What mlattr knows of operations. Bytecode stores properties without names, so reading them takes
 * this knowledge. */

#define MLATTR_SEGMENT_SIZES "operandSegmentSizes"
#define MLATTR_MAX_PROPERTIES 16

typedef enum
{
  MLATTR_PROPERTY_ANY,
  MLATTR_PROPERTY_STRING,
  MLATTR_PROPERTY_TYPE,
  MLATTR_PROPERTY_SEGMENTS,
} MlattrPropertyKind;

typedef struct
{
  const char *name;
  gboolean is_optional;
  MlattrPropertyKind kind;
} MlattrProperty;

/* One layout of one operation. An operation whose layout changed has several, next to each other. */
typedef struct
{
  const char *operation;
  MlattrProperty properties[MLATTR_MAX_PROPERTIES + 1]; /* sorted by name, up to a NULL one */
  guint n_segments;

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
