/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-data-flow-private.h>

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>
#include <mlattr/transfer/mlattr-fingerprint-private.h>

/* The lists of names in this file are part of the stored format. They are not in the table of
 * traits, because that table grows and would change the hashes. */

/* Real programs have only one or two symbol tables around an operation. */
#define MAX_SCOPES 16

/* The custom syntax of these may spell operands and arguments in another order than their own. */
static const char *const unordered_prefixes[] = {
  "acc.",         "affine.",     "emitc.",      "flow.dispatch.tensor.",
  "flow.tensor.", "gpu.",        "hal.",        "iree_tensor_ext.",
  "krnl.",        "linalg.pack", "llvm.insert", "omp.",
  "spirv.",       "stream.",     "tensor.pack", "vm.",
  NULL,
};

/* The custom syntax of these interleaves the two halves of their operands and of their arguments. It
 * may imply the region if there is one result. */
static const char *const reductions[] = {
  "mhlo.reduce",
  "stablehlo.reduce",
  "vhlo.reduce_v1",
  NULL,
};

/* This is what the name of an operation says about it. */
typedef struct
{
  guint64 hash;
  gboolean is_ordered;
  gboolean is_reduction;
  gboolean has_spelled_regions;
  gboolean names_definition; /* it calls a function, or reads or writes a global */
} Kind;

typedef enum
{
  INPUT_OPERAND = 1,
  INPUT_DEFINITION,
  INPUT_REGION,
} InputKind;

/* An input is another operation that one depends on, or MLATTR_NO_INDEX for a block argument. The
 * label is a hash of how it depends on that. */
typedef struct
{
  guint operation;
  guint64 label;
} Input;

typedef struct
{
  guint first_input;
  guint end_input;
  guint64 before; /* the hash of the operation and all that it depends on */
  guint64 after;  /* the hash of all that depends on it */
} Node;

struct _MlattrDataFlow
{
  MlattrSource *source;
  MlattrProgram *program;
  Node *nodes; /* for each operation */
};

typedef struct
{
  const char *symbol;
  guint block;
} ScopedSymbol;

typedef struct
{
  MlattrProgram *program;
  Node *nodes;
  Kind *kinds;             /* for each name */
  GArray *inputs;          /* of all nodes */
  Input *origins;          /* for each value: its definition, or what last may have written to it */
  guint *last_users;       /* for each value */
  GHashTable *definitions; /* ScopedSymbol → its operation */
  guint n_entry_points;
} Builder;

/* Kinds */

static gboolean
has_any_prefix (const char *name, const char *const *prefixes)
{
  for (; *prefixes != NULL; prefixes++)
    if (g_str_has_prefix (name, *prefixes))
      return TRUE;
  return FALSE;
}

/* Custom syntax may omit the dialect, and VHLO adds a version that follows the exporter's. */
static guint64
hash_name (const char *name)
{
  const char *dot = strchr (name, '.');
  const char *start = dot != NULL ? dot + 1 : name;
  const char *version = g_str_has_prefix (name, "vhlo.") ? g_strrstr (start, "_v") : NULL;

  return mlattr_mix (0, start, version != NULL ? (gsize) (version - start) : strlen (start));
}

static Kind
classify (const char *name)
{
  gboolean is_reduction = g_strv_contains (reductions, name);
  gboolean is_named_linalg =
      g_str_has_prefix (name, "linalg.") && !g_str_equal (name, "linalg.generic");

  return (Kind){
    .hash = hash_name (name),
    .is_ordered = !has_any_prefix (name, unordered_prefixes),
    .is_reduction = is_reduction,
    .has_spelled_regions = !is_reduction && !is_named_linalg,
    .names_definition = g_str_equal (name, "call") || g_str_has_suffix (name, ".call")
                        || g_str_equal (name, "vhlo.call_v1") || strstr (name, "global") != NULL
                        || g_str_has_suffix (name, ".addressof"),
  };
}

static const Kind *
get_kind (Builder *self, guint operation)
{
  return &self->kinds[mlattr_program_get_operation (self->program, operation)->name];
}

/* Symbols */

static guint
hash_symbol (gconstpointer data)
{
  const ScopedSymbol *self = data;

  return g_str_hash (self->symbol) + self->block;
}

static gboolean
equal_symbols (gconstpointer a, gconstpointer b)
{
  const ScopedSymbol *x = a, *y = b;

  return x->block == y->block && g_str_equal (x->symbol, y->symbol);
}

/* The attributes of such an operation are not searched, because that would decode its tensors. */
static gboolean
holds_constants (MlattrProgram *program, guint operation)
{
  guint count;

  mlattr_program_file_list_constants (program->file, operation, &count);
  return count > 0;
}

/* An anonymous model keeps the names of these functions, so a hash may cover them. */
static gboolean
is_entry_point (MlattrProgram *program, guint operation)
{
  return mlattr_program_get_operation (program, operation)->symbol != NULL
         && mlattr_program_is_named (program, operation, "func.func")
         && !holds_constants (program, operation) && mlattr_function_is_public (program, operation);
}

static void
list_definitions (Builder *self)
{
  for (guint i = 0; i < self->program->operations->len; i++)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (self->program, i);
      ScopedSymbol key = { data->symbol, data->block };

      if (data->symbol != NULL)
        g_hash_table_insert (self->definitions, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (i));
      self->n_entry_points += is_entry_point (self->program, i);
    }
}

static guint
find_definition (Builder *self, guint user)
{
  g_autoptr (GPtrArray) symbols = g_ptr_array_new_with_free_func (g_free);

  mlattr_program_list_symbol_uses (self->program, user, symbols);
  for (guint n = 0; symbols->len > 0 && user != MLATTR_NO_INDEX && n < MAX_SCOPES; n++)
    {
      ScopedSymbol key = { symbols->pdata[0],
                           mlattr_program_get_operation (self->program, user)->block };
      gpointer definition;

      if (g_hash_table_lookup_extended (self->definitions, &key, NULL, &definition))
        return GPOINTER_TO_UINT (definition);
      user = mlattr_program_get_enclosing_symbol (self->program, user);
    }
  return MLATTR_NO_INDEX;
}

/* Inputs */

/* Gives the place in the generic form of the operand or argument that the file has at @index. */
static guint
get_generic_position (Builder *self, guint operation, guint index, guint count)
{
  if (!get_kind (self, operation)->is_reduction || !self->program->file->klass->is_text
      || mlattr_text_file_get_operation (mlattr_program_get_text_file (self->program), operation)
                 ->syntax
             == MLATTR_SYNTAX_GENERIC)
    return index;
  return index / 2 + index % 2 * (count / 2);
}

static void
find_origins (Builder *self)
{
  MlattrProgram *program = self->program;

  for (guint i = 0; i < program->values->len; i++)
    {
      guint operation = mlattr_program_get_value (program, i)->operation;

      self->last_users[i] = MLATTR_NO_INDEX;
      self->origins[i] = (Input){ .operation = operation };
      if (operation != MLATTR_NO_INDEX)
        self->origins[i].label =
            i - mlattr_program_get_operation (program, operation)->first_result;
    }

  for (guint block = 0; block < program->blocks->len; block++)
    {
      const MlattrBlockData *data = mlattr_program_get_block (program, block);
      guint parent = mlattr_program_get_block_parent (program, block), index = 0;

      if (parent == MLATTR_NO_INDEX || !get_kind (self, parent)->is_ordered)
        continue;
      MLATTR_FOR_EACH_ARGUMENT (argument, program, block)
        self->origins[argument].label = mlattr_mix_number (
            data->position, get_generic_position (self, parent, index++, data->n_arguments) + 1);
    }
}

static void
add_input (Builder *self, guint operation, InputKind kind, guint64 label)
{
  g_array_append_val (self->inputs, ((Input){ operation, mlattr_mix_number (kind, label) }));
}

/* A repeated operand counts once, since custom syntax repeats a tied operand among the results. A
 * reduction is the exception. An operation without results may write to its operands, so their
 * later users depend on it. */
static void
add_operands (Builder *self, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);
  const Kind *kind = get_kind (self, operation);
  guint position = 0;

  for (guint i = 0; i < data->n_operands; i++)
    {
      guint value = mlattr_program_get_operand (self->program, operation, i);

      if (value == MLATTR_NO_INDEX || (self->last_users[value] == operation && !kind->is_reduction))
        continue;

      Input *origin = &self->origins[value];
      self->last_users[value] = operation;
      position = kind->is_reduction
                     ? get_generic_position (self, operation, i, data->n_operands) + 1
                     : position + kind->is_ordered;
      add_input (self, origin->operation, INPUT_OPERAND,
                 mlattr_mix_number (origin->label, position));
      if (data->n_results == 0)
        *origin = (Input){ operation, position };
    }
}

/* An operation depends on the branches in its regions, and on the operations there that have
 * operands but no results. A terminator without operands is left out, since custom syntax may omit
 * it. */
static void
add_regions (Builder *self, guint operation)
{
  guint position = 0;

  MLATTR_FOR_EACH_REGION (region, self->program, operation)
    {
      position++;
      MLATTR_FOR_EACH_BLOCK (block, self->program, region)
        MLATTR_FOR_EACH_OPERATION (inner, self->program, block)
          {
            const MlattrOperationData *data = mlattr_program_get_operation (self->program, inner);

            if (data->n_operands + data->n_successors > 0 && data->n_results == 0)
              add_input (self, inner, INPUT_REGION, position);
          }
    }
}

/* Several entry points differ only in their names, so those are hashed. The name of a single one is
 * not, since an exporter may call it anything. */
static guint64
hash_operation (Builder *self, guint operation)
{
  MlattrProgram *program = self->program;

  if (self->n_entry_points > 1 && is_entry_point (program, operation))
    return mlattr_mix_text (1, mlattr_program_get_operation (program, operation)->symbol);
  if (mlattr_program_is_named (program, operation, "torch.operator")
      && !holds_constants (program, operation))
    return hash_name (mlattr_program_get_operator (program, operation));
  return get_kind (self, operation)->hash;
}

/* A branch decides which block runs, so the hash covers an operation's block and its successors. */
static guint64
mix_control_flow (const MlattrProgram *program, guint operation, guint64 hash)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  if (data->block != MLATTR_NO_INDEX
      && mlattr_program_get_block (program, data->block)->position > 0)
    hash = mlattr_mix_number (hash, mlattr_program_get_block (program, data->block)->position);
  for (guint i = 0; i < data->n_successors; i++)
    {
      guint block = mlattr_program_get_successor (program, operation, i);

      if (block != MLATTR_NO_INDEX)
        hash = mlattr_mix_number (hash, mlattr_program_get_block (program, block)->position);
    }
  return hash;
}

static void
add_node (Builder *self, guint operation)
{
  const Kind *kind = get_kind (self, operation);
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);
  Node *node = &self->nodes[operation];

  node->before = mix_control_flow (self->program, operation, hash_operation (self, operation));
  node->first_input = self->inputs->len;
  add_operands (self, operation);
  if (kind->has_spelled_regions || (kind->is_reduction && data->n_results > 1))
    add_regions (self, operation);
  if (kind->names_definition && !holds_constants (self->program, operation) && data->symbol == NULL)
    add_input (self, find_definition (self, operation), INPUT_DEFINITION, 0);
  node->end_input = self->inputs->len;
}

/* Hashing */

static const Input *
get_input (Builder *self, guint index)
{
  return &g_array_index (self->inputs, Input, index);
}

/* Lists each operation after those that it depends on, unless they also depend on it. */
static GArray *
sort_by_dependence (Builder *self)
{
  guint count = self->program->operations->len;
  GArray *order = g_array_sized_new (FALSE, FALSE, sizeof (guint), count);
  g_autofree guint *n_followed = g_new0 (guint, count), *stack = g_new (guint, count);
  g_autofree guint8 *is_seen = g_malloc0 (count);

  for (guint start = 0; start < count; start++)
    {
      guint depth = 0;

      if (!is_seen[start])
        stack[depth++] = start;
      is_seen[start] = TRUE;
      while (depth > 0)
        {
          guint top = stack[depth - 1], next = self->nodes[top].first_input + n_followed[top]++;

          if (next == self->nodes[top].end_input)
            {
              g_array_append_val (order, top);
              depth--;
              continue;
            }

          guint operation = get_input (self, next)->operation;
          if (operation != MLATTR_NO_INDEX && !is_seen[operation])
            {
              is_seen[operation] = TRUE;
              stack[depth++] = operation;
            }
        }
    }
  return order;
}

static guint64
get_hash (const Node *node)
{
  return mlattr_mix_number (node->before, node->after);
}

/* Sums keep the hashes free of the order in which inputs and users are met. */
static void
hash_nodes (Builder *self)
{
  g_autoptr (GArray) order = sort_by_dependence (self);

  for (guint i = 0; i < order->len; i++)
    {
      Node *node = &self->nodes[g_array_index (order, guint, i)];
      guint64 sum = 0;

      for (guint j = node->first_input; j < node->end_input; j++)
        {
          const Input *input = get_input (self, j);

          sum += mlattr_mix_number (input->label, input->operation != MLATTR_NO_INDEX
                                                      ? self->nodes[input->operation].before
                                                      : 0);
        }
      node->before = mlattr_mix_number (node->before, sum);
    }

  for (guint i = order->len; i-- > 0;)
    {
      const Node *node = &self->nodes[g_array_index (order, guint, i)];
      guint64 hash = get_hash (node);

      for (guint j = node->first_input; j < node->end_input; j++)
        {
          const Input *input = get_input (self, j);

          if (input->operation != MLATTR_NO_INDEX)
            self->nodes[input->operation].after += mlattr_mix_number (input->label, hash);
        }
    }
}

MlattrDataFlow *
mlattr_data_flow_new (MlattrSource *source)
{
  MlattrProgram *program = mlattr_source_get_program (source);
  g_autofree Kind *kinds = g_new (Kind, program->names->len);
  g_autofree Input *origins = g_new (Input, program->values->len);
  g_autofree guint *last_users = g_new (guint, program->values->len);
  g_autoptr (GArray) inputs = g_array_sized_new (FALSE, FALSE, sizeof (Input), program->uses->len);
  g_autoptr (GHashTable) definitions =
      g_hash_table_new_full (hash_symbol, equal_symbols, g_free, NULL);
  Builder builder = {
    .program = program,
    .nodes = g_new0 (Node, program->operations->len),
    .kinds = kinds,
    .inputs = inputs,
    .origins = origins,
    .last_users = last_users,
    .definitions = definitions,
  };

  for (guint i = 0; i < program->names->len; i++)
    kinds[i] = classify (g_array_index (program->names, MlattrNameData, i).text);
  list_definitions (&builder);
  find_origins (&builder);
  for (guint i = 0; i < program->operations->len; i++)
    add_node (&builder, i);
  hash_nodes (&builder);

  MlattrDataFlow *self = g_new (MlattrDataFlow, 1);
  *self = (MlattrDataFlow){ .source = source, .program = program, .nodes = builder.nodes };
  return self;
}

void
mlattr_data_flow_free (MlattrDataFlow *self)
{
  g_free (self->nodes);
  g_free (self);
}

char *
mlattr_data_flow_dup_use_of_slots (MlattrDataFlow *self, const guint *slots, guint n_slots)
{
  guint64 sum = 0;

  for (guint i = 0; i < n_slots; i++)
    {
      if (slots[i] >= self->program->file->constants->len)
        return NULL;

      const MlattrConstantReference *reference =
          mlattr_program_get_constant_reference (self->program, slots[i]);
      const MlattrConstantReference *first = mlattr_program_file_list_constants (
          self->program->file, reference->operation, &(guint){ 0 });

      sum += mlattr_mix_number (get_hash (&self->nodes[reference->operation]), reference - first);
    }
  return n_slots > 0 ? mlattr_hash_to_string (sum) : NULL;
}

char *
mlattr_data_flow_dup_use (MlattrDataFlow *self, guint record)
{
  guint n_slots;
  const guint *slots = mlattr_source_list_references (self->source, record, &n_slots);

  return mlattr_data_flow_dup_use_of_slots (self, slots, n_slots);
}

static guint
count_opaque_operations (MlattrSource *source)
{
  if (!mlattr_source_is_bytecode (source))
    return 0;
  return ((MlattrBytecodeSource *) source)->opaque_operations->len;
}

char *
mlattr_dup_opaque_note (MlattrSource *source)
{
  if (count_opaque_operations (source) == 0)
    return NULL;

  g_autofree char *hash = mlattr_dup_bytecode_hash (source);
  return g_strdup_printf ("%u %s", count_opaque_operations (source), hash);
}

gboolean
mlattr_was_read_with_other_layouts (MlattrSource *source, const char *note)
{
  const char *space = note != NULL ? strchr (note, ' ') : NULL;

  return space != NULL && g_ascii_strtoull (note, NULL, 10) != count_opaque_operations (source)
         && mlattr_matches_bytecode_hash (source, space + 1);
}
