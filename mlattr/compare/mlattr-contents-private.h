/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/compare/mlattr-tokens-private.h>

/* The contents of an operation are its attributes or, if mlattr cannot parse those, its tokens.
 * Operands, results and regions are not included. Of a tensor only the type counts, since its data
 * is compared with the constants. */

typedef enum
{
  MLATTR_FORM_ATTRIBUTES = 1,
  MLATTR_FORM_CUSTOM_TOKENS,
  MLATTR_FORM_GENERIC_TOKENS, /* the generic form, with something in it that does not parse */
} MlattrForm;

typedef struct
{
  guint64 digest; /* 0 if there is nothing */
  MlattrForm form;

  /* Some part could not be decoded. Equal digests then prove nothing, because the bytes of that
   * part may refer to the tables of its file. */
  gboolean is_unread;
} MlattrContents;

/* A reader decodes each entry of one program once, and belongs to one thread. */
typedef struct _MlattrContentsReader MlattrContentsReader;

/* With @keeps_vhlo, the values of VHLO in bytecode are read as text has them, and not turned into
 * builtin ones. */
MlattrContentsReader *mlattr_contents_reader_new (const MlattrProgram *program,
                                                  gboolean keeps_vhlo);
void mlattr_contents_reader_free (MlattrContentsReader *self);

MlattrContents mlattr_read_contents (MlattrContentsReader *self, guint operation);

/* Returns the contents of the type of @value. The digest is 0 if the text does not settle the
 * type. */
MlattrContents mlattr_read_type_contents (MlattrContentsReader *self, guint value);

/* Returns a digest of the invalid text that belongs to no operation's contents, or 0 if there is
 * none. */
guint64 mlattr_digest_stray_text (MlattrContentsReader *self);

/* These functions return a phrase that says how the second differs from the first, or NULL if they
 * find no difference. */

char *mlattr_describe_type_change (MlattrContentsReader *a,
                                   guint a_value,
                                   MlattrContentsReader *b,
                                   guint b_value);

/* If the operations are in different forms, this compares only the attributes that both have and
 * whose names contain a dot. Those are not inherent to an operation, so custom syntax writes them
 * unchanged. */
char *mlattr_describe_contents_change (MlattrContentsReader *a,
                                       guint a_operation,
                                       MlattrContentsReader *b,
                                       guint b_operation,
                                       gboolean have_same_form);

/* Returns a phrase such as `f32 became f16`. Either value may be NULL. */
char *mlattr_describe_value_change (gpointer before, gpointer after);
