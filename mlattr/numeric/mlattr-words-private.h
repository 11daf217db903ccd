/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-encoding-private.h>

/* These convert integers of up to 64 bits to and from the words that mlattr_integer_load_word()
 * gives. */
void
mlattr_words_load (const MlattrEncoding *from, const guint8 *source, gint64 *words, gsize count);

/* @kind says how to read the words. Returns whether they all fit. */
gboolean mlattr_words_store (MlattrNumberKind kind,
                             const gint64 *words,
                             const MlattrEncoding *to,
                             guint8 *target,
                             gsize count);
