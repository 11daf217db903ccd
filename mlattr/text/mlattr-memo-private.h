/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-parser-private.h>

/* Operations repeat their names, dictionaries and types. A memo has the values of the short texts
 * that were parsed last, so that those are made once. */

MlattrMemo *mlattr_memo_new (void);
void mlattr_memo_free (MlattrMemo *self);

/* These return a new reference, or NULL with the lexer's error set. They work without a memo too. */
gpointer mlattr_recall_string (MlattrParser *parser);
gpointer mlattr_recall_key (MlattrParser *parser);
gpointer mlattr_recall_dictionary (MlattrParser *parser);

/* Takes any type, but remembers only one that ends a generic operation. */
gpointer mlattr_recall_function_type (MlattrParser *parser);
