/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-patch-program-private.h>

/* A value keeps the name that the file gives it. It gets a new one if it has none, or if it has moved
 * and the file has its name more than once, since the two might now meet. */

static MlattrTextFile *
get_file (const MlattrPatchNames *self)
{
  return mlattr_program_get_text_file (self->program);
}

const MlattrValueText *
mlattr_patch_names_get_text (const MlattrPatchNames *self, guint value)
{
  if (value >= get_file (self)->values->len
      || mlattr_text_file_get_value (get_file (self), value)->name.start == NULL)
    return NULL;
  return mlattr_text_file_get_value (get_file (self), value);
}

static void
avoid_name (GString *prefix, MlattrSpan name)
{
  gsize length = mlattr_span_length (name), n_underscores = 0;

  if (length < 3 || name.start[1] != 'v')
    return;

  while (2 + n_underscores < length && name.start[2 + n_underscores] == '_')
    n_underscores++;
  if (2 + n_underscores < length && g_ascii_isdigit (name.start[2 + n_underscores]))
    while (prefix->len <= 1 + n_underscores)
      g_string_append_c (prefix, '_');
}

static const char *
get_prefix (MlattrPatchNames *self)
{
  const MlattrTextFile *file = get_file (self);

  if (self->prefix != NULL)
    return self->prefix->str;

  self->prefix = g_string_new ("v");
  for (guint i = 0; i < file->values->len; i++)
    avoid_name (self->prefix, mlattr_text_file_get_value (file, i)->name);
  for (guint i = 0; i < file->blocks->len; i++)
    avoid_name (self->prefix, mlattr_text_file_get_block (file, i)->label);
  return self->prefix->str;
}

/* Gives the set of the names that the file defines in several places. */
static GHashTable *
list_repeated_names (const MlattrTextFile *file)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (mlattr_span_hash, mlattr_span_equal);
  GHashTable *repeated = g_hash_table_new (mlattr_span_hash, mlattr_span_equal);

  for (guint i = 0; i < file->values->len; i++)
    {
      MlattrSpan *name = &mlattr_text_file_get_value (file, i)->name;
      const MlattrSpan *first = name->start != NULL ? g_hash_table_lookup (seen, name) : name;

      if (first == NULL)
        g_hash_table_add (seen, name);
      else if (first->start != name->start)
        g_hash_table_add (repeated, name);
    }
  return repeated;
}

static void
rename_if_repeated (MlattrPatchNames *self, GHashTable *repeated, guint value)
{
  const MlattrValueText *text = mlattr_patch_names_get_text (self, value);

  if (text != NULL && g_hash_table_contains (repeated, &text->name)
      && !g_hash_table_contains (self->renamed, text->name.start))
    g_hash_table_insert (self->renamed, (gpointer) text->name.start,
                         GUINT_TO_POINTER (++self->n_numbers));
}

static void
rename_all_in (MlattrPatchNames *self, GHashTable *repeated, guint root)
{
  for (MlattrWalk walk = mlattr_walk_new (self->program, root); mlattr_walk_next (&walk);)
    {
      const MlattrOperationData *data =
          mlattr_program_get_operation (self->program, walk.operation);

      if (walk.visit == MLATTR_VISIT_OPERATION)
        for (guint i = 0; i < data->n_results; i++)
          rename_if_repeated (self, repeated, data->first_result + i);
      else if (walk.visit == MLATTR_VISIT_BLOCK)
        MLATTR_FOR_EACH_ARGUMENT (argument, self->program, walk.block)
          rename_if_repeated (self, repeated, argument);
    }
}

void
mlattr_patch_names_init (MlattrPatchNames *self, const MlattrProgram *program, guint root)
{
  g_autoptr (GHashTable) repeated = NULL;

  *self = (MlattrPatchNames){
    .program = program,
    .renamed = g_hash_table_new (NULL, NULL),
    .numbers = g_hash_table_new (NULL, NULL),
  };

  for (MlattrWalk walk = mlattr_walk_new (program, root); mlattr_walk_next_operation (&walk);)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (program, walk.operation);

      /* The names in a function are its own, wherever it stands. */
      if (!data->is_moved || !mlattr_program_is_from_file (program, walk.operation)
          || (data->is_isolated && data->n_results == 0
              && mlattr_text_file_get_operation (get_file (self), walk.operation)->syntax
                     != MLATTR_SYNTAX_GENERIC))
        continue;

      if (repeated == NULL)
        repeated = list_repeated_names (get_file (self));
      rename_all_in (self, repeated, walk.operation);
      mlattr_walk_skip (&walk);
    }
}

void
mlattr_patch_names_clear (MlattrPatchNames *self)
{
  if (self->prefix != NULL)
    g_string_free (g_steal_pointer (&self->prefix), TRUE);
  g_clear_pointer (&self->renamed, g_hash_table_unref);
  g_clear_pointer (&self->numbers, g_hash_table_unref);
}

gboolean
mlattr_patch_names_is_renamed (const MlattrPatchNames *self, guint value)
{
  const MlattrValueText *text = mlattr_patch_names_get_text (self, value);

  return text != NULL && g_hash_table_contains (self->renamed, text->name.start);
}

/* The results of an operation without names share one. */
static guint
get_first_of_group (const MlattrPatchNames *self, guint value)
{
  guint operation = mlattr_program_get_value (self->program, value)->operation;

  if (operation == MLATTR_NO_INDEX)
    return value;
  return mlattr_program_get_operation (self->program, operation)->first_result;
}

static guint
get_number (MlattrPatchNames *self, guint value)
{
  const MlattrValueText *text = mlattr_patch_names_get_text (self, value);
  gpointer first = GUINT_TO_POINTER (get_first_of_group (self, value));

  if (text != NULL)
    return GPOINTER_TO_UINT (g_hash_table_lookup (self->renamed, text->name.start));

  if (!g_hash_table_contains (self->numbers, first))
    g_hash_table_insert (self->numbers, first, GUINT_TO_POINTER (++self->n_numbers));
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, first));
}

static void
print_numbered (MlattrPatchNames *self, MlattrSink *sink, char sigil, guint number)
{
  mlattr_sink_write_byte (sink, sigil);
  mlattr_sink_write_string (sink, get_prefix (self));
  mlattr_sink_write_unsigned (sink, number);
}

void
mlattr_patch_names_print (MlattrPatchNames *self, MlattrSink *sink, guint value)
{
  const MlattrValueText *text = mlattr_patch_names_get_text (self, value);
  guint number = get_number (self, value);

  if (number > 0)
    print_numbered (self, sink, '%', number - 1);
  else
    mlattr_sink_write (sink, text->name.start, mlattr_span_length (text->name));
}

guint
mlattr_patch_names_get_member (const MlattrPatchNames *self, guint value)
{
  const MlattrValueText *text = mlattr_patch_names_get_text (self, value);
  guint operation = mlattr_program_get_value (self->program, value)->operation;

  if (text != NULL)
    return text->member;
  if (operation == MLATTR_NO_INDEX
      || mlattr_program_get_operation (self->program, operation)->n_results == 1)
    return MLATTR_NO_INDEX;
  return value - get_first_of_group (self, value);
}

void
mlattr_patch_names_print_label (MlattrPatchNames *self, MlattrSink *sink, guint block)
{
  MlattrSpan label = { NULL };

  if (block < get_file (self)->blocks->len)
    label = mlattr_text_file_get_block (get_file (self), block)->label;

  if (label.start != NULL)
    mlattr_sink_write (sink, label.start, mlattr_span_length (label));
  else
    print_numbered (self, sink, '^', mlattr_program_get_block (self->program, block)->position);
}
