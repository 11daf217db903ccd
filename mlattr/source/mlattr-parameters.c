/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-parameters-private.h>

#include <mlattr/source/mlattr-names-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/types/mlattr-types-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

typedef struct
{
  GPtrArray *parameters;
  GHashTable *first_by_scope; /* scope → its first MlattrParameter with this key */
} KeyUsers;

struct _MlattrParameters
{
  GPtrArray *all;
  GHashTable *by_record;
  GHashTable *by_key; /* KeyUsers */

  GMutex lock;
  GArray *bindings;
};

static void
parameter_free (gpointer data)
{
  MlattrParameter *self = data;

  mlattr_parameter_name_clear (&self->reference);
  g_free (self);
}

static void
key_users_free (gpointer data)
{
  KeyUsers *self = data;

  g_ptr_array_unref (self->parameters);
  g_hash_table_unref (self->first_by_scope);
  g_free (self);
}

static void
binding_clear (gpointer data)
{
  MlattrBinding *self = data;

  g_free (self->scope);
  g_object_unref (self->weights);
}

void
mlattr_parameters_free (MlattrParameters *self)
{
  g_hash_table_unref (self->by_key);
  g_hash_table_unref (self->by_record);
  g_ptr_array_unref (self->all);
  g_array_unref (self->bindings);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static MlattrParameters *
get_parameters (MlattrSource *source)
{
  if (g_once_init_enter (&source->parameters))
    {
      MlattrParameters *self = g_new (MlattrParameters, 1);

      self->all = g_ptr_array_new_with_free_func (parameter_free);
      self->by_record = g_hash_table_new (NULL, NULL);
      self->by_key = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, key_users_free);
      self->bindings = g_array_new (FALSE, FALSE, sizeof (MlattrBinding));
      g_array_set_clear_func (self->bindings, binding_clear);
      g_mutex_init (&self->lock);
      g_once_init_leave (&source->parameters, self);
    }
  return source->parameters;
}

void
mlattr_source_add_parameter (MlattrSource *self, guint index, const MlattrParameterName *reference)
{
  MlattrParameters *parameters = get_parameters (self);
  MlattrParameter *parameter = g_new (MlattrParameter, 1);

  *parameter = (MlattrParameter){
    .reference = *reference,
    .scope = mlattr_string_attr_get_value (g_object_ref (reference->scope), NULL),
    .key = mlattr_string_attr_get_value (g_object_ref (reference->key), NULL),
    .record = index,
    .first_key_user = index,
  };
  g_ptr_array_add (parameters->all, parameter);
  g_hash_table_insert (parameters->by_record, GUINT_TO_POINTER (index), parameter);

  KeyUsers *key_users = g_hash_table_lookup (parameters->by_key, parameter->key);
  if (key_users == NULL)
    {
      key_users = g_new (KeyUsers, 1);
      key_users->parameters = g_ptr_array_new ();
      key_users->first_by_scope = g_hash_table_new (g_str_hash, g_str_equal);
      g_hash_table_insert (parameters->by_key, (gpointer) parameter->key, key_users);
    }
  g_ptr_array_add (key_users->parameters, parameter);

  const MlattrParameter *first = g_hash_table_lookup (key_users->first_by_scope, parameter->scope);
  if (first != NULL)
    parameter->first_key_user = first->record;
  else
    g_hash_table_insert (key_users->first_by_scope, (gpointer) parameter->scope, parameter);
}

const MlattrParameter *
mlattr_source_get_parameter (MlattrSource *self, guint index)
{
  if (mlattr_source_get_record (self, index)->storage != MLATTR_STORAGE_PARAMETER)
    return NULL;
  return g_hash_table_lookup (get_parameters (self)->by_record, GUINT_TO_POINTER (index));
}

GPtrArray *
mlattr_source_list_parameters (MlattrSource *self)
{
  return get_parameters (self)->all;
}

GPtrArray *
mlattr_source_find_parameters (MlattrSource *self, const char *key)
{
  const KeyUsers *key_users = g_hash_table_lookup (get_parameters (self)->by_key, key);

  if (key_users == NULL || g_hash_table_size (key_users->first_by_scope) > 1)
    return NULL;
  return key_users->parameters;
}

/* Data */

static MlattrWeight *
get_entry (const MlattrParameter *parameter)
{
  return g_atomic_pointer_get (&((MlattrParameter *) parameter)->entry);
}

static MlattrShapedType *
get_type (MlattrSource *source, const MlattrParameter *parameter)
{
  return mlattr_source_get_record (source, parameter->record)->type;
}

static gboolean
prefix_parameter_name (const MlattrParameter *parameter, GError **error)
{
  g_autofree char *key = mlattr_quote (parameter->key, -1);

  g_prefix_error (error, "parameter %s: ", key);
  return FALSE;
}

static gboolean
check_length (MlattrSource *source,
              const MlattrParameter *parameter,
              guint64 length,
              GError **error)
{
  const MlattrParameterName *reference = &parameter->reference;
  guint64 size = mlattr_source_get_record (source, parameter->record)->size;

  if (!reference->is_part)
    return mlattr_tensor_bytes_check (get_type (source, parameter), length, error);
  if (reference->length >= 0
      && !mlattr_tensor_bytes_check (get_type (source, parameter), reference->length, error))
    return FALSE;
  if (reference->offset <= length && size <= length - reference->offset)
    return TRUE;

  g_autofree char *type = mlattr_describe (get_type (source, parameter));
  return mlattr_fail (error, INVALID,
                      "%s takes %" G_GUINT64_FORMAT " bytes from offset %" G_GUINT64_FORMAT
                      ", but the data has %" G_GUINT64_FORMAT,
                      type, size, reference->offset, length);
}

/* Files hold packed elements, and floats that their writer has no type for, as short integers. */
static gboolean
may_hold_bits_of (const MlattrEncoding *given, const MlattrEncoding *wanted)
{
  if (given->kind == MLATTR_NUMBER_FLOAT)
    return mlattr_encoding_has_same_parts (given, wanted);
  return wanted->kind != MLATTR_NUMBER_FLOAT || given->width <= 16;
}

/* IREE takes an entry's bytes as they are, so converting them here would hide the mistake. */
static gboolean
check_element_type (MlattrShapedType *type, const MlattrWeight *entry, GError **error)
{
  if (!entry->is_typed || entry->stored_type == NULL)
    return TRUE;

  MlattrType *given = mlattr_shaped_type_get_element_type (entry->stored_type);
  MlattrType *wanted = mlattr_shaped_type_get_element_type (type);
  MlattrEncoding given_encoding, wanted_encoding;
  if (!mlattr_type_get_encoding (given, &given_encoding, error)
      || !mlattr_type_get_encoding (wanted, &wanted_encoding, error))
    return FALSE;
  if (may_hold_bits_of (&given_encoding, &wanted_encoding))
    return TRUE;

  g_autofree char *given_text = mlattr_describe (given), *wanted_text = mlattr_describe (wanted);
  return mlattr_fail (error, INVALID,
                      "the program takes %s, but the file has %s: convert it with replace --from",
                      wanted_text, given_text);
}

static gboolean
serves (const char *bound_scope, const char *scope)
{
  return bound_scope == NULL || g_str_equal (bound_scope, scope);
}

gboolean
mlattr_source_bind (MlattrSource *self,
                    const char *scope,
                    MlattrWeights *weights,
                    GArray *bound,
                    GError **error)
{
  MlattrParameters *parameters = get_parameters (self);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&parameters->lock);
  g_autoptr (GPtrArray) served = g_ptr_array_new ();

  for (guint i = 0; i < parameters->all->len; i++)
    {
      MlattrParameter *parameter = parameters->all->pdata[i];
      const MlattrWeight *entry = g_hash_table_lookup (weights->by_name, parameter->key);

      if (entry == NULL || parameter->entry != NULL || !serves (scope, parameter->scope)
          || !mlattr_tensor_bytes_check_for_iree (get_type (self, parameter), NULL))
        continue;
      if (!check_element_type (get_type (self, parameter), entry, error)
          || !check_length (self, parameter, entry->length, error))
        return prefix_parameter_name (parameter, error);
      g_ptr_array_add (served, parameter);
    }

  MlattrBinding binding = { .scope = g_strdup (scope), .weights = g_object_ref (weights) };
  g_array_append_val (parameters->bindings, binding);
  for (guint i = 0; i < served->len; i++)
    {
      MlattrParameter *parameter = served->pdata[i];
      MlattrWeight *entry = g_hash_table_lookup (weights->by_name, parameter->key);

      g_atomic_pointer_set (&parameter->entry, entry);
      g_array_append_val (bound, parameter->record);
    }
  return TRUE;
}

gboolean
mlattr_source_bind_like (MlattrSource *self, MlattrSource *other, GError **error)
{
  MlattrParameters *parameters = get_parameters (other);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&parameters->lock);
  g_autoptr (GArray) bound = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < parameters->bindings->len; i++)
    {
      const MlattrBinding *binding = &g_array_index (parameters->bindings, MlattrBinding, i);

      if (!mlattr_source_bind (self, binding->scope, binding->weights, bound, error))
        return FALSE;
    }
  return TRUE;
}

GPtrArray *
mlattr_source_list_bound_weights (MlattrSource *self, const char *scope)
{
  MlattrParameters *parameters = get_parameters (self);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&parameters->lock);
  GPtrArray *list = g_ptr_array_new ();

  for (guint i = 0; i < parameters->bindings->len; i++)
    {
      const MlattrBinding *binding = &g_array_index (parameters->bindings, MlattrBinding, i);

      if (serves (binding->scope, scope))
        g_ptr_array_add (list, binding->weights);
    }
  return list;
}

gboolean
mlattr_source_check_parameter_is_bound (MlattrSource *self, guint index, GError **error)
{
  const MlattrParameter *parameter = mlattr_source_get_parameter (self, index);

  if (parameter == NULL || get_entry (parameter) != NULL)
    return TRUE;
  if (!mlattr_tensor_bytes_check_for_iree (get_type (self, parameter), error))
    return FALSE;
  if (error == NULL)
    return FALSE;

  g_autofree char *key = mlattr_quote (parameter->key, -1);
  g_autofree char *scope = mlattr_quote (parameter->scope, -1);
  return mlattr_fail (error, NO_DATA,
                      "it has no data: give --parameters a file with the key %s for the scope %s",
                      key, scope);
}

MlattrElementsAttr *
mlattr_source_decode_parameter (MlattrSource *self, guint index, GError **error)
{
  const MlattrParameter *parameter = mlattr_source_get_parameter (self, index);

  g_assert (parameter != NULL);

  MlattrWeight *entry = get_entry (parameter);
  MlattrShapedType *type = get_type (self, parameter);
  if (entry == NULL)
    return (MlattrElementsAttr *) mlattr_dense_resource_elements_attr_new (
        type, parameter->reference.key, NULL, 0, error);

  g_autoptr (MlattrView) view =
      mlattr_weight_read_as (entry, type, parameter->reference.offset, error);
  if (view == NULL)
    return NULL;
  return (MlattrElementsAttr *) mlattr_dense_elements_attr_new_from_view (view, type, error);
}

/* An entry that no constant refers to may still be read, as by `flow.parameter.load`. */
static gboolean
is_key_taken (MlattrSource *source, GPtrArray *archives, const char *key)
{
  for (guint i = 0; i < archives->len; i++)
    if (mlattr_weights_contains (archives->pdata[i], key))
      return TRUE;
  return g_hash_table_contains (get_parameters (source)->by_key, key);
}

MlattrStringAttr *
mlattr_source_invent_parameter_key (MlattrSource *self, guint index, const char *scope)
{
  g_autoptr (GPtrArray) archives = mlattr_source_list_bound_weights (self, scope);
  g_autofree char *name = mlattr_source_dup_name (self, index);
  g_autoptr (GString) key = g_string_new (name);

  /* The suffix has the index, so that no two constants get the same key. */
  while (
      is_key_taken (self, archives, key->str)
      || (key->len > strlen (name) && mlattr_source_find_name (self, key->str) != MLATTR_NO_INDEX))
    g_string_append_printf (key, "$%u", index);
  return mlattr_string_attr_new (key->str);
}
