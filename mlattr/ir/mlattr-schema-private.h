/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* A schema is one layout of one operation's properties. Bytecode stores properties without names,
 * so reading them takes this knowledge. docs/layouts.md describes how a schema is spelled. */

#define MLATTR_SEGMENT_SIZES "operandSegmentSizes"
#define MLATTR_RESULT_SEGMENT_SIZES "resultSegmentSizes"
#define MLATTR_MAX_PROPERTIES 128
#define MLATTR_MAX_SEGMENTS 256

/* These number each release, and the development builds that lead up to it, in the order of
 * time. */
#define MLATTR_RELEASE(major) (2 * (major))
#define MLATTR_BUILD_BEFORE(major) (2 * (major) -1)

/* mlattr's own text follows this release. */
#define MLATTR_OWN_RELEASE MLATTR_RELEASE (22)

/* Gives the number for `MLIR22.1.8` or `MLIR21.0.0git` in a file's header, and 0 for any other
 * producer. */
guint mlattr_parse_producer (const char *producer);

typedef enum
{
  /* The property is an index into the table of attributes. */
  MLATTR_PROPERTY_ATTRIBUTE,
  /* Segment sizes are such an index in version 5, and plain numbers at the end of the blob after
   * that. */
  MLATTR_PROPERTY_SEGMENTS,
  /* The others are native: one value, none or one, or any number. */
  MLATTR_PROPERTY_SCALAR,
  MLATTR_PROPERTY_OPTIONAL,
  MLATTR_PROPERTY_ARRAY,
  MLATTR_PROPERTY_DENSE_ARRAY,
} MlattrFieldStorage;

typedef enum
{
  MLATTR_FIELD_ANY,
  MLATTR_FIELD_ARRAY,
  MLATTR_FIELD_BOOL,
  MLATTR_FIELD_DENSE_ARRAY,
  MLATTR_FIELD_DICTIONARY,
  MLATTR_FIELD_FLOAT,
  MLATTR_FIELD_INTEGER,
  MLATTR_FIELD_OVERFLOW, /* a number that the text of MLIR 19 and 20 has as #llvm.overflow<…> */
  MLATTR_FIELD_STRING,
  MLATTR_FIELD_SYMBOL,
  MLATTR_FIELD_TYPE,
  MLATTR_FIELD_UNIT,
} MlattrFieldKind;

typedef struct
{
  char *name;
  MlattrFieldStorage storage;
  MlattrFieldKind kind;
  gboolean is_optional; /* for an attribute */
  guint width;          /* of native integers and segment sizes */
  guint n_segments;
} MlattrField;

static inline gboolean
mlattr_field_is_native (const MlattrField *self)
{
  return self->storage >= MLATTR_PROPERTY_SCALAR;
}

typedef struct
{
  /* The fields are in the order of version 5: attributes with segments among them, then native
   * properties. */
  MlattrField *fields;
  guint n_fields;
  gboolean has_segments;
  gboolean is_opaque; /* only the dialect itself can read or write the properties */
  gboolean is_given;  /* by the user, and so it comes before those of the table */

  /* These are the first and last release of MLIR that are known to use the schema. */
  guint first_release;
  guint last_release;
} MlattrSchema;

/* Makes a schema from the words that follow an operation's name. It is an atomic rc box. */
MlattrSchema *mlattr_schema_parse (const char *const *words, GError **error);
void mlattr_schema_unref (gpointer self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrSchema, mlattr_schema_unref)

const MlattrField *mlattr_schema_get_field (const MlattrSchema *self, const char *name);

static inline gboolean
mlattr_schema_is_used_in (const MlattrSchema *self, guint first_release, guint last_release)
{
  return self->first_release <= last_release && self->last_release >= first_release;
}
