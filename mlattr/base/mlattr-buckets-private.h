/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef struct
{
  guint key;
  guint item;
} MlattrKeyedItem;

/* Buckets are numbers grouped by small keys. Those from `starts[key]` up to `starts[key + 1]`
 * belong to a key. */
typedef struct
{
  guint *starts;
  guint *items;
} MlattrBuckets;

/* Groups an array of MlattrKeyedItem, and keeps their order. */
static inline MlattrBuckets
mlattr_buckets_new (GArray *pairs, guint n_keys)
{
  MlattrBuckets self = { g_new0 (guint, (gsize) n_keys + 2), g_new (guint, pairs->len) };
  const MlattrKeyedItem *all = (const MlattrKeyedItem *) (gpointer) pairs->data;
  guint *ends = self.starts + 1;

  for (guint i = 0; i < pairs->len; i++)
    ends[all[i].key + 1]++;
  for (guint key = 1; key < n_keys; key++)
    ends[key] += ends[key - 1];
  for (guint i = 0; i < pairs->len; i++)
    self.items[ends[all[i].key]++] = all[i].item;
  return self;
}

static inline const guint *
mlattr_buckets_get (const MlattrBuckets *self, guint key, guint *n_items)
{
  *n_items = self->starts[key + 1] - self->starts[key];
  return *n_items > 0 ? self->items + self->starts[key] : NULL;
}

static inline void
mlattr_buckets_clear (MlattrBuckets *self)
{
  g_free (self->starts);
  g_free (self->items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrBuckets, mlattr_buckets_clear)
