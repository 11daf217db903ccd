/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/transform/mlattr-listing.h>
#include <mlattr/transform/mlattr-notation-private.h>

/* This is where an operation stands among the others. */
typedef struct
{
  guint depth;
  guint function; /* the nearest around it, or MLATTR_NO_INDEX */
  guint last;     /* the last operation in its regions, or itself */
  guint n_before; /* how many lines come before it */
  gboolean has_line;
} MlattrListingPlace;

struct _MlattrListing
{
  GObject parent_instance;

  MlattrDocument *document;
  const MlattrProgram *program; /* of the document's source */
  MlattrListingFlags flags;
  GArray *ids; /* of the operation on each line */

  MlattrNotation *notation;   /* by operation */
  MlattrListingPlace *places; /* by operation */
  guint *argument_numbers;    /* by value; they count on through all blocks of an operation */
  GHashTable *type_texts;     /* by entry; made on first need */
};

/* Returns NULL where the file does not settle the type. The listing owns the text. */
const char *mlattr_listing_get_type_text (MlattrListing *self, guint value);

void mlattr_listing_append_value (MlattrListing *self, guint value, GString *text);
void mlattr_listing_append_line (MlattrListing *self, guint operation, GString *text);

/* Returns an empty listing, for a line that a script made without a constructor. */
MlattrListing *mlattr_listing_new_placeholder (void);

MlattrListingLine *mlattr_listing_line_new (MlattrListing *listing, guint operation);
