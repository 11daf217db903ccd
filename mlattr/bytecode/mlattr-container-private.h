/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-codes-private.h>
#include <mlattr/bytecode/mlattr-cursor-private.h>
#include <mlattr/ir/mlattr-layouts-private.h>
#include <mlattr/values/attributes/mlattr-string-attrs.h>

/* A container is a bytecode file with its tables located, and nothing in them decoded. It never
 * changes. */

typedef struct
{
  const guint8 *start;
  const guint8 *end;
} MlattrRange;

static inline gsize
mlattr_range_get_size (MlattrRange range)
{
  return range.end - range.start;
}

static inline gboolean
mlattr_range_is (MlattrRange range, const char *text)
{
  return mlattr_range_get_size (range) == strlen (text)
         && memcmp (range.start, text, strlen (text)) == 0;
}

/* Reads a varint and moves past it. Returns FALSE if it is cut off. */
static inline gboolean
mlattr_range_take_varint (MlattrRange *range, guint64 *value)
{
  gsize length = mlattr_decode_varint (range->start, range->end, value);

  range->start += length;
  return length > 0;
}

/* This says how an entry is encoded: as text, or in the binary encoding of builtin, of VHLO or of
 * another dialect. */
typedef enum
{
  MLATTR_ENTRY_FORMAT_TEXT,
  MLATTR_ENTRY_FORMAT_BUILTIN,
  MLATTR_ENTRY_FORMAT_VHLO,
  MLATTR_ENTRY_FORMAT_FOREIGN,
} MlattrEntryFormat;

/* An entry is an attribute or a type. */
typedef struct
{
  MlattrRange data;
  guint dialect;
  MlattrEntryFormat format;
} MlattrEntry;

typedef struct
{
  guint name;
  MlattrEntryFormat format;
  MlattrRange version; /* in its own encoding; `start` is NULL if it has none */
} MlattrDialect;

typedef struct
{
  guint dialect;
  guint name;
  gboolean is_registered;
  const GPtrArray *schemas; /* oldest first; NULL for an unknown operation */
} MlattrOperationName;

typedef struct
{
  guint group; /* counts the groups of the index */
  guint owner; /* a dialect, or for an external resource a string */
  guint key;
  guint8 kind;
  guint alignment; /* of a blob; 0 for one that is declared without data, and for other kinds */
  MlattrRange data;
} MlattrResource;

typedef struct
{
  GBytes *bytes;
  const guint8 *file;
  guint version;
  guint producer; /* MLATTR_RELEASE() or MLATTR_BUILD_BEFORE(); 0 if the file does not say */

  MlattrRange header;
  MlattrRange sections[MLATTR_N_SECTIONS]; /* payloads; `start` is NULL if there is none */

  /* These are the two lists in the section of dialects, without their counts. */
  MlattrRange dialect_list;
  MlattrRange name_list;

  GArray *strings; /* MlattrRange, without the NUL */
  GArray *dialects;
  GArray *operation_names;
  GArray *attributes; /* MlattrEntry */
  GArray *types;      /* MlattrEntry */
  GArray *properties; /* MlattrRange */

  GArray *resources; /* a handle counts from `n_external_resources` */
  guint n_external_resources;

  MlattrLayouts *layouts; /* or NULL */
} MlattrContainer;

/* Locates the tables of @bytes. @layouts may be NULL. */
gboolean mlattr_container_open (MlattrContainer *self,
                                GBytes *bytes,
                                MlattrLayouts *layouts,
                                GError **error);
void mlattr_container_clear (MlattrContainer *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrContainer, mlattr_container_clear)

static inline MlattrCursor
mlattr_container_read (const MlattrContainer *self, MlattrRange range, GError **error)
{
  return (MlattrCursor){ range.start, range.end, self->file, error };
}

static inline MlattrRange
mlattr_container_get_string (const MlattrContainer *self, guint index)
{
  return g_array_index (self->strings, MlattrRange, index);
}

static inline const MlattrEntry *
mlattr_container_get_attribute (const MlattrContainer *self, guint index)
{
  return &g_array_index (self->attributes, MlattrEntry, index);
}

static inline const MlattrDialect *
mlattr_container_get_dialect (const MlattrContainer *self, guint index)
{
  return &g_array_index (self->dialects, MlattrDialect, index);
}

static inline const MlattrOperationName *
mlattr_container_get_operation_name (const MlattrContainer *self, guint index)
{
  return &g_array_index (self->operation_names, MlattrOperationName, index);
}

static inline const MlattrResource *
mlattr_container_get_resource (const MlattrContainer *self, guint index)
{
  return &g_array_index (self->resources, MlattrResource, index);
}

static inline gboolean
mlattr_is_builtin_resource (const MlattrContainer *self, guint index)
{
  return index >= self->n_external_resources
         && mlattr_container_get_dialect (self, mlattr_container_get_resource (self, index)->owner)
                    ->format
                == MLATTR_ENTRY_FORMAT_BUILTIN;
}

/* Gives the builtin code of an attribute, or the one that its VHLO code amounts to, and where its
 * fields start. The result is MLATTR_NO_CODE for text and for other dialects. */
static inline guint64
mlattr_entry_get_code (const MlattrEntry *entry, MlattrRange *fields)
{
  guint64 code;
  gsize length = mlattr_decode_varint (entry->data.start, entry->data.end, &code);

  *fields = (MlattrRange){ entry->data.start + length, entry->data.end };
  if (length > 0 && entry->format == MLATTR_ENTRY_FORMAT_VHLO)
    return mlattr_translate_vhlo_code (code, FALSE);
  return length > 0 && entry->format == MLATTR_ENTRY_FORMAT_BUILTIN ? code : MLATTR_NO_CODE;
}

MlattrStringAttr *mlattr_container_dup_string (const MlattrContainer *self, guint index);

/* Gives `dialect.name`, which may hold any bytes. */
MlattrStringAttr *mlattr_container_dup_operation_name (const MlattrContainer *self, guint index);

/* Gives a part of the file, without copying it. */
GBytes *
mlattr_container_slice (const MlattrContainer *self, const guint8 *start, const guint8 *end);

/* Gives the text of a builtin or VHLO string attribute. Returns FALSE if the entry is anything
 * else. */
gboolean
mlattr_container_peek_string (const MlattrContainer *self, guint attribute, MlattrRange *text);

/* Reads a handle, and gives the position of its blob among `resources`. */
gboolean
mlattr_container_read_handle (const MlattrContainer *self, MlattrCursor *cursor, guint *resource);
