/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-immutable-private.h>

#include <mlattr/base/mlattr-limits.h>

#include <string.h>
#include <xxhash.h>

/**
 * SECTION:mlattr-immutable
 * @title: MlattrImmutable
 * @short_description: The base of types, attributes and affine expressions
 *
 * A value never changes, so any thread may use it. Values compare by structure, and there is no
 * context: each is freed with its last reference.
 */

/* Each value counts as this many bytes towards MLATTR_MAX_EXPANSION, besides its data. */
#define BASE_SIZE 16

G_DEFINE_ABSTRACT_TYPE (MlattrImmutable, mlattr_immutable, G_TYPE_OBJECT)

static void
mlattr_immutable_finalize (GObject *object)
{
  MlattrFields *fields = ((MlattrImmutable *) object)->fields;

  if (fields != NULL)
    {
      for (gsize i = 0; i < fields->n_parts; i++)
        g_clear_object (&fields->parts[i]);
      g_clear_pointer (&fields->bytes, g_bytes_unref);
      g_free (fields);
    }
  G_OBJECT_CLASS (mlattr_immutable_parent_class)->finalize (object);
}

void
mlattr_immutable_class_setup (MlattrImmutableClass *klass,
                              MlattrKind kind,
                              gpointer (*new_default) (void))
{
  klass->own_type = G_TYPE_FROM_CLASS (klass);
  klass->kind = kind;
  klass->new_default = new_default;
  klass->default_value = NULL;
}

static void
mlattr_immutable_class_init (MlattrImmutableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_immutable_finalize;
}

static void
mlattr_immutable_init (MlattrImmutable *self)
{
}

/* Nothing stops a script from deriving from a class of values, so its instances are refused. */
gboolean
mlattr_check_not_subclassed (gconstpointer instance)
{
  const MlattrImmutableClass *klass = (gconstpointer) ((const GTypeInstance *) instance)->g_class;
  GType type = G_TYPE_FROM_CLASS (klass);

  if (klass->parent_class.finalize != mlattr_immutable_finalize
      && !g_type_is_a (type, MLATTR_TYPE_IMMUTABLE))
    return TRUE;
  if (klass->own_type == type)
    return TRUE;

  g_critical ("%s is no value: the classes of mlattr cannot be subclassed", g_type_name (type));
  return FALSE;
}

const MlattrFields *
mlattr_immutable_get_default_fields (gconstpointer self)
{
  static const MlattrFields empty;
  MlattrImmutableClass *klass = (MlattrImmutableClass *) G_OBJECT_GET_CLASS (self);

  if (klass->new_default == NULL)
    return &empty;
  if (g_once_init_enter (&klass->default_value))
    g_once_init_leave (&klass->default_value, klass->new_default ());
  return ((MlattrImmutable *) klass->default_value)->fields;
}

static guint64
measure_own_size (const MlattrFields *fields)
{
  return BASE_SIZE + fields->n_numbers
         + (fields->bytes != NULL ? g_bytes_get_size (fields->bytes) : 0);
}

guint64
mlattr_measure_new_parts (gconstpointer value, GHashTable *seen)
{
  const MlattrImmutable *self = value;

  /* What the cache happens to share must not count as a repeat. */
  if (self != NULL && self->is_cacheable)
    return self->expanded_size;
  if (self == NULL || !g_hash_table_add (seen, (gpointer) value))
    return 0;

  const MlattrFields *fields = mlattr_fields (value);
  guint64 size = measure_own_size (fields);

  for (gsize i = 0; i < fields->n_parts; i++)
    size += mlattr_measure_new_parts (fields->parts[i], seen);
  return size;
}

static gboolean
check_limits (MlattrImmutable *self, GError **error)
{
  if (self->depth > MLATTR_MAX_NESTING)
    return mlattr_fail (error, LIMIT, "nesting passes the limit of %d levels", MLATTR_MAX_NESTING);

  /* The lower bound in `distinct_size` settles nearly every case without a walk. */
  if (self->expanded_size - self->distinct_size <= MLATTR_MAX_EXPANSION)
    return TRUE;

  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  self->distinct_size = mlattr_measure_new_parts (self, seen);
  if (self->expanded_size > self->distinct_size + MLATTR_MAX_EXPANSION)
    return mlattr_fail (error, LIMIT, "repeated parts pass the expansion limit of %d bytes",
                        MLATTR_MAX_EXPANSION);
  self->distinct_size = MIN (self->distinct_size, self->expanded_size);
  return TRUE;
}

static MlattrFields *
copy_fields (const MlattrFields *fields)
{
  gsize numbers_size = fields->n_numbers * sizeof (gint64);
  MlattrFields *copy = g_malloc (sizeof *copy + numbers_size + fields->n_parts * sizeof (gpointer));
  gint64 *numbers = (gint64 *) (copy + 1);

  *copy = *fields;
  copy->numbers = numbers;
  copy->parts = (gpointer *) (numbers + fields->n_numbers);
  for (gsize i = 0; i < fields->n_numbers; i++)
    numbers[i] = fields->numbers[i];
  for (gsize i = 0; i < fields->n_parts; i++)
    copy->parts[i] = fields->parts[i] != NULL ? g_object_ref (fields->parts[i]) : NULL;
  if (copy->bytes != NULL)
    g_bytes_ref (copy->bytes);
  return copy;
}

gpointer *
mlattr_join_parts (gconstpointer first, gsize n_first, gconstpointer second, gsize n_second)
{
  gpointer *parts = g_new (gpointer, n_first + n_second);

  for (gsize i = 0; i < n_first + n_second; i++)
    parts[i] =
        i < n_first ? ((const gpointer *) first)[i] : ((const gpointer *) second)[i - n_first];
  return parts;
}

gpointer
mlattr_immutable_new (GType type, const MlattrFields *fields, GError **error)
{
  g_autoptr (MlattrImmutable) self = g_object_new (type, NULL);
  guint64 own_size = measure_own_size (fields);

  self->fields = copy_fields (fields);
  self->expanded_size = self->distinct_size = own_size;
  for (gsize i = 0; i < fields->n_parts; i++)
    {
      const MlattrImmutable *part = fields->parts[i];
      if (part == NULL)
        continue;

      self->depth = MAX (self->depth, part->depth + 1);
      self->expanded_size += part->expanded_size;
      self->distinct_size = MAX (self->distinct_size, own_size + part->distinct_size);
      self->fields->is_encoded |= mlattr_fields (part)->is_encoded;
    }
  return check_limits (self, error) ? g_steal_pointer (&self) : NULL;
}

static gboolean
equal_bytes (GBytes *a, GBytes *b)
{
  return a == b || (a != NULL && b != NULL && g_bytes_equal (a, b));
}

gboolean
mlattr_equal (gconstpointer a, gconstpointer b)
{
  if (a == b)
    return TRUE;
  if (a == NULL || b == NULL || mlattr_kind (a) != mlattr_kind (b))
    return FALSE;

  const MlattrFields *x = mlattr_fields (a), *y = mlattr_fields (b);
  if (x->n_parts != y->n_parts || x->n_numbers != y->n_numbers || x->is_encoded != y->is_encoded)
    return FALSE;

  for (gsize i = 0; i < x->n_numbers; i++)
    if (x->numbers[i] != y->numbers[i])
      return FALSE;
  for (gsize i = 0; i < x->n_parts; i++)
    if (!mlattr_equal (x->parts[i], y->parts[i]))
      return FALSE;
  return equal_bytes (x->bytes, y->bytes);
}

guint
mlattr_hash (gconstpointer value)
{
  if (value == NULL)
    return 0;

  MlattrImmutable *self = (MlattrImmutable *) value;
  guint known = g_atomic_int_get (&self->hash);
  if (known != 0)
    return known;

  const MlattrFields *fields = mlattr_fields (self);
  guint64 hash = XXH3_64bits_withSeed (fields->numbers, fields->n_numbers * sizeof (gint64),
                                       mlattr_kind (self));

  for (gsize i = 0; i < fields->n_parts; i++)
    {
      guint part = mlattr_hash (fields->parts[i]);
      hash = XXH3_64bits_withSeed (&part, sizeof part, hash);
    }
  if (fields->bytes != NULL)
    hash = XXH3_64bits_withSeed (g_bytes_get_data (fields->bytes, NULL),
                                 g_bytes_get_size (fields->bytes), hash);

  known = MAX ((guint) hash, 1);
  g_atomic_int_set (&self->hash, known);
  return known;
}

/**
 * mlattr_immutable_equal:
 * @self: (type Mlattr.Immutable): a value
 * @other: (type Mlattr.Immutable) (nullable): another value
 *
 * Compares two values by structure. Floats compare by their bits. This is a #GEqualFunc.
 *
 * Returns: whether they are the same value
 */
gboolean
mlattr_immutable_equal (gconstpointer self, gconstpointer other)
{
  g_return_val_if_fail (MLATTR_IS_IMMUTABLE ((gpointer) self), FALSE);
  g_return_val_if_fail (other == NULL || MLATTR_IS_IMMUTABLE ((gpointer) other), FALSE);

  return mlattr_equal (self, other);
}

/**
 * mlattr_immutable_hash:
 * @self: (type Mlattr.Immutable): a value
 *
 * Gets a hash that equal values share. The first call reads all the value's data. This is a
 * #GHashFunc, so values can be the keys of a #GHashTable.
 *
 * Returns: the hash
 */
guint
mlattr_immutable_hash (gconstpointer self)
{
  g_return_val_if_fail (MLATTR_IS_IMMUTABLE ((gpointer) self), 0);

  return mlattr_hash (self);
}

void
mlattr_set_refusal (gconstpointer value, const char *complaint, GError **error)
{
  if (error == NULL)
    return;

  g_autofree char *text = mlattr_describe (value);
  (void) mlattr_fail (error, INVALID, "%s %s", text, complaint);
}
