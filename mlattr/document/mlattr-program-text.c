/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-program-text.h>

#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/document/mlattr-document-print.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/values/mlattr-immutable-private.h>

#include <string.h>

/**
 * SECTION:mlattr-program-text
 * @title: MlattrProgramText
 * @short_description: The lines of program around a constant
 *
 * Text is quoted from the file. Bytecode is printed once, as mlattr_document_print() does with large
 * constants elided, and quoted from that. Edits do not show. Any thread may quote.
 */

#define MAX_PRINTED_ELEMENTS 16

/* A long line keeps this many bytes at each end. The tail matters because it has the type. */
#define HEAD_LENGTH 120
#define TAIL_LENGTH 120

struct _MlattrProgramText
{
  GObject parent_instance;

  MlattrDocument *document;
  MlattrDocument *text; /* the same, unless that is bytecode */
};

struct _MlattrProgramTextClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrProgramText, mlattr_program_text, G_TYPE_OBJECT)

static void
mlattr_program_text_finalize (GObject *object)
{
  MlattrProgramText *self = MLATTR_PROGRAM_TEXT (object);

  g_clear_object (&self->document);
  g_clear_object (&self->text);
  G_OBJECT_CLASS (mlattr_program_text_parent_class)->finalize (object);
}

static void
mlattr_program_text_class_init (MlattrProgramTextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_program_text_finalize;
}

static void
mlattr_program_text_init (MlattrProgramText *self)
{
}

static MlattrDocument *
print_as_opened (MlattrDocument *document, GCancellable *cancellable, GError **error)
{
  g_autoptr (MlattrDocument) unedited = mlattr_document_new_with_layouts (
      document->source->bytes, document->layouts, cancellable, error);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  if (unedited == NULL
      || !mlattr_document_print (unedited, stream, FALSE, MAX_PRINTED_ELEMENTS, cancellable, error)
      || !g_output_stream_close (stream, cancellable, error))
    return NULL;

  g_autoptr (GBytes) text = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  return mlattr_document_new_with_layouts (text, NULL, cancellable, error);
}

/**
 * mlattr_program_text_new:
 * @document: a #MlattrDocument
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Gets a document ready for quoting. For bytecode, this takes as long as printing its operations.
 *
 * Returns: (transfer full): the text, or %NULL if the document has no program or cannot be printed
 *
 * Since: 0.2
 */
MlattrProgramText *
mlattr_program_text_new (MlattrDocument *document, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (document), NULL);

  if (mlattr_document_get_format (document) == MLATTR_FILE_FORMAT_WEIGHTS)
    return mlattr_fail_null (error, UNSUPPORTED, "a file of weights has no program");

  g_autoptr (MlattrProgramText) self = g_object_new (MLATTR_TYPE_PROGRAM_TEXT, NULL);

  self->document = g_object_ref (document);
  if (mlattr_document_get_format (document) == MLATTR_FILE_FORMAT_TEXT)
    self->text = g_object_ref (document);
  else
    self->text = print_as_opened (document, cancellable, error);
  return self->text != NULL ? g_steal_pointer (&self) : NULL;
}

/* Lists the constants of @document that have the type, the owner and the function of @constant. */
static GPtrArray *
list_alike (MlattrDocument *document, MlattrConstant *constant)
{
  GPtrArray *alike = g_ptr_array_new_with_free_func (g_object_unref);
  MlattrShapedType *type = mlattr_constant_get_value_type (constant);

  for (guint i = 0; type != NULL && i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) each = mlattr_document_get_constant (document, i, NULL);
      MlattrShapedType *each_type = mlattr_constant_get_value_type (each);

      if (each_type != NULL && mlattr_equal (each_type, type)
          && g_strcmp0 (mlattr_constant_get_owner (each), mlattr_constant_get_owner (constant)) == 0
          && g_strcmp0 (mlattr_constant_get_function (each),
                        mlattr_constant_get_function (constant))
                 == 0)
        g_ptr_array_add (alike, g_steal_pointer (&each));
    }
  return alike;
}

/* Printing may move an attribute past a region, but keeps the order of constants that are alike. */
static MlattrConstant *
find_printed (MlattrProgramText *self, MlattrConstant *constant, GError **error)
{
  if (self->text == self->document)
    return g_object_ref (constant);

  g_autoptr (GPtrArray) originals = list_alike (self->document, constant);
  g_autoptr (GPtrArray) printed = list_alike (self->text, constant);
  guint position;

  if (originals->len != printed->len || !g_ptr_array_find (originals, constant, &position))
    return mlattr_fail_null (error, NOT_FOUND,
                             "the constant has no one place in the text of this bytecode");
  return g_object_ref (printed->pdata[position]);
}

static const char *
find_line_start (const char *text, const char *position)
{
  const char *newline = memrchr (text, '\n', position - text);

  return newline != NULL ? newline + 1 : text;
}

static gboolean
continues_character (char byte)
{
  return (byte & 0xc0) == 0x80;
}

/* Tabs become spaces here, because they would otherwise be escaped. */
static void
append_part (GString *line, const char *start, const char *end)
{
  g_autofree char *part = g_memdup2 (start, end - start);

  for (gssize i = 0; i < end - start; i++)
    if (part[i] == '\t')
      part[i] = ' ';
  mlattr_append_escaped (line, part, end - start);
}

static char *
shorten_line (const char *start, const char *end)
{
  GString *line = g_string_new (NULL);

  if (end > start && end[-1] == '\r')
    end--;
  if (end - start > HEAD_LENGTH + TAIL_LENGTH + 8)
    {
      const char *head_end = start + HEAD_LENGTH, *tail = end - TAIL_LENGTH;

      for (int i = 0; i < 3; i++)
        {
          head_end -= continues_character (*head_end);
          tail += continues_character (*tail);
        }
      append_part (line, start, head_end);
      g_string_append (line, "…");
      start = tail;
    }
  append_part (line, start, end);
  return g_string_free (line, FALSE);
}

/**
 * mlattr_program_text_quote:
 * @self: a #MlattrProgramText
 * @constant: one of the document's constants
 * @n_around: how many lines to give before the constant's own, and how many after
 * @first_line: (out): the number of the first line given, from 1
 * @own_line: (out): that of the line where the constant begins
 * @error: return location for a #GError
 *
 * Quotes the lines around a constant. A long line loses its middle, and control characters and what
 * is not UTF-8 are escaped.
 *
 * Returns: (array zero-terminated=1) (transfer full): the lines, or %NULL if the constant's place is
 *   not known
 *
 * Since: 0.2
 */
char **
mlattr_program_text_quote (MlattrProgramText *self,
                           MlattrConstant *constant,
                           guint n_around,
                           guint64 *first_line,
                           guint64 *own_line,
                           GError **error)
{
  g_return_val_if_fail (MLATTR_IS_PROGRAM_TEXT (self), NULL);
  g_return_val_if_fail (MLATTR_IS_CONSTANT (constant), NULL);

  *first_line = *own_line = 0;
  if (self->document == NULL || constant->journal != self->document->journal)
    return mlattr_fail_null (error, NOT_FOUND, "the constant belongs to another document");

  g_autoptr (MlattrConstant) printed = find_printed (self, constant, error);
  if (printed == NULL)
    return NULL;

  gsize size;
  const char *text = g_bytes_get_data (self->text->source->bytes, &size), *end = text + size;
  const char *start = find_line_start (text, text + mlattr_constant_get_offset (printed));

  *first_line = *own_line = mlattr_constant_get_line (printed);
  for (guint i = 0; i < n_around && start > text; i++, --*first_line)
    start = find_line_start (text, start - 1);
  if (start == text && size >= 3 && memcmp (text, "\xef\xbb\xbf", 3) == 0)
    start += 3;

  GPtrArray *lines = g_ptr_array_new ();
  for (guint64 line = *first_line; line <= *own_line + n_around && start < end; line++)
    {
      const char *newline = memchr (start, '\n', end - start);

      g_ptr_array_add (lines, shorten_line (start, newline != NULL ? newline : end));
      start = newline != NULL ? newline + 1 : end;
    }
  g_ptr_array_add (lines, NULL);
  return (char **) g_ptr_array_free (lines, FALSE);
}
