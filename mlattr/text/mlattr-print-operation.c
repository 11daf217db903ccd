/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-operation-text.h>

#include <mlattr/text/mlattr-print-operation-private.h>
#include <mlattr/values/types/mlattr-list-types.h>

/**
 * SECTION:mlattr-operation-text
 * @title: Operations as text
 * @short_description: Parse and print the operations of an .mlir file
 *
 * Text is MLIR's generic form, which any release reads, and the custom forms of a few common
 * operations. Aliases, locations and the resource section are read and written.
 */

/* Beyond this, indentation would make the text of a deep tree grow with the square of its size. */
#define MAX_INDENT 64

static void
write_text (MlattrOperationPrinter *self, const char *text)
{
  mlattr_print_text (&self->printer, text);
}

static void
indent (MlattrOperationPrinter *self, guint depth)
{
  for (guint i = 0; i < MIN (depth, MAX_INDENT); i++)
    write_text (self, "  ");
}

void
mlattr_print_types_of (MlattrOperationPrinter *self, GPtrArray *values)
{
  for (guint i = 0; i < mlattr_list_length (values); i++)
    {
      write_text (self, i > 0 ? ", " : "");
      mlattr_print (&self->printer, MLATTR_SSA_VALUE (values->pdata[i])->type);
    }
}

void
mlattr_print_trailing_location (MlattrOperationPrinter *self, MlattrLocation *location)
{
  if (!self->has_locations)
    return;

  write_text (self, " loc(");
  write_text (self, g_hash_table_lookup (self->aliases, location) ?: "unknown");
  write_text (self, ")");
}

static void
print_label (MlattrOperationPrinter *self, MlattrBlock *block)
{
  write_text (self, "^bb");
  mlattr_sink_write_unsigned (self->printer.sink, block->position);
}

static void
print_result_names (MlattrOperationPrinter *self, GPtrArray *results)
{
  const char *first = g_hash_table_lookup (self->names, results->pdata[0]);

  mlattr_sink_write (self->printer.sink, first, strcspn (first, "#"));
  if (results->len > 1)
    {
      write_text (self, ":");
      mlattr_sink_write_unsigned (self->printer.sink, results->len);
    }
  write_text (self, " = ");
}

static void
print_generic_head (MlattrOperationPrinter *self, MlattrOperation *operation)
{
  mlattr_print_string (&self->printer, operation->name);
  write_text (self, "(");
  mlattr_print_uses (self, operation->operands, 0, mlattr_list_length (operation->operands));
  write_text (self, ")");

  for (guint i = 0; i < mlattr_list_length (operation->successors); i++)
    {
      write_text (self, i > 0 ? ", " : "[");
      print_label (self, operation->successors->pdata[i]);
      write_text (self, i + 1 == operation->successors->len ? "]" : "");
    }
  if (operation->properties != NULL)
    {
      write_text (self, " <");
      mlattr_print_definition (&self->printer, operation->properties);
      write_text (self, ">");
    }
}

static void
print_generic_tail (MlattrOperationPrinter *self, MlattrOperation *operation)
{
  gboolean is_bare =
      mlattr_list_length (operation->results) == 1
      && !MLATTR_IS_FUNCTION_TYPE (MLATTR_SSA_VALUE (operation->results->pdata[0])->type);

  write_text (self, operation->regions != NULL ? ")" : "");
  if (operation->attributes != NULL
      && mlattr_dictionary_attr_get_n_entries (operation->attributes) > 0)
    {
      write_text (self, " ");
      mlattr_print_definition (&self->printer, operation->attributes);
    }
  write_text (self, " : (");
  mlattr_print_types_of (self, operation->operands);
  write_text (self, is_bare ? ") -> " : ") -> (");
  mlattr_print_types_of (self, operation->results);
  write_text (self, is_bare ? "" : ")");
}

static void
print_block_header (MlattrOperationPrinter *self, MlattrBlock *block, guint depth)
{
  indent (self, depth);
  print_label (self, block);
  for (guint i = 0; block->arguments != NULL && i < block->arguments->len; i++)
    {
      MlattrSsaValue *argument = block->arguments->pdata[i];

      write_text (self, i > 0 ? ", " : "(");
      mlattr_print_uses (self, block->arguments, i, 1);
      write_text (self, ": ");
      mlattr_print (&self->printer, argument->type);
      mlattr_print_trailing_location (self, mlattr_ssa_value_get_location (argument));
    }
  write_text (self, block->arguments != NULL ? "):\n" : ":\n");
}

/* @is_custom says for each open operation which form it has. */
static void
begin_operation (MlattrOperationPrinter *self, const MlattrTreeIter *iter, GByteArray *is_custom)
{
  MlattrOperation *operation = iter->operation;
  gboolean is_in_function =
      iter->depth > 0 && is_custom->data[iter->depth - 1]
      && mlattr_operation_is (mlattr_block_get_parent (operation->block), "func.func");

  indent (self, iter->depth);
  if (operation->results != NULL)
    print_result_names (self, operation->results);

  /* The signature of a function needs the names of its arguments. */
  if (operation->regions != NULL)
    mlattr_value_names_enter (self, operation->regions->pdata[0]);

  g_byte_array_set_size (is_custom, iter->depth + 1);
  is_custom->data[iter->depth] =
      !self->is_generic && mlattr_print_custom (self, operation, is_in_function);
  if (!is_custom->data[iter->depth])
    print_generic_head (self, operation);
}

static void
print_step (MlattrOperationPrinter *self,
            const MlattrTreeIter *iter,
            MlattrVisit visit,
            gboolean is_custom)
{
  MlattrOperation *operation = iter->operation;

  if (visit == MLATTR_VISIT_REGION)
    {
      gboolean is_first = iter->region == operation->regions->pdata[0];

      if (!is_first)
        mlattr_value_names_enter (self, iter->region);
      if (!is_custom)
        write_text (self, is_first ? " ({\n" : ", {\n");
      else if (iter->region->blocks != NULL)
        write_text (self, " {\n");
    }
  else if (visit == MLATTR_VISIT_BLOCK)
    {
      if (iter->block->position > 0
          || (!is_custom && (iter->block->arguments != NULL || iter->block->operations == NULL)))
        print_block_header (self, iter->block, iter->depth);
    }
  else if (visit == MLATTR_VISIT_REGION_END)
    {
      mlattr_value_names_leave (self);
      if (is_custom && iter->region->blocks == NULL)
        return;
      indent (self, iter->depth);
      write_text (self, "}");
    }
  else
    {
      if (!is_custom)
        print_generic_tail (self, operation);
      mlattr_print_trailing_location (self, operation->location);
      write_text (self, "\n");
    }
}

static void
print_tree (MlattrOperationPrinter *self, MlattrOperation *root)
{
  g_autoptr (GByteArray) is_custom = g_byte_array_new ();
  g_auto (MlattrTreeIter) iter;

  mlattr_tree_iter_init (&iter, root);
  for (MlattrVisit visit; !mlattr_printer_is_done (&self->printer)
                          && (visit = mlattr_tree_iter_next (&iter)) != MLATTR_VISIT_DONE;)
    {
      if (visit == MLATTR_VISIT_OPERATION)
        begin_operation (self, &iter, is_custom);
      else
        print_step (self, &iter, visit, is_custom->data[iter.depth]);
    }
}

static void
print_resources (MlattrPrinter *printer, GPtrArray *resources)
{
  for (guint i = resources->len; i-- > 0;)
    if (mlattr_dense_resource_elements_attr_get_raw_data (resources->pdata[i]) == NULL)
      g_ptr_array_remove_index (resources, i);
  for (guint i = 0; i < resources->len; i++)
    mlattr_print_resource_entry (printer, resources->pdata[i], i == 0, i + 1 == resources->len);
}

static gboolean
print_file (MlattrOperation *root, MlattrSink *sink, gboolean generic, GError **error)
{
  g_autoptr (GPtrArray) resources = mlattr_operation_check_portable (root, error)
                                        ? mlattr_operation_list_resources (root, error)
                                        : NULL;

  if (resources == NULL)
    return FALSE;

  g_autoptr (GStringChunk) text = g_string_chunk_new (4096);
  g_autoptr (GHashTable) aliases = g_hash_table_new (mlattr_hash, mlattr_equal);
  MlattrOperationPrinter self = { { sink }, generic, .text = text, .aliases = aliases };

  mlattr_value_names_init (&self, root);
  mlattr_print_aliases (&self, root);
  print_tree (&self, root);
  print_resources (&self.printer, resources);
  mlattr_value_names_clear (&self);
  mlattr_printer_clear (&self.printer);
  return mlattr_sink_finish (sink, error);
}

/**
 * mlattr_operation_print:
 * @self: a #MlattrOperation
 * @stream: where to write; it stays open
 * @generic: whether to use the generic form even where mlattr knows a custom one
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes the operation and all in it as an MLIR file. This is refused, naming the operation, if any
 * is opaque or uses a value from outside.
 *
 * Returns: whether all was written
 */
gboolean
mlattr_operation_print (MlattrOperation *self,
                        GOutputStream *stream,
                        gboolean generic,
                        GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_auto (MlattrSink) sink = { .stream = stream, .cancellable = cancellable };

  return print_file (self, &sink, generic, error);
}

/**
 * mlattr_operation_to_text:
 * @self: a #MlattrOperation
 * @generic: whether to use the generic form even where mlattr knows a custom one
 * @error: return location for a #GError
 *
 * Gets what mlattr_operation_print() would write.
 *
 * Returns: (transfer full): the text
 */
char *
mlattr_operation_to_text (MlattrOperation *self, gboolean generic, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  g_auto (MlattrSink) sink = { 0 };

  return print_file (self, &sink, generic, error) ? mlattr_sink_steal_string (&sink, error) : NULL;
}
