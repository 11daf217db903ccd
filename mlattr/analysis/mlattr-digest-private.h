/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-immutable-private.h>

/* A digest is a hash wide enough to stand for a type or an attribute in a comparison. Spaces in a
 * dialect's own syntax do not count. A large value is hashed once, however many others hold it. */
typedef struct _MlattrDigests MlattrDigests;

struct _MlattrDigests
{
  GHashTable *known; /* a large value, which it keeps alive → its digest; made on first need */

  /* Optional. Gives a value's digest in place of the usual one, or else 0. */
  guint64 (*substitute) (MlattrDigests *self, gpointer value);
};

void mlattr_digests_clear (MlattrDigests *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrDigests, mlattr_digests_clear)

/* 0 for NULL. */
guint64 mlattr_digest_value (MlattrDigests *self, gpointer value);

/* These give the digest of what @digest stands for, followed by more. */
guint64 mlattr_digest_add (guint64 digest, guint64 number);
guint64 mlattr_digest_add_data (guint64 digest, gconstpointer data, gsize size);

/* Here a space counts only in a string, and where it parts two words. */
guint64 mlattr_digest_add_text (guint64 digest, const char *text, gsize size);
