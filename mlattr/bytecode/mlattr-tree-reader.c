/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-tree-reader-private.h>

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>
#include <mlattr/bytecode/mlattr-properties-private.h>
#include <mlattr/ir/mlattr-tree-private.h>
#include <mlattr/values/mlattr-opaque-private.h>

/* The regions of one operation. Numbers are positions in the reader's `values`. */
typedef struct
{
  MlattrOperation *operation;
  MlattrRegion *region;
  MlattrBlock *block;
  guint scope_start; /* the value that an operand 0 means */
  guint region_start;
  guint next_value;
} Frame;

typedef struct
{
  MlattrDecoder *decoder;
  MlattrWalker walker;
  GArray *frames;
  GPtrArray *values; /* of the open regions; made ahead, as a use may precede its definition */
  GPtrArray *names;  /* of operations, made on first need */
} Reader;

static void
reader_clear (Reader *self)
{
  mlattr_walker_clear (&self->walker);
  g_array_unref (self->frames);
  g_ptr_array_unref (self->values);
  g_ptr_array_unref (self->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static Frame *
get_frame (Reader *self)
{
  return &g_array_index (self->frames, Frame, self->frames->len - 1);
}

static gpointer
get_entry (Reader *self, guint index, GType class)
{
  return mlattr_decoder_get (self->decoder, &self->walker.cursor, index, class);
}

static MlattrSsaValue *
define_value (Reader *self)
{
  guint position = mlattr_cursor_check_index (&self->walker.cursor, get_frame (self)->next_value++,
                                              self->values->len, "value");

  return mlattr_cursor_is_ok (&self->walker.cursor) ? self->values->pdata[position] : NULL;
}

static void
read_properties (Reader *self, MlattrOperation *operation, const MlattrDialect *dialect)
{
  const MlattrContainer *container = self->decoder->container;
  MlattrProperties properties;

  if (!mlattr_read_properties (container, &self->walker.operation, &properties))
    {
      MlattrRange blob = g_array_index (container->properties, MlattrRange,
                                        self->walker.operation.properties.index);
      g_autoptr (GBytes) bytes = mlattr_container_slice (container, blob.start, blob.end);
      g_autoptr (MlattrStringAttr) name = mlattr_container_dup_string (container, dialect->name);

      operation->properties =
          (MlattrAttribute *) mlattr_opaque_attr_new_encoded (name, bytes, NULL);
      operation->obstacle = MLATTR_UNNAMED_PROPERTIES;
    }
  else
    {
      operation->properties =
          mlattr_decode_properties (self->decoder, &self->walker.cursor, &properties);
      if (!properties.is_certain)
        operation->obstacle = MLATTR_UNCERTAIN_PROPERTIES;
    }
  operation->has_unread_properties = operation->obstacle != NULL;
}

static void
read_links (Reader *self, MlattrOperation *operation)
{
  const MlattrOperationRecord *record = &self->walker.operation;
  Frame *frame = get_frame (self);
  MlattrCursor list = mlattr_walker_read_list (&self->walker, record->operands);

  for (guint i = 0; i < record->operands.count; i++)
    {
      guint position =
          frame->scope_start
          + mlattr_cursor_read_index (&list, self->values->len - frame->scope_start, "value");

      if (!mlattr_cursor_is_ok (&list))
        return;
      mlattr_list_add (&operation->operands, self->values->pdata[position]);
    }

  list = mlattr_walker_read_list (&self->walker, record->successors);
  for (guint i = 0; i < record->successors.count; i++)
    {
      guint position = mlattr_cursor_read_index (&list, frame->region->blocks->len, "block");

      mlattr_operation_add_successor (operation, frame->region->blocks->pdata[position], NULL);
    }

  list = mlattr_walker_read_list (&self->walker, record->result_types);
  for (guint i = 0; i < record->result_types.count; i++)
    {
      MlattrType *type = mlattr_decoder_read (self->decoder, &list, MLATTR_TYPE_TYPE);
      MlattrSsaValue *result = define_value (self);

      if (result == NULL)
        return;
      mlattr_operation_add_result (operation, result, type);
    }
}

/* Version 1 of func, from MLIR 24 on, only adds a property that the table has. */
static gboolean
is_known_func_version (const MlattrContainer *container, const MlattrDialect *dialect)
{
  MlattrRange rest = dialect->version;
  guint64 version;

  return mlattr_range_is (mlattr_container_get_string (container, dialect->name), "func")
         && mlattr_range_take_varint (&rest, &version) && rest.start == rest.end && version <= 1;
}

/* The dialects that have a codec note their version, but no reader acts on it. */
gboolean
mlattr_has_unknown_version (const MlattrContainer *container, guint operation_name)
{
  guint number = mlattr_container_get_operation_name (container, operation_name)->dialect;
  const MlattrDialect *dialect = mlattr_container_get_dialect (container, number);

  return dialect->version.start != NULL && mlattr_codec_find (container, number) == NULL
         && !is_known_func_version (container, dialect);
}

static const char *
find_dialect_obstacle (const MlattrContainer *container, guint name, const MlattrDialect *dialect)
{
  if (dialect->flavor == MLATTR_FLAVOR_VHLO)
    return "a tree has builtin attributes and types in place of VHLO's own; print the document "
           "instead";
  return mlattr_has_unknown_version (container, name) ? MLATTR_DIALECT_VERSION : NULL;
}

static void
read_operation (Reader *self)
{
  const MlattrContainer *container = self->decoder->container;
  const MlattrOperationRecord *record = &self->walker.operation;
  const MlattrDialect *dialect = mlattr_container_get_dialect (
      container, mlattr_container_get_operation_name (container, record->name)->dialect);
  gpointer *name = &self->names->pdata[record->name];

  if (*name == NULL)
    *name = mlattr_container_dup_operation_name (container, record->name);

  g_autoptr (MlattrOperation) operation = mlattr_cursor_made (
      &self->walker.cursor, mlattr_operation_new_empty (*name, self->walker.cursor.error));
  MlattrLocation *location = get_entry (self, record->location, MLATTR_TYPE_LOCATION);
  if (operation == NULL || location == NULL)
    return;

  mlattr_block_attach_operation (get_frame (self)->block, operation);
  g_set_object (&operation->location, location);
  if (record->dictionary.at.start != NULL)
    g_set_object (&operation->attributes,
                  get_entry (self, record->dictionary.index, MLATTR_TYPE_DICTIONARY_ATTR));
  if (record->properties.at.start != NULL)
    read_properties (self, operation, dialect);
  if (operation->obstacle == NULL)
    operation->obstacle = find_dialect_obstacle (container, record->name, dialect);
  read_links (self, operation);

  if (record->n_regions == 0)
    return;

  guint start = self->values->len;
  Frame frame = { operation,
                  .scope_start = record->is_isolated ? start : get_frame (self)->scope_start,
                  .region_start = start, .next_value = start };
  g_array_append_val (self->frames, frame);
}

static void
end_region (Reader *self)
{
  Frame *frame = get_frame (self);

  if (frame->next_value != self->values->len)
    mlattr_cursor_set_error (&self->walker.cursor, "a region defines fewer values than it claims");
  g_ptr_array_set_size (self->values, frame->region_start);
  frame->next_value = frame->region_start;
}

static void
begin_region (Reader *self)
{
  Frame *frame = get_frame (self);

  end_region (self);
  frame->region = mlattr_operation_add_region (frame->operation, NULL);
  frame->block = NULL;
  for (guint i = 0; i < self->walker.n_blocks; i++)
    mlattr_region_add_block (frame->region, NULL);
  for (guint i = 0; i < self->walker.n_values; i++)
    g_ptr_array_add (self->values, g_object_new (MLATTR_TYPE_SSA_VALUE, NULL));
}

static void
begin_block (Reader *self)
{
  Frame *frame = get_frame (self);
  MlattrCursor list = mlattr_walker_read_list (&self->walker, self->walker.arguments);

  frame->block =
      frame->region->blocks->pdata[frame->block != NULL ? frame->block->position + 1 : 0];
  for (guint i = 0; i < self->walker.arguments.count; i++)
    {
      guint type_index, location_index;
      gboolean has_location =
          mlattr_read_argument (self->decoder->container, &list, &type_index, &location_index);
      MlattrType *type = get_entry (self, type_index, MLATTR_TYPE_TYPE);
      MlattrLocation *location =
          has_location ? get_entry (self, location_index, MLATTR_TYPE_LOCATION) : NULL;
      MlattrSsaValue *argument = define_value (self);

      if (argument == NULL)
        return;
      mlattr_block_attach_argument (frame->block, argument, type, location);
    }
}

gboolean
mlattr_has_foreign_resources (const MlattrContainer *container)
{
  for (guint i = 0; i < container->resources->len; i++)
    if (!mlattr_is_builtin_resource (container, i))
      return TRUE;
  return FALSE;
}

MlattrOperation *
mlattr_read_operations (MlattrDecoder *decoder, GError **error)
{
  const MlattrContainer *container = decoder->container;
  g_autoptr (MlattrRegion) top = g_object_new (MLATTR_TYPE_REGION, NULL);
  MlattrBlock *top_block = mlattr_region_add_block (top, NULL);
  GError *failure = NULL;
  g_auto (Reader) self = {
    .decoder = decoder,
    .frames = g_array_new (FALSE, FALSE, sizeof (Frame)),
    .values = g_ptr_array_new_with_free_func (g_object_unref),
    .names = g_ptr_array_new_with_free_func (mlattr_unref_if_set),
  };

  mlattr_walker_init (&self.walker, container, &failure);
  g_ptr_array_set_size (self.names, container->operation_names->len);
  g_array_append_val (self.frames, ((Frame){ .region = top }));

  for (MlattrStep step; (step = mlattr_walker_next (&self.walker)) != MLATTR_STEP_DONE;)
    {
      if (step == MLATTR_STEP_OPERATION)
        read_operation (&self);
      else if (step == MLATTR_STEP_REGION)
        begin_region (&self);
      else if (step == MLATTR_STEP_BLOCK)
        begin_block (&self);
      else
        {
          end_region (&self);
          g_array_set_size (self.frames, self.frames->len - 1);
        }
    }

  if (mlattr_list_length (top_block->operations) != 1)
    mlattr_cursor_set_error (&self.walker.cursor, "expected one operation at the top of the file");
  if (!mlattr_pass_error (failure, error))
    return NULL;

  MlattrOperation *root = mlattr_block_take_only_operation (top_block);
  if (root->obstacle == NULL && mlattr_has_foreign_resources (container))
    root->obstacle = MLATTR_FOREIGN_RESOURCES;
  return root;
}
