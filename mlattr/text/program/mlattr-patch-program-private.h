/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/program/mlattr-text-file-private.h>

/* A patch writes an edited program as its file spells it. It copies what no edit touched, changes the
 * names of operands in that, and prints the rest. */
typedef struct _MlattrTextPatch MlattrTextPatch;

/* An operation that is printed anew has a resource. */
typedef struct
{
  MlattrDenseResourceElementsAttr *value;
  guint chunk;
} MlattrPrintedResource;

/* Tries the patch out, so that writing it will not fail. An operation that is not the root goes
 * without the aliases and resources of the file. */
MlattrTextPatch *mlattr_text_patch_new (const MlattrProgram *program, guint root, GError **error);
void mlattr_text_patch_free (MlattrTextPatch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrTextPatch, mlattr_text_patch_free)

/* Tells whether this place of the file is copied. */
gboolean mlattr_text_patch_keeps (const MlattrTextPatch *self, const char *at);
GArray *mlattr_text_patch_get_resources (const MlattrTextPatch *self);

/* This writes a span of the file, with any changes of its own. */
typedef void (*MlattrCopyFunc) (gpointer data, MlattrSpan span);

void mlattr_text_patch_write (MlattrTextPatch *self,
                              MlattrSink *sink,
                              MlattrCopyFunc copy,
                              gpointer data);

/* mlattr-patch-aliases.c: which aliases stay */

typedef struct
{
  const MlattrTextFile *file;
  guint8 *flags; /* for each alias */
  GArray *pending;
} MlattrAliasUsage;

/* With @keeps_unused, an alias that the file never used stays. */
void
mlattr_alias_usage_init (MlattrAliasUsage *self, const MlattrTextFile *file, gboolean keeps_unused);
void mlattr_alias_usage_clear (MlattrAliasUsage *self);

/* Notes text that stays. */
void mlattr_alias_usage_keep (MlattrAliasUsage *self, MlattrSpan text, guint chunk);
gboolean mlattr_alias_usage_is_kept (const MlattrAliasUsage *self, guint alias);

/* Gives the first alias that ends after @at. */
guint mlattr_text_file_find_alias (const MlattrTextFile *self, const char *at);

/* mlattr-patch-names.c: what values and blocks are called */

typedef struct
{
  const MlattrProgram *program;
  GString *prefix;        /* no name of the file is this with a number */
  GHashTable *renamed;    /* where the file defines a name → 1 + its new number */
  GHashTable *numbers;    /* a value without a name → 1 + its number */
  GHashTable *taken_over; /* a new argument → the MlattrSpan of the name that it takes */
  GHashTable *spelled;    /* the names of the file's values; made on first need */
  guint n_numbers;
} MlattrPatchNames;

void mlattr_patch_names_init (MlattrPatchNames *self, const MlattrProgram *program, guint root);
void mlattr_patch_names_clear (MlattrPatchNames *self);

/* Gives NULL unless the file has a name for the value. */
const MlattrValueText *mlattr_patch_names_get_text (const MlattrPatchNames *self, guint value);
gboolean mlattr_patch_names_is_renamed (const MlattrPatchNames *self, guint value);
void mlattr_patch_names_print (MlattrPatchNames *self, MlattrSink *sink, guint value);
guint mlattr_patch_names_get_member (const MlattrPatchNames *self, guint value);
void mlattr_patch_names_print_label (MlattrPatchNames *self, MlattrSink *sink, guint block);
