/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-expose.h>

#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/transform/mlattr-facts-private.h>
#include <mlattr/transform/mlattr-notation-private.h>
#include <mlattr/transform/mlattr-selector-private.h>
#include <mlattr/transform/mlattr-signatures-private.h>

/**
 * SECTION:mlattr-expose
 * @title: Exposing values
 * @short_description: Make a function return what it computes on the way
 *
 * A runtime shows only what a function returns. With its inner values among the results, one run
 * tells where a model first goes wrong.
 */

/* Of the results that a selector matches, only those with the highest priority are exposed. */
typedef enum
{
  PRIORITY_NEVER,
  PRIORITY_LOW,       /* a constant, a cast, or a value of a dialect's type such as a list */
  PRIORITY_IN_CALLEE, /* like the next, but its function has callers, so it is refused */
  PRIORITY_HIGH,      /* a tensor or a number that is computed */
} Priority;

typedef struct
{
  MlattrSource *source;
  MlattrProgram *program;
  MlattrNotation *notation;
  GHashTable *symbol_users;
  guint8 *is_exposed; /* for each value */
  GPtrArray *notes;
} Exposer;

static void
exposer_clear (Exposer *self)
{
  g_clear_object (&self->program);
  g_free (self->notation);
  g_clear_pointer (&self->symbol_users, g_hash_table_unref);
  g_free (self->is_exposed);
  g_clear_pointer (&self->notes, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Exposer, exposer_clear)

/* Returns the reason why no result of the operation can be returned, or NULL. */
static const char *
find_refusal_reason (const MlattrProgram *program, guint operation)
{
  guint function = mlattr_program_get_parent (program, operation);

  if (mlattr_program_get_operation (program, operation)->n_results == 0)
    return "it has no result";
  if (function == MLATTR_NO_INDEX
      || !mlattr_program_has_trait (program, function, MLATTR_TRAIT_FUNCTION))
    return "it is not directly in a function: select the operation around it";
  if (!mlattr_has_types_of_function (program, operation, function))
    return "a function of VHLO returns only the values of VHLO";
  return NULL;
}

/* A value whose type is not settled counts as a tensor, so that it is refused and not silently
 * skipped. */
static Priority
get_priority (const Exposer *self, guint operation, guint value)
{
  MlattrType *type = mlattr_program_read_type (self->program, value, NULL);
  MlattrValueKind kind = type != NULL ? mlattr_classify_type (type) : MLATTR_VALUE_DATA;

  if (kind == MLATTR_VALUE_BUFFER || find_refusal_reason (self->program, operation) != NULL)
    return PRIORITY_NEVER;
  if (kind != MLATTR_VALUE_DATA || self->notation[operation].kind != MLATTR_NOTATION_NONE)
    return PRIORITY_LOW;

  guint function = mlattr_program_get_parent (self->program, operation);
  return mlattr_find_callers (self->symbol_users, self->program, function) != NULL
             ? PRIORITY_IN_CALLEE
             : PRIORITY_HIGH;
}

static gboolean
mark_results (Exposer *self, const GArray *operations, Priority priority)
{
  gboolean is_found = FALSE;

  for (guint i = 0; i < operations->len; i++)
    {
      guint operation = g_array_index (operations, guint, i);
      const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);

      for (guint value = data->first_result; value - data->first_result < data->n_results; value++)
        if (get_priority (self, operation, value) == priority)
          self->is_exposed[value] = is_found = TRUE;
    }
  return is_found;
}

static gboolean
mark_selected (Exposer *self, const char *selector, const char *function, GError **error)
{
  g_autoptr (GArray) operations =
      mlattr_select_operations (self->program, (const char *[]){ selector, NULL }, function, error);

  if (operations == NULL)
    return FALSE;
  for (Priority priority = PRIORITY_HIGH; priority > PRIORITY_NEVER; priority--)
    if (mark_results (self, operations, priority))
      return TRUE;

  guint first = g_array_index (operations, guint, 0);
  return mlattr_refuse_operation (self->program, first, error, "%s",
                                  find_refusal_reason (self->program, first)
                                      ?: "its result is a buffer, which may change before the "
                                         "function returns");
}

/* Returns the function's return operation, or MLATTR_NO_INDEX unless it has exactly one. */
static guint
find_return (const MlattrProgram *program, guint function)
{
  guint found = MLATTR_NO_INDEX, count = 0;

  MLATTR_FOR_EACH_BLOCK (block, program,
                         mlattr_program_get_operation (program, function)->first_region)
    {
      guint last = mlattr_program_get_block (program, block)->last_operation;

      if (last != MLATTR_NO_INDEX && mlattr_program_has_trait (program, last, MLATTR_TRAIT_RETURN))
        {
          found = last;
          count++;
        }
    }
  return count == 1 ? found : MLATTR_NO_INDEX;
}

static void
add_note (Exposer *self, guint function, guint position, guint value)
{
  guint operation = mlattr_program_get_value (self->program, value)->operation;
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);
  const char *location = mlattr_source_get_location_text (self->source, operation);
  GString *note = g_string_new (NULL);

  g_string_printf (note, "result %u of @%s is op%u", position,
                   mlattr_program_get_operation (self->program, function)->symbol ?: "", operation);
  if (data->n_results > 1)
    g_string_append_printf (note, "#%u", value - data->first_result);
  g_string_append_printf (note, " %s", mlattr_program_get_operator (self->program, operation));
  if (location != NULL)
    g_string_append_printf (note, " at %s", location);
  g_ptr_array_add (self->notes, g_string_free (note, FALSE));
}

static GArray *
list_exposed (const Exposer *self, guint function)
{
  const MlattrProgram *program = self->program;
  GArray *values = g_array_new (FALSE, FALSE, sizeof (guint));

  MLATTR_FOR_EACH_REGION (region, program, function)
    MLATTR_FOR_EACH_BLOCK (block, program, region)
      MLATTR_FOR_EACH_OPERATION (operation, program, block)
        {
          const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

          for (guint i = 0; i < data->n_results; i++)
            if (self->is_exposed[data->first_result + i])
              g_array_append_val (values, (guint){ data->first_result + i });
        }
  return values;
}

static gboolean
expose_in (Exposer *self, guint function, GError **error)
{
  MlattrProgram *program = self->program;
  g_autoptr (GArray) exposed = list_exposed (self, function);

  if (exposed->len == 0)
    return TRUE;
  if (!mlattr_check_no_callers (self->symbol_users, program, function, error))
    return FALSE;

  guint last = find_return (program, function);
  if (last == MLATTR_NO_INDEX)
    return mlattr_refuse_operation (program, function, error,
                                    "it does not have exactly one return");

  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < mlattr_program_get_operation (program, last)->n_operands; i++)
    g_array_append_val (values, (guint){ mlattr_program_get_operand (program, last, i) });
  for (guint i = 0; i < exposed->len; i++)
    {
      guint value = g_array_index (exposed, guint, i);

      if (mlattr_program_read_type (program, value, NULL) == NULL)
        return mlattr_refuse_operation (program,
                                        mlattr_program_get_value (program, value)->operation, error,
                                        "its text does not settle the type of its result; convert "
                                        "the file with mlir-opt --mlir-print-op-generic");
      add_note (self, function, values->len, value);
      g_array_append_val (values, value);
    }
  return mlattr_program_drop_signature_attributes (program, function, error)
         && mlattr_program_set_returned (program, last, (const guint *) values->data, values->len,
                                         error);
}

static gboolean
expose (Exposer *self, const char *const *selectors, const char *function, GError **error)
{
  if (*selectors == NULL)
    return mlattr_fail (error, INVALID, "no operation is selected");

  self->notation = mlattr_find_notation (mlattr_source_get_program (self->source));
  self->symbol_users = mlattr_index_symbol_users (self->program);
  self->is_exposed = g_malloc0 (self->program->values->len);
  for (; *selectors != NULL; selectors++)
    if (!mark_selected (self, *selectors, function, error))
      return FALSE;

  for (guint id = 0; id < self->program->operations->len; id++)
    if (mlattr_program_has_trait (self->program, id, MLATTR_TRAIT_FUNCTION)
        && !expose_in (self, id, error))
      return FALSE;
  return TRUE;
}

/**
 * mlattr_document_expose_root:
 * @self: a #MlattrDocument
 * @selectors: (array zero-terminated=1): operations, as for mlattr_document_list_operations()
 * @function: (nullable): the name of the only function to look in
 * @notes: (out) (optional) (transfer full) (array zero-terminated=1): a sentence for each new
 *   result, which says what it is
 * @error: return location for a #GError
 *
 * Like mlattr_document_expose(), but copies no data. mlattr_operation_save() streams the result.
 *
 * Returns: (transfer full): an edited clone of the root
 *
 * Since: 0.3
 */
MlattrOperation *
mlattr_document_expose_root (MlattrDocument *self,
                             const char *const *selectors,
                             const char *function,
                             char ***notes,
                             GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);
  g_return_val_if_fail (selectors != NULL, NULL);

  g_auto (Exposer) exposer = {
    .source = self->source,
    .program = mlattr_document_copy_program (self, error),
    .notes = g_ptr_array_new_null_terminated (1, g_free, TRUE),
  };
  MlattrOperation *result = exposer.program != NULL && expose (&exposer, selectors, function, error)
                                ? mlattr_program_dup_root (exposer.program)
                                : NULL;

  if (notes != NULL)
    *notes = result != NULL ? (char **) g_ptr_array_steal (exposer.notes, NULL) : NULL;
  return result;
}

/**
 * mlattr_document_expose:
 * @self: a #MlattrDocument
 * @selectors: (array zero-terminated=1): operations, as for mlattr_document_list_operations()
 * @function: (nullable): the name of the only function to look in
 * @notes: (out) (optional) (transfer full) (array zero-terminated=1): a sentence for each new
 *   result, which says what it is
 * @error: return location for a #GError
 *
 * Appends the selected results to those of their function, in the order of the file. Of what a
 * selector matches, that takes the tensors and numbers which are computed directly in a function
 * without callers; only if there is none does it take constants, casts and other types. Operations
 * keep their numbers.
 *
 * This fails for a function that has callers, and for a selector that gives no result.
 *
 * Returns: (transfer full): a new document, in the same format
 *
 * Since: 0.3
 */
MlattrDocument *
mlattr_document_expose (MlattrDocument *self,
                        const char *const *selectors,
                        const char *function,
                        char ***notes,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_autoptr (MlattrOperation) root =
      mlattr_document_expose_root (self, selectors, function, notes, error);
  MlattrDocument *result = root != NULL ? mlattr_document_new_from_operation (root, error) : NULL;
  if (result == NULL && root != NULL && notes != NULL)
    g_clear_pointer (notes, g_strfreev);
  return result;
}
