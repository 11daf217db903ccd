/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-container-private.h>
#include <mlattr/text/mlattr-printer-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* A decoder decodes attributes and types on demand, and keeps them while it lives. It belongs to
 * one thread. */
typedef struct _MlattrDecoder MlattrDecoder;

struct _MlattrDecoder
{
  const MlattrContainer *container;
  GHashTable *values;  /* MlattrEntry → its value; NULL if that failed or is under way */
  GHashTable *strings; /* index → MlattrStringAttr */
  guint depth;
  guint64 n_repeated; /* bytes of text that codecs have copied from other entries */

  /* This is NULL, or the `values` of a decoder that has finished, which any thread may then
   * read. */
  GHashTable *earlier;

  /* This is NULL, or a second decoder of the container. With it, this one gives values that are
   * only good for printing: VHLO stays VHLO and does not become builtin values, and large tensors
   * are not decoded. */
  MlattrDecoder *plain;
};

void mlattr_decoder_init (MlattrDecoder *self, const MlattrContainer *container);
void mlattr_decoder_clear (MlattrDecoder *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrDecoder, mlattr_decoder_clear)

/* The decoder owns what these return. They give NULL, with the error in @cursor, if that has failed
 * before, if the entry is damaged, or if it is not of @class. */
gpointer mlattr_decoder_get (MlattrDecoder *self, MlattrCursor *cursor, guint64 index, GType class);
gpointer mlattr_decoder_read (MlattrDecoder *self, MlattrCursor *cursor, GType class);
MlattrStringAttr *mlattr_decoder_get_string (MlattrDecoder *self, guint index);
MlattrStringAttr *mlattr_decoder_read_string (MlattrDecoder *self, MlattrCursor *cursor);

/* Reads a count and that many entries. The array, which is never NULL, does not own them. */
GPtrArray *mlattr_decoder_read_list (MlattrDecoder *self, MlattrCursor *cursor, GType class);

/* Returns @value, the result of a constructor that was given the cursor's error. If it is NULL, the
 * cursor's offset is put in that error. */
static inline gpointer
mlattr_cursor_check_value (MlattrCursor *cursor, gpointer value)
{
  mlattr_cursor_check (cursor, value != NULL);
  return value;
}

/* These read the fields after the code, and return a new reference. NULL without an error means
 * that the code is unknown. */
gpointer mlattr_decode_builtin_type (MlattrDecoder *self, MlattrCursor *cursor, guint64 code);
gpointer mlattr_decode_builtin_attribute (MlattrDecoder *self, MlattrCursor *cursor, guint64 code);

/* Reads the fields of a dense attribute. With @may_defer, a large one becomes a
 * MlattrStoredTensor. */
gpointer mlattr_decode_dense (MlattrDecoder *self, MlattrCursor *cursor, gboolean may_defer);
gpointer mlattr_decode_affine_map (MlattrCursor *cursor);
gpointer mlattr_decode_integer_set (MlattrCursor *cursor);
gpointer mlattr_decode_strided_layout (MlattrCursor *cursor);

/* Reads the lines and columns of a file location, which may have either of the two codes. */
MlattrFileRange mlattr_read_file_range (MlattrCursor *cursor, guint64 code);
