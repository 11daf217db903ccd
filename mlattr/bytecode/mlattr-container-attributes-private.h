/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>
#include <mlattr/bytecode/mlattr-walker-private.h>

/* A container attribute is an entry that is little more than references to other attributes: an array, a
 * dictionary, or one of StableHLO's records. It can be copied with some of them changed. */

/* A link is one reference on the path from an operation to a tensor. */
typedef struct
{
  MlattrReference reference;
  gboolean is_optional;   /* the index is stored as 2i + 1 */
  gboolean is_properties; /* the index is that of a properties blob, not of an attribute */
} MlattrLink;

typedef struct
{
  const MlattrContainer *container;
  MlattrRange rest;
  MlattrRecordReference fields[MLATTR_MAX_RECORD_REFERENCES];
  guint n_fields; /* 0 for a list */
  guint next_field;
  gboolean is_dictionary;

  /* The next fields describe what the last step found. */
  guint name; /* in a dictionary */
  MlattrLink link;
} MlattrContainerAttrIter;

/* Returns FALSE if the entry is no container attribute. */
gboolean mlattr_container_attr_iter_init (MlattrContainerAttrIter *self,
                                          const MlattrContainer *container,
                                          guint attribute);

/* Stops early if the entry is damaged, which is left for the decoder to report. */
gboolean mlattr_container_attr_iter_next (MlattrContainerAttrIter *self);

/* Gives the entries of a binary sparse attribute's indices and values. Returns FALSE for any other
 * entry. */
gboolean
mlattr_get_sparse_parts (const MlattrContainer *container, guint attribute, guint parts[2]);

gboolean mlattr_is_location_entry (const MlattrContainer *container, guint attribute);
