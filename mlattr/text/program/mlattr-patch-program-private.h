/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/program/mlattr-text-file-private.h>

/* A patch writes an edited program in the syntax of its file. It copies the text that no edit
 * touched, with new names for operands where needed, and prints the rest. */
typedef struct _MlattrTextPatch MlattrTextPatch;

/* This is a resource in an operation that is printed and not copied. */
typedef struct
{
  MlattrDenseResourceElementsAttr *value;
  guint chunk;
} MlattrPrintedResource;

/* Makes a patch and tries it out, so that writing it will not fail. Unless @root is the program's
 * root, the aliases and resources of the file are left out. */
MlattrTextPatch *mlattr_text_patch_new (const MlattrProgram *program, guint root, GError **error);
void mlattr_text_patch_free (MlattrTextPatch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrTextPatch, mlattr_text_patch_free)

/* Tells whether the text at @at is copied to the output. */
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

/* Marks the aliases that @text uses, directly or through other aliases, as kept. */
void mlattr_alias_usage_keep (MlattrAliasUsage *self, MlattrSpan text, guint chunk);
gboolean mlattr_alias_usage_is_kept (const MlattrAliasUsage *self, guint alias);

/* Gives the first alias that ends after @at. */
guint mlattr_text_file_find_alias (const MlattrTextFile *self, const char *at);

/* mlattr-patch-names.c: what values and blocks are called */

typedef struct
{
  const MlattrProgram *program;
  GString *prefix;          /* of new labels; no label of the file is this plus a number */
  GHashTable *renamed;      /* where the file defines a name → 1 + its new number */
  GHashTable *numbers;      /* a value without a name → 1 + its number */
  GHashTable *reused_names; /* a new argument → the MlattrSpan of its name */
  GHashTable *file_names;   /* the names of the file's values; made on first need */
  guint n_numbers;
} MlattrPatchNames;

void mlattr_patch_names_init (MlattrPatchNames *self, const MlattrProgram *program, guint root);
void mlattr_patch_names_clear (MlattrPatchNames *self);

/* Gives NULL unless the file has a name for the value. */
const MlattrValueText *mlattr_patch_names_get_text (const MlattrPatchNames *self, guint value);
gboolean mlattr_patch_names_is_renamed (const MlattrPatchNames *self, guint value);
void mlattr_patch_names_print (MlattrPatchNames *self, MlattrSink *sink, guint value);
guint mlattr_patch_names_get_result_number (const MlattrPatchNames *self, guint value);
void mlattr_patch_names_print_label (MlattrPatchNames *self, MlattrSink *sink, guint block);
