/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>

/* These read an entry as VHLO's own text has it, and are of the type MlattrDecodeFunc. */
gpointer
mlattr_decode_vhlo_type_as_text (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code);
gpointer
mlattr_decode_vhlo_attribute_as_text (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code);
guint mlattr_list_vhlo_references (const MlattrContainer *container,
                                   MlattrCursor *cursor,
                                   guint64 code,
                                   MlattrRecordReference *references);

/* Gives the builtin integer or float type that @code stands for, or NULL. */
MlattrType *mlattr_make_vhlo_number_type (guint64 code);

/* These give VHLO's code for such a type, and for a builtin code; or MLATTR_NO_CODE. */
guint64 mlattr_find_vhlo_number_type (gpointer type);
guint64 mlattr_find_vhlo_code (guint64 code, gboolean is_type);
