/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/program/mlattr-text-file-private.h>

/* An operation that mlattr cannot parse is compared by its tokens. A type or an attribute is one
 * token with a value, so its spelling and its aliases do not matter. */

typedef enum
{
  MLATTR_TOKEN_NAME,  /* %0, %0#1 */
  MLATTR_TOKEN_LABEL, /* ^bb1 */
  MLATTR_TOKEN_VALUE,
  MLATTR_TOKEN_ATTRIBUTES, /* a dictionary outside brackets */
  MLATTR_TOKEN_LITERAL,    /* a tensor without a type of its own */
  MLATTR_TOKEN_OTHER,      /* a word, `->`, or any other character */
} MlattrTokenKind;

typedef struct
{
  MlattrTokenKind kind;
  MlattrSpan text;
  gpointer value;
} MlattrToken;

/* Lists the tokens after an operation's name, without its locations and the insides of its regions.
 * @file must be the program's, shared without data. */
GArray *mlattr_list_tokens (const MlattrProgram *program, MlattrTextFile *file, guint operation);

/* Tells whether an alias is defined as one value or location, and nothing else. */
gboolean mlattr_is_whole_alias (MlattrTextFile *file, const MlattrAliasText *alias);

/* If @lexer is at a tensor literal, this moves past its `>` and returns TRUE. */
gboolean mlattr_skip_literal (MlattrLexer *lexer);
