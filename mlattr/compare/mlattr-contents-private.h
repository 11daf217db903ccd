/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/compare/mlattr-tokens-private.h>

/* The contents of an operation are what the graph's edges leave out: its attributes, or else its
 * tokens. A tensor stands for its type alone, since its data is compared with the constants. */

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

  /* Equal digests prove nothing, because a part means what the rest of its file makes of it. */
  gboolean is_unread;
} MlattrContents;

/* A reader decodes each entry of one program once, and belongs to one thread. */
typedef struct _MlattrContentsReader MlattrContentsReader;

/* With @spells_vhlo, bytecode gives VHLO's values as text has them, and not as builtin ones. */
MlattrContentsReader *mlattr_contents_reader_new (const MlattrProgram *program,
                                                  gboolean spells_vhlo);
void mlattr_contents_reader_free (MlattrContentsReader *self);

MlattrContents mlattr_read_contents (MlattrContentsReader *self, guint operation);

/* The same for the type of a value. Its digest is 0 if the text does not settle it. */
MlattrContents mlattr_read_type_contents (MlattrContentsReader *self, guint value);

/* Gives a digest of what makes a text invalid and is in no operation's contents, or 0. */
guint64 mlattr_digest_stray_text (MlattrContentsReader *self);

/* These say for a person how the second differs from the first, or give NULL if they find nothing. */

char *mlattr_describe_other_type (MlattrContentsReader *a,
                                  guint a_value,
                                  MlattrContentsReader *b,
                                  guint b_value);

/* Of operations in two forms, this compares the attributes that both have and whose names have a
 * dot. Those belong to no operation, so no custom syntax respells them. */
char *mlattr_describe_other_contents (MlattrContentsReader *a,
                                      guint a_operation,
                                      MlattrContentsReader *b,
                                      guint b_operation,
                                      gboolean have_one_form);

/* Gives a phrase such as `f32 became f16`. Either value may be NULL. */
char *mlattr_describe_becoming (gpointer before, gpointer after);
