/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-listing-private.h>

typedef enum
{
  MLATTR_NAME_NUMBER,    /* %0 */
  MLATTR_NAME_ARGUMENT,  /* %arg0, in the entry of a region */
  MLATTR_NAME_MEMBER,    /* %0#1, one of several results */
  MLATTR_NAME_SUGGESTED, /* %cst */
} MlattrNameKind;

/* What the first walk learns, since text shows it before the walk comes to it. */
typedef struct
{
  MlattrType *type;
  const char *suggestion;
  guint location; /* the alias of an argument's */
  MlattrNameKind name_kind;
  guint number; /* set when its region is entered */
  guint member;
} MlattrSurveyedValue;

typedef struct
{
  guint first_value;
  guint n_values;
  guint n_blocks;
  guint n_entry_arguments;
  gboolean entry_has_operations;
} MlattrSurveyedRegion;

typedef struct
{
  MlattrPrinter printer; /* first, so that `substitute` finds the aliases */
  MlattrListing *listing;
  gboolean is_generic;
  gboolean has_locations;

  MlattrAliases *aliases;
  GArray *values;
  GArray *regions;     /* in the order of the walk, after one that holds the top operation */
  GByteArray *is_last; /* for each operation: whether it ends its block */
  GStringChunk *suggestions;

  /* Names are given a region at a time, and are free again after it. */
  GArray *scopes;
  GPtrArray *taken;
  GHashTable *is_taken;
  GString *scratch;
} MlattrOperationPrinter;

static inline MlattrSurveyedValue *
mlattr_get_surveyed_value (MlattrOperationPrinter *self, guint number)
{
  return &g_array_index (self->values, MlattrSurveyedValue, number);
}

/* The first walk. A failure is in the listing. */
void mlattr_survey_listing (MlattrOperationPrinter *self);

MlattrAliases *mlattr_aliases_new (gboolean shares_values);
void mlattr_aliases_free (MlattrAliases *self);
MlattrResourceList *mlattr_aliases_get_resources (MlattrAliases *self);

/* Writes the definitions of the aliases, and has the printer use them from then on. */
void mlattr_print_aliases (MlattrOperationPrinter *self);

/* A name for the only result of an operation, or NULL if a number will do. */
const char *mlattr_suggest_name (MlattrOperationPrinter *self,
                                 const MlattrListedOperation *operation);

void mlattr_value_names_init (MlattrOperationPrinter *self);
void mlattr_value_names_clear (MlattrOperationPrinter *self);
void mlattr_value_names_enter (MlattrOperationPrinter *self, const MlattrSurveyedRegion *region);
void mlattr_value_names_leave (MlattrOperationPrinter *self);

/* How a use spells a value; and `%0:2 = ` for results from @first on. */
void mlattr_print_use (MlattrOperationPrinter *self, guint value);
void mlattr_print_result_names (MlattrOperationPrinter *self, guint first, guint count);

/* Values, or their types, between commas. */
void mlattr_print_uses (MlattrOperationPrinter *self, const guint *values, guint count);
void mlattr_print_types_of (MlattrOperationPrinter *self, const guint *values, guint count);

/* ` loc(…)`, if the program has locations at all. */
void mlattr_print_trailing_location (MlattrOperationPrinter *self, guint alias);

/* Where an operation stands. */
typedef struct
{
  const MlattrSurveyedRegion *body; /* its first region, or NULL */
  gboolean is_in_function;          /* directly, and that in its custom form */
  gboolean is_last;
} MlattrSurroundings;

/* Prints the listing's current operation from its name up to its region or its location. Prints
 * nothing, and returns FALSE, unless it has a custom form that would parse to the same operation. */
gboolean mlattr_print_custom (MlattrOperationPrinter *self, const MlattrSurroundings *surroundings);

static inline const char *
mlattr_listed_operation_get_name (const MlattrListedOperation *self)
{
  return g_bytes_get_data (mlattr_fields (self->name)->bytes, NULL);
}
