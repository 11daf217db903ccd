/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-print-operation-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/ir/mlattr-verify-private.h>

/* A program is printed in two walks. The first reads all that the text will show. It collects the
 * aliases and the resources, and finds any error before there is output. */

/* Beyond this, indentation would make the text of a deep program grow with the square of its
 * size. */
#define MAX_INDENT 64

typedef struct
{
  MlattrOperationPrinter base;
  const MlattrPrintOptions *options;
  MlattrAliases *aliases;
  MlattrValueNames *names;
  gboolean has_locations;
  GByteArray *is_custom; /* for each open operation */
} ProgramPrinter;

static void
program_printer_clear (ProgramPrinter *self)
{
  g_clear_error (&self->base.error);
  mlattr_printer_clear (&self->base.printer);
  mlattr_aliases_free (self->aliases);
  mlattr_value_names_free (self->names);
  g_byte_array_unref (self->is_custom);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ProgramPrinter, program_printer_clear)

/* Gives the alias of a location. */
static guint
add_location (ProgramPrinter *self, guint entry)
{
  MlattrOperationPrinter *base = &self->base;
  guint alias = 0;

  if (entry == MLATTR_NO_INDEX || base->error != NULL)
    return alias;

  if (base->view != NULL)
    alias = base->view->name_location (base->view, self->aliases, entry, &base->error);
  else
    {
      MlattrLocation *location = mlattr_operation_printer_read (base, entry, MLATTR_TYPE_LOCATION);

      alias = location != NULL ? mlattr_aliases_add_location (self->aliases, location) : 0;
    }
  self->has_locations |= alias != 0;
  return alias;
}

/* The first walk */

/* An operation's own dictionary cannot be an alias. */
static void
add_attributes (ProgramPrinter *self, gpointer attributes)
{
  gsize n_entries;

  if (attributes == NULL)
    return;
  if (mlattr_kind (attributes) != MLATTR_KIND_DICTIONARY_ATTR)
    {
      mlattr_aliases_add_value (self->aliases, attributes);
      return;
    }

  MlattrAttribute **entries = mlattr_dictionary_attr_get_values (attributes, &n_entries);
  for (gsize i = 0; i < n_entries; i++)
    mlattr_aliases_add_value (self->aliases, entries[i]);
}

static void
add_definition (ProgramPrinter *self, guint value)
{
  MlattrType *type = mlattr_operation_printer_read_type (&self->base, value);

  if (type != NULL)
    mlattr_aliases_add_value (self->aliases, type);
  add_location (self, mlattr_program_get_value (self->base.program, value)->location);
}

static gboolean
check_operation (MlattrOperationPrinter *self, guint id)
{
  gboolean is_portable = self->view != NULL
                             ? self->view->check (self->view, id, &self->error)
                             : mlattr_program_check_portable (self->program, id, &self->error);

  return is_portable
         && mlattr_check_operation_name (
             mlattr_program_get_name_data (self->program, id)->attribute, &self->error);
}

static void
add_operation (ProgramPrinter *self, guint id)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->base.program, id);

  if (!check_operation (&self->base, id))
    return;

  MlattrPrintedOperation operation = mlattr_operation_printer_load (&self->base, id);
  if (operation.value.type != NULL)
    mlattr_aliases_add_value (self->aliases, operation.value.type);
  add_attributes (self, operation.properties);
  add_attributes (self, operation.attributes);
  add_location (self, data->location);
  for (guint i = 0; i < data->n_results; i++)
    add_definition (self, data->first_result + i);
  if (data->n_results == 1 && !self->options->is_generic)
    mlattr_value_names_suggest (self->names, &operation);
}

static gboolean
collect_aliases_and_resources (ProgramPrinter *self, guint root, GError **error)
{
  const MlattrProgram *program = self->base.program;

  for (MlattrWalk walk = mlattr_walk_new (program, root); mlattr_walk_next (&walk);)
    {
      if (walk.visit == MLATTR_VISIT_OPERATION)
        add_operation (self, walk.operation);
      else if (walk.visit == MLATTR_VISIT_BLOCK)
        MLATTR_FOR_EACH_ARGUMENT (argument, program, walk.block)
          add_definition (self, argument);

      if (!mlattr_pass_error (g_steal_pointer (&self->base.error), error))
        return mlattr_program_refuse_to_write (program, walk.operation, error);
    }
  return self->options->elides
         || mlattr_resource_list_check (mlattr_aliases_get_resources (self->aliases), error);
}

/* The second walk */

static void
print_name (MlattrOperationPrinter *base, guint value)
{
  mlattr_value_names_print (((ProgramPrinter *) base)->names, &base->printer, value);
}

static guint
get_result_number (MlattrOperationPrinter *base, guint value)
{
  guint operation = mlattr_program_get_value (base->program, value)->operation;

  if (operation == MLATTR_NO_INDEX
      || mlattr_program_get_operation (base->program, operation)->n_results == 1)
    return MLATTR_NO_INDEX;
  return value - mlattr_program_get_operation (base->program, operation)->first_result;
}

static void
print_label (MlattrOperationPrinter *base, guint block)
{
  mlattr_print_text (&base->printer, "^bb");
  mlattr_sink_write_unsigned (base->printer.sink,
                              mlattr_program_get_block (base->program, block)->position);
}

static void
print_location (MlattrOperationPrinter *base, guint entry)
{
  ProgramPrinter *self = (ProgramPrinter *) base;

  if (!self->has_locations)
    return;

  mlattr_print_text (&base->printer, " loc(");
  mlattr_print_location_alias (&base->printer, add_location (self, entry));
  mlattr_print_text (&base->printer, ")");
}

static gboolean
substitute (MlattrPrinter *printer, gpointer value)
{
  return mlattr_aliases_substitute (((ProgramPrinter *) printer)->aliases, printer, value);
}

static void
indent (ProgramPrinter *self, guint depth)
{
  gsize width = 2 * MIN (depth, MAX_INDENT);

  memset (mlattr_sink_reserve (self->base.printer.sink, width + 1), ' ', width);
  mlattr_sink_commit (self->base.printer.sink, width);
}

static gboolean
is_in_custom_form (ProgramPrinter *self)
{
  return self->is_custom->len > 0 && self->is_custom->data[self->is_custom->len - 1];
}

static void
begin_operation (ProgramPrinter *self, const MlattrWalk *walk)
{
  const MlattrProgram *program = self->base.program;
  guint id = walk->operation, body = mlattr_program_get_operation (program, id)->first_region;
  gboolean is_in_function =
      is_in_custom_form (self)
      && mlattr_program_has_trait (program, mlattr_program_get_parent (program, id),
                                   MLATTR_TRAIT_FUNCTION);

  indent (self, walk->depth);
  mlattr_print_result_names (&self->base, id);

  /* The signature of a function needs the names of its arguments. */
  if (body != MLATTR_NO_INDEX)
    mlattr_value_names_enter (self->names, body);

  guint8 is_custom =
      !self->options->is_generic && mlattr_print_custom (&self->base, id, is_in_function);
  if (!is_custom)
    mlattr_print_generic_head (&self->base, id);
  g_byte_array_append (self->is_custom, &is_custom, 1);
}

static void
print_visit (ProgramPrinter *self, const MlattrWalk *walk)
{
  MlattrOperationPrinter *base = &self->base;
  const MlattrOperationData *operation =
      mlattr_program_get_operation (base->program, walk->operation);

  switch (walk->visit)
    {
    case MLATTR_VISIT_START:
    case MLATTR_VISIT_OPERATION:
      begin_operation (self, walk);
      return;
    case MLATTR_VISIT_REGION:
      if (walk->region != operation->first_region)
        mlattr_value_names_enter (self->names, walk->region);
      if (mlattr_print_region_start (base, walk->region, is_in_custom_form (self)))
        mlattr_print_text (&base->printer, "\n");
      return;
    case MLATTR_VISIT_BLOCK:
      if (!mlattr_needs_label (base->program, walk->block, is_in_custom_form (self)))
        return;
      indent (self, walk->depth);
      mlattr_print_block_start (base, walk->block);
      mlattr_print_text (&base->printer, "\n");
      return;
    case MLATTR_VISIT_REGION_END:
      mlattr_value_names_leave (self->names);
      if (is_in_custom_form (self)
          && mlattr_program_get_region (base->program, walk->region)->n_blocks == 0)
        return;
      indent (self, walk->depth);
      mlattr_print_text (&base->printer, "}");
      return;
    case MLATTR_VISIT_OPERATION_END:
      if (!is_in_custom_form (self))
        mlattr_print_generic_tail (base, walk->operation);
      print_location (base, operation->location);
      mlattr_print_text (&base->printer, "\n");
      self->is_custom->len--;
      return;
    }
}

static void
print_resources (MlattrPrinter *printer, GPtrArray *resources)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();

  for (guint i = 0; i < resources->len; i++)
    if (mlattr_dense_resource_elements_attr_get_raw_data (resources->pdata[i]) != NULL
        && !mlattr_printer_would_elide (printer, resources->pdata[i]))
      g_ptr_array_add (shown, resources->pdata[i]);

  for (guint i = 0; i < shown->len; i++)
    mlattr_print_resource_entry (printer, shown->pdata[i], i == 0, i + 1 == shown->len);
}

gboolean
mlattr_print_program (const MlattrProgram *program,
                      guint root,
                      MlattrEntryView *view,
                      const MlattrPrintOptions *options,
                      MlattrSink *sink,
                      GError **error)
{
  static const MlattrOperationPrinterClass program_class = {
    .print_name = print_name,
    .get_result_number = get_result_number,
    .print_label = print_label,
    .print_location = print_location,
  };

  if (!mlattr_program_verify (program, root, TRUE, error))
    return FALSE;

  g_auto (ProgramPrinter) self = {
    .base = {
      .printer = { .sink = sink, .elides = options->elides, .max_elements = options->max_elements },
      .klass = &program_class,
      .program = program,
      .view = view,
    },
    .options = options,
    .aliases = mlattr_aliases_new (view != NULL),
    .names = mlattr_value_names_new (program),
    .is_custom = g_byte_array_new (),
  };
  if (!collect_aliases_and_resources (&self, root, error))
    return FALSE;

  self.base.printer.substitute = substitute;
  mlattr_print_aliases (self.aliases, &self.base);
  mlattr_value_names_add_results (self.names, root);
  for (MlattrWalk walk = mlattr_walk_new (program, root);
       !mlattr_printer_is_done (&self.base.printer) && mlattr_walk_next (&walk);)
    print_visit (&self, &walk);

  print_resources (&self.base.printer, mlattr_aliases_get_resources (self.aliases)->resources);
  return mlattr_pass_error (g_steal_pointer (&self.base.error), error)
         && mlattr_sink_finish (sink, error);
}
