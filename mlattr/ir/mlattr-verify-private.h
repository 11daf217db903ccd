/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

#define MLATTR_ENCODED_VALUES                                                                      \
  "it uses an attribute or type in its dialect's private binary encoding"

/* Fails for the first thing in the program's file that mlattr cannot read for certain. */
gboolean mlattr_program_check_file (const MlattrProgram *self, GError **error);

/* Fails, naming the operation, if an edit under @root broke a rule that holds in every dialect.
 * Operations that no edit touched are not checked, unless @is_for_another_file: then each operand
 * must be defined under @root. */
gboolean mlattr_program_verify (const MlattrProgram *self,
                                guint root,
                                gboolean is_for_another_file,
                                GError **error);

/* This is the part of mlattr_program_verify() that checks the attributes of an operation. It passes
 * unless an edit of a model made or changed the operation. */
gboolean
mlattr_program_verify_attributes (const MlattrProgram *self, guint operation, GError **error);

/* Fails if the operation cannot be written to another file. The message does not name the
 * operation, and its attributes and types are not read. */
gboolean mlattr_program_check_portable (const MlattrProgram *self, guint operation, GError **error);

/* This is the part of mlattr_program_check_portable() that applies only to the root of a file. */
gboolean
mlattr_program_check_root_portable (const MlattrProgram *self, guint operation, GError **error);

/* Prefixes the reason in @error with the operation and "cannot be written faithfully". Returns
 * FALSE. */
gboolean
mlattr_program_refuse_to_write (const MlattrProgram *self, guint operation, GError **error);

/* Returns @value, which may be NULL. Fails if it is in a binary encoding that only its own file can
 * hold. */
gpointer mlattr_check_not_encoded (gpointer value, GError **error);
