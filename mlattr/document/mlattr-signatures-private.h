/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-program-private.h>

typedef struct
{
  char *name;
  MlattrType *type; /* NULL if it cannot be read */
} MlattrSignature;

void mlattr_signature_clear (MlattrSignature *self);

/* Appends one for each function, in the order of the file. */
void mlattr_source_list_signatures (MlattrSource *source, GArray *signatures);
