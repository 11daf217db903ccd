/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-distinct-private.h>

#include <mlattr/text/program/mlattr-text-file-private.h>

/* This turns an operation into a key, which leaves out its locations and the names of values. */
typedef struct
{
  const MlattrProgram *program;
  GHashTable *values; /* a type or an attribute → its number */
  GHashTable *inner;  /* a value that the operation defines → its number */
  GString *key;
} KeyBuilder;

static void
add_number (KeyBuilder *self, guint number)
{
  g_string_append_len (self->key, (const char *) &number, sizeof number);
}

/* Returns the number of @key, and gives it the next one if it has none. Numbers count from 1. */
static guint
intern (GHashTable *numbers, gpointer key)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, key));

  if (number == 0)
    g_hash_table_insert (numbers, key, GUINT_TO_POINTER (number = g_hash_table_size (numbers) + 1));
  return number;
}

static void
add_entry (KeyBuilder *self, guint entry, GType class)
{
  gpointer value = mlattr_program_read (self->program, entry, class, NULL);

  add_number (self, value != NULL ? intern (self->values, value) : 0);
}

static void
add_value (KeyBuilder *self, guint value)
{
  add_entry (self, mlattr_program_get_value (self->program, value)->type, MLATTR_TYPE_TYPE);
}

static const char *
skip_location (const char *p, const char *end)
{
  for (guint depth = 1; depth > 0 && (p = mlattr_find_any (p, end, "()\"")) < end;)
    if (*p == '"')
      p = mlattr_skip_string (p, end);
    else
      depth += *p++ == '(' ? 1 : -1;
  return p;
}

/* Custom syntax has attributes that only its text shows. */
static void
add_text (KeyBuilder *self, const MlattrOperationText *text)
{
  MlattrLexer lexer = { .p = text->name.start, .end = text->end };

  while (mlattr_lexer_mark (&lexer) < lexer.end)
    {
      MlattrSpan token = { lexer.p };

      if (*lexer.p == '%')
        {
          mlattr_lexer_read_name (&lexer);
          while (lexer.p < lexer.end && (*lexer.p == '#' || g_ascii_isdigit (*lexer.p)))
            lexer.p++;
          g_string_append_c (self->key, '%');
          continue;
        }

      if (*lexer.p == '"')
        lexer.p = mlattr_skip_string (lexer.p, lexer.end);
      else if (mlattr_is_word_start (*lexer.p))
        mlattr_lexer_read_word (&lexer);
      else
        lexer.p++;
      token.end = lexer.p;

      if (mlattr_span_is (token, "loc") && mlattr_lexer_accept (&lexer, '('))
        lexer.p = skip_location (lexer.p, lexer.end);
      else
        g_string_append_len (self->key, token.start, mlattr_span_length (token));
    }
}

static void
add_operation (KeyBuilder *self, guint operation, gboolean is_nested)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);

  add_number (self, data->name);
  add_number (self, data->n_operands);
  for (guint i = 0; i < data->n_operands; i++)
    {
      guint value = mlattr_program_get_operand (self->program, operation, i);

      add_value (self, value);
      if (is_nested)
        add_number (self,
                    GPOINTER_TO_UINT (g_hash_table_lookup (self->inner, GUINT_TO_POINTER (value))));
    }

  add_number (self, data->n_results);
  for (guint i = 0; i < data->n_results; i++)
    {
      add_value (self, data->first_result + i);
      if (is_nested)
        intern (self->inner, GUINT_TO_POINTER (data->first_result + i));
    }

  if (!self->program->file->klass->is_text)
    {
      add_entry (self, data->properties, MLATTR_TYPE_ATTRIBUTE);
      add_entry (self, data->attributes, MLATTR_TYPE_DICTIONARY_ATTR);
    }
}

static GBytes *
make_key (KeyBuilder *self, guint operation)
{
  const MlattrProgram *program = self->program;

  g_string_truncate (self->key, 0);
  g_hash_table_remove_all (self->inner);
  for (MlattrWalk walk = mlattr_walk_new (program, operation); mlattr_walk_next (&walk);)
    {
      g_string_append_c (self->key, walk.visit);
      if (walk.visit == MLATTR_VISIT_OPERATION)
        add_operation (self, walk.operation, walk.depth > 0);
      else if (walk.visit == MLATTR_VISIT_BLOCK)
        MLATTR_FOR_EACH_ARGUMENT (argument, program, walk.block)
          intern (self->inner, GUINT_TO_POINTER (argument));
    }
  if (program->file->klass->is_text)
    add_text (self,
              mlattr_text_file_get_operation (mlattr_program_get_text_file (program), operation));
  return g_bytes_new (self->key->str, self->key->len);
}

guint *
mlattr_number_distinct_operations (const MlattrProgram *program, const GArray *operations)
{
  g_autoptr (GHashTable) keys =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  g_autoptr (GHashTable) values = g_hash_table_new (mlattr_hash, mlattr_equal);
  g_autoptr (GHashTable) inner = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  KeyBuilder builder = { program, values, inner, text };
  guint *numbers = g_new (guint, operations->len);

  for (guint i = 0; i < operations->len; i++)
    {
      g_autoptr (GBytes) key = make_key (&builder, g_array_index (operations, guint, i));

      numbers[i] = intern (keys, g_hash_table_contains (keys, key) ? key : g_bytes_ref (key)) - 1;
    }
  return numbers;
}
