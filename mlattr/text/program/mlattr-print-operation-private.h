/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-operation.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/ir/mlattr-resource-list-private.h>
#include <mlattr/text/mlattr-printer-private.h>

typedef struct _MlattrAliases MlattrAliases;
typedef struct _MlattrEntryView MlattrEntryView;
typedef struct _MlattrOperationPrinter MlattrOperationPrinter;

/* An entry view reads a file's entries only in order to print them, which is quicker than decoding
 * them in full. It returns the same object for equal values. */
struct _MlattrEntryView
{
  /* Fails if the operation cannot be printed. The message has only the reason, and the caller adds
   * the operation. */
  gboolean (*check) (MlattrEntryView *self, guint operation, GError **error);

  /* Gives a value that the view owns. */
  gpointer (*read) (MlattrEntryView *self, guint entry, GType class, GError **error);

  /* Returns TRUE if the properties are one small tensor, named `value`. */
  gboolean (*read_bare_tensor) (MlattrEntryView *self, guint properties, MlattrBareTensor *tensor);

  /* Adds a location to @aliases, and returns the number of its alias. */
  guint (*name_location) (MlattrEntryView *self,
                          MlattrAliases *aliases,
                          guint entry,
                          GError **error);

  /* Writes what stands inside `loc(…)`, for a @handle that the view gave to
   * mlattr_aliases_add_view_location(). */
  void (*print_location) (MlattrEntryView *self, MlattrPrinter *printer, guint handle);
};

/* Writes an operation as an MLIR file, and finishes the sink. If the operation cannot be printed,
 * this fails before it writes anything. @view may be NULL. */
gboolean mlattr_print_program (const MlattrProgram *program,
                               guint root,
                               MlattrEntryView *view,
                               const MlattrPrintOptions *options,
                               MlattrSink *sink,
                               GError **error);

/* Prints the operation of a handle, in the way that suits its file. */
gboolean mlattr_print_operation (MlattrOperation *operation,
                                 const MlattrPrintOptions *options,
                                 MlattrSink *sink,
                                 GError **error);

/* These hooks differ between printing a whole program and patching a text. */
typedef struct
{
  /* Writes the `%name` of a value, without the `#1` of one among several results. */
  void (*print_name) (MlattrOperationPrinter *self, guint value);

  /* Gives the number after that `#`, or MLATTR_NO_INDEX. */
  guint (*get_result_number) (MlattrOperationPrinter *self, guint value);
  void (*print_label) (MlattrOperationPrinter *self, guint block);

  /* Writes ` loc(…)`, or nothing. */
  void (*print_location) (MlattrOperationPrinter *self, guint entry);

  /* This optional hook writes the entry as its file spells it, or returns FALSE. */
  gboolean (*copy_entry) (MlattrOperationPrinter *self, guint entry);

  /* IREE's functions are written in custom syntax only where the file had them so. */
  gboolean prints_custom_util;
} MlattrOperationPrinterClass;

/* The operation printer prints the parts of one operation. The code that walks the program has one
 * as the first member of its own struct. */
struct _MlattrOperationPrinter
{
  MlattrPrinter printer; /* first, so that `substitute` finds the rest */
  const MlattrOperationPrinterClass *klass;
  const MlattrProgram *program;
  MlattrEntryView *view; /* or NULL */
  GError *error;         /* the first failure */
};

/* These are the attributes of an operation, as far as it has them. */
typedef struct
{
  guint id;
  MlattrAttribute *properties;
  MlattrDictionaryAttr *attributes;

  /* If `value` has a type, it is the operation's only property, and there are no attributes. This
   * is a fast path: each constant has its own tensor, and making attributes of them would take most
   * of the time. */
  MlattrBareTensor value;
} MlattrPrintedOperation;

/* These give NULL after a failure. */
gpointer mlattr_operation_printer_read (MlattrOperationPrinter *self, guint entry, GType class);
MlattrType *mlattr_operation_printer_read_type (MlattrOperationPrinter *self, guint value);
MlattrPrintedOperation mlattr_operation_printer_load (MlattrOperationPrinter *self,
                                                      guint operation);

void mlattr_print_use (MlattrOperationPrinter *self, guint value);

/* These write @count operands from @first on, or their types, between commas. */
void
mlattr_print_operands (MlattrOperationPrinter *self, guint operation, guint first, guint count);
void mlattr_print_operand_types (MlattrOperationPrinter *self, guint operation);

/* Writes `%0:2 = `, or nothing for an operation without results. */
void mlattr_print_result_names (MlattrOperationPrinter *self, guint operation);

/* Prints an operation from its name up to its first region or its location. Prints nothing, and
 * returns FALSE, unless it has a custom form that would parse to the same operation.
 * @is_in_function says that it stands directly in a `func.func` in custom syntax. */
gboolean
mlattr_print_custom (MlattrOperationPrinter *self, guint operation, gboolean is_in_function);

/* These print the generic form of an operation. The head goes from its name up to its regions, and
 * the tail from after its regions up to its location. */
void mlattr_print_generic_head (MlattrOperationPrinter *self, guint operation);
void mlattr_print_generic_tail (MlattrOperationPrinter *self, guint operation);

/* Writes what opens a region, up to its `{`. Returns FALSE for one that a custom form leaves
 * out. */
gboolean mlattr_print_region_start (MlattrOperationPrinter *self, guint region, gboolean is_custom);

gboolean mlattr_needs_label (const MlattrProgram *program, guint block, gboolean is_custom);

/* Writes the label with its arguments and colon. */
void mlattr_print_block_start (MlattrOperationPrinter *self, guint block);

/* Aliases */

MlattrAliases *mlattr_aliases_new (gboolean shares_values);
void mlattr_aliases_free (MlattrAliases *self);
MlattrResourceList *mlattr_aliases_get_resources (MlattrAliases *self);
void mlattr_aliases_add_value (MlattrAliases *self, gpointer value);

/* Every location has an alias, known by a number; that of `unknown` is 0. */
guint mlattr_aliases_add_location (MlattrAliases *self, MlattrLocation *location);

/* Makes an alias for a location that the view prints itself. The locations and values inside it
 * must be added first. */
guint mlattr_aliases_add_view_location (MlattrAliases *self, guint handle);
void mlattr_print_location_alias (MlattrPrinter *printer, guint number);

/* Writes the alias of @value and returns TRUE, if it has one by now. */
gboolean mlattr_aliases_substitute (MlattrAliases *self, MlattrPrinter *printer, gpointer value);
void mlattr_print_aliases (MlattrAliases *aliases, MlattrOperationPrinter *self);

/* Names of values, as MLIR gives them */

typedef struct _MlattrValueNames MlattrValueNames;

MlattrValueNames *mlattr_value_names_new (const MlattrProgram *program);
void mlattr_value_names_free (MlattrValueNames *self);

/* Chooses a name such as `%cst` for an operation's only result, where MLIR would use one instead of
 * a number. */
void mlattr_value_names_suggest (MlattrValueNames *self, const MlattrPrintedOperation *operation);

/* Names are given a region at a time, and are free again after it. */
void mlattr_value_names_add_results (MlattrValueNames *self, guint operation);
void mlattr_value_names_enter (MlattrValueNames *self, guint region);
void mlattr_value_names_leave (MlattrValueNames *self);
void mlattr_value_names_print (MlattrValueNames *self, MlattrPrinter *printer, guint value);
