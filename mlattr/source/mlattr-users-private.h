/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-roles-private.h>
#include <mlattr/source/mlattr-source-private.h>

/* These tell which operations hold and use a source's constants. Any thread may call them. */

/* The program is read on first need, and never changes. It does not keep the source alive. */
MlattrProgram *mlattr_source_get_program (MlattrSource *source);
void mlattr_users_free (MlattrUsers *self);

static inline const MlattrConstantReference *
mlattr_program_get_constant_reference (const MlattrProgram *self, guint index)
{
  return &g_array_index (self->file->constants, MlattrConstantReference, index);
}

/* Gives the indices of the references to a constant. The first is that of its owner. */
const guint *mlattr_source_list_references (MlattrSource *self, guint record, guint *n_references);

/* Gives NULL if no operation is known to hold the constant. */
const MlattrConstantReference *mlattr_source_get_owner (MlattrSource *self, guint record);

/* Gives the operations that take the constant's value, in the order of the file. */
GArray *mlattr_source_find_users (MlattrSource *self, guint record);

/* Gives the first operations behind those that only pass the value on. The array may be shared. */
GArray *mlattr_source_find_reached (MlattrSource *self, guint record);

/* Gives the earliest constant that the same operations hold. The two have the same users. */
guint mlattr_source_get_first_in_same_operations (MlattrSource *self, guint record);

/* Gives what the program uses the constant as: structure, an index, data, an executable or unknown. */
MlattrRole mlattr_source_get_role (MlattrSource *self, guint record);

/* Gives an operation's location as short text for a person, or NULL if it is unknown. */
const char *mlattr_source_get_location_text (MlattrSource *self, guint operation);

/* Gives the type of an operation's first result, or NULL unless that is a shaped type. */
MlattrShapedType *mlattr_source_get_shaped_result (MlattrSource *self, guint operation);
