/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* A data flow has a hash for each constant of a model, called its use, which says how the constant
 * is used. The hash covers the operations before and after its users, and which operand of each a
 * value is. It covers no data, type, attribute or private name, nor the order of independent
 * operations. So every form of a program has the same hashes, stripped or not.
 *
 * Files store these hashes, so a change to how they are made needs a new version of those files. */
typedef struct _MlattrDataFlow MlattrDataFlow;

MlattrDataFlow *mlattr_data_flow_new (MlattrSource *source);
void mlattr_data_flow_free (MlattrDataFlow *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrDataFlow, mlattr_data_flow_free)

/* Gives the hash of some slots as text, or NULL if there are none or one is out of range.
 * mlattr_list_slots() explains slots. */
char *mlattr_data_flow_dup_use_of_slots (MlattrDataFlow *self, const guint *slots, guint n_slots);

/* Gives the hash of all the slots of a constant. */
char *mlattr_data_flow_dup_use (MlattrDataFlow *self, guint record);

/* Bytecode hides a part of its data flow in operations that mlattr has no layouts for. This gives
 * their number and the file's hash as text, or NULL if there are none. */
char *mlattr_dup_opaque_note (MlattrSource *source);

/* Tells whether @note is of this very file, read with other layouts. The hashes that were stored
 * beside it then differ from today's, though the program is the same. @note may be NULL. */
gboolean mlattr_was_read_with_other_layouts (MlattrSource *source, const char *note);
