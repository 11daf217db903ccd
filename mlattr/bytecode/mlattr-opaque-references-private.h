/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-inventory-private.h>

/* An opaque reference refers to an entry in a way that an edit cannot redirect. Each function here
 * returns a flag for each attribute. */

/* This is an operation whose properties cannot be read. */
typedef struct
{
  guint name;
  guint properties;
} MlattrOpaqueOperation;

/* Flags the attributes that a type, a location or a distinct attribute certainly uses. */
guint8 *mlattr_find_certain_references (const MlattrContainer *container);

/* Flags those, and also the attributes that the bytes of an opaque operation or entry may use. It
 * may flag too many, but never too few. */
guint8 *mlattr_find_possible_references (const MlattrContainer *container,
                                         GArray *opaque_operations);

/* Adds to @flags only the attributes that opaque bytes may use. */
void mlattr_mark_opaque_references (const MlattrContainer *container,
                                    GArray *opaque_operations,
                                    guint8 *flags);

/* Gives a flag for each string, which is set if an opaque entry may use it. */
guint8 *mlattr_find_possible_strings (const MlattrContainer *container);

/* Tells whether an entry is in an encoding that mlattr does not know. */
gboolean mlattr_is_opaque_entry (const MlattrContainer *container,
                                 const MlattrEntry *entry,
                                 gboolean is_type);

/* Flags the attributes that several opaque operations seem to share. In doubt, it leaves an
 * attribute unflagged. */
guint8 *mlattr_find_likely_references (const MlattrContainer *container,
                                       const guint8 *kinds,
                                       GArray *opaque_operations);

/* Extends flags from each container attribute to all that it holds. */
void mlattr_spread_through_container_attrs (const MlattrContainer *container, guint8 *flags);
