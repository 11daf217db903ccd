/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-inventory-private.h>

/* An opaque reference refers to an entry in a way that an edit cannot redirect. Each function here
 * returns a flag for each attribute. */

/* An operation whose properties cannot be read. */
typedef struct
{
  guint name;
  guint properties;
} MlattrOpaqueOperation;

/* The entries that a type, a location or a distinct attribute certainly uses. */
guint8 *mlattr_find_certain_users (const MlattrContainer *container);

/* Those, and what the bytes of an opaque operation or entry may use. It errs towards yes. */
guint8 *mlattr_find_possible_users (const MlattrContainer *container, GArray *opaque_operations);

/* The part of that which is due to opaque bytes, added to @flags. */
void mlattr_mark_opaque_users (const MlattrContainer *container,
                               GArray *opaque_operations,
                               guint8 *flags);

/* The same for strings, with a flag for each. */
guint8 *mlattr_find_possible_strings (const MlattrContainer *container);

/* Whether its bytes are in an encoding that mlattr does not know. */
gboolean mlattr_is_opaque_entry (const MlattrContainer *container,
                                 const MlattrEntry *entry,
                                 gboolean is_type);

/* The entries that several opaque operations seem to hold. It errs towards no. */
guint8 *mlattr_find_likely_references (const MlattrContainer *container,
                                       const guint8 *kinds,
                                       GArray *opaque_operations);

/* Extends flags from each container attribute to all that it holds. */
void mlattr_spread_through_container_attrs (const MlattrContainer *container, guint8 *flags);
