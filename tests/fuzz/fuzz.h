/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/mlattr.h>

/* A target aborts if a promise is broken, and returns 0 whether or not the input is valid. */
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

/* Expanding more than this would only make the fuzzer slow. */
#define MAX_EXPANDED 4096

/* Checks that a call either gave a result or said why not. */
gpointer fuzz_outcome (gpointer result, GError **error);

/* Decodes, prints and summarizes each constant, and finds its owner and users. */
void fuzz_read_constants (MlattrDocument *document);

/* Whatever can be written of the tree must read back, and then be written the same again. */
void fuzz_rewrite (MlattrOperation *root);
