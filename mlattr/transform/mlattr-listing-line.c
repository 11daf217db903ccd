/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-listing-private.h>

#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/source/mlattr-users-private.h>

struct _MlattrListingLine
{
  GObject parent_instance;

  /* If a script made the line without a constructor, this is NULL until it is first needed. */
  MlattrListing *listing;
  guint id;
};

struct _MlattrListingLineClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrListingLine, mlattr_listing_line, G_TYPE_OBJECT)

static void
mlattr_listing_line_finalize (GObject *object)
{
  g_clear_object (&MLATTR_LISTING_LINE (object)->listing);
  G_OBJECT_CLASS (mlattr_listing_line_parent_class)->finalize (object);
}

static void
mlattr_listing_line_class_init (MlattrListingLineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_listing_line_finalize;
}

static void
mlattr_listing_line_init (MlattrListingLine *self)
{
}

MlattrListingLine *
mlattr_listing_line_new (MlattrListing *listing, guint operation)
{
  MlattrListingLine *self = g_object_new (MLATTR_TYPE_LISTING_LINE, NULL);

  self->listing = g_object_ref (listing);
  self->id = operation;
  return self;
}

static MlattrListing *
get_listing (MlattrListingLine *self)
{
  if (self->listing == NULL)
    self->listing = mlattr_listing_new_placeholder ();
  return self->listing;
}

static const MlattrProgram *
get_program (MlattrListingLine *self)
{
  return get_listing (self)->program;
}

static const MlattrOperationData *
get_data (MlattrListingLine *self)
{
  return mlattr_program_get_operation (get_program (self), self->id);
}

static const MlattrListingPlace *
get_place (MlattrListingLine *self)
{
  return &get_listing (self)->places[self->id];
}

/* Returns an operand with its casts skipped, or MLATTR_NO_INDEX if @index is out of range. */
static guint
find_operand (MlattrListingLine *self, guint index)
{
  if (index >= get_data (self)->n_operands)
    return MLATTR_NO_INDEX;
  return mlattr_notation_skip_casts (
      self->listing->notation, get_program (self),
      mlattr_program_get_operand (get_program (self), self->id, index));
}

static void
add_position (MlattrListing *listing, guint operation, GArray *positions)
{
  int position = mlattr_listing_find_operation (listing, operation);

  if (position >= 0)
    g_array_append_val (positions, position);
}

static void
add_definition (MlattrListing *listing, guint given, GArray *positions)
{
  guint value = mlattr_notation_skip_casts (listing->notation, listing->program, given);
  const MlattrValueData *data = mlattr_program_get_value (listing->program, value);

  if (data->operation == MLATTR_NO_INDEX)
    add_position (listing, mlattr_program_get_block_parent (listing->program, data->block),
                  positions);
  else if (listing->notation[data->operation].kind != MLATTR_NOTATION_LIST)
    add_position (listing, data->operation, positions);
  else
    for (guint i = 0;
         i < mlattr_program_get_operation (listing->program, data->operation)->n_operands; i++)
      add_definition (listing, mlattr_program_get_operand (listing->program, data->operation, i),
                      positions);
}

static int
compare_positions (gconstpointer a, gconstpointer b)
{
  return *(const int *) a - *(const int *) b;
}

/**
 * mlattr_listing_line_get_position:
 * @self: a #MlattrListingLine
 *
 * Gets the line's number in its listing.
 *
 * Returns: the position, from 0
 *
 * Since: 0.3
 */
guint
mlattr_listing_line_get_position (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), 0);

  return get_place (self)->n_before;
}

/**
 * mlattr_listing_line_get_id:
 * @self: a #MlattrListingLine
 *
 * Gets the operation's number in the file. The selector `op12` names the one with the id 12.
 *
 * Returns: the id
 *
 * Since: 0.3
 */
guint
mlattr_listing_line_get_id (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), 0);

  return self->id;
}

/**
 * mlattr_listing_line_get_parent_id:
 * @self: a #MlattrListingLine
 *
 * Gets the id of the operation that has this one in a region.
 *
 * Returns: the id, or -1 at the top of the file
 *
 * Since: 0.3
 */
int
mlattr_listing_line_get_parent_id (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), -1);

  guint parent = mlattr_program_get_parent (get_program (self), self->id);
  return mlattr_program_is_from_file (get_program (self), parent) ? (int) parent : -1;
}

/**
 * mlattr_listing_line_get_depth:
 * @self: a #MlattrListingLine
 *
 * Counts the operations around this one.
 *
 * Returns: the depth, which is 0 at the top of the file
 *
 * Since: 0.3
 */
guint
mlattr_listing_line_get_depth (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), 0);

  return get_place (self)->depth;
}

/**
 * mlattr_listing_line_get_n_nested:
 * @self: a #MlattrListingLine
 *
 * Counts the lines of the operations in this one's regions, at any depth. They follow it directly,
 * and are what a view hides to fold it.
 *
 * Returns: their number
 *
 * Since: 0.3
 */
guint
mlattr_listing_line_get_n_nested (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), 0);

  const MlattrListingPlace *place = get_place (self), *last = &self->listing->places[place->last];
  return last->n_before + last->has_line - place->n_before - place->has_line;
}

/**
 * mlattr_listing_line_get_name:
 * @self: a #MlattrListingLine
 *
 * Gets the operation's full name, such as `torch.operator`.
 *
 * Returns: the name
 *
 * Since: 0.3
 */
const char *
mlattr_listing_line_get_name (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  return mlattr_program_get_name (get_program (self), self->id);
}

/**
 * mlattr_listing_line_get_operator:
 * @self: a #MlattrListingLine
 *
 * Gets what mlattr_operation_get_operator() would, such as `onnx.MatMul`.
 *
 * Returns: the operator
 *
 * Since: 0.3
 */
const char *
mlattr_listing_line_get_operator (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  return mlattr_program_get_operator (get_program (self), self->id);
}

/**
 * mlattr_listing_line_get_symbol:
 * @self: a #MlattrListingLine
 *
 * Gets the symbol that the operation defines, as a function does.
 *
 * Returns: (nullable): the name without `@`, or %NULL
 *
 * Since: 0.3
 */
const char *
mlattr_listing_line_get_symbol (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  return get_data (self)->symbol;
}

/**
 * mlattr_listing_line_get_function:
 * @self: a #MlattrListingLine
 *
 * Gets the name of the nearest function around the operation.
 *
 * Returns: (nullable): the name, or %NULL if there is none
 *
 * Since: 0.3
 */
const char *
mlattr_listing_line_get_function (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  guint function = get_place (self)->function;
  return function != MLATTR_NO_INDEX
             ? mlattr_program_get_operation (get_program (self), function)->symbol
             : NULL;
}

/**
 * mlattr_listing_line_get_location:
 * @self: a #MlattrListingLine
 *
 * Gets the location as a person would say it, such as `jit(f)/layer_1/dot_general`.
 *
 * Returns: (nullable): the text, or %NULL if the location is unknown
 *
 * Since: 0.3
 */
const char *
mlattr_listing_line_get_location (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  return mlattr_source_get_location_text (get_listing (self)->document->source, self->id);
}

/**
 * mlattr_listing_line_get_n_operands:
 * @self: a #MlattrListingLine
 *
 * Counts the operands.
 *
 * Returns: their number
 *
 * Since: 0.3
 */
guint
mlattr_listing_line_get_n_operands (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), 0);

  return get_data (self)->n_operands;
}

/**
 * mlattr_listing_line_dup_operand:
 * @self: a #MlattrListingLine
 * @index: which operand, from 0
 *
 * Spells an operand. A result is `op12` or `op12#1`, an argument of the function is `arg0` or the name
 * in its location, and one of another region is `op12.arg0`. A constant goes by its name or, if it
 * is a number or a short list, by its value.
 *
 * Returns: (transfer full) (nullable): the text, or %NULL if there are not so many operands
 *
 * Since: 0.3
 */
char *
mlattr_listing_line_dup_operand (MlattrListingLine *self, guint index)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  guint value = find_operand (self, index);
  if (value == MLATTR_NO_INDEX)
    return NULL;

  GString *text = g_string_new (NULL);
  mlattr_listing_append_value (self->listing, value, text);
  return g_string_free (text, FALSE);
}

/**
 * mlattr_listing_line_dup_operand_type:
 * @self: a #MlattrListingLine
 * @index: which operand, from 0
 *
 * Spells an operand's type, as mlattr_listing_line_dup_result_type() does.
 *
 * Returns: (transfer full) (nullable): the text, or %NULL
 *
 * Since: 0.3
 */
char *
mlattr_listing_line_dup_operand_type (MlattrListingLine *self, guint index)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  if (index >= get_data (self)->n_operands)
    return NULL;
  return g_strdup (mlattr_listing_get_type_text (
      self->listing, mlattr_program_get_operand (get_program (self), self->id, index)));
}

/**
 * mlattr_listing_line_dup_operand_constant:
 * @self: a #MlattrListingLine
 * @index: which operand, from 0
 *
 * Gets the constant of the document that an operand is.
 *
 * Returns: (transfer full) (nullable): the constant, or %NULL if it is none
 *
 * Since: 0.3
 */
MlattrConstant *
mlattr_listing_line_dup_operand_constant (MlattrListingLine *self, guint index)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  guint value = find_operand (self, index);
  if (value == MLATTR_NO_INDEX)
    return NULL;

  guint record =
      mlattr_notation_of_value (self->listing->notation, get_program (self), value).record;
  return record != MLATTR_NO_INDEX
             ? mlattr_document_get_constant (self->listing->document, record, NULL)
             : NULL;
}

/**
 * mlattr_listing_line_list_definitions:
 * @self: a #MlattrListingLine
 * @index: which operand, from 0
 * @n_positions: (out): how many there are
 *
 * Finds the line that defines an operand, or those that define the members of a list. That of an
 * argument is the line of the function or other operation that has it.
 *
 * Returns: (transfer full) (array length=n_positions): their positions
 *
 * Since: 0.3
 */
guint *
mlattr_listing_line_list_definitions (MlattrListingLine *self, guint index, gsize *n_positions)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  g_autoptr (GArray) positions = g_array_sized_new (FALSE, FALSE, sizeof (guint), 1);
  guint value = find_operand (self, index);
  if (value != MLATTR_NO_INDEX)
    add_definition (self->listing, value, positions);
  return g_array_steal (positions, n_positions);
}

/**
 * mlattr_listing_line_get_n_results:
 * @self: a #MlattrListingLine
 *
 * Counts the results.
 *
 * Returns: their number
 *
 * Since: 0.3
 */
guint
mlattr_listing_line_get_n_results (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), 0);

  return get_data (self)->n_results;
}

/**
 * mlattr_listing_line_dup_result_type:
 * @self: a #MlattrListingLine
 * @index: which result, from 0
 *
 * Spells a result's type. Those of VHLO read as the builtin ones.
 *
 * Returns: (transfer full) (nullable): the text, or %NULL if there are not so many results or custom
 *   syntax does not settle the type
 *
 * Since: 0.3
 */
char *
mlattr_listing_line_dup_result_type (MlattrListingLine *self, guint index)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  if (index >= get_data (self)->n_results)
    return NULL;
  return g_strdup (
      mlattr_listing_get_type_text (self->listing, get_data (self)->first_result + index));
}

static void
add_values (GArray *values, guint first, guint count)
{
  for (guint value = first; value < first + count; value++)
    g_array_append_val (values, value);
}

static guint *
list_users (MlattrListingLine *self, guint first_result, guint n_results, gsize *n_positions)
{
  const MlattrProgram *program = get_program (self);
  g_autoptr (GArray) positions = g_array_sized_new (FALSE, FALSE, sizeof (guint), 1);
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  add_values (values, get_data (self)->first_result + first_result, n_results);
  for (guint i = 0; i < values->len; i++)
    MLATTR_FOR_EACH_USE (use, program, g_array_index (values, guint, i))
      {
        guint user = mlattr_program_get_use (program, use)->operation;
        const MlattrOperationData *data = mlattr_program_get_operation (program, user);

        if (!g_hash_table_add (seen, GUINT_TO_POINTER (user)))
          continue;
        add_position (self->listing, user, positions);
        if (self->listing->notation[user].kind != MLATTR_NOTATION_NONE)
          add_values (values, data->first_result, data->n_results);
      }
  g_array_sort (positions, compare_positions);
  return g_array_steal (positions, n_positions);
}

/**
 * mlattr_listing_line_list_users:
 * @self: a #MlattrListingLine
 * @n_positions: (out): how many there are
 *
 * Finds the lines that use any result, directly or through casts and lists.
 *
 * Returns: (transfer full) (array length=n_positions): their positions, in order
 *
 * Since: 0.3
 */
guint *
mlattr_listing_line_list_users (MlattrListingLine *self, gsize *n_positions)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  return list_users (self, 0, get_data (self)->n_results, n_positions);
}

/**
 * mlattr_listing_line_list_result_users:
 * @self: a #MlattrListingLine
 * @index: which result, from 0
 * @n_positions: (out): how many there are
 *
 * Like mlattr_listing_line_list_users(), but for one result.
 *
 * Returns: (transfer full) (array length=n_positions): their positions, in order
 *
 * Since: 0.3
 */
guint *
mlattr_listing_line_list_result_users (MlattrListingLine *self, guint index, gsize *n_positions)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  return list_users (self, index, index < get_data (self)->n_results ? 1 : 0, n_positions);
}

/**
 * mlattr_listing_line_to_string:
 * @self: a #MlattrListingLine
 *
 * Gets the line as `mlattr ops` prints it. Long lists in it are cut short.
 *
 * Returns: (transfer full): the text, without a line break
 *
 * Since: 0.3
 */
char *
mlattr_listing_line_to_string (MlattrListingLine *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING_LINE (self), NULL);

  GString *text = g_string_new (NULL);
  mlattr_listing_append_line (get_listing (self), self->id, text);
  return g_string_free (text, FALSE);
}
