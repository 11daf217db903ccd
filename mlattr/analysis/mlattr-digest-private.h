/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-immutable-private.h>

/* A digest is a hash wide enough to stand for a type or an attribute in a comparison. Spaces in a
 * dialect's own syntax do not count. A large value is hashed once, however many others hold it. */
typedef struct _MlattrDigests MlattrDigests;

struct _MlattrDigests
{
  GHashTable *known; /* a large value, which it keeps alive → its digest; made on first need */

  /* This optional function gives a digest to use for @value, or 0 to have the usual one. */
  guint64 (*substitute) (MlattrDigests *self, gpointer value);
};

void mlattr_digests_clear (MlattrDigests *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrDigests, mlattr_digests_clear)

/* Gives the digest of a type or an attribute, and 0 for NULL. */
guint64 mlattr_digest_value (MlattrDigests *self, gpointer value);

/* These mix a number or some bytes into @digest, and give the new digest. */
guint64 mlattr_digest_add (guint64 digest, guint64 number);
guint64 mlattr_digest_add_data (guint64 digest, gconstpointer data, gsize size);

/* Mixes text into @digest. A space counts only inside a string or between two words. */
guint64 mlattr_digest_add_text (guint64 digest, const char *text, gsize size);
