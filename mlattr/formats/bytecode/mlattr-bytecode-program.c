/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

#include <mlattr/source/mlattr-program-private.h>

/* The regions of one operation. Numbers are positions in the reader's `values`. */
typedef struct
{
  guint operation;
  guint scope_start; /* the value that an operand 0 means */
  guint region_start;
  guint next_value;
} Frame;

typedef struct
{
  guint value; /* in `makers` */
  guint taker;
} Use;

typedef struct
{
  MlattrBytecodeSource *source;
  MlattrProgram *program;
  MlattrWalker walker;
  MlattrInventory inventory;
  guint next_place;
  MlattrRange last_attribute;
  const char *last_attribute_text;

  GArray *frames;
  GArray *values; /* those of the open regions, each as a position in `makers` */
  GArray *makers; /* for every value of the file: its operation, or MLATTR_NO_INDEX */
  GArray *uses;   /* kept to the end, since one may precede its definition */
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
  return mlattr_program_intern (self->program, text.start, mlattr_range_get_size (text));
}

/* Nearly all tensors are in an attribute of one name. */
static const char *
get_attribute_name (Reader *self, MlattrRange name)
{
  if (name.start != self->last_attribute.start || name.end != self->last_attribute.end)
    {
      self->last_attribute = name;
      self->last_attribute_text = intern (self, name);
    }
  return self->last_attribute_text;
}

static void
read_attributes (Reader *self, guint operation)
{
  MlattrInventory *inventory = &self->inventory;

  mlattr_inventory_take (inventory, &self->walker);
  mlattr_program_get_operation (self->program, operation)->symbol =
      intern (self, inventory->symbol);
  for (guint i = 0; i < inventory->uses->len; i++)
    {
      const MlattrPlace *place =
          mlattr_bytecode_source_get_place (self->source, self->next_place++);
      const char *attribute =
          get_attribute_name (self, mlattr_inventory_get_use (inventory, i)->attribute);

      for (guint j = 0; j < mlattr_bytecode_source_count_literals (self->source, place->entry); j++)
        mlattr_program_add_holding (self->program, place->first_record + j, operation, attribute);
    }
  for (guint i = 0; i < inventory->references->len; i++)
    mlattr_program_add_reference (
        self->program, operation,
        intern (self, g_array_index (inventory->references, MlattrRange, i)));
}

static void
define_values (Reader *self, guint count, guint maker)
{
  Frame *frame = get_frame (self);

  for (guint i = 0; i < count && frame->next_value < self->values->len; i++)
    {
      guint value = g_array_index (self->values, guint, frame->next_value++);

      g_array_index (self->makers, guint, value) = maker;
    }
}

static void
use_values (Reader *self, guint taker)
{
  MlattrIndexList operands = self->walker.operation.operands;
  MlattrCursor list = mlattr_walker_read_list (&self->walker, operands);

  for (guint i = 0; i < operands.count; i++)
    {
      guint64 position = get_frame (self)->scope_start + mlattr_cursor_read (&list);

      if (position < self->values->len)
        g_array_append_val (self->uses,
                            ((Use){ g_array_index (self->values, guint, position), taker }));
    }
}

static void
read_operation (Reader *self)
{
  const MlattrOperationRecord *record = &self->walker.operation;
  guint index = mlattr_program_add_operation (
      self->program, mlattr_bytecode_source_get_operation_name (self->source, record->name),
      get_frame (self)->operation);
  MlattrProgramOperation *operation = mlattr_program_get_operation (self->program, index);

  operation->location = record->location + 1;
  operation->has_operands = record->operands.count > 0;
  operation->has_results = record->result_types.count > 0;
  if (operation->has_results)
    {
      MlattrCursor types = mlattr_walker_read_list (&self->walker, record->result_types);

      operation->result_type = mlattr_cursor_read (&types) + 1;
    }

  read_attributes (self, index);
  use_values (self, index);
  define_values (self, record->result_types.count, index);
  if (record->n_regions == 0)
    return;

  guint start = self->values->len;
  Frame frame = {
    .operation = index,
    .scope_start = record->is_isolated ? start : get_frame (self)->scope_start,
    .region_start = start,
  };
  g_array_append_val (self->frames, frame);
}

static void
begin_region (Reader *self)
{
  Frame *frame = get_frame (self);
  guint nobody = MLATTR_NO_INDEX;

  frame->next_value = frame->region_start;
  g_array_set_size (self->values, frame->region_start);
  for (guint i = 0; i < self->walker.n_values; i++)
    {
      g_array_append_val (self->values, self->makers->len);
      g_array_append_val (self->makers, nobody);
    }
}

static void
read_operations (Reader *self)
{
  g_array_append_val (self->frames, ((Frame){ .operation = MLATTR_NO_INDEX }));
  for (MlattrStep step; (step = mlattr_walker_next (&self->walker)) != MLATTR_STEP_DONE;)
    {
      if (step == MLATTR_STEP_OPERATION)
        read_operation (self);
      else if (step == MLATTR_STEP_REGION)
        begin_region (self);
      else if (step == MLATTR_STEP_BLOCK)
        define_values (self, self->walker.arguments.count, MLATTR_NO_INDEX);
      else
        {
          g_array_set_size (self->values, get_frame (self)->region_start);
          g_array_set_size (self->frames, self->frames->len - 1);
        }
    }

  for (guint i = 0; i < self->uses->len; i++)
    {
      Use use = g_array_index (self->uses, Use, i);
      guint maker = g_array_index (self->makers, guint, use.value);

      if (maker != MLATTR_NO_INDEX)
        mlattr_program_add_flow (self->program, maker, use.taker);
    }
}

static gpointer
read_value_at (gpointer decoder, guint chunk, guint64 at, GType class)
{
  const MlattrContainer *container = ((MlattrDecoder *) decoder)->container;
  g_autoptr (GError) damage = NULL;
  MlattrCursor cursor = mlattr_container_read (container, container->header, &damage);
  gpointer value = mlattr_decoder_get (decoder, &cursor, at, class);

  return value != NULL ? g_object_ref (value) : NULL;
}

static void
decoder_free (gpointer decoder)
{
  mlattr_decoder_clear (decoder);
  g_free (decoder);
}

void
mlattr_bytecode_source_read_program (MlattrSource *source, MlattrProgram *program)
{
  MlattrBytecodeSource *bytecode = (MlattrBytecodeSource *) source;
  g_autoptr (GError) ruled_out = NULL; /* the file was walked when it was opened */
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) makers = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) uses = g_array_new (FALSE, FALSE, sizeof (Use));
  Reader self = {
    .source = bytecode,
    .program = program,
    .frames = frames,
    .values = values,
    .makers = makers,
    .uses = uses,
  };

  mlattr_walker_init (&self.walker, &bytecode->container, &ruled_out);
  mlattr_inventory_init (&self.inventory, &bytecode->container, bytecode->kinds);
  read_operations (&self);
  mlattr_inventory_clear (&self.inventory);
  mlattr_walker_clear (&self.walker);

  MlattrDecoder *decoder = g_new (MlattrDecoder, 1);
  mlattr_decoder_init (decoder, &bytecode->container);
  decoder->earlier = bytecode->types.values;
  program->reader = (MlattrValueReader){
    .read = read_value_at,
    .state = decoder,
    .free_state = decoder_free,
  };
}
