/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/ir/mlattr-program-private.h>

/* These helpers are shared by the transforms that change the arguments or results of functions. */

/* Returns a copy of the document's program that can be edited. */
MlattrProgram *mlattr_document_copy_program (MlattrDocument *self, GError **error);
MlattrOperation *mlattr_program_dup_root (MlattrProgram *program);

/* Tells whether an operation has properties in bytecode that mlattr cannot read at all. */
gboolean mlattr_has_unreadable_properties (const MlattrProgram *program, guint operation);

/* Returns a table from each symbol to an array of the operations that name it, or may do so. */
GHashTable *mlattr_index_symbol_users (const MlattrProgram *program);

/* Sets an error which says that @user refers to the symbol of @definition. @consequence is the
 * clause that ends the message. Returns FALSE. */
gboolean mlattr_refuse_symbol_user (const MlattrProgram *program,
                                    guint user,
                                    guint definition,
                                    const char *consequence,
                                    GError **error);

/* Returns the operations that refer to @function, which may also be a global, or NULL if there are
 * none. */
GArray *
mlattr_find_callers (GHashTable *symbol_users, const MlattrProgram *program, guint function);

gboolean mlattr_check_no_callers (GHashTable *symbol_users,
                                  const MlattrProgram *program,
                                  guint function,
                                  GError **error);

/* An artifact may mix VHLO's types with builtin ones, which mlattr reads alike. This tells whether
 * the results of an operation are of the kind that the signature of its function has. */
gboolean
mlattr_has_types_of_function (const MlattrProgram *program, guint operation, guint function);

/* Sets an error whose message names the operation, and evaluates to FALSE. */
#define mlattr_refuse_operation(program, operation, error, ...)                                    \
  (mlattr_fail (error, UNSUPPORTED, __VA_ARGS__)                                                   \
   || mlattr_program_prefix_error (program, operation, error))
