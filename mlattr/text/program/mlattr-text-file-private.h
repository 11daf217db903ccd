/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/ir/mlattr-program-private.h>
#include <mlattr/text/mlattr-parser-private.h>

/* A text file knows where each part of a program stands in the text. */

typedef enum
{
  MLATTR_SYNTAX_GENERIC,
  MLATTR_SYNTAX_KNOWN,  /* a custom form that mlattr can parse */
  MLATTR_SYNTAX_OPAQUE, /* any other, or damage */
} MlattrSyntax;

/* An operation's extent runs from `lead` to `tail`. It includes the comments and blank lines above
 * the operation and the rest of its last line, which are moved or erased together with it. */
typedef struct
{
  const char *lead;
  const char *start;
  MlattrSpan name;
  const char *end;
  const char *tail;
  guint chunk;
  MlattrSyntax syntax;
} MlattrOperationText;

typedef struct
{
  MlattrSpan name;     /* where it is defined; empty if it has none */
  guint result_number; /* as in `%name#1`; MLATTR_NO_INDEX if it is alone under its name */
} MlattrValueText;

typedef struct
{
  MlattrSpan extent; /* of its label and arguments, as an operation has one; may be empty */
  MlattrSpan label;
} MlattrBlockText;

/* `blocks` is the part of `inside` that the extents of blocks and operations cover. A function
 * without a body has a region that is not spelled, in which all pointers are NULL. */
typedef struct
{
  MlattrSpan inside; /* between the braces */
  MlattrSpan blocks;
} MlattrRegionText;

typedef struct
{
  MlattrSpan name;
  MlattrSpan extent;
  guint chunk;
} MlattrAliasText;

typedef enum
{
  /* These are spelled by their `text`. A location starts at its `(`. */
  MLATTR_ENTRY_TYPE,
  MLATTR_ENTRY_ATTRIBUTE,
  MLATTR_ENTRY_LOCATION,

  /* These types are derived from their `text`. That of a fixed type is a static string and no part
   * of the file. */
  MLATTR_ENTRY_FIXED_TYPE,
  MLATTR_ENTRY_ELEMENT_TYPE,
  MLATTR_ENTRY_BOOL_TYPE,

  /* These come from parsing the custom form of their `operation`. */
  MLATTR_ENTRY_CUSTOM_PROPERTIES,
  MLATTR_ENTRY_CUSTOM_ATTRIBUTES,
  MLATTR_ENTRY_CUSTOM_RESULT,

  /* These are the one property that mlattr can read of an opaque `operation`. */
  MLATTR_ENTRY_FUNCTION_TYPE,
  MLATTR_ENTRY_OPERATOR,
} MlattrEntryKind;

typedef struct
{
  MlattrSpan text;
  guint operation; /* the first that has the entry */
  MlattrEntryKind kind;
} MlattrEntryText;

/* A type check is needed where a use spells the type of its value differently from the definition.
 * The two types are compared once they are parsed. */
typedef struct
{
  guint use;
  guint used_type;
  guint defined_type;
} MlattrTypeCheck;

typedef struct
{
  MlattrProgramFile file;
  GBytes *bytes;
  const MlattrOutline *outline;

  /* These have an item for each id of the file. */
  GArray *operations;
  GArray *values;
  GArray *uses; /* MlattrSpan */
  GArray *blocks;
  GArray *regions;
  GArray *entries;

  GArray *aliases;
  GArray *type_checks;
  GArray *stray_tokens; /* the MlattrSpan of each token outside all operations and aliases */
  GArray *replacements; /* MlattrReplacement, which it owns; or NULL */

  /* The file's lock guards these. */
  MlattrParser parser;
  guint parsed_operation; /* the last whose custom form was parsed; the rest is from that */
  MlattrDictionaryAttr *parsed_properties;
  MlattrDictionaryAttr *parsed_attributes;
  MlattrType *parsed_result;
} MlattrTextFile;

/* Reads the program of a scanned text. This never fails: the `error` of the program's file says
 * what is wrong with the text. The outline must outlive the file. @record_of_literal may be
 * NULL. */
MlattrProgram *mlattr_read_text_program (GBytes *text,
                                         const MlattrOutline *outline,
                                         const guint *record_of_literal);

MlattrTextFile *mlattr_text_file_new (GBytes *text, const MlattrOutline *outline);

/* Returns a file that reads the same entries as @self, but without the data of tensors. Only one
 * thread may use it. */
MlattrTextFile *mlattr_text_file_share_without_data (const MlattrTextFile *self);

/* Gives the file's parser, placed at @at in a chunk. */
MlattrParser *
mlattr_text_file_start_parser (MlattrTextFile *self, guint chunk_index, const char *at);

static inline MlattrTextFile *
mlattr_program_get_text_file (const MlattrProgram *program)
{
  return (MlattrTextFile *) program->file;
}

static inline MlattrOperationText *
mlattr_text_file_get_operation (const MlattrTextFile *self, guint id)
{
  return &g_array_index (self->operations, MlattrOperationText, id);
}

static inline MlattrValueText *
mlattr_text_file_get_value (const MlattrTextFile *self, guint id)
{
  return &g_array_index (self->values, MlattrValueText, id);
}

static inline MlattrBlockText *
mlattr_text_file_get_block (const MlattrTextFile *self, guint id)
{
  return &g_array_index (self->blocks, MlattrBlockText, id);
}

static inline MlattrRegionText *
mlattr_text_file_get_region (const MlattrTextFile *self, guint id)
{
  return &g_array_index (self->regions, MlattrRegionText, id);
}

static inline MlattrEntryText *
mlattr_text_file_get_entry (const MlattrTextFile *self, guint id)
{
  return &g_array_index (self->entries, MlattrEntryText, id);
}

/* Sets the error for an operation in custom syntax that mlattr cannot parse, and returns FALSE. */
gboolean
mlattr_text_file_refuse_syntax (const MlattrTextFile *self, guint operation, GError **error);

/* This is the state for parsing one of the custom forms that mlattr knows. */

typedef struct
{
  MlattrParser *parser;
  const char *end; /* of the operation */
  MlattrEntries entries;
  guint n_operands;
  MlattrType *result; /* owned; NULL if there is none */
} MlattrCustomParser;

/* Parses from after the name, up to the location or the region. */
typedef gboolean (*MlattrCustomParseFunc) (MlattrCustomParser *self);

/* Gives NULL if mlattr does not know the form. */
MlattrCustomParseFunc mlattr_find_custom_parser (const char *name);

/* Parses the arguments and results of a function of any dialect, from their `(`. */
gboolean mlattr_parse_signature (MlattrCustomParser *self);
