/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/bytecode/mlattr-bytecode-source-private.h>

#include <mlattr/bytecode/mlattr-tree-reader-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-stored-data-private.h>

/* What only the opening of a file needs. */
typedef struct
{
  MlattrBytecodeSource *self;
  guint *entry_groups;
  guint *resource_groups;

  /* Models have runs of constants of one type and length, so the last answer is kept. */
  struct
  {
    guint64 type_index;
    guint64 length;
    MlattrShapedType *type;
    guint64 size;
    gboolean is_splat;
  } last;
} Opening;

static MlattrCursor
read_fields (const MlattrContainer *container, guint entry, GError **error)
{
  MlattrRange fields;

  mlattr_entry_get_code (mlattr_container_get_attribute (container, entry), &fields);
  return mlattr_container_read (container, fields, error);
}

static void
describe_dense (Opening *opening, MlattrDecoder *decoder, MlattrCursor *cursor, MlattrSite *site)
{
  guint64 type_index = mlattr_cursor_read (cursor);
  MlattrCursor blob = mlattr_cursor_take_blob (cursor);
  guint64 length = mlattr_cursor_get_left (&blob);

  if (opening->last.type == NULL || opening->last.type_index != type_index
      || opening->last.length != length || length == 1)
    {
      opening->last.type = NULL;
      site->type = mlattr_decoder_get (decoder, cursor, type_index, MLATTR_TYPE_SHAPED_TYPE);
      if (site->type == NULL
          || !mlattr_cursor_check (
              &blob, mlattr_measure_stored_data (site->type, length, length == 1 ? *blob.p : 0,
                                                 &opening->last.is_splat, &opening->last.size,
                                                 cursor->error)))
        return;

      opening->last.type = site->type;
      opening->last.type_index = type_index;
      opening->last.length = length;
    }

  site->type = opening->last.type;
  site->size = opening->last.size;
  site->storage = opening->last.is_splat ? MLATTR_STORAGE_SPLAT : MLATTR_STORAGE_INLINE;
  mlattr_cursor_expect_end (cursor, "an entry");
}

/* Returns the position of the blob, or G_MAXUINT. */
static guint
describe_resource (MlattrDecoder *decoder, MlattrCursor *cursor, MlattrSite *site)
{
  guint position;

  site->storage = MLATTR_STORAGE_NO_DATA;
  site->type = mlattr_decoder_read (decoder, cursor, MLATTR_TYPE_SHAPED_TYPE);
  if (!mlattr_container_read_handle (decoder->container, cursor, &position))
    return G_MAXUINT;

  const MlattrResource *resource = mlattr_container_get_resource (decoder->container, position);
  if (resource->alignment != 0)
    {
      site->storage = MLATTR_STORAGE_RESOURCE;
      site->size = mlattr_range_get_size (resource->data);
      mlattr_cursor_check (cursor,
                           mlattr_check_resource_size (site->type, site->size, cursor->error));
    }
  return position;
}

/* Strings, sparse constants and text are rare and small, so they are simply decoded. */
static void
describe_other (MlattrDecoder *decoder,
                MlattrCursor *cursor,
                MlattrTensorKind kind,
                MlattrSite *site)
{
  MlattrCursor start = *cursor;

  if (kind == MLATTR_TENSOR_SPARSE)
    site->storage = MLATTR_STORAGE_SPARSE;
  if (kind != MLATTR_TENSOR_TEXT)
    site->type = mlattr_decoder_read (decoder, cursor, MLATTR_TYPE_SHAPED_TYPE);

  MlattrElementsAttr *value =
      mlattr_decoder_get (decoder, &start, site->item, MLATTR_TYPE_ELEMENTS_ATTR);
  if (value == NULL)
    return;

  site->type = mlattr_elements_attr_get_shaped_type (value);
  mlattr_measure_value (value, &site->storage, &site->size);
}

static void
set_name (MlattrSite *site, MlattrRange name)
{
  if (site->name != NULL || name.start == name.end)
    return;

  site->name = (const char *) name.start;
  site->name_length = MIN (mlattr_range_get_size (name), G_MAXUINT);
}

static void
add_site (Opening *opening, guint entry, guint ordinal, const MlattrUse *use)
{
  MlattrBytecodeSource *self = opening->self;
  const MlattrContainer *container = &self->container;
  g_autoptr (GError) damage = NULL;
  MlattrCursor cursor = read_fields (container, entry, &damage);
  MlattrSite site = { .offset = mlattr_container_get_attribute (container, entry)->data.start
                                - container->file,
                      .ordinal = ordinal,
                      .item = entry,
                      .is_unowned = use == NULL };
  guint *group = &opening->entry_groups[entry];

  if (use != NULL)
    set_name (&site, use->symbol);

  if (self->kinds[entry] == MLATTR_TENSOR_DENSE)
    describe_dense (opening, &self->types, &cursor, &site);
  else if (self->kinds[entry] != MLATTR_TENSOR_RESOURCE)
    describe_other (&self->types, &cursor, self->kinds[entry], &site);
  else
    {
      guint position = describe_resource (&self->types, &cursor, &site);
      MlattrRange key = position != G_MAXUINT ? mlattr_container_get_string (
                            container, mlattr_container_get_resource (container, position)->key)
                                              : (MlattrRange){ NULL };

      *group = 1;
      group = NULL;
      if (position != G_MAXUINT)
        self->is_taken[position] = TRUE;
      if (position != G_MAXUINT && !mlattr_is_elided_key (key.start, mlattr_range_get_size (key)))
        {
          set_name (&site, key);
          group = &opening->resource_groups[position];
        }
    }

  if (use != NULL)
    set_name (&site, use->location_name);
  if (damage != NULL)
    self->is_damaged[entry] = TRUE;
  mlattr_source_add_site (&self->source, &site, group);
}

static void
add_use (const MlattrUse *use, gpointer data)
{
  Opening *opening = data;
  guint entry = use->value.index;

  opening->self->n_uses++;
  if (opening->self->kinds[entry] != MLATTR_TENSOR_RESOURCE || opening->entry_groups[entry] == 0)
    add_site (opening, entry, use->ordinal, use);
}

static void
add_unowned (Opening *opening)
{
  MlattrBytecodeSource *self = opening->self;
  guint n_attributes = self->container.attributes->len, parts[2];

  for (guint i = 0; i < n_attributes; i++)
    if (self->kinds[i] == MLATTR_TENSOR_SPARSE
        && mlattr_get_sparse_parts (&self->container, i, parts))
      for (int j = 0; j < 2; j++)
        if (self->kinds[parts[j]] != MLATTR_TENSOR_SPARSE)
          opening->entry_groups[parts[j]] = 1;

  for (guint i = 0; i < n_attributes; i++)
    if (self->kinds[i] != MLATTR_TENSOR_NONE && opening->entry_groups[i] == 0)
      add_site (opening, i, self->n_uses + i, NULL);
}

static void
source_clear (MlattrSource *source)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;

  mlattr_decoder_clear (&self->types);
  mlattr_container_clear (&self->container);
  g_clear_pointer (&self->keys, g_hash_table_unref);
  g_free (self->kinds);
  g_free (self->is_damaged);
  g_free (self->is_taken);
}

static MlattrElementsAttr *
source_decode (MlattrSource *source, guint index, GError **error)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  const MlattrSite *site = mlattr_source_get_site (source, index);
  GError *failure = NULL;
  MlattrCursor cursor = read_fields (&self->container, site->item, &failure);
  g_auto (MlattrDecoder) decoder;

  mlattr_decoder_init (&decoder, &self->container);
  decoder.earlier = self->types.values;

  MlattrElementsAttr *value =
      mlattr_decoder_get (&decoder, &cursor, site->item, MLATTR_TYPE_ELEMENTS_ATTR);
  return mlattr_pass_error (failure, error) ? g_object_ref (value) : NULL;
}

static gboolean
source_check (MlattrSource *source, guint index, GError **error)
{
  if (!((MlattrBytecodeSource *) source)->is_damaged[mlattr_source_get_site (source, index)->item])
    return TRUE;

  g_autoptr (MlattrElementsAttr) value = source_decode (source, index, error);
  return value != NULL
         && mlattr_fail (error, DAMAGED,
                         "byte %" G_GUINT64_FORMAT ": the constant's type cannot be read",
                         mlattr_source_get_site (source, index)->offset);
}

guint
mlattr_bytecode_source_get_resource (MlattrBytecodeSource *self, guint index)
{
  g_autoptr (GError) ruled_out = NULL; /* a damaged constant cannot be edited */
  MlattrCursor cursor = read_fields (
      &self->container, mlattr_source_get_site (&self->source, index)->item, &ruled_out);
  guint position;

  mlattr_cursor_read (&cursor);
  mlattr_container_read_handle (&self->container, &cursor, &position);
  return position;
}

static GBytes *
source_slice_stored (MlattrSource *source, guint index)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  const MlattrSite *site = mlattr_source_get_site (source, index);
  MlattrRange range =
      site->storage == MLATTR_STORAGE_RESOURCE && self->kinds[site->item] == MLATTR_TENSOR_RESOURCE
          ? mlattr_container_get_resource (&self->container,
                                           mlattr_bytecode_source_get_resource (self, index))
                ->data
          : mlattr_container_get_attribute (&self->container, site->item)->data;

  return mlattr_container_slice (&self->container, range.start, range.end);
}

static MlattrStringAttr *
source_dup_key (MlattrSource *source, guint index, guint *alignment)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  const MlattrResource *resource = mlattr_container_get_resource (
      &self->container, mlattr_bytecode_source_get_resource (self, index));

  *alignment = resource->alignment;
  return mlattr_container_dup_string (&self->container, resource->key);
}

gboolean
mlattr_bytecode_source_find_key (MlattrBytecodeSource *self, MlattrStringAttr *key, guint *position)
{
  const MlattrContainer *container = &self->container;

  if (g_once_init_enter (&self->keys))
    {
      GHashTable *keys = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);

      for (guint i = container->n_external_resources; i < container->resources->len; i++)
        {
          const MlattrResource *resource = mlattr_container_get_resource (container, i);

          if (mlattr_container_get_dialect (container, resource->owner)->flavor
              == MLATTR_FLAVOR_BUILTIN)
            g_hash_table_insert (keys, mlattr_container_dup_string (container, resource->key),
                                 GUINT_TO_POINTER (i + 1));
        }
      g_once_init_leave (&self->keys, keys);
    }

  *position = GPOINTER_TO_UINT (g_hash_table_lookup (self->keys, key)) - 1;
  return *position != G_MAXUINT;
}

/* A key that was given up stays in the table, since handles must not move, and may be used again. */
static gboolean
source_has_key (MlattrSource *source, MlattrStringAttr *key)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  guint position;

  return mlattr_bytecode_source_find_key (self, key, &position)
         && (self->is_taken[position]
             || mlattr_range_get_size (
                    mlattr_container_get_resource (&self->container, position)->data)
                    > 0);
}

static MlattrOperation *
source_read_root (MlattrSource *source, GError **error)
{
  return mlattr_read_operations (&((MlattrBytecodeSource *) source)->container, error);
}

MlattrSource *
mlattr_bytecode_source_new (GBytes *bytes, GError **error)
{
  static const MlattrSourceClass klass = {
    .format = MLATTR_FILE_FORMAT_BYTECODE,
    .clear = source_clear,
    .check = source_check,
    .decode = source_decode,
    .slice_stored = source_slice_stored,
    .read_root = source_read_root,
    .dup_key = source_dup_key,
    .has_key = source_has_key,
    .check_edit = mlattr_bytecode_source_check_edit,
    .write = mlattr_bytecode_source_write,
    .find_leftovers = mlattr_bytecode_source_find_leftovers,
  };
  g_autoptr (MlattrSource) source =
      mlattr_source_new (&klass, sizeof (MlattrBytecodeSource), bytes);
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;

  if (!mlattr_container_open (&self->container, bytes, error))
    return NULL;

  g_autofree guint *entry_groups = g_new0 (guint, self->container.attributes->len);
  g_autofree guint *resource_groups = g_new0 (guint, self->container.resources->len);
  Opening opening = { self, entry_groups, resource_groups };

  mlattr_decoder_init (&self->types, &self->container);
  self->kinds = mlattr_classify_tensors (&self->container);
  self->is_damaged = g_malloc0 (self->container.attributes->len);
  self->is_taken = g_malloc0 (self->container.resources->len);
  if (!mlattr_visit_uses (&self->container, self->kinds, add_use, &opening, error))
    return NULL;

  add_unowned (&opening);
  return g_steal_pointer (&source);
}
