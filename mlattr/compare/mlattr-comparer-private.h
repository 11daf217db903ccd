/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/analysis/mlattr-digest-private.h>
#include <mlattr/compare/mlattr-change-private.h>
#include <mlattr/compare/mlattr-contents-private.h>
#include <mlattr/document/mlattr-document.h>
#include <mlattr/source/mlattr-users-private.h>

/* A comparer holds the state that the steps of a comparison share. The rules are in
 * docs/comparing.md. */

typedef struct _MlattrComparer MlattrComparer;

/* This is one of the two documents. The partner of an operation or a block is the id of the one
 * that it is paired with in the other document, or MLATTR_NO_INDEX. */
typedef struct
{
  MlattrComparer *comparer;
  MlattrDocument *document;
  MlattrSource *source;
  MlattrProgram *program;
  MlattrContentsReader *reader; /* NULL for a file of weights */
  gboolean has_vhlo;
  gboolean skips_casts; /* only this file has VHLO, which needs casts that the other lacks */

  guint *partners;       /* for each operation */
  guint *block_partners; /* for each block */
  guint64 *checksums;    /* for each constant, once it is computed */
  guint8 *is_unpaired;   /* for each constant */
} MlattrComparedFile;

/* These are two operations or two constants, of which one may be MLATTR_NO_INDEX. */
typedef struct
{
  guint a;
  guint b;
} MlattrIdPair;

typedef struct
{
  guint a;
  guint b;

  /* The pair is inside two operations that are written in different forms. Custom syntax may imply,
   * shorten and reorder regions, so a difference here may be only one of notation. */
  guint is_uncertain : 1;
  guint has_moved : 1;
  guint has_equal_data : 1; /* they were paired because their constants are equal */
} MlattrOperationPair;

struct _MlattrComparer
{
  MlattrComparedFile a;
  MlattrComparedFile b;
  double relative_tolerance;
  double absolute_tolerance;
  gboolean is_constants_only;
  MlattrDigests digests;
  GCancellable *cancellable;

  /* These are the findings. */
  GPtrArray *changes;
  guint n_constants;    /* pairs, and constants without a partner */
  guint n_without_data; /* pairs in which neither has data */
  guint n_tolerated;    /* pairs that agree thanks to the tolerance */
  guint n_operations;
  guint n_partly_compared; /* pairs of operations */
};

/* mlattr-pair-operations.c */

/* Sets the partners, and returns an array of MlattrOperationPair. An operation without a partner is
 * in the array, but the operations in its regions are not. */
GArray *mlattr_comparer_pair_operations (MlattrComparer *self);

/* Tells whether two operations have the same name and are written in the same form. */
gboolean mlattr_comparer_have_same_form (MlattrComparer *self, guint a, guint b);

/* Returns a number that a value shares with its partner alone, or 0 if it has none. */
guint64 mlattr_compared_file_identify_value (MlattrComparedFile *self, guint value);

/* Returns the constant of an operation that holds exactly one and has no operands, or else
 * MLATTR_NO_INDEX. */
guint mlattr_compared_file_find_only_constant (const MlattrComparedFile *self, guint operation);

/* mlattr-pair-constants.c */

/* Sets `is_unpaired`, and returns an array of MlattrIdPair. A constant that several operations hold
 * may be in several pairs. */
GArray *mlattr_comparer_pair_constants (MlattrComparer *self, GArray *operations);

/* Returns a digest of a constant's type and elements, or 0 if it has none that can be read. */
guint64 mlattr_compared_file_get_checksum (MlattrComparedFile *self, guint record);

/* Returns the name of a constant if the model's author chose it and no other constant has it, or
 * else NULL. */
char *mlattr_compared_file_dup_chosen_name (const MlattrComparedFile *self, guint record);

/* mlattr-compare-unread.c */

/* Tells whether equal bytes that mlattr cannot read mean the same in both files. */
gboolean mlattr_comparer_have_equal_tables (MlattrComparer *self);

/* Tells whether the resources of other dialects and tools are known to be equal. */
gboolean mlattr_comparer_have_equal_foreign_resources (MlattrComparer *self);

/* These add to the findings, and fail only when cancelled. */
gboolean mlattr_comparer_compare_operations (MlattrComparer *self, GArray *pairs, GError **error);
gboolean
mlattr_comparer_compare_constants (MlattrComparer *self, MlattrIdPair pair, GError **error);
