/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-program-file-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/values/mlattr-immutable-private.h>

gpointer
mlattr_program_file_new (const MlattrProgramFileClass *klass, gsize size)
{
  MlattrProgramFile *self = g_atomic_rc_box_alloc0 (size);

  self->klass = klass;
  self->constants = g_array_new (FALSE, FALSE, sizeof (MlattrConstantReference));
  self->symbol_uses = g_array_new (FALSE, FALSE, sizeof (MlattrSymbolUse));
  self->symbols = g_hash_table_new (g_str_hash, g_str_equal);
  self->text = g_string_chunk_new (4096);
  self->scratch = g_string_new (NULL);
  g_mutex_init (&self->lock);
  return self;
}

static void
file_clear (gpointer data)
{
  MlattrProgramFile *self = data;

  /* An entry that was read and has no value holds a pointer to the file itself. */
  for (guint i = 0; self->values != NULL && i < self->n_entries; i++)
    if (self->values[i] != self)
      mlattr_unref_if_set (self->values[i]);
  g_free (self->values);
  self->klass->clear (self);
  g_array_unref (self->constants);
  g_array_unref (self->symbol_uses);
  g_hash_table_unref (self->symbols);
  g_clear_error (&self->error);
  g_clear_error (&self->damage);
  g_string_chunk_free (self->text);
  g_string_free (self->scratch, TRUE);
  g_mutex_clear (&self->lock);
}

void
mlattr_program_file_unref (MlattrProgramFile *self)
{
  g_atomic_rc_box_release_full (self, file_clear);
}

const char *
mlattr_program_file_intern (MlattrProgramFile *self, gconstpointer text, gsize length)
{
  const char *bytes = text;
  gsize plain = 0;

  length = MIN (length, MLATTR_MAX_NAME_LENGTH);
  while (plain < length && g_ascii_isprint (bytes[plain]))
    plain++;

  g_string_append_len (g_string_truncate (self->scratch, 0), bytes, plain);
  mlattr_append_escaped (self->scratch, bytes + plain, length - plain);
  return g_string_chunk_insert_const (self->text, self->scratch->str);
}

static int
compare_constants (gconstpointer a, gconstpointer b)
{
  const MlattrConstantReference *x = a, *y = b;

  if (x->operation != y->operation)
    return x->operation < y->operation ? -1 : 1;
  return g_strcmp0 (x->attribute, y->attribute);
}

static int
compare_symbol_uses (gconstpointer a, gconstpointer b)
{
  const MlattrSymbolUse *x = a, *y = b;

  return (x->operation > y->operation) - (x->operation < y->operation);
}

/* A reader finds nearly everything in order, and g_array_sort() would copy even a sorted array. */
static void
sort_if_needed (GArray *array, GCompareFunc compare)
{
  gsize size = g_array_get_element_size (array);

  for (gsize i = 1; i < array->len; i++)
    if (compare (array->data + (i - 1) * size, array->data + i * size) > 0)
      {
        g_array_sort (array, compare);
        return;
      }
}

void
mlattr_program_file_end_reading (MlattrProgramFile *self)
{
  self->values = g_new0 (gpointer, self->n_entries);
  sort_if_needed (self->constants, compare_constants);
  sort_if_needed (self->symbol_uses, compare_symbol_uses);
}

gpointer
mlattr_program_file_read (MlattrProgramFile *self, guint entry, GType class, GError **error)
{
  gpointer value = g_atomic_pointer_get (&self->values[entry]);

  if (value == NULL)
    {
      g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
      GError *failure = NULL;

      value = self->values[entry];
      if (value == NULL)
        value = self->klass->read (self, entry, class, &failure);
      if (!mlattr_pass_error (failure, error))
        return NULL;
      g_atomic_pointer_set (&self->values[entry], value != NULL ? value : self);
    }

  if (value == NULL || value == self)
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE (value, class))
    return value;
  return mlattr_fail_null (error, DAMAGED, "expected a %s, found a %s", g_type_name (class),
                           G_OBJECT_TYPE_NAME (value));
}

/* Gives the first position at which the guint at @offset of an item is @operation or more. */
static guint
find_first (GArray *array, gsize offset, guint operation)
{
  gsize size = g_array_get_element_size (array);
  guint low = 0, high = array->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (G_STRUCT_MEMBER (guint, array->data, middle * size + offset) < operation)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static gconstpointer
list_items (GArray *array, gsize offset, guint operation, guint *count)
{
  gsize first = find_first (array, offset, operation);

  *count = find_first (array, offset, operation + 1) - first;
  return *count > 0 ? array->data + first * g_array_get_element_size (array) : NULL;
}

const MlattrConstantReference *
mlattr_program_file_list_constants (const MlattrProgramFile *self, guint operation, guint *count)
{
  return list_items (self->constants, offsetof (MlattrConstantReference, operation), operation,
                     count);
}

const MlattrSymbolUse *
mlattr_program_file_list_symbol_uses (const MlattrProgramFile *self, guint operation, guint *count)
{
  return list_items (self->symbol_uses, offsetof (MlattrSymbolUse, operation), operation, count);
}
