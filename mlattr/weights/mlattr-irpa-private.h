/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-types-private.h>

/* This is the layout of an IREE parameter archive, version 0.0. */

#define MLATTR_IRPA_MAGIC "IRPA"
#define MLATTR_IRPA_ENTRY_ALIGNMENT 16

typedef struct __attribute__ ((packed))
{
  guint64 offset;
  guint64 length;
} MlattrIrpaRange;

typedef struct __attribute__ ((packed))
{
  char magic[4];
  guint16 major;
  guint16 minor;
  guint64 size;
  guint64 next_header;
  guint64 flags;
  guint64 n_entries;
  MlattrIrpaRange entries;
  MlattrIrpaRange strings; /* the keys and notes */
  MlattrIrpaRange storage;
} MlattrIrpaHeader;

typedef enum
{
  MLATTR_IRPA_SKIP,
  MLATTR_IRPA_SPLAT,
  MLATTR_IRPA_DATA,
} MlattrIrpaKind;

/* A file stores only as much of this struct as the entry's kind uses. */
typedef struct __attribute__ ((packed))
{
  guint64 size;
  guint32 kind;
  guint64 flags;
  MlattrIrpaRange key;
  MlattrIrpaRange note;
  guint64 alignment;
  union __attribute__ ((packed))
  {
    MlattrIrpaRange data;
    struct __attribute__ ((packed))
    {
      guint64 length;
      guint8 pattern[16];
      guint8 period;
    } splat;
  };
} MlattrIrpaEntry;

static inline gsize
mlattr_irpa_get_entry_size (MlattrIrpaKind kind)
{
  if (kind == MLATTR_IRPA_SPLAT)
    return sizeof (MlattrIrpaEntry);
  if (kind == MLATTR_IRPA_DATA)
    return offsetof (MlattrIrpaEntry, data) + sizeof (MlattrIrpaRange);
  return offsetof (MlattrIrpaEntry, data);
}

/* Returns the type in an entry's note, as iree-turbine, IREE's runtime and mlattr write it. Returns
 * NULL if the note has no type that mlattr knows. */
MlattrShapedType *mlattr_irpa_note_get_type (GBytes *note);
GBytes *mlattr_irpa_note_new (MlattrShapedType *type);
