/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>

#include <mlattr/base/mlattr-memory-private.h>

/* Most operations take more bytes of the file than this, which gives an estimate of their
 * number. */
#define TYPICAL_OPERATION_SIZE 8
#define MAX_RESERVED_OPERATIONS (1 << 20)

/* A frame describes an operation whose regions are being read. */
typedef struct
{
  guint operation;
  guint region;
  guint block;
  guint first_block; /* a region's blocks are made ahead, as a branch may precede its target */
  guint n_blocks;
  guint scope_start;  /* in `visible`: the value that an operand 0 means */
  guint region_start; /* in `visible` */
  guint next_value;
  guint end_value;
} Frame;

typedef struct
{
  MlattrProgram *program;
  MlattrBytecodeFile *file;
  MlattrWalker walker;
  MlattrInventory inventory;
  MlattrTensorsFunc func;
  gpointer func_data;

  GArray *frames;
  GArray *visible;          /* the values of the open regions */
  guint *latest_properties; /* for each blob: 1 + the last entry that has it, or 0 */
} Reader;

static Frame *
get_frame (Reader *self)
{
  return &g_array_index (self->frames, Frame, self->frames->len - 1);
}

static const char *
intern (Reader *self, MlattrRange text)
{
  if (text.start == text.end)
    return NULL;
  return mlattr_program_file_intern (&self->file->file, text.start, mlattr_range_get_size (text));
}

static guint
find_properties (Reader *self, const MlattrOperationRecord *record)
{
  MlattrPropertiesEntry key = { record->properties.index, record->name, record->operands.count,
                                record->result_types.count };
  guint *latest = &self->latest_properties[key.blob];
  GArray *entries = self->file->properties;

  if (*latest == 0
      || memcmp (&g_array_index (entries, MlattrPropertiesEntry, *latest - 1), &key, sizeof key)
             != 0)
    *latest = g_array_append_val (entries, key)->len;
  return self->file->first_properties + *latest - 1;
}

static void
read_attributes (Reader *self, guint id)
{
  const MlattrOperationRecord *record = &self->walker.operation;
  MlattrOperationData *operation = mlattr_program_get_operation (self->program, id);
  MlattrInventory *inventory = &self->inventory;

  if (record->properties.at.start == NULL && record->dictionary.at.start == NULL)
    return;

  if (record->properties.at.start != NULL)
    operation->properties = find_properties (self, record);
  if (record->dictionary.at.start != NULL)
    {
      operation->attributes = record->dictionary.index;
      g_array_append_val (self->file->dictionaries, operation->attributes);
    }

  mlattr_inventory_scan (inventory, &self->walker);
  operation->symbol = intern (self, inventory->symbol);
  if (inventory->uses->len > 0)
    self->func (self->func_data, &self->file->file, id, inventory);
  for (guint i = 0; i < inventory->references->len; i++)
    {
      MlattrSymbolUse use = { id, intern (self,
                                          g_array_index (inventory->references, MlattrRange, i)) };

      if (use.symbol != NULL)
        g_array_append_val (self->file->file.symbol_uses, use);
    }
}

/* Gives the first of the region's next @count values, or MLATTR_NO_INDEX after a failure. */
static guint
define_values (Reader *self, guint count)
{
  Frame *frame = get_frame (self);

  if (count > frame->end_value - frame->next_value)
    {
      mlattr_cursor_set_error (&self->walker.cursor, "a region defines more values than it claims");
      return MLATTR_NO_INDEX;
    }
  frame->next_value += count;
  return frame->next_value - count;
}

static void
read_links (Reader *self, guint id)
{
  const MlattrOperationRecord *record = &self->walker.operation;
  const Frame *frame = get_frame (self);

  MlattrCursor list = mlattr_walker_read_list (&self->walker, record->operands);
  for (guint i = 0; i < record->operands.count; i++)
    {
      guint position =
          mlattr_cursor_read_index (&list, self->visible->len - frame->scope_start, "value");

      if (!mlattr_cursor_is_ok (&list))
        return;
      mlattr_program_add_operand (
          self->program, id, g_array_index (self->visible, guint, frame->scope_start + position));
    }

  list = mlattr_walker_read_list (&self->walker, record->successors);
  for (guint i = 0; i < record->successors.count; i++)
    {
      guint position = mlattr_cursor_read_index (&list, frame->n_blocks, "block");

      if (!mlattr_cursor_is_ok (&list))
        return;
      mlattr_program_add_successor (self->program, id, frame->first_block + position);
    }

  guint first = define_values (self, record->result_types.count);
  if (first == MLATTR_NO_INDEX)
    return;

  mlattr_program_link_results (self->program, id, first, record->result_types.count);
  list = mlattr_walker_read_list (&self->walker, record->result_types);
  for (guint i = 0; i < record->result_types.count; i++)
    mlattr_program_get_value (self->program, first + i)->type =
        self->file->first_type + mlattr_cursor_read (&list);
}

static void
read_operation (Reader *self)
{
  const MlattrOperationRecord *record = &self->walker.operation;
  guint id = mlattr_program_add_operation (self->program, record->name);
  MlattrOperationData *operation = mlattr_program_get_operation (self->program, id);

  operation->location = record->location;
  operation->has_own_scope = record->is_isolated;
  mlattr_program_link_operation (self->program, id, get_frame (self)->block, MLATTR_NO_INDEX);
  read_attributes (self, id);
  read_links (self, id);
  if (record->n_regions == 0)
    return;

  Frame frame = {
    .operation = id,
    .scope_start = record->is_isolated ? self->visible->len : get_frame (self)->scope_start,
    .region_start = self->visible->len,
  };
  g_array_append_val (self->frames, frame);
}

static void
read_block (Reader *self)
{
  Frame *frame = get_frame (self);
  MlattrCursor list = mlattr_walker_read_list (&self->walker, self->walker.arguments);
  guint first = define_values (self, self->walker.arguments.count);

  frame->block =
      frame->first_block + mlattr_program_get_region (self->program, frame->region)->n_blocks;
  mlattr_program_link_block (self->program, frame->region, frame->block);
  for (guint i = 0; first != MLATTR_NO_INDEX && i < self->walker.arguments.count; i++)
    {
      MlattrValueData *argument = mlattr_program_get_value (self->program, first + i);
      guint type, location;

      if (mlattr_read_argument (&self->file->container, &list, &type, &location))
        argument->location = location;
      argument->type = self->file->first_type + type;
      mlattr_program_link_argument (self->program, frame->block, first + i);
    }
}

static void
end_region (Reader *self)
{
  const Frame *frame = get_frame (self);

  if (frame->next_value != frame->end_value)
    mlattr_cursor_set_error (&self->walker.cursor, "a region defines fewer values than it claims");
  g_array_set_size (self->visible, frame->region_start);
}

static void
begin_region (Reader *self, guint n_blocks, guint n_values)
{
  Frame *frame = get_frame (self);

  end_region (self);
  if (n_values > G_MAXINT - self->program->values->len)
    mlattr_cursor_set_error (&self->walker.cursor, "the file has more than %d values", G_MAXINT);
  if (!mlattr_cursor_is_ok (&self->walker.cursor))
    return;

  frame->region = mlattr_program_add_region (self->program, frame->operation);
  frame->first_block = self->program->blocks->len;
  frame->n_blocks = n_blocks;
  for (guint i = 0; i < n_blocks; i++)
    mlattr_program_add_block (self->program);

  frame->next_value = mlattr_program_add_values (self->program, n_values);
  frame->end_value = frame->next_value + n_values;
  g_array_set_size (self->visible, frame->region_start + n_values);
  for (guint i = 0; i < n_values; i++)
    g_array_index (self->visible, guint, frame->region_start + i) = frame->next_value + i;
}

static void
read_operations (Reader *self)
{
  g_array_append_val (self->frames, ((Frame){ .operation = MLATTR_NO_INDEX }));
  begin_region (self, 1, 0);
  for (MlattrStep step; (step = mlattr_walker_next (&self->walker)) != MLATTR_STEP_DONE;)
    {
      if (step == MLATTR_STEP_OPERATION)
        read_operation (self);
      else if (step == MLATTR_STEP_REGION)
        begin_region (self, self->walker.n_blocks, self->walker.n_values);
      else if (step == MLATTR_STEP_BLOCK)
        read_block (self);
      else
        {
          end_region (self);
          g_array_set_size (self->frames, self->frames->len - 1);
        }
    }

  if (mlattr_program_get_block (self->program, 0)->n_operations != 1)
    mlattr_cursor_set_error (&self->walker.cursor, "expected one operation at the top of the file");
}

static gboolean
has_foreign_resources (const MlattrContainer *container)
{
  for (guint i = 0; i < container->resources->len; i++)
    if (!mlattr_is_builtin_resource (container, i))
      return TRUE;
  return FALSE;
}

MlattrProgram *
mlattr_read_bytecode_program (const MlattrContainer *container,
                              const guint8 *kinds,
                              MlattrTensorsFunc func,
                              gpointer data)
{
  g_autofree guint8 *no_tensors = kinds == NULL ? g_malloc0 (container->attributes->len) : NULL;
  g_autofree guint *latest_properties = g_new0 (guint, container->properties->len);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_autoptr (GArray) visible = g_array_new (FALSE, FALSE, sizeof (guint));
  MlattrProgram *program = mlattr_program_new ();
  Reader self = {
    .program = program,
    .file = mlattr_bytecode_file_new (container),
    .func = func,
    .func_data = data,
    .frames = frames,
    .visible = visible,
    .latest_properties = latest_properties,
  };

  for (guint i = 0; i < container->operation_names->len; i++)
    {
      g_autoptr (MlattrStringAttr) name = mlattr_container_dup_operation_name (container, i);

      mlattr_program_add_name (program, name);
    }

  gsize n_expected =
      mlattr_range_get_size (container->sections[MLATTR_SECTION_IR]) / TYPICAL_OPERATION_SIZE;
  g_array_set_size (
      mlattr_array_grow (program->operations, MIN (n_expected, MAX_RESERVED_OPERATIONS)), 0);

  mlattr_walker_init (&self.walker, &self.file->container, &self.file->file.error);
  mlattr_inventory_init (&self.inventory, &self.file->container,
                         kinds != NULL ? kinds : no_tensors);
  read_operations (&self);
  mlattr_inventory_clear (&self.inventory);
  mlattr_walker_clear (&self.walker);
  if (self.file->file.error != NULL)
    self.file->file.damage = g_error_copy (self.file->file.error);

  g_set_object (&program->layouts, container->layouts);
  self.file->file.n_entries = self.file->first_properties + self.file->properties->len;
  mlattr_program_end_reading (program, &self.file->file, TRUE);
  if (has_foreign_resources (container))
    mlattr_program_get_operation (program, program->root)->root_portability =
        MLATTR_ROOT_HAS_FOREIGN_RESOURCES;
  return program;
}
