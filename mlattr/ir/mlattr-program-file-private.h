/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-sink-private.h>

/* A program file is what a program needs of the file that it was read from. Copies of the program
 * share it, and any thread may use it. */

typedef struct _MlattrProgram MlattrProgram;
typedef struct _MlattrProgramFile MlattrProgramFile;

/* This says that an operation has a constant of the document among its attributes. */
typedef struct
{
  guint record;
  guint operation;
  const char *attribute; /* NULL where custom syntax does not spell it */
} MlattrConstantReference;

/* This says that an operation refers to a symbol. */
typedef struct
{
  guint operation;
  const char *symbol;
} MlattrSymbolUse;

typedef struct
{
  gboolean is_generic;

  /* If an operation is in custom syntax that mlattr cannot parse, the file's own text is written. */
  gboolean keeps_custom_syntax;

  /* Large tensors are left out. Such text is only for people, so the rest need not be faithful
   * either. */
  gboolean elides;
  guint64 max_elements;
} MlattrPrintOptions;

typedef struct
{
  /* The entries of a text are spans of it, and its reader finds every use of a symbol. */
  gboolean is_text;

  void (*clear) (MlattrProgramFile *self);

  /* Gives a new reference, or NULL without an error if the entry stands for nothing. Calls are made
   * one at a time. */
  gpointer (*read) (MlattrProgramFile *self, guint entry, GType class, GError **error);

  /* Fails if some attributes of one of the file's operations cannot be read. The message does not
   * name the operation. */
  gboolean (*check_readable) (const MlattrProgram *program, guint operation, GError **error);

  /* Optional. Fails likewise for anything else that keeps the operation from being written to
   * another file. */
  gboolean (*check_portable) (const MlattrProgram *program, guint operation, GError **error);

  /* Optional. Counts the `// -----` lines before one of the file's operations. */
  guint (*get_chunk) (const MlattrProgramFile *self, guint operation);

  /* Optional. Fails for a fault of the file that its reader could not find without decoding. */
  gboolean (*check_valid) (const MlattrProgram *program, GError **error);

  /* Optional. Tells without decoding them that the attributes of an operation name no symbol. */
  gboolean (*names_no_symbol) (const MlattrProgram *program, guint operation);

  /* Writes an operation as an MLIR file, and finishes the sink. */
  gboolean (*print) (MlattrProgram *program,
                     guint operation,
                     const MlattrPrintOptions *options,
                     MlattrSink *sink,
                     GError **error);
} MlattrProgramFileClass;

/* The struct of each format starts with this one. */
struct _MlattrProgramFile
{
  const MlattrProgramFileClass *klass;

  /* An id that is less than its count here comes from the file. */
  guint n_operations;
  guint n_values;
  guint n_uses;
  guint n_blocks;
  guint n_regions;
  guint n_entries;

  GArray *constants;   /* MlattrConstantReference, by operation and then by attribute */
  GArray *symbol_uses; /* MlattrSymbolUse, by operation; in bytecode, only whole attributes */
  GHashTable *symbols; /* the set of those that the file defines */
  GError *error;       /* the first fault that the reader went past, or NULL */
  GError *damage;      /* the same, not counting opaque custom syntax */

  /* Private. */
  GMutex lock;
  gpointer *values; /* for each entry, once it is read */
  GStringChunk *text;
  GString *scratch;
};

gpointer mlattr_program_file_new (const MlattrProgramFileClass *klass, gsize size);
void mlattr_program_file_unref (MlattrProgramFile *self);

/* Gives an escaped copy of the text, which the file owns. Equal texts get one address. Only the
 * file's reader may call this. */
const char *mlattr_program_file_intern (MlattrProgramFile *self, gconstpointer text, gsize length);

/* Gets the file ready for use, once `n_entries` is set. */
void mlattr_program_file_end_reading (MlattrProgramFile *self);

/* Gives a value that the file owns. */
gpointer
mlattr_program_file_read (MlattrProgramFile *self, guint entry, GType class, GError **error);

/* These give the constants, and the symbol uses, of one operation. */
const MlattrConstantReference *
mlattr_program_file_list_constants (const MlattrProgramFile *self, guint operation, guint *count);
const MlattrSymbolUse *
mlattr_program_file_list_symbol_uses (const MlattrProgramFile *self, guint operation, guint *count);
