/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>

/* The tensor uses of a source are in the order in which an inventory finds them, so a counter is
 * enough to match the two. */
typedef struct
{
  MlattrBytecodeSource *source;
  guint next_use;

  /* Nearly all tensors are in attributes of the same name, so the last name is cached. */
  MlattrRange last_attribute;
  const char *last_attribute_text;
} UseReader;

static const char *
intern_attribute (UseReader *self, MlattrProgramFile *file, MlattrRange name)
{
  if (name.start == name.end)
    return NULL;

  if (name.start != self->last_attribute.start || name.end != self->last_attribute.end)
    {
      self->last_attribute = name;
      self->last_attribute_text =
          mlattr_program_file_intern (file, name.start, mlattr_range_get_size (name));
    }
  return self->last_attribute_text;
}

static void
add_references (gpointer data,
                MlattrProgramFile *file,
                guint operation,
                const MlattrInventory *inventory)
{
  UseReader *self = data;

  for (guint i = 0; i < inventory->uses->len; i++)
    {
      const MlattrTensorUse *tensor_use =
          mlattr_bytecode_source_get_tensor_use (self->source, self->next_use++);
      MlattrConstantReference reference = {
        .record = tensor_use->first_record,
        .operation = operation,
        .attribute =
            intern_attribute (self, file, mlattr_inventory_get_use (inventory, i)->attribute),
      };

      for (guint n = mlattr_bytecode_source_count_literals (self->source, tensor_use->entry); n > 0;
           n--, reference.record++)
        g_array_append_val (file->constants, reference);
    }
}

MlattrProgram *
mlattr_bytecode_source_read_program (MlattrSource *source)
{
  UseReader reader = { .source = (MlattrBytecodeSource *) source };

  return mlattr_read_bytecode_program (&reader.source->container, reader.source->kinds,
                                       add_references, &reader);
}

gboolean
mlattr_bytecode_source_write_program (MlattrRevision *revision,
                                      MlattrProgram *program,
                                      guint operation,
                                      MlattrSink *sink,
                                      GError **error)
{
  return mlattr_write_over_tables (program, sink, error);
}
