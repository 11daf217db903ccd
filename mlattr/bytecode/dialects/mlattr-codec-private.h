/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-decoder-private.h>
#include <mlattr/bytecode/mlattr-walker-private.h>

/* Reads the fields that follow the code of an entry, and returns a new reference. NULL without an
 * error means that the code is unknown, and the entry then stays opaque. */
typedef gpointer (*MlattrDecodeFunc) (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code);

/* This refers to an attribute that one of a dialect's records holds. An optional one is stored as
 * twice its index, plus one. */
typedef struct
{
  MlattrReference reference;
  gboolean is_optional;
} MlattrRecordReference;

#define MLATTR_MAX_RECORD_REFERENCES 2

/* Finds the attributes among the fields that follow the code, and returns how many there are. */
typedef guint (*MlattrListReferencesFunc) (const MlattrContainer *container,
                                           MlattrCursor *cursor,
                                           guint64 code,
                                           MlattrRecordReference *references);

/* A codec reads the binary encoding of one dialect. Any of its functions may be NULL. */
typedef struct
{
  const char *dialect;
  MlattrDecodeFunc decode_type;
  MlattrDecodeFunc decode_attribute;
  MlattrListReferencesFunc list_references; /* of the attributes that may lead to a tensor */

  /* This is set if the dialect promises never to change a code's fields. An entry that does not fit
   * them is then damaged. Otherwise it may be another release's, and stays opaque. */
  gboolean is_frozen;
} MlattrCodec;

extern const MlattrCodec mlattr_chlo_codec;
extern const MlattrCodec mlattr_quant_codec;
extern const MlattrCodec mlattr_sdy_codec;
extern const MlattrCodec mlattr_stablehlo_codec;
extern const MlattrCodec mlattr_vhlo_codec;

/* Gives the codec for one of the container's dialects, or NULL. */
const MlattrCodec *mlattr_codec_find (const MlattrContainer *container, guint dialect);

/* Finds the attributes in one of a dialect's records, such as the tensor in a mesh, without decoding.
 * Returns how many there are: 0 for a damaged entry, and for any other kind, arrays and
 * dictionaries included. */
guint
mlattr_list_record_references (const MlattrContainer *container,
                               const MlattrEntry *entry,
                               MlattrRecordReference references[MLATTR_MAX_RECORD_REFERENCES]);

/* Reads a field that is an attribute. */
MlattrRecordReference mlattr_read_record_reference (const MlattrContainer *container,
                                                    MlattrCursor *cursor,
                                                    gboolean is_optional);
