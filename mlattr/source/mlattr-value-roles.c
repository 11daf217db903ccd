/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-value-roles-private.h>

/* One pass over the operations notes each use that the table of roles settles, and links each other
 * value to those that it becomes. Usage then spreads backward along the links.
 *
 * A node is an operation, which stands for its results or its global, or a value, or a result of a
 * function. They are numbered in that order. */

typedef enum
{
  FROM_ARGUMENT = 1 << 0, /* of a function that nothing calls */
  FROM_DATA = 1 << 1,
} Dependence;

typedef enum
{
  LINK_SAME_VALUE,
  LINK_ARITHMETIC,
  LINK_ARITHMETIC_ON_DATA, /* as a bias is added to a product */
  N_LINK_KINDS,
} LinkKind;

typedef struct
{
  const MlattrProgram *program;
  const MlattrBuckets *symbol_users;
  GArray *usages;      /* a MlattrUsage in a byte, by node */
  GArray *links;       /* a node → N_LINK_KINDS × one that it comes from + their LinkKind */
  guint8 *dependences; /* by value */
  guint *targets;      /* by operation: 1 + the global or function that it names, or 0 */
  GArray *results;     /* by function: the nodes of its results */
} Tracer;

typedef struct
{
  guint first;
  guint count;
} NodeRange;

static const MlattrOperationData *
get_operation (const Tracer *self, guint operation)
{
  return mlattr_program_get_operation (self->program, operation);
}

static guint
get_node (const Tracer *self, guint value)
{
  return self->program->operations->len + value;
}

static void
add_usage (Tracer *self, guint node, MlattrUsage usage)
{
  g_array_index (self->usages, guint8, node) |= usage;
}

static void
add_link (Tracer *self, guint from, guint to, LinkKind kind)
{
  g_array_append_val (self->links, ((MlattrKeyedItem){ to, N_LINK_KINDS * from + kind }));
}

static gboolean
is_function (const Tracer *self, guint operation)
{
  return operation != MLATTR_NO_INDEX
         && mlattr_program_has_trait (self->program, operation, MLATTR_TRAIT_FUNCTION);
}

static gboolean
is_entry_function (const Tracer *self, guint operation)
{
  guint n_users;

  return is_function (self, operation)
         && mlattr_buckets_get (self->symbol_users, operation, &n_users) == NULL;
}

/* Gives the first argument of an operation's body, or MLATTR_NO_INDEX. @operation may be that
 * too. */
static guint
get_first_argument (const Tracer *self, guint operation)
{
  guint body =
      operation != MLATTR_NO_INDEX ? mlattr_program_get_body (self->program, operation) : operation;

  return body != MLATTR_NO_INDEX ? mlattr_program_get_block (self->program, body)->first_argument
                                 : body;
}

/* Symbols */

static void
link_call (Tracer *self, guint function, guint call)
{
  NodeRange *results = &g_array_index (self->results, NodeRange, function);
  const MlattrOperationData *data = get_operation (self, call);

  if (!mlattr_program_has_trait (self->program, call, MLATTR_TRAIT_CALL))
    return;

  if (results->count == 0)
    {
      *results = (NodeRange){ self->usages->len, data->n_results };
      g_array_set_size (self->usages, results->first + results->count);
    }
  for (guint i = 0; i < MIN (results->count, data->n_results); i++)
    add_link (self, results->first + i, get_node (self, data->first_result + i), LINK_SAME_VALUE);
}

static void
link_load (Tracer *self, guint global, guint load)
{
  const MlattrOperationData *data = get_operation (self, load);

  if (data->n_operands == 0 && data->n_results == 1)
    add_link (self, global, get_node (self, data->first_result), LINK_SAME_VALUE);
  else if (data->n_results > 0 || *mlattr_program_get_roles (self->program, load) == '\0')
    add_usage (self, global, MLATTR_USED_OTHERWISE);
}

static void
link_symbol_users (Tracer *self, guint target)
{
  guint n_users;
  const guint *users = mlattr_buckets_get (self->symbol_users, target, &n_users);

  for (guint i = 0; i < n_users; i++)
    {
      self->targets[users[i]] = target + 1;
      (is_function (self, target) ? link_call : link_load) (self, target, users[i]);
    }
}

/* Operands */

/* The operands of a call, or of an operation on elements, become the arguments of a body. */
static void
trace_into_body (Tracer *self, guint operation, guint body_owner)
{
  guint argument = get_first_argument (self, body_owner);

  for (guint i = 0; i < get_operation (self, operation)->n_operands; i++)
    {
      guint value = mlattr_program_get_operand (self->program, operation, i);

      if (argument == MLATTR_NO_INDEX)
        {
          add_usage (self, get_node (self, value), MLATTR_USED_OTHERWISE);
          continue;
        }

      add_link (self, get_node (self, value), get_node (self, argument), LINK_SAME_VALUE);
      if (body_owner == operation)
        self->dependences[argument] = self->dependences[value];
      argument = mlattr_program_get_value (self->program, argument)->next_argument;
    }
}

static void
trace_out_of_body (Tracer *self, guint terminator, guint parent)
{
  const MlattrOperationData *data = get_operation (self, parent);
  NodeRange results = g_array_index (self->results, NodeRange, parent);
  gboolean is_elements = *mlattr_program_get_roles (self->program, parent) == MLATTR_ROLE_ELEMENTS;
  MlattrUsage usage =
      is_entry_function (self, parent) ? MLATTR_USED_AS_RESULT : MLATTR_USED_OTHERWISE;

  if (is_elements)
    results = (NodeRange){ get_node (self, data->first_result), data->n_results };

  for (guint i = 0; i < get_operation (self, terminator)->n_operands; i++)
    {
      guint value = mlattr_program_get_operand (self->program, terminator, i);

      if (i >= results.count)
        add_usage (self, get_node (self, value), usage);
      else
        add_link (self, get_node (self, value), results.first + i, LINK_SAME_VALUE);
      if (is_elements && i < results.count)
        self->dependences[data->first_result + i] |= self->dependences[value];
    }
}

static Dependence
find_dependence (const Tracer *self, guint operation, const char *roles)
{
  guint n_operands = get_operation (self, operation)->n_operands;
  Dependence dependence = 0;

  for (guint i = 0; i < n_operands; i++)
    {
      Dependence own = self->dependences[mlattr_program_get_operand (self->program, operation, i)];
      MlattrRole role = mlattr_roles_get (roles, i, n_operands);

      dependence |= own & FROM_ARGUMENT;
      if (role == MLATTR_ROLE_DATA)
        dependence |= FROM_DATA;
      else if (role == MLATTR_ROLE_PASSED || role == MLATTR_ROLE_ARITHMETIC)
        dependence |= own;
    }
  return dependence;
}

/* Gives the node that stands for all results of an operation, or for the global that it stores to. */
static guint
get_output_node (const Tracer *self, guint operation)
{
  const MlattrOperationData *data = get_operation (self, operation);

  if (data->n_results == 0)
    return self->targets[operation] - 1;
  return data->n_results == 1 ? get_node (self, data->first_result) : operation;
}

static void
trace_operand (Tracer *self, guint operation, guint index, MlattrRole role, Dependence dependence)
{
  guint node = get_node (self, mlattr_program_get_operand (self->program, operation, index));
  guint output = get_output_node (self, operation);

  if (role == MLATTR_ROLE_STRUCTURE)
    add_usage (self, node, MLATTR_USED_AS_STRUCTURE);
  else if (role == MLATTR_ROLE_DATA)
    add_usage (self, node, MLATTR_USED_AS_DATA);
  else if (role == MLATTR_ROLE_PASSED && output != MLATTR_NO_INDEX)
    add_link (self, node, output, LINK_SAME_VALUE);
  else if (role == MLATTR_ROLE_ARITHMETIC && output != MLATTR_NO_INDEX)
    add_link (self, node, output,
              (dependence & FROM_DATA) ? LINK_ARITHMETIC_ON_DATA : LINK_ARITHMETIC);
  /* An index counts as one only if what it indexes comes from an argument. Indices into a constant
   * may be weights, as when they pick from a palette. */
  else if (role == MLATTR_ROLE_INDEX
           && (self->dependences[mlattr_program_get_operand (self->program, operation, 0)]
               & FROM_ARGUMENT))
    add_usage (self, node, MLATTR_USED_AS_INDEX);
  else
    add_usage (self, node, MLATTR_USED_OTHERWISE);
}

static void
trace_operation (Tracer *self, guint operation)
{
  const MlattrProgram *program = self->program;
  const MlattrOperationData *data = get_operation (self, operation);
  const char *roles = data->n_operands > 0 ? mlattr_program_get_roles (program, operation) : "";
  Dependence dependence = find_dependence (self, operation, roles);

  for (guint i = 0; i < data->n_results; i++)
    {
      self->dependences[data->first_result + i] = dependence;
      if (data->n_operands == 0 || data->n_results > 1)
        add_link (self, operation, get_node (self, data->first_result + i), LINK_SAME_VALUE);
    }

  if (is_entry_function (self, operation)
      && get_first_argument (self, operation) != MLATTR_NO_INDEX)
    MLATTR_FOR_EACH_ARGUMENT (argument, program, mlattr_program_get_body (program, operation))
      self->dependences[argument] = FROM_ARGUMENT;

  if (mlattr_program_has_trait (program, operation, MLATTR_TRAIT_CALL))
    trace_into_body (self, operation, self->targets[operation] - 1);
  else if (*roles == MLATTR_ROLE_ELEMENTS)
    trace_into_body (self, operation, operation);
  else if (mlattr_program_has_trait (program, operation, MLATTR_TRAIT_TERMINATOR)
           && mlattr_program_get_parent (program, operation) != MLATTR_NO_INDEX)
    trace_out_of_body (self, operation, mlattr_program_get_parent (program, operation));
  else
    for (guint i = 0; i < data->n_operands; i++)
      trace_operand (self, operation, i, mlattr_roles_get (roles, i, data->n_operands), dependence);
}

/* Gives the usage of an operand, from that of the value which it becomes. */
static MlattrUsage
follow_link (LinkKind kind, MlattrUsage usage)
{
  MlattrUsage data = 0;

  if (kind == LINK_ARITHMETIC)
    data = MLATTR_USED_AS_DATA | MLATTR_USED_AS_RESULT;
  else if (kind == LINK_ARITHMETIC_ON_DATA)
    data = ~MLATTR_USED_AS_STRUCTURE;
  return (usage & data) != 0 ? (usage & ~data) | MLATTR_USED_TOWARD_DATA : usage;
}

/* A node is visited again only when it has gained a flag, so a few times at most. */
static void
spread_usage (Tracer *self)
{
  g_auto (MlattrBuckets) sources = mlattr_buckets_new (self->links, self->usages->len);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint));
  guint8 *usages = (guint8 *) self->usages->data;

  for (guint node = 0; node < self->usages->len; node++)
    if (usages[node] != 0)
      g_array_append_val (pending, node);

  while (pending->len > 0)
    {
      guint node = g_array_index (pending, guint, pending->len - 1), n_links;
      const guint *links = mlattr_buckets_get (&sources, node, &n_links);

      g_array_set_size (pending, pending->len - 1);
      for (guint i = 0; i < n_links; i++)
        {
          MlattrUsage usage = follow_link (links[i] % N_LINK_KINDS, usages[node]);
          guint from = links[i] / N_LINK_KINDS;

          if ((usage & ~usages[from]) != 0)
            g_array_append_val (pending, from);
          usages[from] |= usage;
        }
    }
}

guint8 *
mlattr_trace_usage (const MlattrProgram *program, const MlattrBuckets *symbol_users)
{
  guint n_operations = program->operations->len;
  g_autoptr (GArray) links =
      g_array_sized_new (FALSE, FALSE, sizeof (MlattrKeyedItem), program->uses->len);
  g_autoptr (GArray) results = g_array_new (FALSE, TRUE, sizeof (NodeRange));
  g_autofree guint8 *dependences = g_malloc0 (program->values->len);
  g_autofree guint *targets = g_new0 (guint, n_operations);
  Tracer tracer = {
    program, symbol_users, g_array_new (FALSE, TRUE, 1), links, dependences, targets, results,
  };

  g_array_set_size (tracer.usages, n_operations + program->values->len);
  g_array_set_size (results, n_operations);
  for (guint i = 0; i < n_operations; i++)
    link_symbol_users (&tracer, i);
  for (guint i = 0; i < n_operations; i++)
    trace_operation (&tracer, i);
  spread_usage (&tracer);
  return (guint8 *) g_array_free (tracer.usages, FALSE);
}

MlattrRole
mlattr_usage_get_role (MlattrUsage usage)
{
  if ((usage & MLATTR_USED_AS_DATA) || usage == MLATTR_USED_TOWARD_DATA)
    return MLATTR_ROLE_DATA;
  if (usage == 0 || (usage & ~(MLATTR_USED_AS_STRUCTURE | MLATTR_USED_AS_INDEX)))
    return MLATTR_ROLE_UNKNOWN;
  return (usage & MLATTR_USED_AS_INDEX) ? MLATTR_ROLE_INDEX : MLATTR_ROLE_STRUCTURE;
}
