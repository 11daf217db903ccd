/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-lift.h>

#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/transform/mlattr-facts-private.h>
#include <mlattr/transform/mlattr-notation-private.h>
#include <mlattr/transform/mlattr-selector-private.h>
#include <mlattr/transform/mlattr-signatures-private.h>

/**
 * SECTION:mlattr-lift
 * @title: Lifting weights
 * @short_description: Turn weights into arguments
 *
 * A model that takes its weights as arguments compiles once for every checkpoint. A #MlattrFreezer
 * goes the other way.
 */

/* The regions of these operations may use values from outside. Any other operation may be isolated
 * from above. */
static const char *const non_isolated_prefixes[] = {
  "affine.",        "linalg.",      "mhlo.",           "onnx.",   "scf.",
  "stablehlo.case", "stablehlo.if", "stablehlo.while", "tensor.", "torch.prim.",
  "vhlo.case_",     "vhlo.if_",     "vhlo.while_",
};

/* This is an operation whose result is the value of a constant. */
typedef struct
{
  guint record;
  guint operation;
} Definition;

/* This is a new argument of a function, for use in its own body or to pass to a callee. */
typedef struct
{
  guint record;
  guint value;
} Argument;

typedef struct
{
  MlattrDocument *document;
  MlattrProgram *program;
  MlattrNotation *notation;
  GHashTable *symbol_users;
  guint8 *is_lifted;                /* for each constant */
  MlattrNewArgument *new_arguments; /* for each constant: its type and location */
  GArray *definitions;              /* sorted by constant */
  GArray **arguments; /* for each function: its new ones sorted by constant, or NULL */
  guint n_operations;
} Lifter;

static void
lifter_clear (Lifter *self)
{
  for (guint i = 0; i < self->n_operations; i++)
    g_clear_pointer (&self->arguments[i], g_array_unref);
  for (guint i = 0; i < self->document->source->records->len; i++)
    g_clear_object (&self->new_arguments[i].location);
  g_clear_object (&self->program);
  g_clear_pointer (&self->symbol_users, g_hash_table_unref);
  g_array_unref (self->definitions);
  g_free (self->notation);
  g_free (self->is_lifted);
  g_free (self->new_arguments);
  g_free (self->arguments);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Lifter, lifter_clear)

/* This sorts definitions and arguments, which both start with their constant. */
static int
compare_records (gconstpointer a, gconstpointer b)
{
  guint x = *(const guint *) a, y = *(const guint *) b;

  return (x > y) - (x < y);
}

/* Choosing */

static gboolean
check_liftable (Lifter *self, guint record, GError **error)
{
  MlattrSource *source = self->document->source;
  guint n_references;
  const guint *references = mlattr_source_list_references (source, record, &n_references);

  if (n_references == 0)
    return mlattr_fail (error, UNSUPPORTED, "no operation is known to hold it");
  if (mlattr_source_get_role (source, record) == MLATTR_ROLE_STRUCTURE)
    return mlattr_fail (error, UNSUPPORTED, "it is a shape or the like, which must stay constant");

  for (guint i = 0; i < n_references; i++)
    {
      guint owner =
          mlattr_program_get_constant_reference (mlattr_source_get_program (source), references[i])
              ->operation;

      if (self->notation[owner].kind == MLATTR_NOTATION_NONE)
        return mlattr_refuse_operation (self->program, owner, error,
                                        "it is neither a constant operation that mlattr knows, nor "
                                        "a global of a tensor that is only loaded");
    }
  return TRUE;
}

static gboolean
choose (Lifter *self, const char *const *patterns, GError **error)
{
  MlattrSource *source = self->document->source;
  g_autoptr (GPtrArray) matches = mlattr_document_select (self->document, patterns, error);

  if (matches == NULL)
    return FALSE;

  for (guint i = 0; i < matches->len; i++)
    self->is_lifted[MLATTR_CONSTANT (matches->pdata[i])->index] =
        mlattr_constant_is_weight (matches->pdata[i]);
  for (; patterns != NULL && *patterns != NULL; patterns++)
    {
      guint named = mlattr_source_find_name (source, *patterns);

      if (named != MLATTR_NO_INDEX)
        self->is_lifted[named] = TRUE;
    }

  for (guint record = 0; record < source->records->len; record++)
    if (self->is_lifted[record] && !check_liftable (self, record, error))
      return mlattr_source_prefix_error (source, record, error);
  return TRUE;
}

static gboolean
is_dropped (const Lifter *self, guint operation)
{
  MlattrNotation notation = self->notation[operation];

  return notation.kind != MLATTR_NOTATION_NONE && notation.record != MLATTR_NO_INDEX
         && self->is_lifted[notation.record];
}

/* Lists the operations whose results become arguments. A global that nothing loads has none, so it
 * is not lifted after all. */
static void
list_definitions (Lifter *self)
{
  for (guint id = 0; id < self->n_operations; id++)
    if (is_dropped (self, id)
        && (self->notation[id].kind == MLATTR_NOTATION_LITERAL
            || self->notation[id].kind == MLATTR_NOTATION_LOAD))
      g_array_append_val (self->definitions, ((Definition){ self->notation[id].record, id }));
  g_array_sort (self->definitions, compare_records);

  for (guint i = 0; i < self->document->source->records->len; i++)
    self->is_lifted[i] = FALSE;
  for (guint i = 0; i < self->definitions->len; i++)
    self->is_lifted[g_array_index (self->definitions, Definition, i).record] = TRUE;
}

/* Planning */

static gboolean
can_use_outer_values (const MlattrProgram *program, guint operation)
{
  for (gsize i = 0; i < G_N_ELEMENTS (non_isolated_prefixes); i++)
    if (g_str_has_prefix (mlattr_program_get_operator (program, operation),
                          non_isolated_prefixes[i]))
      return TRUE;
  return FALSE;
}

/* Returns the function whose arguments the operation can use, or MLATTR_NO_INDEX. */
static guint
find_function (const MlattrProgram *program, guint operation, GError **error)
{
  guint outer = mlattr_program_get_parent (program, operation);

  while (outer != MLATTR_NO_INDEX && can_use_outer_values (program, outer))
    outer = mlattr_program_get_parent (program, outer);
  if (outer != MLATTR_NO_INDEX && mlattr_program_has_trait (program, outer, MLATTR_TRAIT_FUNCTION)
      && mlattr_has_types_of_function (program, operation, outer))
    return outer;

  (void) mlattr_refuse_operation (
      program, operation, error,
      "no function's argument is known to reach the place where it stands");
  return MLATTR_NO_INDEX;
}

static gboolean
check_call (const MlattrProgram *program, guint call, guint function, GError **error)
{
  guint outer = call;

  /* A symbol refers to this function only from within the function's own module. */
  while (outer != MLATTR_NO_INDEX && !mlattr_program_is_named (program, outer, "builtin.module"))
    outer = mlattr_program_get_parent (program, outer);
  if (mlattr_program_has_trait (program, call, MLATTR_TRAIT_CALL)
      && !mlattr_has_unreadable_properties (program, call)
      && outer == mlattr_program_get_parent (program, function)
      && !mlattr_program_are_in_different_chunks (program, call, function)
      && mlattr_program_find_attribute (program, call, "arg_attrs") == NULL)
    return TRUE;
  return mlattr_refuse_symbol_user (program, call, function,
                                    "and cannot be made to pass it one more argument", error);
}

static gboolean
check_globals_unneeded (const Lifter *self, GError **error)
{
  for (guint id = 0; id < self->n_operations; id++)
    {
      GArray *users = is_dropped (self, id)
                          ? mlattr_find_callers (self->symbol_users, self->program, id)
                          : NULL;

      for (guint i = 0; users != NULL && i < users->len; i++)
        if (!is_dropped (self, g_array_index (users, guint, i)))
          return mlattr_refuse_symbol_user (self->program, g_array_index (users, guint, i), id,
                                            "which would go", error);
    }
  return TRUE;
}

/* Constants are planned in order, so only the last argument can be a repeat. */
static void
add_argument (Lifter *self, guint function, guint record, GArray *pending)
{
  GArray **list = &self->arguments[function];

  if (*list == NULL)
    *list = g_array_new (FALSE, FALSE, sizeof (Argument));
  else if (g_array_index (*list, Argument, (*list)->len - 1).record == record)
    return;

  g_array_append_val (*list, ((Argument){ record, MLATTR_NO_INDEX }));
  g_array_append_val (pending, function);
}

/* Plans an argument for the function around a definition, and for all its direct and indirect
 * callers. */
static gboolean
plan_arguments (Lifter *self, Definition definition, GError **error)
{
  const MlattrProgram *program = self->program;
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint));
  guint function = find_function (program, definition.operation, error);

  if (function == MLATTR_NO_INDEX)
    return FALSE;

  add_argument (self, function, definition.record, pending);
  for (guint i = 0; i < pending->len; i++)
    {
      guint callee = g_array_index (pending, guint, i);
      GArray *calls = mlattr_find_callers (self->symbol_users, program, callee);

      for (guint j = 0; calls != NULL && j < calls->len; j++)
        {
          guint call = g_array_index (calls, guint, j);

          if (!check_call (program, call, callee, error)
              || (function = find_function (program, call, error)) == MLATTR_NO_INDEX)
            return FALSE;
          add_argument (self, function, definition.record, pending);
        }
    }
  return TRUE;
}

static gboolean
plan_type_and_location (Lifter *self, Definition definition, GError **error)
{
  MlattrNewArgument *argument = &self->new_arguments[definition.record];
  MlattrType *type = mlattr_program_read_type (
      self->program,
      mlattr_program_get_operation (self->program, definition.operation)->first_result, error);

  if (type == NULL)
    return FALSE;
  if (mlattr_classify_type (type) != MLATTR_VALUE_DATA)
    return mlattr_refuse_operation (self->program, definition.operation, error,
                                    "its result is no tensor");
  if (argument->type != NULL)
    return mlattr_equal (argument->type, type)
           || mlattr_refuse_operation (self->program, definition.operation, error,
                                       "another operation gives the same data another type");

  g_autofree char *name = mlattr_source_dup_name (self->document->source, definition.record);
  g_autoptr (MlattrStringAttr) string = mlattr_string_attr_new (name);
  argument->type = type;
  argument->location = (MlattrLocation *) mlattr_name_loc_new (string, NULL, error);
  return argument->location != NULL;
}

/* Editing */

static gboolean
extend_function (Lifter *self, guint function, GError **error)
{
  GArray *list = self->arguments[function];
  g_autofree MlattrNewArgument *added = g_new (MlattrNewArgument, list->len);

  for (guint i = 0; i < list->len; i++)
    added[i] = self->new_arguments[g_array_index (list, Argument, i).record];
  if (!mlattr_program_drop_signature_attributes (self->program, function, error)
      || !mlattr_program_change_arguments (self->program,
                                           mlattr_program_get_body (self->program, function), NULL,
                                           added, list->len, error))
    return FALSE;

  for (guint i = 0; i < list->len; i++)
    g_array_index (list, Argument, i).value = self->program->values->len - list->len + i;
  return TRUE;
}

/* Returns the new argument for a constant in the function around @operation. */
static guint
find_argument (const Lifter *self, guint operation, guint record)
{
  const GArray *list = self->arguments[mlattr_get_enclosing_function (self->program, operation)];
  const Argument *found = bsearch (&record, list->data, list->len, sizeof *found, compare_records);

  return found->value;
}

static gboolean
extend_call (Lifter *self, guint call, const GArray *passed, GError **error)
{
  MlattrProgram *program = self->program;
  g_autoptr (GArray) operands = g_array_new (FALSE, FALSE, sizeof (guint));

  if (!mlattr_program_begin_change (program, call, error))
    return FALSE;

  for (guint i = 0; i < mlattr_program_get_operation (program, call)->n_operands; i++)
    g_array_append_val (operands, (guint){ mlattr_program_get_operand (program, call, i) });
  for (guint i = 0; i < passed->len; i++)
    g_array_append_val (operands, (guint){ find_argument (
                                      self, call, g_array_index (passed, Argument, i).record) });

  mlattr_program_drop_operands (program, call);
  for (guint i = 0; i < operands->len; i++)
    mlattr_program_add_operand (program, call, g_array_index (operands, guint, i));
  mlattr_program_get_operation (program, call)->has_new_operand = TRUE;
  return TRUE;
}

static gboolean
apply (Lifter *self, GError **error)
{
  MlattrProgram *program = self->program;

  for (guint id = 0; id < self->n_operations; id++)
    if (self->arguments[id] != NULL && !extend_function (self, id, error))
      return FALSE;

  for (guint id = 0; id < self->n_operations; id++)
    {
      GArray *calls = self->arguments[id] != NULL
                          ? mlattr_find_callers (self->symbol_users, program, id)
                          : NULL;

      for (guint i = 0; calls != NULL && i < calls->len; i++)
        if (!extend_call (self, g_array_index (calls, guint, i), self->arguments[id], error))
          return FALSE;
    }

  for (guint i = 0; i < self->definitions->len; i++)
    {
      Definition each = g_array_index (self->definitions, Definition, i);

      if (!mlattr_program_replace_uses (
              program, mlattr_program_get_operation (program, each.operation)->first_result,
              find_argument (self, each.operation, each.record), MLATTR_NO_INDEX, error))
        return FALSE;
    }

  for (guint id = 0; id < self->n_operations; id++)
    if (is_dropped (self, id))
      mlattr_program_erase_unchecked (program, id);
  return TRUE;
}

static gboolean
lift (Lifter *self, const char *const *patterns, GError **error)
{
  self->notation = mlattr_find_notation (mlattr_source_get_program (self->document->source));
  self->n_operations = self->program->operations->len;
  self->arguments = g_new0 (GArray *, self->n_operations);
  if (!choose (self, patterns, error))
    return FALSE;

  list_definitions (self);
  if (self->definitions->len == 0)
    return mlattr_fail (error, NOT_FOUND, "there is no weight to lift that a function uses");

  self->symbol_users = mlattr_index_symbol_users (self->program);
  for (guint i = 0; i < self->definitions->len; i++)
    {
      Definition each = g_array_index (self->definitions, Definition, i);

      if (!plan_type_and_location (self, each, error) || !plan_arguments (self, each, error))
        return mlattr_source_prefix_error (self->document->source, each.record, error);
    }
  return check_globals_unneeded (self, error) && apply (self, error);
}

static char **
list_names (const Lifter *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < self->document->source->records->len; i++)
    if (self->is_lifted[i])
      g_ptr_array_add (names, mlattr_source_dup_name (self->document->source, i));
  return (char **) g_ptr_array_steal (names, NULL);
}

/**
 * mlattr_document_lift_root:
 * @self: a #MlattrDocument
 * @patterns: (array zero-terminated=1) (nullable): names or globs, as for mlattr_document_select(),
 *   or %NULL for all weights
 * @names: (out) (optional) (transfer full) (array zero-terminated=1): the constants that were lifted
 * @error: return location for a #GError
 *
 * Like mlattr_document_lift(), but copies no data. mlattr_operation_save() streams the result.
 *
 * Returns: (transfer full): an edited clone of the root
 *
 * Since: 0.3
 */
MlattrOperation *
mlattr_document_lift_root (MlattrDocument *self,
                           const char *const *patterns,
                           char ***names,
                           GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_auto (Lifter) lifter = {
    .document = self,
    .program = mlattr_document_copy_program (self, error),
    .is_lifted = g_malloc0 (self->source->records->len),
    .new_arguments = g_new0 (MlattrNewArgument, self->source->records->len),
    .definitions = g_array_new (FALSE, FALSE, sizeof (Definition)),
  };
  MlattrOperation *result = lifter.program != NULL && lift (&lifter, patterns, error)
                                ? mlattr_program_dup_root (lifter.program)
                                : NULL;

  if (names != NULL)
    *names = result != NULL ? list_names (&lifter) : NULL;
  return result;
}

/**
 * mlattr_document_lift:
 * @self: a #MlattrDocument
 * @patterns: (array zero-terminated=1) (nullable): names or globs, as for mlattr_document_select(),
 *   or %NULL for all weights
 * @names: (out) (optional) (transfer full) (array zero-terminated=1): the constants that were lifted
 * @error: return location for a #GError
 *
 * Turns weights into trailing arguments, in the order of the document and each with its name as its
 * location. A callee gets them through its callers. A glob takes only weights, and a name any
 * constant that is no shape or the like. A global that nothing loads stays.
 *
 * The new document has none of their data. To save that, give @names to mlattr_extraction_new() for
 * @self, and commit the model's stream after that of the weights with
 * mlattr_save_stream_commit_after().
 *
 * Returns: (transfer full): a new document, in the same format
 *
 * Since: 0.3
 */
MlattrDocument *
mlattr_document_lift (MlattrDocument *self,
                      const char *const *patterns,
                      char ***names,
                      GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_autoptr (MlattrOperation) root = mlattr_document_lift_root (self, patterns, names, error);
  MlattrDocument *result = root != NULL ? mlattr_document_new_from_operation (root, error) : NULL;
  if (result == NULL && root != NULL && names != NULL)
    g_clear_pointer (names, g_strfreev);
  return result;
}
