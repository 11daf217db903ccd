/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-effects-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/transform/mlattr-symbols-private.h>

MlattrValueKind
mlattr_effects_classify (MlattrEffects *self, guint value)
{
  guint entry = mlattr_program_get_value (self->program, value)->type;

  if (entry == MLATTR_NO_INDEX)
    return MLATTR_VALUE_OTHER;
  if (self->kinds[entry] == 0)
    self->kinds[entry] =
        1 + mlattr_classify_type (mlattr_program_read_type (self->program, value, NULL));
  return self->kinds[entry] - 1;
}

gboolean
mlattr_effects_is_mutable (MlattrEffects *self, guint value)
{
  MlattrValueKind kind = mlattr_effects_classify (self, value);

  if (kind != MLATTR_VALUE_OTHER
      || (!self->writes_any_type && g_hash_table_size (self->written_types) == 0))
    return kind == MLATTR_VALUE_BUFFER;

  /* A type that is not settled could be any of the written ones. */
  MlattrType *type = mlattr_program_read_type (self->program, value, NULL);
  return type == NULL || self->writes_any_type || g_hash_table_contains (self->written_types, type);
}

static MlattrFacts
get_facts (const MlattrProgram *program, GHashTable *known, guint operation)
{
  const char *name = mlattr_program_get_operator (program, operation);
  gpointer facts;

  if (!g_hash_table_lookup_extended (known, name, NULL, &facts))
    {
      facts = GUINT_TO_POINTER (mlattr_program_get_facts (program, operation));
      g_hash_table_insert (known, (gpointer) name, facts);
    }
  return GPOINTER_TO_UINT (facts);
}

/* Any operation may write a buffer that it takes. An operation without results exists only for its
 * effect, so it may write any operand that is not known to be immutable. */
static void
find_writes (MlattrEffects *self, guint operation, MlattrFacts facts)
{
  const MlattrProgram *program = self->program;
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);
  gboolean is_for_effect = data->n_results == 0 || (facts & MLATTR_FACT_WRITES);

  if (facts & MLATTR_FACT_RANDOM)
    self->effects[operation] |= MLATTR_EFFECT_RANDOM;
  if ((facts & MLATTR_FACT_ONLY_READS) || mlattr_program_is_terminator (program, operation))
    return;

  for (guint i = 0; i < data->n_operands; i++)
    {
      guint value = mlattr_program_get_operand (program, operation, i);
      MlattrValueKind kind = mlattr_effects_classify (self, value);

      if (kind != MLATTR_VALUE_BUFFER && !(kind == MLATTR_VALUE_OTHER && is_for_effect))
        continue;

      MlattrType *type = mlattr_program_read_type (program, value, NULL);
      self->effects[operation] |= MLATTR_EFFECT_WRITES;
      self->writes_any_type |= type == NULL;
      if (type != NULL)
        g_hash_table_add (self->written_types, type);
    }
}

static void
find_reads (MlattrEffects *self, guint operation)
{
  for (guint i = 0; i < mlattr_program_get_operation (self->program, operation)->n_operands; i++)
    if (mlattr_effects_is_mutable (self, mlattr_program_get_operand (self->program, operation, i)))
      self->effects[operation] |= MLATTR_EFFECT_READS;
}

/* Marks the operations that read or write a symbol. A use counts as a read if the symbol is a
 * global that something may write, or a function without a body, which may read anything. */
static void
find_accesses (MlattrEffects *self, const MlattrSymbolGraph *graph, guint member)
{
  guint operation = mlattr_symbol_graph_get_member (graph, member)->operation;
  gboolean is_written = mlattr_program_has_trait (self->program, operation, MLATTR_TRAIT_FUNCTION)
                        && mlattr_program_get_body (self->program, operation) == MLATTR_NO_INDEX;

  MLATTR_FOR_EACH_REFERENCE (reference, graph, member, incoming)
    {
      MlattrAccess access = mlattr_symbol_graph_get_access (graph, reference);

      is_written |= access != MLATTR_ACCESS_READ;
      if (access == MLATTR_ACCESS_WRITE)
        self->effects[reference->user] |= MLATTR_EFFECT_WRITES;
    }
  if (is_written)
    MLATTR_FOR_EACH_REFERENCE (reference, graph, member, incoming)
      self->effects[reference->user] |= MLATTR_EFFECT_READS;
}

static void
spread_to_callers (MlattrEffects *self, const MlattrSymbolGraph *graph)
{
  g_autofree guint8 *totals = g_malloc0 (graph->members->len);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < graph->members->len; i++)
    {
      if (mlattr_symbol_graph_get_member (graph, i)->first_incoming == MLATTR_NO_INDEX)
        continue;

      for (MlattrWalk walk = mlattr_walk_new (self->program,
                                              mlattr_symbol_graph_get_member (graph, i)->operation);
           mlattr_walk_next_operation (&walk);)
        totals[i] |= self->effects[walk.operation];
      if (totals[i] != 0)
        g_array_append_val (pending, i);
    }

  for (guint i = 0; i < pending->len; i++)
    MLATTR_FOR_EACH_REFERENCE (reference, graph, g_array_index (pending, guint, i), incoming)
      {
        self->effects[reference->user] |= totals[reference->to];
        if (totals[reference->to] & ~totals[reference->from])
          g_array_append_val (pending, reference->from);
        totals[reference->from] |= totals[reference->to];
      }
}

void
mlattr_effects_init (MlattrEffects *self, const MlattrProgram *program, guint function)
{
  g_autoptr (GHashTable) known_facts = g_hash_table_new (NULL, NULL);
  g_auto (MlattrSymbolGraph) graph;

  *self = (MlattrEffects){
    .program = program,
    .effects = g_malloc0 (program->operations->len),
    .kinds = g_malloc0 (program->file->n_entries + program->entries->len),
    .written_types = g_hash_table_new (mlattr_hash, mlattr_equal),
  };
  for (MlattrWalk walk = mlattr_walk_new (program, program->root);
       mlattr_walk_next_operation (&walk);)
    {
      MlattrFacts facts = get_facts (program, known_facts, walk.operation);

      find_writes (self, walk.operation, facts);
      if (facts & MLATTR_FACT_PURE_REGIONS)
        mlattr_walk_skip (&walk);
    }
  for (MlattrWalk walk = mlattr_walk_new (program, program->root);
       mlattr_walk_next_operation (&walk);)
    find_reads (self, walk.operation);

  mlattr_symbol_graph_init (&graph, program, function);
  for (guint i = 0; i < graph.members->len; i++)
    find_accesses (self, &graph, i);
  spread_to_callers (self, &graph);
}

void
mlattr_effects_clear (MlattrEffects *self)
{
  g_clear_pointer (&self->effects, g_free);
  g_clear_pointer (&self->kinds, g_free);
  g_clear_pointer (&self->written_types, g_hash_table_unref);
}
