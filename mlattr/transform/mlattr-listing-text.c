/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-listing-private.h>

#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/text/mlattr-text.h>
#include <mlattr/text/program/mlattr-text-file-private.h>
#include <mlattr/transform/mlattr-arguments-private.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/mlattr-element-text.h>

/* A line shows at most this many items of a list, and then says how many it has left out. */
#define MAX_ITEMS 12
#define MAX_TYPED_ITEMS 3

/* A vector of integers with more elements than this is shown by its name. */
#define MAX_ELEMENTS 8

#define MAX_INDENT 32
#define MAX_WORD_LENGTH 60

typedef void (*AppendFunc) (MlattrListing *self, guint value, GString *text);

/* Types */

/* VHLO's text has `!vhlo.tensor_v1<2x!vhlo.f32_v1>` for `tensor<2xf32>`. */
static char *
vhlo_type_to_builtin (const char *text)
{
  GString *builtin = g_string_new (text);

  g_string_replace (builtin, "!vhlo.bool_v1", "i1", 0);
  if (g_string_replace (builtin, "!vhlo.", "", 0) > 0)
    g_string_replace (builtin, "_v1", "", 0);
  return g_string_free (builtin, FALSE);
}

static char *
format_type (MlattrListing *self, MlattrType *type)
{
  g_autofree char *whole = self->flags & MLATTR_LISTING_ALL ? mlattr_type_to_string (type) : NULL;
  g_autofree char *text = whole != NULL ? mlattr_escape_text (whole) : mlattr_describe (type);

  return vhlo_type_to_builtin (text);
}

const char *
mlattr_listing_get_type_text (MlattrListing *self, guint value)
{
  gpointer entry = GUINT_TO_POINTER (mlattr_program_get_value (self->program, value)->type), text;

  if (g_hash_table_lookup_extended (self->type_texts, entry, NULL, &text))
    return text;

  MlattrType *type = mlattr_program_read_type (self->program, value, NULL);
  text = type != NULL ? format_type (self, type) : NULL;
  g_hash_table_insert (self->type_texts, entry, text);
  return text;
}

static void
append_type (MlattrListing *self, guint value, GString *text)
{
  g_string_append (text, mlattr_listing_get_type_text (self, value) ?: "?");
}

/* Constants */

/* Text and bytecode spell one float differently, so each is given the same six digits. */
static void
append_word (const char *word, gsize length, gboolean is_float, GString *text)
{
  g_autofree char *copy = g_strndup (word, MIN (length, MAX_WORD_LENGTH));
  char digits[G_ASCII_DTOSTR_BUF_SIZE], *end;
  double number = g_ascii_strtod (copy, &end);

  if (*end != '\0' || (!is_float && strchr (copy, '.') == NULL))
    {
      mlattr_append_escaped (text, copy, strlen (copy));
      g_string_append (text, length > MAX_WORD_LENGTH ? "..." : "");
      return;
    }

  g_string_append (text, g_ascii_formatd (digits, sizeof digits, "%g", number));
  g_string_append (text, strpbrk (digits, ".en") == NULL ? ".0" : "");
}

static void
append_attribute (gpointer attribute, GString *text)
{
  gboolean is_float = MLATTR_IS_FLOAT_ATTR (attribute);
  g_autofree char *word = is_float || MLATTR_IS_INTEGER_ATTR (attribute)
                              ? mlattr_format_element (attribute)
                              : mlattr_describe (attribute);

  append_word (word, strlen (word), is_float, text);
}

static gboolean
is_short_list (MlattrConstant *constant, MlattrShapedType *type)
{
  return mlattr_shaped_type_get_rank (type) == 1
         && mlattr_shaped_type_get_n_elements (type, NULL) <= MAX_ELEMENTS
         && !MLATTR_IS_FLOAT_TYPE (mlattr_shaped_type_get_element_type (type))
         && !mlattr_constant_is_weight (constant);
}

/* A splat that has a key or a symbol is shown by its name, since it may be a weight that was
 * stripped. */
static gboolean
is_one_number (MlattrConstant *constant, MlattrShapedType *type)
{
  return mlattr_shaped_type_get_rank (type) == 0
         || (mlattr_constant_get_storage (constant) == MLATTR_STORAGE_SPLAT
             && mlattr_source_get_record (constant->journal->source, constant->index)->name.origin
                    < MLATTR_NAMED_BY_KEY);
}

/* Appends the value of a number or a short list of indices, which tells more than a name. Returns
 * FALSE for any other constant. */
static gboolean
append_elements (MlattrListing *self, guint record, GString *text)
{
  g_autoptr (MlattrConstant) constant = mlattr_constant_new (self->document->journal, record);
  MlattrShapedType *type = mlattr_constant_get_value_type (constant);
  gint64 count = type != NULL ? mlattr_shaped_type_get_n_elements (type, NULL) : -1;

  if (count < 0 || mlattr_constant_get_storage (constant) == MLATTR_STORAGE_PARAMETER)
    return FALSE;

  gboolean is_list = is_short_list (constant, type);
  if (!is_list && !is_one_number (constant, type))
    return FALSE;

  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);
  g_autoptr (GString) elements = g_string_new (NULL);
  for (gint64 i = 0; value != NULL && i < (is_list ? count : 1); i++)
    {
      g_autoptr (MlattrAttribute) element = mlattr_elements_attr_get_element (value, i, NULL);

      if (element == NULL)
        return FALSE;
      g_string_append (elements, i > 0 ? ", " : "");
      append_attribute (element, elements);
    }
  if (value != NULL)
    g_string_append_printf (text, is_list ? "[%s]" : "%s", elements->str);
  return value != NULL;
}

static void
append_constant (MlattrListing *self, guint record, GString *text)
{
  if (append_elements (self, record, text))
    return;

  g_autofree char *name = mlattr_source_dup_name (self->document->source, record);
  g_string_append (text, name);
}

/* Custom syntax has the value after the name, as in `torch.constant.int 1`. */
static MlattrSpan
find_custom_literal (const MlattrProgram *program, guint operation)
{
  const MlattrOperationText *source_text =
      mlattr_text_file_get_operation (mlattr_program_get_text_file (program), operation);
  MlattrLexer lexer = { .p = source_text->name.end, .end = source_text->end };
  const char *start = mlattr_lexer_mark (&lexer);

  if (source_text->syntax != MLATTR_SYNTAX_OPAQUE || start >= lexer.end
      || mlattr_lexer_accept_token (&lexer, "loc"))
    return (MlattrSpan){ NULL };
  return (MlattrSpan){ start, *start == '"' ? mlattr_skip_string (start, lexer.end)
                                            : mlattr_find_any (start, lexer.end, " \r\n") };
}

/* A constant without a value, such as `torch.constant.none`, is shown as the last word of its
 * name. */
static void
append_literal (MlattrListing *self, guint operation, GString *text)
{
  gpointer value = mlattr_program_find_attribute (self->program, operation, "value");
  MlattrSpan custom = self->program->file->klass->is_text
                          ? find_custom_literal (self->program, operation)
                          : (MlattrSpan){ NULL };

  if (value != NULL)
    append_attribute (value, text);
  else if (custom.start != NULL)
    append_word (custom.start, mlattr_span_length (custom), FALSE, text);
  else
    g_string_append (text,
                     strrchr (mlattr_program_get_operator (self->program, operation), '.') + 1);
}

/* Values */

static void
append_values (MlattrListing *self,
               GArray *values,
               AppendFunc append,
               const char *brackets,
               GString *text)
{
  guint limit = append == mlattr_listing_append_value ? MAX_ITEMS : MAX_TYPED_ITEMS;
  guint n_shown = values->len > limit + 1 ? limit : values->len;

  g_string_append_c (text, brackets[0]);
  for (guint i = 0; i < n_shown; i++)
    {
      g_string_append (text, i > 0 ? ", " : "");
      append (self, g_array_index (values, guint, i), text);
    }
  if (n_shown < values->len)
    g_string_append_printf (text, " and %u more", values->len - n_shown);
  g_string_append_c (text, brackets[1]);
}

static GArray *
list_operands (const MlattrProgram *program, guint operation)
{
  guint count = mlattr_program_get_operation (program, operation)->n_operands;
  GArray *values = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (guint)), count);

  for (guint i = 0; i < MIN (count, MAX_ITEMS + 1); i++)
    g_array_index (values, guint, i) = mlattr_program_get_operand (program, operation, i);
  return values;
}

/* An exporter may put the name of a function's argument in its location. */
static void
append_argument (MlattrListing *self, guint value, GString *text)
{
  const MlattrValueData *data = mlattr_program_get_value (self->program, value);
  guint owner = mlattr_program_get_block_parent (self->program, data->block);

  if (!mlattr_program_has_trait (self->program, owner, MLATTR_TRAIT_FUNCTION))
    g_string_append_printf (text, "op%u.", owner);
  else if (!(self->flags & MLATTR_LISTING_ALL))
    {
      g_autofree char *name = mlattr_dup_argument_name (self->program, value);

      if (name != NULL)
        {
          g_string_append (text, name);
          return;
        }
    }
  g_string_append_printf (text, "arg%u", self->argument_numbers[value]);
}

void
mlattr_listing_append_value (MlattrListing *self, guint given, GString *text)
{
  guint value = mlattr_notation_skip_casts (self->notation, self->program, given);
  MlattrNotation notation = mlattr_notation_of_value (self->notation, self->program, value);
  const MlattrValueData *data = mlattr_program_get_value (self->program, value);

  if (notation.kind == MLATTR_NOTATION_LIST)
    {
      g_autoptr (GArray) members = list_operands (self->program, data->operation);

      append_values (self, members, mlattr_listing_append_value, "[]", text);
    }
  else if (notation.kind != MLATTR_NOTATION_NONE && notation.record != MLATTR_NO_INDEX)
    append_constant (self, notation.record, text);
  else if (notation.kind == MLATTR_NOTATION_LITERAL)
    append_literal (self, data->operation, text);
  else if (data->operation != MLATTR_NO_INDEX)
    {
      const MlattrOperationData *definition =
          mlattr_program_get_operation (self->program, data->operation);

      g_string_append_printf (text, "op%u", data->operation);
      if (definition->n_results > 1)
        g_string_append_printf (text, "#%u", value - definition->first_result);
    }
  else if (data->block != MLATTR_NO_INDEX)
    append_argument (self, value, text);
  else
    g_string_append (text, "?");
}

/* Lines */

static void
append_typed_value (MlattrListing *self, guint value, GString *text)
{
  mlattr_listing_append_value (self, value, text);
  g_string_append (text, ": ");
  append_type (self, value, text);
}

static void
append_arguments (MlattrListing *self, guint function, GString *text)
{
  g_autoptr (GArray) arguments = g_array_new (FALSE, FALSE, sizeof (guint));
  guint body = mlattr_program_get_body (self->program, function);

  if (body == MLATTR_NO_INDEX)
    return;

  MLATTR_FOR_EACH_ARGUMENT (argument, self->program, body)
    g_array_append_val (arguments, argument);
  append_values (self, arguments, append_typed_value, "()", text);
}

static void
append_symbols (MlattrListing *self, guint operation, GString *text)
{
  const char *defined = mlattr_program_get_operation (self->program, operation)->symbol;
  g_autoptr (GPtrArray) symbols = g_ptr_array_new_with_free_func (g_free);

  if (defined != NULL)
    g_ptr_array_add (symbols, g_strdup (defined));
  else
    mlattr_program_list_symbol_uses (self->program, operation, symbols);
  for (guint i = 0; i < MIN (symbols->len, MAX_TYPED_ITEMS); i++)
    g_string_append_printf (text, " @%s", (char *) symbols->pdata[i]);
}

static void
append_results (MlattrListing *self, const MlattrOperationData *data, GString *text)
{
  if (data->n_results == 0)
    return;

  g_string_append (text, " -> ");
  if (data->n_results == 1)
    {
      append_type (self, data->first_result, text);
      return;
    }

  g_autoptr (GArray) results = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint value = data->first_result; results->len < data->n_results; value++)
    g_array_append_val (results, value);
  append_values (self, results, append_type, "()", text);
}

/* The folders of a source file are left out, since they would take half of the line. A file
 * position that repeats the one on the line before is left out too, since PyTorch gives many
 * operations the same one. A name such as `/fc/MatMul` stays whole. */
static void
append_location (MlattrListing *self, guint operation, GString *text)
{
  MlattrSource *source = self->document->source;
  const char *location = mlattr_source_get_location_text (source, operation);
  guint position = self->places[operation].n_before;

  if (location == NULL)
    return;

  const char *last = strrchr (location, '/') ?: location;
  gboolean is_file_position =
      strstr (location, ", ") == NULL && g_pattern_match_simple ("*:*:*", last);
  if (is_file_position && position > 0
      && g_strcmp0 (location, mlattr_source_get_location_text (
                                  source, g_array_index (self->ids, guint, position - 1)))
             == 0)
    return;

  gboolean is_path = is_file_position && location[0] == '/' && last > location;
  g_string_append_printf (text, "  at %s%s", is_path ? "..." : "", is_path ? last : location);
}

static void
pad (GString *text, gsize length)
{
  while (text->len < length)
    g_string_append_c (text, ' ');
}

void
mlattr_listing_append_line (MlattrListing *self, guint operation, GString *text)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);
  gsize margin = text->len + g_snprintf (NULL, 0, "op%u  ", self->program->file->n_operations);
  MlattrNotation notation = self->notation[operation];

  g_string_append_printf (text, "op%u", operation);
  pad (text, margin + 2 * MIN (self->places[operation].depth, MAX_INDENT));
  g_string_append (text, mlattr_program_get_operator (self->program, operation));
  append_symbols (self, operation, text);

  if (notation.kind == MLATTR_NOTATION_LITERAL)
    mlattr_listing_append_value (self, data->first_result, g_string_append_c (text, ' '));
  else if (mlattr_program_has_trait (self->program, operation, MLATTR_TRAIT_FUNCTION))
    append_arguments (self, operation, text);
  else if (data->n_operands > 0)
    {
      g_autoptr (GArray) operands = list_operands (self->program, operation);

      append_values (self, operands, mlattr_listing_append_value, "()", text);
    }

  append_results (self, data, text);
  append_location (self, operation, text);
}
