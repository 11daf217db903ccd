/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

#include <xxhash.h>

/* These hashes tell one model from another, whatever its data. docs/constants.md has the rules. */

#define MLATTR_SPLIT_MODEL_VERSION 3

static inline guint64
mlattr_mix (guint64 hash, gconstpointer data, gsize size)
{
  return XXH3_64bits_withSeed (data, size, hash + size);
}

static inline guint64
mlattr_mix_text (guint64 hash, const char *text)
{
  return mlattr_mix (hash, text, text != NULL ? strlen (text) : 0);
}

static inline guint64
mlattr_mix_number (guint64 hash, guint64 number)
{
  return mlattr_mix (hash, &number, sizeof number);
}

static inline char *
mlattr_hash_to_string (guint64 hash)
{
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x", hash);
}

/* Gives the constant in each slot. A slot is one place where an operation holds a constant. After
 * those come the constants that a text has outside operations. Before version 3 a placeholder had
 * no slot. */
GArray *mlattr_list_slots (MlattrSource *source, guint version);

/* Hashes the types, owners and attributes of the slots. */
char *mlattr_dup_fingerprint (MlattrSource *source, guint version);

/* Hashes the scales and zero points of a constant, which two calibrations of one model differ in.
 * Gives NULL if it is not quantized. */
char *mlattr_dup_scales_fingerprint (MlattrSource *source, guint index);

/* Hashes the parts of a bytecode file that edits leave alone, whether mlattr understands them or
 * not. That ties a file to its edited copies, but not to another form of the model. Gives NULL for
 * text. */
char *mlattr_dup_bytecode_hash (MlattrSource *source);
gboolean mlattr_matches_bytecode_hash (MlattrSource *source, const char *hash);
