/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-patch-program-private.h>

/* A value keeps the name that the file gives it. It gets a new one if it has none, or if it has
 * moved and the file defines its name more than once, since the two might now clash. A new argument
 * of a function takes the name of the value that it replaces, so that the text of its users
 * stays. */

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
extend_prefix_past (GString *prefix, MlattrSpan name)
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
  for (guint i = 0; i < file->blocks->len; i++)
    extend_prefix_past (self->prefix, mlattr_text_file_get_block (file, i)->label);
  return self->prefix->str;
}

/* Returns 1 + the next number that the file does not use as a name. New names are numbers, because
 * any other name would also become that of a constant. */
static guint
take_number (MlattrPatchNames *self)
{
  const MlattrTextFile *file = get_file (self);
  char text[16];
  MlattrSpan name = { text, text };

  if (self->file_names == NULL)
    {
      self->file_names = g_hash_table_new (mlattr_span_hash, mlattr_span_equal);
      for (guint i = 0; i < file->values->len; i++)
        if (mlattr_patch_names_get_text (self, i) != NULL)
          g_hash_table_add (self->file_names, &mlattr_text_file_get_value (file, i)->name);
    }

  do
    name.end = text + g_snprintf (text, sizeof text, "%%%u", self->n_numbers++);
  while (g_hash_table_contains (self->file_names, &name));
  return self->n_numbers;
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
                         GUINT_TO_POINTER (take_number (self)));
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

static void
remove_defined_name (MlattrPatchNames *self, GHashTable *free_names, guint value)
{
  const MlattrValueText *text = mlattr_patch_names_get_text (self, value);

  if (text != NULL)
    g_hash_table_remove (free_names, &text->name);
}

/* Returns the name of the value that @argument replaced, which is the text of its first use in the
 * file, or NULL. */
static MlattrSpan *
find_replaced_name (MlattrPatchNames *self, guint argument)
{
  GArray *tokens = get_file (self)->uses;
  guint first = MLATTR_NO_INDEX;

  MLATTR_FOR_EACH_USE (use, self->program, argument)
    first = MIN (first, use);
  if (first >= tokens->len)
    return NULL;

  MlattrSpan *name = &g_array_index (tokens, MlattrSpan, first);
  return mlattr_span_contains (*name, '#') ? NULL : name;
}

static void
name_new_arguments (MlattrPatchNames *self, guint function, guint body)
{
  g_autoptr (GHashTable) free_names = g_hash_table_new (mlattr_span_hash, mlattr_span_equal);
  gpointer name, argument;
  GHashTableIter iter;

  MLATTR_FOR_EACH_ARGUMENT (each, self->program, body)
    if (each >= get_file (self)->values->len && (name = find_replaced_name (self, each)) != NULL)
      g_hash_table_insert (free_names, name, GUINT_TO_POINTER (each));

  for (MlattrWalk walk = mlattr_walk_new (self->program, function); mlattr_walk_next (&walk);)
    {
      const MlattrOperationData *data =
          mlattr_program_get_operation (self->program, walk.operation);

      if (walk.visit == MLATTR_VISIT_OPERATION)
        for (guint i = 0; i < data->n_results; i++)
          remove_defined_name (self, free_names, data->first_result + i);
      else if (walk.visit == MLATTR_VISIT_BLOCK)
        MLATTR_FOR_EACH_ARGUMENT (each, self->program, walk.block)
          remove_defined_name (self, free_names, each);
    }

  g_hash_table_iter_init (&iter, free_names);
  while (g_hash_table_iter_next (&iter, &name, &argument))
    g_hash_table_insert (self->reused_names, argument, name);
}

void
mlattr_patch_names_init (MlattrPatchNames *self, const MlattrProgram *program, guint root)
{
  g_autoptr (GHashTable) repeated = NULL;

  *self = (MlattrPatchNames){
    .program = program,
    .renamed = g_hash_table_new (NULL, NULL),
    .numbers = g_hash_table_new (NULL, NULL),
    .reused_names = g_hash_table_new (NULL, NULL),
  };

  for (MlattrWalk walk = mlattr_walk_new (program, root); mlattr_walk_next_operation (&walk);)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (program, walk.operation);
      guint body = mlattr_program_get_body (program, walk.operation);

      if (data->is_isolated && body != MLATTR_NO_INDEX
          && mlattr_program_get_block (program, body)->has_new_arguments)
        name_new_arguments (self, walk.operation, body);

      /* The names in a function cannot clash with outer ones, wherever it moves. */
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
  g_clear_pointer (&self->file_names, g_hash_table_unref);
  g_clear_pointer (&self->reused_names, g_hash_table_unref);
}

gboolean
mlattr_patch_names_is_renamed (const MlattrPatchNames *self, guint value)
{
  const MlattrValueText *text = mlattr_patch_names_get_text (self, value);

  return text != NULL && g_hash_table_contains (self->renamed, text->name.start);
}

/* The results of an operation that the file does not name share one name, which is kept under the
 * first. */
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
    g_hash_table_insert (self->numbers, first, GUINT_TO_POINTER (take_number (self)));
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, first));
}

static void
print_numbered (MlattrPatchNames *self, MlattrSink *sink, char sigil, guint number)
{
  mlattr_sink_write_byte (sink, sigil);
  mlattr_sink_write_string (sink, sigil == '^' ? get_prefix (self) : "");
  mlattr_sink_write_unsigned (sink, number);
}

void
mlattr_patch_names_print (MlattrPatchNames *self, MlattrSink *sink, guint value)
{
  const MlattrValueText *text = mlattr_patch_names_get_text (self, value);
  const MlattrSpan *name = g_hash_table_lookup (self->reused_names, GUINT_TO_POINTER (value));
  guint number = name == NULL ? get_number (self, value) : 0;

  if (name == NULL && number == 0)
    name = &text->name;
  if (number > 0)
    print_numbered (self, sink, '%', number - 1);
  else
    mlattr_sink_write (sink, name->start, mlattr_span_length (*name));
}

guint
mlattr_patch_names_get_result_number (const MlattrPatchNames *self, guint value)
{
  const MlattrValueText *text = mlattr_patch_names_get_text (self, value);
  guint operation = mlattr_program_get_value (self->program, value)->operation;

  if (text != NULL)
    return text->result_number;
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
