/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-print-operation-private.h>

/* Beyond this, indentation would make the text of a deep tree grow with the square of its size. */
#define MAX_INDENT 64

/* An operation whose text has begun. */
typedef struct
{
  MlattrListedOperation operation;
  guint first_result;
  guint n_results;
  guint n_operands;
  gboolean is_custom;

  const MlattrSurveyedRegion *region; /* the one being printed; NULL before the first */
  guint next_block;
} Frame;

/* The second walk. */
typedef struct
{
  MlattrOperationPrinter *file;
  GArray *frames;   /* of the operations around the current one */
  GArray *operands; /* theirs, since their types come after the regions */
  guint next_region;
  guint next_operation;
} Writer;

void
mlattr_listing_init (MlattrListing *self, const MlattrListingClass *klass)
{
  *self = (MlattrListing){
    .klass = klass,
    .operands = g_array_sized_new (FALSE, FALSE, sizeof (guint), 1),
    .successors = g_array_new (FALSE, FALSE, sizeof (guint)),
    .definitions = g_array_new (FALSE, FALSE, sizeof (MlattrDefinition)),
  };
}

void
mlattr_listing_clear (MlattrListing *self)
{
  g_clear_error (&self->error);
  g_clear_pointer (&self->operands, g_array_unref);
  g_clear_pointer (&self->successors, g_array_unref);
  g_clear_pointer (&self->definitions, g_array_unref);
}

static inline void
write_text (MlattrOperationPrinter *self, const char *text)
{
  mlattr_print_text (&self->printer, text);
}

static void
indent (MlattrOperationPrinter *self, guint depth)
{
  gsize width = 2 * MIN (depth, MAX_INDENT);

  memset (mlattr_sink_reserve (self->printer.sink, width + 1), ' ', width);
  mlattr_sink_commit (self->printer.sink, width);
}

static void
print_type_of (MlattrOperationPrinter *self, guint value)
{
  mlattr_print (&self->printer, mlattr_get_surveyed_value (self, value)->type);
}

void
mlattr_print_types_of (MlattrOperationPrinter *self, const guint *values, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      if (i > 0)
        write_text (self, ", ");
      print_type_of (self, values[i]);
    }
}

void
mlattr_print_trailing_location (MlattrOperationPrinter *self, guint alias)
{
  if (!self->has_locations)
    return;

  write_text (self, " loc(");
  mlattr_print_location_alias (&self->printer, alias);
  write_text (self, ")");
}

static void
print_label (MlattrOperationPrinter *self, guint position)
{
  write_text (self, "^bb");
  mlattr_sink_write_unsigned (self->printer.sink, position);
}

static void
print_generic_head (MlattrOperationPrinter *self)
{
  const MlattrListing *listing = self->listing;

  mlattr_print_string (&self->printer, listing->operation.name);
  write_text (self, "(");
  mlattr_print_uses (self, (const guint *) listing->operands->data, listing->operands->len);
  write_text (self, ")");

  for (guint i = 0; i < listing->successors->len; i++)
    {
      write_text (self, i > 0 ? ", " : "[");
      print_label (self, g_array_index (listing->successors, guint, i));
    }
  if (listing->successors->len > 0)
    write_text (self, "]");

  if (listing->operation.value.type != NULL)
    {
      write_text (self, " <{value = ");
      mlattr_print_bare_tensor (&self->printer, &listing->operation.value);
      write_text (self, "}>");
    }
  else if (listing->operation.properties != NULL)
    {
      write_text (self, " <");
      mlattr_print_definition (&self->printer, listing->operation.properties);
      write_text (self, ">");
    }
}

static void
print_result_types (MlattrOperationPrinter *self, guint first, guint count)
{
  if (count == 1
      && mlattr_kind (mlattr_get_surveyed_value (self, first)->type) != MLATTR_KIND_FUNCTION_TYPE)
    {
      print_type_of (self, first);
      return;
    }

  write_text (self, "(");
  for (guint i = 0; i < count; i++)
    {
      write_text (self, i > 0 ? ", " : "");
      print_type_of (self, first + i);
    }
  write_text (self, ")");
}

static void
print_generic_tail (MlattrOperationPrinter *self, const Frame *frame, const guint *operands)
{
  MlattrDictionaryAttr *attributes = frame->operation.attributes;

  if (frame->operation.n_regions > 0)
    write_text (self, ")");
  if (attributes != NULL && mlattr_dictionary_attr_get_n_entries (attributes) > 0)
    {
      write_text (self, " ");
      mlattr_print_definition (&self->printer, attributes);
    }

  write_text (self, " : (");
  mlattr_print_types_of (self, operands, frame->n_operands);
  write_text (self, ") -> ");
  print_result_types (self, frame->first_result, frame->n_results);
}

static void
end_line (MlattrOperationPrinter *self, const Frame *frame, const guint *operands)
{
  if (!frame->is_custom)
    print_generic_tail (self, frame, operands);
  if (self->has_locations)
    mlattr_print_trailing_location (
        self, self->listing->klass->name_location (self->listing, self->aliases,
                                                   frame->operation.location));
  write_text (self, "\n");
}

static Frame *
get_frame (Writer *self)
{
  return &g_array_index (self->frames, Frame, self->frames->len - 1);
}

static const MlattrSurveyedRegion *
peek_region (Writer *self)
{
  return &g_array_index (self->file->regions, MlattrSurveyedRegion, self->next_region);
}

static gboolean
print_in_custom_form (Writer *self)
{
  MlattrSurroundings surroundings = { .is_last = self->file->is_last->data[self->next_operation] };

  if (self->file->is_generic)
    return FALSE;

  if (self->file->listing->operation.n_regions > 0)
    surroundings.body = peek_region (self);
  if (self->frames->len > 0 && get_frame (self)->is_custom)
    surroundings.is_in_function =
        g_str_equal (mlattr_listed_operation_get_name (&get_frame (self)->operation), "func.func");
  return mlattr_print_custom (self->file, &surroundings);
}

static void
begin_operation (Writer *self)
{
  MlattrOperationPrinter *file = self->file;
  const MlattrListing *listing = file->listing;
  Frame frame = {
    .operation = listing->operation,
    .first_result = listing->first_value,
    .n_results = listing->definitions->len,
    .n_operands = listing->operands->len,
  };

  indent (file, self->frames->len);
  if (frame.n_results > 0)
    mlattr_print_result_names (file, frame.first_result, frame.n_results);

  /* The signature of a function needs the names of its arguments. */
  if (frame.operation.n_regions > 0)
    mlattr_value_names_enter (file, peek_region (self));

  frame.is_custom = print_in_custom_form (self);
  if (!frame.is_custom)
    print_generic_head (file);
  self->next_operation++;

  if (frame.operation.n_regions == 0)
    end_line (file, &frame, (const guint *) listing->operands->data);
  else
    {
      g_array_append_val (self->frames, frame);
      g_array_append_vals (self->operands, listing->operands->data, frame.n_operands);
    }
}

static void
end_region (Writer *self)
{
  const Frame *frame = get_frame (self);

  mlattr_value_names_leave (self->file);
  if (frame->is_custom && frame->region->n_blocks == 0)
    return;

  indent (self->file, self->frames->len - 1);
  write_text (self->file, "}");
}

static void
begin_region (Writer *self)
{
  Frame *frame = get_frame (self);
  gboolean is_first = frame->region == NULL;

  if (!is_first)
    {
      end_region (self);
      mlattr_value_names_enter (self->file, peek_region (self));
    }

  frame->region = peek_region (self);
  frame->next_block = 0;
  self->next_region++;

  if (!frame->is_custom)
    write_text (self->file, is_first ? " ({\n" : ", {\n");
  else if (frame->region->n_blocks > 0)
    write_text (self->file, " {\n");
}

static void
begin_block (Writer *self)
{
  MlattrOperationPrinter *file = self->file;
  Frame *frame = get_frame (self);
  guint position = frame->next_block++;
  guint n_arguments = file->listing->definitions->len;

  if (position == 0 && frame->is_custom)
    return;
  if (position == 0 && n_arguments == 0 && frame->region->entry_has_operations)
    return;

  indent (file, self->frames->len - 1);
  print_label (file, position);
  for (guint i = 0; i < n_arguments; i++)
    {
      guint argument = file->listing->first_value + i;

      write_text (file, i > 0 ? ", " : "(");
      mlattr_print_use (file, argument);
      write_text (file, ": ");
      print_type_of (file, argument);
      mlattr_print_trailing_location (file, mlattr_get_surveyed_value (file, argument)->location);
    }
  write_text (file, n_arguments > 0 ? "):\n" : ":\n");
}

static void
end_operation (Writer *self)
{
  const Frame *frame = get_frame (self);
  guint first_operand = self->operands->len - frame->n_operands;

  end_region (self);
  end_line (self->file, frame, &g_array_index (self->operands, guint, first_operand));
  g_array_set_size (self->operands, first_operand);
  g_array_set_size (self->frames, self->frames->len - 1);
}

static void
print_operations (MlattrOperationPrinter *file)
{
  MlattrListing *listing = file->listing;
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_autoptr (GArray) operands = g_array_sized_new (FALSE, FALSE, sizeof (guint), 1);
  Writer self = { .file = file, .frames = frames, .operands = operands };

  mlattr_value_names_enter (file, peek_region (&self));
  self.next_region++;

  listing->klass->rewind (listing);
  while (!mlattr_printer_is_done (&file->printer))
    {
      MlattrVisit visit = listing->klass->next (listing);

      if (visit == MLATTR_VISIT_DONE)
        return;

      if (visit == MLATTR_VISIT_OPERATION)
        begin_operation (&self);
      else if (visit == MLATTR_VISIT_REGION)
        begin_region (&self);
      else if (visit == MLATTR_VISIT_BLOCK)
        begin_block (&self);
      else
        end_operation (&self);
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

static void
operation_printer_clear (MlattrOperationPrinter *self)
{
  mlattr_value_names_clear (self);
  mlattr_printer_clear (&self->printer);
  mlattr_aliases_free (self->aliases);
  g_array_unref (self->values);
  g_array_unref (self->regions);
  g_byte_array_unref (self->is_last);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrOperationPrinter, operation_printer_clear)

gboolean
mlattr_print_listing (MlattrListing *listing,
                      const MlattrPrintOptions *options,
                      MlattrSink *sink,
                      GError **error)
{
  g_auto (MlattrOperationPrinter) self = {
    .printer = { .sink = sink, .elides = options->elides, .max_elements = options->max_elements },
    .listing = listing,
    .is_generic = options->is_generic,
    .aliases = mlattr_aliases_new (listing->klass->shares_values),
    .values = g_array_new (FALSE, FALSE, sizeof (MlattrSurveyedValue)),
    .regions = g_array_new (FALSE, FALSE, sizeof (MlattrSurveyedRegion)),
    .is_last = g_byte_array_new (),
  };
  MlattrResourceList *resources = mlattr_aliases_get_resources (self.aliases);

  mlattr_value_names_init (&self);
  mlattr_survey_listing (&self);
  if (!mlattr_pass_error (g_steal_pointer (&listing->error), error))
    return FALSE;
  if (!options->elides && !mlattr_resource_list_check (resources, error))
    return FALSE;

  mlattr_print_aliases (&self);
  print_operations (&self);
  if (!mlattr_pass_error (g_steal_pointer (&listing->error), error))
    return FALSE;

  print_resources (&self.printer, resources->resources);
  return mlattr_sink_finish (sink, error);
}
