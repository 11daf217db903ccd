/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-printer-private.h>
#include <mlattr/text/mlattr-scanner-private.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-location.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* The parser uses a replacement's value instead of what the literal says. */
typedef struct
{
  const MlattrLiteral *literal;
  MlattrElementsAttr *value;
} MlattrReplacement;

/* The parser reads types and attributes by recursive descent, and makes them with their ordinary
 * constructors. Every function returns a new reference, or NULL with the lexer's error set. */
typedef struct
{
  MlattrLexer lexer;
  const MlattrChunk *chunk; /* what aliases and resource keys refer to, or NULL */
  GArray *replacements;     /* in the order of the text, or NULL */
  gboolean omits_data;      /* each tensor literal becomes an elided resource */
  guint depth;
  guint64 n_skipped;  /* bytes of the bodies of opaque values */
  guint64 n_expanded; /* bytes that aliases have added to the bodies of opaque values */

  /* These are made on first need. */
  GHashTable *aliases; /* where one is defined → its value; NULL if that failed or is under way */
  GHashTable *types;   /* MlattrSpan → MlattrType */
  GHashTable *blobs;   /* MlattrBlob → GBytes */
  GHashTable *distinct; /* the number in the text → MlattrDistinctAttr */
  GPtrArray *names;     /* the entries of the open dictionaries, the innermost last */
  GPtrArray *values;
} MlattrParser;

void mlattr_parser_init (MlattrParser *self, const char *text, gsize length);
void mlattr_parser_clear (MlattrParser *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrParser, mlattr_parser_clear)

/* Writes @value as it must be spelled where @literal stands. */
void mlattr_print_in_place_of (MlattrPrinter *printer,
                               const MlattrLiteral *literal,
                               MlattrElementsAttr *value);

/* Returns the first replacement whose literal ends after @at and starts before @end, or NULL. */
const MlattrReplacement *
mlattr_parser_find_replacement (MlattrParser *self, const char *at, const char *end);

typedef gpointer (*MlattrParseFunc) (MlattrParser *self);

/* Raises `depth`, within the limit on nesting. The caller lowers it again. */
gboolean mlattr_parser_enter (MlattrParser *self);

/* Calls @parse one level deeper. */
gpointer mlattr_parse_nested (MlattrParser *self, MlattrParseFunc parse);

/* Parses items between commas, up to and including @closing. */
GPtrArray *mlattr_parse_list (MlattrParser *self, char closing, MlattrParseFunc parse);

/* Parses a whole text that is one value. */
gpointer mlattr_parse_whole (const char *text, gsize length, MlattrParseFunc parse, GError **error);

/* Parses whatever starts with `!` or `#`: an alias, or a dialect's type or attribute. */
gpointer mlattr_parse_extended (MlattrParser *self);

/* Parses a stride or an offset, which is a signed number or `?`. */
gboolean mlattr_parse_extent (MlattrParser *self, gint64 *extent);

gpointer mlattr_parse_type (MlattrParser *self);
gpointer mlattr_parse_attribute (MlattrParser *self);
gpointer mlattr_parse_dictionary (MlattrParser *self);
MlattrStringAttr *mlattr_parse_symbol_name (MlattrParser *self);

/* Returns NULL without an error if no type starts here. */
gpointer mlattr_parse_optional_type (MlattrParser *self);

/* Parses one type, or a list of types in parentheses. */
GPtrArray *mlattr_parse_result_types (MlattrParser *self);

/* These start after the keyword. */
gpointer mlattr_parse_location (MlattrParser *self);
gpointer mlattr_parse_affine_map (MlattrParser *self);
gpointer mlattr_parse_affine_set (MlattrParser *self);
gpointer mlattr_parse_dense_array (MlattrParser *self);

/* Parses an expression whose dimensions and symbols are called `d0…` and `s0…`. */
gpointer mlattr_parse_affine_expr (MlattrParser *self);

/* Parses a number with its optional type. */
gpointer mlattr_parse_number_attribute (MlattrParser *self);

/* Parses one number of a type that is not complex, and stores it in @bits. */
gboolean mlattr_parse_number (MlattrParser *self,
                              MlattrType *type,
                              const MlattrEncoding *encoding,
                              guint8 *bits);

/* Parses a tensor literal from its `<` to the end of its type. */
gpointer mlattr_parse_elements (MlattrParser *self, MlattrLiteralKind kind);

/* Parses a tensor literal of a known type, from after its `<` to its `>`. */
gpointer
mlattr_parse_elements_body (MlattrParser *self, MlattrLiteralKind kind, MlattrShapedType *type);
MlattrShapedType *mlattr_parse_shaped_type (MlattrParser *self);
