/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-tree-private.h>
#include <mlattr/text/mlattr-printer-private.h>

/* Operations as the printer sees them: a walk, which a tree and a bytecode file can both offer.
 *
 * The printer walks twice. Whatever a step points to must stay alive until the end of both. Values
 * are numbered through the whole program, each region's in one run, in the order of definition. */
typedef struct _MlattrListing MlattrListing;
typedef struct _MlattrAliases MlattrAliases;

typedef struct
{
  MlattrStringAttr *name;
  MlattrAttribute *properties;      /* or NULL */
  MlattrDictionaryAttr *attributes; /* or NULL */
  gconstpointer location;           /* for `name_location` */
  guint n_regions;

  /* If this has a type, it is the property `value`, and there is no other property or attribute.
   * Each constant has a tensor of its own, and making them values would take most of the time. */
  MlattrBareTensor value;
} MlattrListedOperation;

/* A result or an argument. */
typedef struct
{
  MlattrType *type;
  gconstpointer location; /* of an argument, or NULL */
} MlattrDefinition;

typedef struct
{
  /* Whether equal values are one object, so that their data need not be hashed. */
  gboolean shares_values;

  /* Goes to just before the one operation at the top. */
  void (*rewind) (MlattrListing *self);

  /* There is no MLATTR_VISIT_REGION_END, and an MLATTR_VISIT_OPERATION_END only after regions. A
   * failure sets `error` and ends the walk. */
  MlattrVisit (*next) (MlattrListing *self);

  /* Gives what one of the functions below returns for the location. */
  guint (*name_location) (MlattrListing *self, MlattrAliases *aliases, gconstpointer location);

  /* For mlattr_aliases_add_own_location(): writes what stands inside `loc(…)`. */
  void (*print_location) (MlattrListing *self, MlattrPrinter *printer, guint handle);
} MlattrListingClass;

/* Each kind of listing embeds this first. */
struct _MlattrListing
{
  const MlattrListingClass *klass;
  GError *error;

  /* What the last step found. */
  MlattrListedOperation operation;
  GArray *operands;    /* numbers of values */
  GArray *successors;  /* positions of blocks */
  GArray *definitions; /* of an operation or a block */
  guint first_value;   /* the number of the first definition, or of the region's first value */
  guint n_values;      /* in a region */
};

void mlattr_listing_init (MlattrListing *self, const MlattrListingClass *klass);
void mlattr_listing_clear (MlattrListing *self);

typedef struct
{
  gboolean is_generic;

  /* Text that leaves out large tensors is for people, so nothing else need be faithful either. */
  gboolean elides;
  guint64 max_elements;

  /* For comparing bytecode. The second gives builtin types and attributes in place of VHLO's. */
  gboolean omits_locations;
  gboolean translates_vhlo;
} MlattrPrintOptions;

/* Writes an MLIR file, and finishes the sink. A refusal comes before any text. */
gboolean mlattr_print_listing (MlattrListing *listing,
                               const MlattrPrintOptions *options,
                               MlattrSink *sink,
                               GError **error);
gboolean mlattr_print_tree (MlattrOperation *root,
                            const MlattrPrintOptions *options,
                            MlattrSink *sink,
                            GError **error);

/* Every location has an alias, known by a number; that of `unknown` is 0. */
guint mlattr_aliases_add_location (MlattrAliases *self, MlattrLocation *location);

/* A new alias for a location that the listing prints itself. Add what it holds first. */
guint mlattr_aliases_add_own_location (MlattrAliases *self, guint handle);
void mlattr_aliases_add_value (MlattrAliases *self, gpointer value);
void mlattr_print_location_alias (MlattrPrinter *printer, guint number);
