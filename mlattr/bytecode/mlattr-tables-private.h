/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-container-private.h>

/* These are the tables of a file that is about to be written, whether a new one or an edited
 * copy. */

/* A payload is bulk data that is loaded just before it is written, and dropped afterwards. */
typedef struct
{
  guint64 size;
  GBytes *(*load) (gpointer source, GError **error); /* NULL if there is no payload */
  gpointer source;
} MlattrPayload;

void mlattr_write_range (MlattrSink *sink, MlattrRange range);
void mlattr_write_payload (MlattrSink *sink, const MlattrPayload *payload);

/* An item is an attribute or a type. Its bytes are `head` and then the payload. */
typedef struct
{
  MlattrRange head;
  MlattrPayload payload;
  guint dialect;
  gboolean is_text;
  gboolean is_filler; /* unused, and as long as it takes to align the next item's payload */
} MlattrItem;

typedef struct
{
  MlattrResource resource; /* a blob's data is that of the payload, if it has one */
  MlattrPayload payload;
  gboolean is_external;
} MlattrResourceItem;

typedef struct
{
  MlattrRange header;
  MlattrRange dialects;
  MlattrRange ir;
  GArray *strings;    /* MlattrRange */
  GArray *attributes; /* MlattrItem */
  GArray *types;      /* MlattrItem */
  GArray *properties; /* MlattrRange */
  GArray *resources;  /* MlattrResourceItem */
  GArray *order;      /* MlattrSectionId; fillers need the entries before their index */

  /* These own the bytes that ranges point into: `copies` has the small pieces, and `kept` a GBytes
   * for each large one. */
  GStringChunk *copies;
  GPtrArray *kept;
} MlattrTables;

void mlattr_tables_init (MlattrTables *self);

/* Starts from the tables of a file, which must outlive these. */
void mlattr_tables_init_from (MlattrTables *self, const MlattrContainer *container);

/* Starts from other tables, which must outlive these. */
void mlattr_tables_init_like (MlattrTables *self, const MlattrTables *other);
void mlattr_tables_clear (MlattrTables *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrTables, mlattr_tables_clear)

/* Takes what a sink in memory has gathered, and leaves it empty. A failure goes to @errors. */
MlattrRange mlattr_tables_keep (MlattrTables *self, MlattrSink *gathered, MlattrSink *errors);
guint mlattr_tables_add_string (MlattrTables *self, MlattrStringAttr *string);

void mlattr_tables_write (MlattrTables *self, MlattrSink *sink);

/* A splice is a varint to write in place of a range. */
typedef struct
{
  MlattrRange at;
  guint64 value;
} MlattrSplice;

/* Copies @range with the splices, which it sorts and then clears. */
void mlattr_write_spliced (MlattrSink *sink, MlattrRange range, GArray *splices);

/* Copies the IR section with the splices, and gives its nested sections their new lengths. */
void mlattr_write_spliced_ir (MlattrSink *sink, const MlattrContainer *container, GArray *splices);
