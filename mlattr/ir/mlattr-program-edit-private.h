/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-attributes-private.h>

/* These are the edits of a program that is not frozen, for ids that are not erased. One that fails
 * changes nothing. Checks that need the whole program are left to mlattr_program_verify(). */

gboolean mlattr_check_operation_name (MlattrStringAttr *name, GError **error);

/* Adds an operation that is in no block yet. @attributes and @location may be NULL. */
guint mlattr_program_create_operation (MlattrProgram *self,
                                       const char *name,
                                       const guint *operands,
                                       gsize n_operands,
                                       MlattrType *const *result_types,
                                       gsize n_results,
                                       MlattrDictionaryAttr *attributes,
                                       MlattrLocation *location);

/* Puts an operation before @next, or at the end of @block if that is MLATTR_NO_INDEX. */
gboolean
mlattr_program_move (MlattrProgram *self, guint operation, guint block, guint next, GError **error);

/* Erases an operation and all in it. Fails while one of its results is used elsewhere. */
gboolean mlattr_program_erase (MlattrProgram *self, guint operation, GError **error);

/* Erases an operation although its results may be used. This is for one whose users are about to be
 * erased too. */
void mlattr_program_erase_unchecked (MlattrProgram *self, guint operation);

void mlattr_program_drop_operands (MlattrProgram *self, guint operation);

/* An operand keeps its type, so these fail for a value that is known to have another. */
gboolean mlattr_program_set_use (MlattrProgram *self, guint use, guint value, GError **error);

/* Makes the uses of @old refer to @replacement. @except is an operation whose uses stay, or
 * MLATTR_NO_INDEX. */
gboolean mlattr_program_replace_uses (MlattrProgram *self,
                                      guint old,
                                      guint replacement,
                                      guint except,
                                      GError **error);

/* Adds or replaces an attribute, or removes it if @value is NULL. */
gboolean mlattr_program_set_attribute (MlattrProgram *self,
                                       guint operation,
                                       const char *name,
                                       gpointer value,
                                       GError **error);

/* Replaces the properties and the attributes, either of which may be NULL. The operation must not
 * be opaque. */
void mlattr_program_set_attributes (MlattrProgram *self,
                                    guint operation,
                                    MlattrAttribute *properties,
                                    MlattrDictionaryAttr *attributes);

/* Notes that an operation is about to get another region, block, successor or number of operands.
 * Fails if its text cannot be written anew. */
gboolean mlattr_program_begin_change (MlattrProgram *self, guint operation, GError **error);

/* This describes an argument that is to be added to a block. */
typedef struct
{
  MlattrType *type;
  MlattrLocation *location; /* or NULL */
} MlattrNewArgument;

/* Erases each argument whose position is flagged in @is_erased, which may be NULL. Then appends new
 * ones, whose ids are the last of the program's values. If the block is the entry of a function
 * whose type matched it, that type and the attributes of the arguments are updated. */
gboolean mlattr_program_change_arguments (MlattrProgram *self,
                                          guint block,
                                          const guint8 *is_erased,
                                          const MlattrNewArgument *added,
                                          guint n_added,
                                          GError **error);

/* Makes @values the operands of a function's return, and updates the function's type. A result that
 * is the same value as before keeps its attributes. */
gboolean mlattr_program_set_returned (MlattrProgram *self,
                                      guint return_operation,
                                      const guint *values,
                                      guint n_values,
                                      GError **error);

static inline gboolean
mlattr_program_is_terminator (const MlattrProgram *self, guint operation)
{
  return mlattr_program_has_trait (self, operation, MLATTR_TRAIT_TERMINATOR)
         || mlattr_program_get_operation (self, operation)->n_successors > 0;
}
