/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-symbols-private.h>

#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/transform/mlattr-facts-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-opaque.h>

/* Fills in the members, and returns the modules around the function, innermost first. */
static GArray *
list_members (MlattrSymbolGraph *self, guint function)
{
  const MlattrProgram *program = self->program;
  GArray *modules = g_array_new (FALSE, FALSE, sizeof (guint));
  MlattrMember member = { function, MLATTR_NO_INDEX, MLATTR_NO_INDEX };

  g_array_append_val (self->members, member);
  for (guint inner = function; inner != program->root;)
    {
      guint module = mlattr_program_get_parent (program, inner);

      g_array_append_val (modules, module);
      MLATTR_FOR_EACH_OPERATION (operation, program,
                                 mlattr_program_get_operation (program, inner)->block)
        if ((member.operation = operation) != inner)
          g_array_append_val (self->members, member);
      inner = module;
    }
  return modules;
}

/* Members of different modules may share a name. A reference then counts for them all. */
static GHashTable *
index_members (MlattrSymbolGraph *self)
{
  GHashTable *index =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_slist_free);

  for (guint i = 0; i < self->members->len; i++)
    {
      const char *symbol = mlattr_program_get_operation (
                               self->program, mlattr_symbol_graph_get_member (self, i)->operation)
                               ->symbol;
      gpointer others = NULL;

      if (symbol == NULL)
        continue;
      g_hash_table_steal_extended (index, symbol, NULL, &others);
      g_hash_table_insert (index, (gpointer) symbol,
                           g_slist_prepend (others, GUINT_TO_POINTER (i)));
    }
  return index;
}

/* A dialect's own encoding may hold the index of an attribute at any offset, plain or shifted as an
 * optional one. So every possible index is tried for symbols. */
static void
guess_symbols (const MlattrProgram *program, gpointer value, GPtrArray *names)
{
  if (value == NULL || !mlattr_fields (value)->is_encoded)
    return;

  for (gsize i = 0; i < mlattr_fields (value)->n_parts; i++)
    guess_symbols (program, mlattr_part (value, i), names);
  if (!MLATTR_IS_OPAQUE_ATTR (value))
    return;

  gsize size;
  const guint8 *bytes = g_bytes_get_data (mlattr_opaque_attr_get_body (value), &size);
  guint n_attributes = mlattr_program_get_bytecode_file (program)->first_type;
  guint64 number;
  for (gsize i = 0; i < size; i++)
    for (guint shift = 0;
         mlattr_decode_varint (bytes + i, bytes + size, &number) > 0 && shift <= number % 2;
         shift++)
      if (number >> shift < n_attributes)
        mlattr_attribute_list_symbols (
            mlattr_program_read (program, number >> shift, MLATTR_TYPE_ATTRIBUTE, NULL), names);
}

/* Appends the symbols that an operation refers to. For each operation name, @last has 1 + the
 * latest operation in bytecode that referred to none, or 0. The next operation of that name mostly
 * has the same attributes, and is then skipped. */
static void
list_names (const MlattrProgram *program, guint operation, guint *last, GPtrArray *names)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);
  const MlattrOperationData *earlier =
      last[data->name] != 0 ? mlattr_program_get_operation (program, last[data->name] - 1) : NULL;
  MlattrAttribute *properties;
  MlattrDictionaryAttr *attributes;

  if ((earlier != NULL && earlier->properties == data->properties
       && earlier->attributes == data->attributes)
      || !mlattr_program_may_name_symbols (program, operation))
    return;

  mlattr_program_list_symbol_uses (program, operation, names);
  if (program->file->klass->is_text)
    return;

  mlattr_program_read_attributes (program, operation, &properties, &attributes, NULL);
  guess_symbols (program, properties, names);
  guess_symbols (program, attributes, names);
  if (names->len == 0)
    last[data->name] = operation + 1;
}

static void
add_references (MlattrSymbolGraph *self,
                GHashTable *index,
                GPtrArray *names,
                guint user,
                guint from,
                guint *last)
{
  list_names (self->program, user, last, names);
  for (guint i = 0; i < names->len; i++)
    {
      GSList *targets = g_hash_table_lookup (index, names->pdata[i]);

      self->has_unresolved |= targets == NULL;
      for (; targets != NULL; targets = targets->next)
        {
          guint to = GPOINTER_TO_UINT (targets->data);
          guint *outgoing = &mlattr_symbol_graph_get_member (self, from)->first_outgoing;
          guint *incoming = &mlattr_symbol_graph_get_member (self, to)->first_incoming;
          MlattrSymbolReference reference = { user, from, to, *outgoing, *incoming };

          if (mlattr_program_are_in_different_chunks (
                  self->program, user, mlattr_symbol_graph_get_member (self, to)->operation))
            continue;

          *outgoing = *incoming = self->references->len;
          g_array_append_val (self->references, reference);
        }
    }
  if (names->len > 0)
    g_ptr_array_set_size (names, 0);
}

void
mlattr_symbol_graph_init (MlattrSymbolGraph *self, const MlattrProgram *program, guint function)
{
  *self = (MlattrSymbolGraph){
    .program = program,
    .members = g_array_new (FALSE, FALSE, sizeof (MlattrMember)),
    .references = g_array_new (FALSE, FALSE, sizeof (MlattrSymbolReference)),
  };

  g_autoptr (GArray) modules = list_members (self, function);
  g_autoptr (GHashTable) index = index_members (self);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree guint *last = g_new0 (guint, program->names->len);
  for (guint i = 0; i < modules->len; i++)
    add_references (self, index, names, g_array_index (modules, guint, i), 0, last);
  for (guint i = 0; i < self->members->len; i++)
    for (MlattrWalk walk =
             mlattr_walk_new (program, mlattr_symbol_graph_get_member (self, i)->operation);
         mlattr_walk_next_operation (&walk);)
      add_references (self, index, names, walk.operation, i, last);
}

void
mlattr_symbol_graph_clear (MlattrSymbolGraph *self)
{
  g_clear_pointer (&self->members, g_array_unref);
  g_clear_pointer (&self->references, g_array_unref);
}

MlattrAccess
mlattr_symbol_graph_get_access (const MlattrSymbolGraph *self,
                                const MlattrSymbolReference *reference)
{
  const MlattrProgram *program = self->program;
  const MlattrOperationData *user = mlattr_program_get_operation (program, reference->user);

  if (mlattr_program_is_defined_function (
          program, mlattr_symbol_graph_get_member (self, reference->to)->operation)
      || user->symbol != NULL
      || mlattr_program_is_named (program, reference->user, "builtin.module"))
    return MLATTR_ACCESS_READ;

  for (guint i = 0; i < user->n_results; i++)
    if (mlattr_classify_type (mlattr_program_read_type (program, user->first_result + i, NULL))
        == MLATTR_VALUE_BUFFER)
      return MLATTR_ACCESS_ADDRESS;

  MlattrFacts facts = mlattr_program_get_facts (program, reference->user);
  return (facts & MLATTR_FACT_WRITES) || (user->n_results == 0 && !(facts & MLATTR_FACT_ONLY_READS))
             ? MLATTR_ACCESS_WRITE
             : MLATTR_ACCESS_READ;
}

gboolean
mlattr_program_is_public_function (const MlattrProgram *self, guint operation)
{
  if (!mlattr_program_is_defined_function (self, operation))
    return FALSE;

  gpointer visibility = mlattr_program_find_attribute (self, operation, "sym_visibility");
  const char *word =
      MLATTR_IS_STRING_ATTR (visibility) ? mlattr_string_attr_get_value (visibility, NULL) : NULL;
  return g_strcmp0 (word, "private") != 0 && g_strcmp0 (word, "nested") != 0;
}

/* Dropping */

enum
{
  IS_KEPT = 1 << 0,
  WRITES_KEPT_GLOBAL = 1 << 1,
};

typedef struct
{
  guint member;
  guint8 mark;
} Marking;

static void
add_mark (guint8 *marks, GArray *pending, guint member, guint8 mark)
{
  if (!(marks[member] & mark))
    g_array_append_val (pending, ((Marking){ member, mark }));
  marks[member] |= mark;
}

static const MlattrOperationData *
get_member_data (const MlattrSymbolGraph *graph, guint member)
{
  return mlattr_program_get_operation (graph->program,
                                       mlattr_symbol_graph_get_member (graph, member)->operation);
}

/* Nothing can refer to a member without a symbol, such as an initializer. It is kept if it writes a
 * global that is kept. */
static void
spread_marks (const MlattrSymbolGraph *graph, guint8 *marks, GArray *pending)
{
  for (guint i = 0; i < pending->len; i++)
    {
      Marking each = g_array_index (pending, Marking, i);

      if (each.mark == IS_KEPT)
        MLATTR_FOR_EACH_REFERENCE (reference, graph, each.member, outgoing)
          add_mark (marks, pending, reference->to, IS_KEPT);
      else if (get_member_data (graph, each.member)->symbol == NULL)
        add_mark (marks, pending, each.member, IS_KEPT);

      MLATTR_FOR_EACH_REFERENCE (reference, graph, each.member, incoming)
        if (each.mark == WRITES_KEPT_GLOBAL
            || mlattr_symbol_graph_get_access (graph, reference) != MLATTR_ACCESS_READ)
          add_mark (marks, pending, reference->from, WRITES_KEPT_GLOBAL);
    }
}

gboolean
mlattr_program_drop_unreferenced_symbols (MlattrProgram *self, guint function, GError **error)
{
  g_auto (MlattrSymbolGraph) graph;

  mlattr_symbol_graph_init (&graph, self, function);

  g_autofree guint8 *marks = g_malloc0 (graph.members->len);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Marking));
  for (guint i = 0; i < graph.members->len; i++)
    {
      guint operation = mlattr_symbol_graph_get_member (&graph, i)->operation;

      if (i == 0 || mlattr_program_is_terminator (self, operation))
        add_mark (marks, pending, i, IS_KEPT);

      /* In bytecode, a symbol can hide in properties that cannot be read. */
      if (graph.has_unresolved && get_member_data (&graph, i)->symbol == NULL
          && !self->file->klass->is_text && !mlattr_program_check_readable (self, operation, error))
        return FALSE;
    }

  /* An operation that only annotates the function, such as `onnx.EntryPoint`, stays with it. */
  MLATTR_FOR_EACH_REFERENCE (reference, &graph, 0, incoming)
    if (get_member_data (&graph, reference->from)->symbol == NULL
        && get_member_data (&graph, reference->from)->first_region == MLATTR_NO_INDEX)
      add_mark (marks, pending, reference->from, IS_KEPT);
  spread_marks (&graph, marks, pending);

  for (guint i = 0; i < graph.members->len; i++)
    if (!(marks[i] & IS_KEPT))
      mlattr_program_erase_unchecked (self, mlattr_symbol_graph_get_member (&graph, i)->operation);
  self->has_dropped = self->drops_all_unused = self->is_edited = TRUE;
  return TRUE;
}
