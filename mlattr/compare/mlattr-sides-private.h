/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/compare/mlattr-change-private.h>
#include <mlattr/compare/mlattr-script-private.h>
#include <mlattr/document/mlattr-document.h>

/* What the steps of a comparison share. docs/comparing.md tells the rules. */

/* One of the two documents. */
typedef struct
{
  MlattrDocument *document;
  MlattrSource *source;
  MlattrProgram *program;
  gboolean has_vhlo;

  MlattrScript *script; /* NULL if only constants are compared, or its program cannot be read */
  guint *partners;      /* for each operation: the other side's, or MLATTR_NO_INDEX */
} MlattrSide;

/* Two operations, or two constants. One of them may be MLATTR_NO_INDEX. */
typedef struct
{
  guint a;
  guint b;
} MlattrPair;

typedef struct
{
  MlattrSide a;
  MlattrSide b;
  double relative_tolerance;
  double absolute_tolerance;
  MlattrDigests digests;
  GCancellable *cancellable;

  /* The findings. */
  GPtrArray *changes;
  guint n_constants;    /* pairs, and constants without a partner */
  guint n_without_data; /* pairs */
  guint n_tolerated;    /* pairs that agree thanks to the tolerance */
  guint n_operations;
  guint n_partly_compared; /* pairs of operations whose attributes are spelled differently */
} MlattrSides;

/* For what is no one constant or operation. Takes @detail. */
static inline void
mlattr_sides_add_finding (MlattrSides *self,
                          MlattrChangeKind kind,
                          const char *subject,
                          char *detail)
{
  g_ptr_array_add (self->changes, mlattr_change_new (kind, g_strdup (subject), detail));
}

/* Sets both scripts, or else adds to the findings why not. Fails only when cancelled. */
gboolean mlattr_sides_read_scripts (MlattrSides *self, GError **error);

/* Whether equal bytes in an entry or a blob that mlattr cannot read mean the same in both files. */
gboolean mlattr_sides_have_equal_tables (MlattrSides *self);

/* Whether the resources of other dialects and tools are known to be equal. */
gboolean mlattr_sides_have_equal_foreign_resources (MlattrSides *self);

/* Sets `partners`, and returns the pairs. Those without a partner are among them, but not the
 * operations that they hold, nor those that one spelling of a program has and another lacks. */
GArray *mlattr_sides_pair_operations (MlattrSides *self);

/* Whether two operations have one name and are both generic or both custom. Needs the scripts. */
gboolean mlattr_sides_are_spelled_alike (MlattrSides *self, MlattrPair pair);

/* An artifact has casts between VHLO's types and those of other dialects. */
gboolean mlattr_side_is_artifact_cast (const MlattrSide *self, guint operation);

/* The index of the first of an operation's holdings, which are in a row. */
guint mlattr_side_find_holdings (const MlattrSide *self, guint operation, guint *n_holdings);

/* Needs `partners`. A constant that several operations hold may be in several pairs. */
GArray *mlattr_sides_pair_constants (MlattrSides *self);

/* These add to the findings. */
gboolean mlattr_sides_compare_operations (MlattrSides *self, GArray *pairs, GError **error);
gboolean mlattr_sides_compare_constants (MlattrSides *self, MlattrPair pair, GError **error);

/* Such as `f32 became f16`. Either value may be NULL. */
char *mlattr_describe_becoming (gpointer before, gpointer after);

/* How many operands the more custom of two operations starts with, as in `%a, %b` or `ins(%a, %b`. */
guint mlattr_sides_count_leading_operands (MlattrSides *self, MlattrPair pair);

/* What differs between two paired operations, or NULL. The second is for those that are not spelled
 * alike, and clears @is_whole if that left anything out. */
char *mlattr_sides_describe_rewording (MlattrSides *self, MlattrPair pair);
char *mlattr_sides_find_contradiction (MlattrSides *self, MlattrPair pair, gboolean *is_whole);
