/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

#define MLATTR_ENCODED_VALUES                                                                      \
  "it uses an attribute or type in its dialect's private binary encoding"

/* Fails for the first thing in the program's file that mlattr cannot read for certain. */
gboolean mlattr_program_check_file (const MlattrProgram *self, GError **error);

/* Fails, naming the operation, if an edit under @root broke a rule that holds in every dialect. What
 * the file had and no edit touched is not judged, unless @is_for_another_file: then each operand must
 * be defined under @root. */
gboolean mlattr_program_verify (const MlattrProgram *self,
                                guint root,
                                gboolean is_for_another_file,
                                GError **error);

/* This is the part of that which judges the attributes of an operation that an edit of a model made or
 * changed. */
gboolean
mlattr_program_verify_attributes (const MlattrProgram *self, guint operation, GError **error);

/* Fails, with the reason alone, if the operation is tied to its file. Its values are not read. */
gboolean mlattr_program_check_portable (const MlattrProgram *self, guint operation, GError **error);

/* The same for what only the root of a file can be refused for. */
gboolean
mlattr_program_check_root_portable (const MlattrProgram *self, guint operation, GError **error);

/* Says that the operation cannot be written faithfully, before the reason in @error. Yields FALSE. */
gboolean
mlattr_program_refuse_to_write (const MlattrProgram *self, guint operation, GError **error);

/* Passes on @value, which may be NULL, unless it is in an encoding that cannot leave its file. */
gpointer mlattr_check_not_encoded (gpointer value, GError **error);
