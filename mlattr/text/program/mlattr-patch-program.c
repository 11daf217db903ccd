/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-patch-program-private.h>

#include <mlattr/ir/mlattr-verify-private.h>
#include <mlattr/text/program/mlattr-print-operation-private.h>

/* The patcher walks the program twice. The output of the first walk is discarded: it only finds out
 * which text is copied and which resources are printed. */

#define MAX_INDENT 64

/* A renaming replaces a `%name` of the file by the current name of `value`. */
typedef struct
{
  MlattrSpan token; /* first, for the functions on arrays of spans */
  guint value;
  gboolean is_definition;
} Renaming;

/* The walk keeps a frame for each operation that it is inside. */
typedef struct
{
  gboolean is_copied;
  gboolean is_custom;
  MlattrSpan indent;       /* of the operation itself */
  MlattrSpan inner_indent; /* of those in its current block */
} Frame;

struct _MlattrTextPatch
{
  MlattrOperationPrinter base;
  const MlattrTextFile *file;
  guint root;
  guint top_depth; /* of the operations that stand between aliases, or MLATTR_NO_INDEX */
  const char *newline;
  gboolean has_moves;

  MlattrPatchNames names;
  GArray *renamings; /* in the order of the file */
  MlattrAliasUsage aliases;
  GArray *kept;      /* MlattrSpan; sorted after the first walk */
  GArray *resources; /* MlattrPrintedResource */
  MlattrResourceList checked;

  /* These belong to one walk. */
  MlattrCopyFunc copy; /* NULL in the first */
  gpointer copy_data;
  GArray *frames;
  const char *copied; /* where the last copy ended, while nothing else has been written since */
  gboolean is_in_line;
  guint chunk;
  const char *top;     /* how far the top level of the file is written */
  guint next_top;      /* the first operation of the file that starts after that */
  const char *hoisted; /* the aliases before this are written */
};

static const MlattrOperationData *
get_operation (MlattrTextPatch *self, guint id)
{
  return mlattr_program_get_operation (self->base.program, id);
}

/* Gives NULL for an operation that the file does not spell. */
static const MlattrOperationText *
get_text (MlattrTextPatch *self, guint id)
{
  if (!mlattr_program_is_from_file (self->base.program, id))
    return NULL;
  return mlattr_text_file_get_operation (self->file, id);
}

static const MlattrRegionText *
get_region_text (MlattrTextPatch *self, guint id)
{
  if (id >= self->file->regions->len
      || mlattr_text_file_get_region (self->file, id)->inside.start == NULL)
    return NULL;
  return mlattr_text_file_get_region (self->file, id);
}

static const MlattrChunk *
get_chunk (MlattrTextPatch *self, guint index)
{
  return self->file->outline->chunks->pdata[index];
}

static Frame *
get_frame (MlattrTextPatch *self)
{
  return &g_array_index (self->frames, Frame, self->frames->len - 1);
}

/* Output */

static void
emit (MlattrTextPatch *self, MlattrSpan span)
{
  if (span.start >= span.end)
    return;

  self->is_in_line = span.end[-1] != '\n';
  self->copied = span.end;
  if (self->copy != NULL)
    {
      self->copy (self->copy_data, span);
      return;
    }

  MlattrSpan *last =
      self->kept->len > 0 ? &g_array_index (self->kept, MlattrSpan, self->kept->len - 1) : NULL;
  if (last != NULL && last->end == span.start)
    last->end = span.end;
  else
    g_array_append_val (self->kept, span);
}

/* Returns the sink, and notes that what comes next is printed and not copied. It must be called
 * before anything is printed. */
static MlattrSink *
begin_printing (MlattrTextPatch *self)
{
  self->copied = NULL;
  self->is_in_line = TRUE;
  return self->base.printer.sink;
}

static void
end_line (MlattrTextPatch *self)
{
  if (self->is_in_line)
    mlattr_sink_write_string (begin_printing (self), self->newline);
  self->is_in_line = FALSE;
}

/* Copies text of operations, and applies the renamings in it. */
static void
copy_text (MlattrTextPatch *self, const char *start, const char *end)
{
  if (self->copy == NULL && self->base.program->has_dropped && start < end)
    mlattr_alias_usage_keep (&self->aliases, (MlattrSpan){ start, end }, self->chunk);

  for (guint i = mlattr_spans_find_start (self->renamings, start); i < self->renamings->len; i++)
    {
      Renaming renaming = g_array_index (self->renamings, Renaming, i);

      if (renaming.token.start >= end)
        break;
      if (renaming.token.start < start)
        continue;

      emit (self, (MlattrSpan){ start, renaming.token.start });
      begin_printing (self);
      if (renaming.is_definition)
        mlattr_patch_names_print (&self->names, self->base.printer.sink, renaming.value);
      else
        mlattr_print_use (&self->base, renaming.value);
      start = renaming.token.end;
    }
  emit (self, (MlattrSpan){ start, end });
}

/* Copies like copy_text(), but starts a new line unless the text continues the last copy. */
static void
copy_lines (MlattrTextPatch *self, const char *start, const char *end)
{
  if (start < end && start != self->copied)
    end_line (self);
  copy_text (self, start, end);
}

/* The top level of the file */

static gboolean
keeps_alias (MlattrTextPatch *self, guint alias)
{
  return !self->base.program->has_dropped || mlattr_alias_usage_is_kept (&self->aliases, alias);
}

static const MlattrAliasText *
get_alias (MlattrTextPatch *self, guint index)
{
  if (index >= self->file->aliases->len)
    return NULL;
  return &g_array_index (self->file->aliases, MlattrAliasText, index);
}

static void
emit_lines (MlattrTextPatch *self, MlattrSpan span)
{
  if (span.start < span.end && span.start != self->copied)
    end_line (self);
  emit (self, span);
}

/* Copies what stands between two operations. The first walk cannot know yet which aliases stay. */
static void
copy_gap (MlattrTextPatch *self, const char *start, const char *end)
{
  const MlattrAliasText *alias;

  for (guint i = mlattr_text_file_find_alias (self->file, start);
       (alias = get_alias (self, i)) != NULL && alias->extent.start < end; i++)
    {
      emit_lines (self, (MlattrSpan){ start, alias->extent.start });
      if (self->copy != NULL && keeps_alias (self, i) && alias->extent.start >= self->hoisted)
        emit_lines (self, alias->extent);
      start = alias->extent.end;
    }
  emit_lines (self, (MlattrSpan){ start, end });
}

static const MlattrOperationText *
peek_top_operation (MlattrTextPatch *self)
{
  const MlattrOperationText *next;

  while ((next = get_text (self, self->next_top)) != NULL && next->start < self->top)
    self->next_top++;
  return next;
}

/* Copies the top level of the file up to @end, without its operations. */
static void
copy_top_level (MlattrTextPatch *self, const char *end)
{
  while (self->top < end)
    {
      const MlattrOperationText *next = peek_top_operation (self);
      gboolean is_passed = next != NULL && next->lead < end;

      copy_gap (self, self->top, is_passed ? next->lead : end);
      self->top = is_passed ? next->tail : end;
    }
}

/* Gives where the last operation of the current chunk ends. */
static const char *
find_end_of_operations (MlattrTextPatch *self)
{
  const char *end = self->top;

  for (guint i = self->next_top;
       get_text (self, i) != NULL && get_text (self, i)->chunk <= self->chunk; i++)
    end = MAX (end, get_text (self, i)->tail);
  return end;
}

/* MLIR needs an alias before its use, and a move could change that order. */
static void
hoist_aliases (MlattrTextPatch *self)
{
  const char *end = find_end_of_operations (self);
  const MlattrAliasText *alias;

  for (guint i = mlattr_text_file_find_alias (self->file, self->top);
       (alias = get_alias (self, i)) != NULL && alias->extent.start < end; i++)
    if (self->copy != NULL && keeps_alias (self, i))
      emit_lines (self, alias->extent);
  self->hoisted = end;
}

/* An operation that an edit placed goes in the chunk of its own text, or else in that of its first
 * operand or of a user. */
static guint
choose_chunk (MlattrTextPatch *self, guint id)
{
  const MlattrProgram *program = self->base.program;
  const MlattrOperationData *data = get_operation (self, id);
  const MlattrOperationText *text = get_text (self, id);

  if (text == NULL && data->n_operands > 0)
    text = get_text (
        self,
        mlattr_program_get_value (program, mlattr_program_get_operand (program, id, 0))->operation);
  if (text == NULL && data->n_results > 0)
    MLATTR_FOR_EACH_USE (use, program, data->first_result)
      text = text ?: get_text (self, mlattr_program_get_use (program, use)->operation);
  if (text == NULL && data->previous == MLATTR_NO_INDEX)
    text = get_text (self, 0);
  return text != NULL ? MAX (text->chunk, self->chunk) : self->chunk;
}

static void
go_to_top_operation (MlattrTextPatch *self, guint id)
{
  const MlattrOperationText *text = get_text (self, id);

  self->chunk = choose_chunk (self, id);
  if (text != NULL && !get_operation (self, id)->is_moved)
    copy_top_level (self, text->lead);
  else
    {
      /* A new or moved operation goes where the next operation of the file stood, or else after the
       * last. */
      copy_top_level (self, get_chunk (self, self->chunk)->text.start);

      const MlattrOperationText *next = peek_top_operation (self);
      if (next != NULL && next->chunk == self->chunk)
        copy_top_level (self, next->lead);
      else if (self->file->operations->len == 0)
        copy_top_level (self, get_chunk (self, self->chunk)->text.end);
    }

  if (self->has_moves && self->hoisted <= get_chunk (self, self->chunk)->text.start)
    hoist_aliases (self);
}

/* Hooks of the operation printer */

static void
print_name (MlattrOperationPrinter *base, guint value)
{
  mlattr_patch_names_print (&((MlattrTextPatch *) base)->names, base->printer.sink, value);
}

static guint
get_result_number (MlattrOperationPrinter *base, guint value)
{
  return mlattr_patch_names_get_result_number (&((MlattrTextPatch *) base)->names, value);
}

static void
print_label (MlattrOperationPrinter *base, guint block)
{
  mlattr_patch_names_print_label (&((MlattrTextPatch *) base)->names, base->printer.sink, block);
}

static gboolean
copy_entry (MlattrOperationPrinter *base, guint id)
{
  MlattrTextPatch *self = (MlattrTextPatch *) base;

  if (!mlattr_program_is_file_entry (base->program, id))
    return FALSE;

  const MlattrEntryText *entry = mlattr_text_file_get_entry (self->file, id);
  if (entry->kind > MLATTR_ENTRY_LOCATION)
    return FALSE;

  copy_text (self, entry->text.start, entry->text.end);
  begin_printing (self);
  return TRUE;
}

static void
print_location (MlattrOperationPrinter *base, guint entry)
{
  if (entry == MLATTR_NO_INDEX)
    return;

  if (mlattr_program_is_file_entry (base->program, entry))
    {
      mlattr_print_text (&base->printer, " loc");
      copy_entry (base, entry);
      return;
    }

  MlattrLocation *location = mlattr_operation_printer_read (base, entry, MLATTR_TYPE_LOCATION);
  if (location == NULL || MLATTR_IS_UNKNOWN_LOC (location))
    return;

  mlattr_print_text (&base->printer, " ");
  mlattr_print (&base->printer, location);
}

/* In the first walk this sees each printed value, and collects the resources. It returns TRUE for a
 * tensor, so that its data is not printed in vain. */
static gboolean
note_value (MlattrPrinter *printer, gpointer value)
{
  MlattrTextPatch *self = (MlattrTextPatch *) printer;

  if (self->copy != NULL)
    return FALSE;

  mlattr_resource_list_add (&self->checked, value);
  if (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (value))
    g_array_append_val (self->resources, ((MlattrPrintedResource){ value, self->chunk }));
  if (mlattr_kind (value) == MLATTR_KIND_DISTINCT_ATTR && self->base.error == NULL)
    mlattr_refuse (value, "would lose its identity beside the text of the file", &self->base.error);
  return MLATTR_IS_ELEMENTS_ATTR (value);
}

/* Operations */

/* Gives the blanks before @start, if nothing else is before it in its line. */
static MlattrSpan
find_indent (MlattrTextPatch *self, const char *start)
{
  const char *first = g_bytes_get_data (self->file->bytes, NULL), *p = start;

  while (p > first && (p[-1] == ' ' || p[-1] == '\t'))
    p--;
  return p == first || p[-1] == '\n' ? (MlattrSpan){ p, start } : (MlattrSpan){ NULL };
}

static MlattrSpan
make_indent (gsize width)
{
  static const char blanks[2 * MAX_INDENT + 1] = { [0 ... 2 * MAX_INDENT - 1] = ' ' };

  return (MlattrSpan){ blanks, blanks + MIN (width, 2 * MAX_INDENT) };
}

static void
begin_line (MlattrTextPatch *self, MlattrSpan indent)
{
  end_line (self);
  mlattr_sink_write (begin_printing (self), indent.start, mlattr_span_length (indent));
}

static gboolean
is_in_chunk (MlattrTextPatch *self, const char *at)
{
  return at >= get_chunk (self, self->chunk)->text.start
         && at < get_chunk (self, self->chunk)->text.end;
}

static void
check_chunk (MlattrTextPatch *self, guint id)
{
  const MlattrOperationText *text = get_text (self, id);
  gboolean is_in_same_chunk = text == NULL || text->chunk == self->chunk;

  for (guint i = 0; i < get_operation (self, id)->n_operands; i++)
    {
      const MlattrValueText *value = mlattr_patch_names_get_text (
          &self->names, mlattr_program_get_operand (self->base.program, id, i));

      is_in_same_chunk &= value == NULL || is_in_chunk (self, value->name.start);
    }
  if (!is_in_same_chunk && self->base.error == NULL)
    (void) mlattr_fail (&self->base.error, INVALID,
                        "it would cross a '// -----' line, which splits the file");
}

/* Returns where a copy of the operation's text must stop: at the blocks of @region, or at the end
 * of the operation if the file has no such region. */
static const char *
find_stop (MlattrTextPatch *self, guint id, guint region)
{
  if (region != MLATTR_NO_INDEX && get_region_text (self, region) != NULL)
    return get_region_text (self, region)->blocks.start;
  return get_text (self, id)->tail;
}

/* Copies the text before an operation's name. If the file does not name the results and they now
 * have uses, it adds names. */
static void
copy_result_names (MlattrTextPatch *self, guint id)
{
  const MlattrOperationText *text = get_text (self, id);
  const MlattrOperationData *data = get_operation (self, id);
  gboolean are_used = FALSE;

  if (text->lead != self->copied)
    end_line (self);
  copy_text (self, text->lead, text->name.start);

  for (guint i = 0; text->start == text->name.start && i < data->n_results; i++)
    are_used |= mlattr_program_get_value (self->base.program, data->first_result + i)->first_use
                != MLATTR_NO_INDEX;
  if (!are_used)
    return;

  begin_printing (self);
  mlattr_print_result_names (&self->base, id);
}

static void
copy_head (MlattrTextPatch *self, guint id, const Frame *outer)
{
  const MlattrOperationText *text = get_text (self, id);
  const char *rest = text->name.start;

  /* A name such as `return` gets its dialect from the custom syntax around it, so it is written in
   * full if that may have changed. */
  if (*rest != '"' && !mlattr_span_contains (text->name, '.')
      && (get_operation (self, id)->is_moved || (!outer->is_copied && !outer->is_custom)))
    {
      mlattr_sink_write_string (begin_printing (self),
                                mlattr_program_get_name (self->base.program, id));
      rest = text->name.end;
    }
  copy_text (self, rest, find_stop (self, id, get_operation (self, id)->first_region));
}

static void
begin_operation (MlattrTextPatch *self, guint id)
{
  const MlattrOperationText *text = get_text (self, id);
  const Frame outer = *get_frame (self);
  Frame frame = { .is_copied = text != NULL && !get_operation (self, id)->is_changed,
                  .indent = outer.inner_indent };

  if (self->file->outline->chunks->len > 1)
    check_chunk (self, id);

  if (text != NULL)
    {
      frame.indent = find_indent (self, text->start);
      frame.is_custom = text->syntax != MLATTR_SYNTAX_GENERIC;
      copy_result_names (self, id);
    }
  else
    {
      frame.is_custom = id == self->base.program->root;
      begin_line (self, frame.indent);
      mlattr_print_result_names (&self->base, id);
    }

  if (frame.is_copied)
    copy_head (self, id, &outer);
  else
    {
      guint parent = mlattr_program_get_parent (self->base.program, id);
      gboolean is_in_function =
          outer.is_custom && parent != MLATTR_NO_INDEX
          && mlattr_program_is_named (self->base.program, parent, "func.func");

      begin_printing (self);
      frame.is_custom = frame.is_custom && mlattr_print_custom (&self->base, id, is_in_function);
      if (!frame.is_custom)
        mlattr_print_generic_head (&self->base, id);
    }
  g_array_append_val (self->frames, frame);
}

static void
begin_region (MlattrTextPatch *self, guint region)
{
  const MlattrRegionText *text = get_region_text (self, region);

  begin_printing (self);
  if (mlattr_print_region_start (&self->base, region, get_frame (self)->is_custom) && text != NULL)
    copy_text (self, text->inside.start, text->blocks.start);
}

static void
begin_block (MlattrTextPatch *self, guint block)
{
  const MlattrBlockData *data = mlattr_program_get_block (self->base.program, block);
  Frame *frame = get_frame (self);
  MlattrSpan extent = block < self->file->blocks->len
                          ? mlattr_text_file_get_block (self->file, block)->extent
                          : (MlattrSpan){ NULL };

  frame->inner_indent = make_indent (mlattr_span_length (frame->indent) + 2);
  MLATTR_FOR_EACH_OPERATION (operation, self->base.program, block)
    if (get_text (self, operation) != NULL)
      {
        if (find_indent (self, get_text (self, operation)->start).start != NULL)
          frame->inner_indent = find_indent (self, get_text (self, operation)->start);
        break;
      }

  /* In the generic form, a block that an edit has emptied needs a label that it did not have. */
  gboolean needs_label = mlattr_needs_label (self->base.program, block, frame->is_custom);
  if (extent.start != NULL && (frame->is_copied || (needs_label && !data->has_new_arguments)))
    copy_lines (self, extent.start, extent.end);
  else if (needs_label)
    {
      begin_line (self, frame->indent);
      mlattr_print_block_start (&self->base, block);
    }
}

static void
end_region (MlattrTextPatch *self, guint id, guint region)
{
  const MlattrRegionText *text = get_region_text (self, region);
  const MlattrRegionData *data = mlattr_program_get_region (self->base.program, region);
  const Frame *frame = get_frame (self);

  if (frame->is_copied && text != NULL)
    copy_lines (self, text->blocks.end, find_stop (self, id, data->next));
  if (frame->is_copied || (frame->is_custom && data->n_blocks == 0))
    return;

  if (text != NULL)
    copy_lines (self, text->blocks.end, text->inside.end);
  else
    begin_line (self, frame->indent);
  mlattr_sink_write_string (begin_printing (self), "}");
}

static void
end_operation (MlattrTextPatch *self, guint id)
{
  const MlattrOperationText *text = get_text (self, id);
  const Frame *frame = get_frame (self);

  if (!frame->is_copied)
    {
      begin_printing (self);
      if (!frame->is_custom)
        mlattr_print_generic_tail (&self->base, id);
      print_location (&self->base, get_operation (self, id)->location);
      if (text != NULL)
        copy_text (self, text->end, text->tail);
      else
        end_line (self);
    }
  g_array_set_size (self->frames, self->frames->len - 1);
}

static void
write_visit (MlattrTextPatch *self, const MlattrWalk *walk)
{
  switch (walk->visit)
    {
    case MLATTR_VISIT_START:
    case MLATTR_VISIT_OPERATION:
      if (walk->depth == self->top_depth)
        go_to_top_operation (self, walk->operation);
      begin_operation (self, walk->operation);
      return;
    case MLATTR_VISIT_REGION:
      if (!get_frame (self)->is_copied)
        begin_region (self, walk->region);
      return;
    case MLATTR_VISIT_BLOCK:
      begin_block (self, walk->block);
      return;
    case MLATTR_VISIT_REGION_END:
      end_region (self, walk->operation, walk->region);
      return;
    case MLATTR_VISIT_OPERATION_END:
      end_operation (self, walk->operation);

      /* The top level goes on after an operation that is in its old place. */
      if (walk->depth == self->top_depth && get_text (self, walk->operation) != NULL
          && !get_operation (self, walk->operation)->is_moved)
        self->top = get_text (self, walk->operation)->tail;
      return;
    }
}

static gboolean
walk_program (MlattrTextPatch *self, MlattrSink *sink, GError **error)
{
  gsize size;
  const char *text = g_bytes_get_data (self->file->bytes, &size);
  const MlattrOperationText *root = get_text (self, self->root);

  self->base.printer.sink = sink;
  self->copied = text;
  self->is_in_line = FALSE;
  self->chunk = self->top_depth == MLATTR_NO_INDEX && root != NULL ? root->chunk : 0;
  self->top = self->hoisted = text;
  self->next_top = 0;
  g_array_set_size (self->frames, 0);
  g_array_append_val (self->frames, ((Frame){ .is_copied = TRUE }));

  for (MlattrWalk walk = mlattr_walk_new (self->base.program, self->root);
       !mlattr_sink_has_failed (sink) && mlattr_walk_next (&walk);)
    {
      /* The module that is implied around the operations of a file has no text. */
      if (self->top_depth != 1 || walk.depth > 0)
        write_visit (self, &walk);
      if (self->copy == NULL)
        sink->length = 0;
      if (!mlattr_pass_error (g_steal_pointer (&self->base.error), error))
        return mlattr_program_prefix_error (self->base.program, walk.operation, error);
    }

  if (self->top_depth != MLATTR_NO_INDEX)
    copy_top_level (self, text + size);
  return TRUE;
}

/* Planning */

static void
add_renaming (MlattrTextPatch *self, MlattrSpan token, guint value, gboolean is_definition)
{
  g_array_append_val (self->renamings, ((Renaming){ token, value, is_definition }));
}

static void
rename_definition (MlattrTextPatch *self, guint value)
{
  if (mlattr_patch_names_is_renamed (&self->names, value))
    add_renaming (self, mlattr_patch_names_get_text (&self->names, value)->name, value, TRUE);
}

static void
rename_operands (MlattrTextPatch *self, guint id)
{
  const MlattrOperationData *data = get_operation (self, id);

  for (guint use = data->first_operand; use < data->first_operand + data->n_operands; use++)
    {
      guint value = mlattr_program_get_use (self->base.program, use)->value;
      gboolean is_defined =
          mlattr_program_get_defining_block (self->base.program, value) != MLATTR_NO_INDEX;

      if (use < self->file->uses->len && is_defined
          && (data->has_new_operand || mlattr_patch_names_is_renamed (&self->names, value)))
        add_renaming (self, g_array_index (self->file->uses, MlattrSpan, use), value, FALSE);
    }
}

static void
list_renamings (MlattrTextPatch *self)
{
  gboolean has_renamed = g_hash_table_size (self->names.renamed) > 0;

  for (MlattrWalk walk = mlattr_walk_new (self->base.program, self->root);
       mlattr_walk_next (&walk);)
    {
      const MlattrOperationData *data = get_operation (self, walk.operation);

      if (get_text (self, walk.operation) == NULL)
        continue;

      self->has_moves |= data->is_moved;
      if (walk.visit == MLATTR_VISIT_OPERATION && (has_renamed || data->has_new_operand))
        {
          rename_operands (self, walk.operation);
          for (guint i = 0; i < data->n_results; i++)
            rename_definition (self, data->first_result + i);
        }
      else if (walk.visit == MLATTR_VISIT_BLOCK && has_renamed)
        MLATTR_FOR_EACH_ARGUMENT (argument, self->base.program, walk.block)
          rename_definition (self, argument);
    }
  mlattr_spans_sort (self->renamings);
}

static void
finish_kept (MlattrTextPatch *self)
{
  guint n_merged = 0;

  for (guint i = 0; i < self->file->aliases->len; i++)
    if (keeps_alias (self, i))
      g_array_append_val (self->kept, get_alias (self, i)->extent);
  mlattr_spans_sort (self->kept);

  MlattrSpan *spans = (MlattrSpan *) self->kept->data;
  for (guint i = 0; i < self->kept->len; i++)
    {
      if (n_merged > 0 && spans[i].start <= spans[n_merged - 1].end)
        spans[n_merged - 1].end = MAX (spans[n_merged - 1].end, spans[i].end);
      else
        spans[n_merged++] = spans[i];
    }
  g_array_set_size (self->kept, n_merged);
}

static const char *
find_newline (GBytes *bytes)
{
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);
  const char *first = size > 0 ? memchr (text, '\n', size) : NULL;

  return first != NULL && first > text && first[-1] == '\r' ? "\r\n" : "\n";
}

MlattrTextPatch *
mlattr_text_patch_new (const MlattrProgram *program, guint root, GError **error)
{
  static const MlattrOperationPrinterClass patch_class = {
    .print_name = print_name,
    .get_result_number = get_result_number,
    .print_label = print_label,
    .print_location = print_location,
    .copy_entry = copy_entry,
    .prints_custom_util = TRUE,
  };

  if (root == program->root && !mlattr_program_verify (program, root, FALSE, error))
    return NULL;

  g_autoptr (MlattrTextPatch) self = g_new0 (MlattrTextPatch, 1);
  g_auto (MlattrSink) discarded = { 0 };
  gboolean is_implied = root == program->root && !mlattr_program_is_from_file (program, root);

  self->base = (MlattrOperationPrinter){ .printer.substitute = note_value,
                                         .klass = &patch_class,
                                         .program = program };
  self->file = mlattr_program_get_text_file (program);
  self->root = root;
  self->has_moves = is_implied && get_operation (self, root)->is_changed;
  self->top_depth = root == program->root ? is_implied && !self->has_moves : MLATTR_NO_INDEX;
  self->newline = find_newline (self->file->bytes);
  self->renamings = g_array_new (FALSE, FALSE, sizeof (Renaming));
  self->kept = g_array_new (FALSE, FALSE, sizeof (MlattrSpan));
  self->resources = g_array_new (FALSE, FALSE, sizeof (MlattrPrintedResource));
  self->frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  mlattr_resource_list_init (&self->checked);
  mlattr_patch_names_init (&self->names, program, root);
  mlattr_alias_usage_init (&self->aliases, self->file,
                           program->has_dropped && !program->drops_all_unused);

  list_renamings (self);
  if (!walk_program (self, &discarded, error)
      || !mlattr_resource_list_check (&self->checked, error))
    return NULL;

  finish_kept (self);
  return g_steal_pointer (&self);
}

void
mlattr_text_patch_free (MlattrTextPatch *self)
{
  mlattr_printer_clear (&self->base.printer);
  mlattr_patch_names_clear (&self->names);
  mlattr_alias_usage_clear (&self->aliases);
  mlattr_resource_list_clear (&self->checked);
  g_array_unref (self->renamings);
  g_array_unref (self->kept);
  g_array_unref (self->resources);
  g_array_unref (self->frames);
  g_free (self);
}

gboolean
mlattr_text_patch_keeps (const MlattrTextPatch *self, const char *at)
{
  const MlattrSpan *spans = (const MlattrSpan *) self->kept->data;
  guint low = 0, high = self->kept->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (spans[middle].end <= at)
        low = middle + 1;
      else
        high = middle;
    }
  return low < self->kept->len && spans[low].start <= at;
}

GArray *
mlattr_text_patch_get_resources (const MlattrTextPatch *self)
{
  return self->resources;
}

void
mlattr_text_patch_write (MlattrTextPatch *self,
                         MlattrSink *sink,
                         MlattrCopyFunc copy,
                         gpointer data)
{
  GError *error = NULL;

  self->copy = copy;
  self->copy_data = data;
  if (!walk_program (self, sink, &error))
    mlattr_sink_take_error (sink, error);
}
