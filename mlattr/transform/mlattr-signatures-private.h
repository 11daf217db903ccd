/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/ir/mlattr-program-private.h>

/* This is what the transforms share that change the arguments or results of functions. */

/* Gives a copy of the document's program that can be edited. */
MlattrProgram *mlattr_document_copy_program (MlattrDocument *self, GError **error);
MlattrOperation *mlattr_program_dup_root (MlattrProgram *program);

/* Tells whether none of the properties that bytecode has for the operation can be read. */
gboolean mlattr_hides_properties (const MlattrProgram *program, guint operation);

/* Gives a table from each symbol to an array of the operations that name it, or may do so. */
GHashTable *mlattr_index_symbol_users (const MlattrProgram *program);

/* Fails because @user names the symbol of @definition, whose @fate is a clause. Yields FALSE. */
gboolean mlattr_refuse_symbol_user (const MlattrProgram *program,
                                    guint user,
                                    guint definition,
                                    const char *fate,
                                    GError **error);

/* Gives NULL if nothing names the function, which may also be a global. */
GArray *
mlattr_find_callers (GHashTable *symbol_users, const MlattrProgram *program, guint function);

gboolean mlattr_check_no_callers (GHashTable *symbol_users,
                                  const MlattrProgram *program,
                                  guint function,
                                  GError **error);

/* An artifact may mix VHLO's types with builtin ones, which mlattr reads alike. This tells whether
 * the results of an operation are of the kind that the signature of its function has. */
static inline gboolean
mlattr_has_types_of_function (const MlattrProgram *program, guint operation, guint function)
{
  return mlattr_program_has_trait (program, operation, MLATTR_TRAIT_VHLO)
         == mlattr_program_has_trait (program, function, MLATTR_TRAIT_VHLO);
}

/* Fails with a reason that names the operation. Yields FALSE. */
#define mlattr_refuse_operation(program, operation, error, ...)                                    \
  (mlattr_fail (error, UNSUPPORTED, __VA_ARGS__)                                                   \
   || mlattr_program_blame (program, operation, error))
