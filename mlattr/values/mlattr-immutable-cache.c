/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A model uses few types, each many times, and making a GObject takes far longer than finding one.
 * The cache has a fixed size and keeps only small values without data, so it never holds a file. */

#include <mlattr/values/mlattr-immutable-private.h>

#define SLOT_BITS 10
#define LARGEST_SIZE 256 /* as MLATTR_MAX_EXPANSION counts */

/* A thread takes a value out of its slot while it looks at it, so there is no lock to wait for. */
static MlattrImmutable *slots[1 << SLOT_BITS];

static guint64
mix (guint64 hash, guint64 word)
{
  hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ (hash >> 29);
}

/* Parts are hashed by their address, since they come from the cache too. */
static MlattrImmutable **
find_slot (const MlattrFields *fields)
{
  guint64 hash = fields->n_parts;

  for (gsize i = 0; i < fields->n_parts; i++)
    hash = mix (hash, GPOINTER_TO_SIZE (fields->parts[i]));
  for (gsize i = 0; i < fields->n_numbers; i++)
    hash = mix (hash, fields->numbers[i]);
  return &slots[hash >> (64 - SLOT_BITS)];
}

static gboolean
is_made_of (MlattrImmutable *value, GType type, const MlattrFields *fields)
{
  const MlattrFields *own = value->fields;

  if (G_OBJECT_TYPE (value) != type || own->n_parts != fields->n_parts
      || own->n_numbers != fields->n_numbers)
    return FALSE;

  for (gsize i = 0; i < own->n_parts; i++)
    if (own->parts[i] != fields->parts[i])
      return FALSE;
  for (gsize i = 0; i < own->n_numbers; i++)
    if (own->numbers[i] != fields->numbers[i])
      return FALSE;
  return TRUE;
}

static gboolean
holds_data (gconstpointer value)
{
  const MlattrFields *fields = mlattr_fields (value);

  for (gsize i = 0; i < fields->n_parts; i++)
    if (fields->parts[i] != NULL && holds_data (fields->parts[i]))
      return TRUE;
  return fields->bytes != NULL;
}

/* Takes @value. */
static void
put (MlattrImmutable **slot, MlattrImmutable *value)
{
  mlattr_unref_if_set (g_atomic_pointer_exchange (slot, value));
}

gpointer
mlattr_immutable_new_cached (GType type, const MlattrFields *fields, GError **error)
{
  MlattrImmutable **slot = find_slot (fields);
  MlattrImmutable *known = g_atomic_pointer_exchange (slot, NULL);

  if (known != NULL && is_made_of (known, type, fields))
    {
      put (slot, g_object_ref (known));
      return known;
    }
  put (slot, known);

  MlattrImmutable *made = mlattr_immutable_new (type, fields, error);
  if (made != NULL && made->expanded_size <= LARGEST_SIZE && !holds_data (made))
    {
      made->is_cacheable = TRUE;
      put (slot, g_object_ref (made));
    }
  return made;
}
