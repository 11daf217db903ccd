/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-comparer-private.h>

#include <mlattr/base/mlattr-subsequence-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>

/* This file pairs the top-level operations, then the operations inside each pair, and so on. If two
 * lists have the same operators and the same use-def edges, they are paired in order. Otherwise an
 * operation with a unique symbol, constant data or constant name may be paired with one at any
 * position, and the rest are paired so that they keep their order. */

#define NONE MLATTR_NO_INDEX

/* No longer chain of casts is followed. Real VHLO artifacts have one or two in a row. */
#define MAX_CASTS 8

/* A run is a part of a list of operations. */
typedef struct
{
  const guint *ids;
  guint count;
} Run;

typedef struct
{
  MlattrComparer *comparer;
  GArray *pairs;
  gboolean is_uncertain; /* is copied into each new pair */
} Pairing;

/* Values */

static gboolean
is_skipped_cast (const MlattrComparedFile *self, guint operation)
{
  return self->skips_casts
         && mlattr_program_is_named (self->program, operation,
                                     "builtin.unrealized_conversion_cast");
}

static guint
look_through_casts (const MlattrComparedFile *file, guint value)
{
  for (guint n = 0; n < MAX_CASTS; n++)
    {
      guint cast = mlattr_program_get_value (file->program, value)->operation;

      if (cast == NONE || !is_skipped_cast (file, cast))
        break;

      const MlattrOperationData *data = mlattr_program_get_operation (file->program, cast);
      if (value - data->first_result >= data->n_operands)
        break;
      value = mlattr_program_get_operand (file->program, cast, value - data->first_result);
    }
  return value;
}

guint64
mlattr_compared_file_identify_value (MlattrComparedFile *self, guint value)
{
  value = look_through_casts (self, value);

  const MlattrValueData *data = mlattr_program_get_value (self->program, value);
  gboolean is_result = data->operation != NONE;
  guint owner = is_result ? data->operation : data->block;

  /* A fragment of text may use a value that it does not define. Only the name of that value is
   * known. */
  if (owner == NONE && self->program->file->klass->is_text)
    {
      MlattrSpan name = g_array_index (mlattr_program_get_text_file (self->program)->uses,
                                       MlattrSpan, data->first_use);

      return mlattr_digest_add_data (0, name.start, mlattr_span_length (name));
    }

  guint partner = owner != NONE ? (is_result ? self->partners : self->block_partners)[owner] : NONE;
  if (partner == NONE)
    return 0;

  guint first = is_result ? mlattr_program_get_operation (self->program, owner)->first_result
                          : mlattr_program_get_block (self->program, owner)->first_argument;
  return mlattr_digest_add (
      2 * (guint64) (self == &self->comparer->a ? owner : partner) + is_result, value - first);
}

/* Keys. Operations with equal keys may be partners. */

typedef guint64 (*KeyFunc) (MlattrComparedFile *file, guint operation);

static guint64
add_text (guint64 digest, const char *text)
{
  return text != NULL ? mlattr_digest_add_data (digest, text, strlen (text)) : digest;
}

/* A VHLO operation gets the same key as the StableHLO operation that it stands for. */
static guint64
key_by_name (MlattrComparedFile *file, guint operation)
{
  static const char *const dialects[] = { "stablehlo.", "func.", "vhlo." };
  const char *name = mlattr_program_get_name (file->program, operation);
  const char *version = mlattr_program_has_trait (file->program, operation, MLATTR_TRAIT_VHLO)
                            ? g_strrstr (name, "_v")
                            : NULL;
  gsize length = version != NULL ? (gsize) (version - name) : strlen (name);

  for (gsize i = 0; i < G_N_ELEMENTS (dialects); i++)
    if ((file->comparer->a.has_vhlo || file->comparer->b.has_vhlo)
        && g_str_has_prefix (name, dialects[i]))
      return mlattr_digest_add_data (1, name + strlen (dialects[i]), length - strlen (dialects[i]));
  return mlattr_digest_add_data (0, name, length);
}

static guint64
key_by_operator (MlattrComparedFile *file, guint operation)
{
  const char *name = mlattr_program_get_operator (file->program, operation);

  if (name == mlattr_program_get_name (file->program, operation))
    return key_by_name (file, operation);
  return add_text (0, name);
}

static guint64
key_by_types (MlattrComparedFile *file, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (file->program, operation);
  guint64 key = key_by_operator (file, operation);

  for (guint i = 0; i < data->n_results; i++)
    key = mlattr_digest_add (
        key, mlattr_read_type_contents (file->reader, data->first_result + i).digest);
  return key;
}

static guint64
key_by_contents (MlattrComparedFile *file, guint operation)
{
  guint64 key = mlattr_digest_add (key_by_types (file, operation),
                                   mlattr_read_contents (file->reader, operation).digest);
  guint count;
  const MlattrConstantReference *constants =
      mlattr_program_file_list_constants (file->program->file, operation, &count);

  for (guint i = 0; i < count; i++)
    key = mlattr_digest_add (key, mlattr_compared_file_get_checksum (file, constants[i].record));
  return key;
}

/* A model repeats its operations, so only their operands tell them apart. */
static guint64
key_by_operands (MlattrComparedFile *file, guint operation)
{
  guint64 key = key_by_contents (file, operation);

  for (guint i = 0; i < mlattr_program_get_operation (file->program, operation)->n_operands; i++)
    {
      guint value = mlattr_program_get_operand (file->program, operation, i);
      guint definition = mlattr_program_get_value (file->program, value)->operation;
      guint64 operand = mlattr_compared_file_identify_value (file, value);

      if (operand == 0 && definition != NONE)
        operand = key_by_operator (file, definition);
      key = mlattr_digest_add (key, operand);
    }
  return key;
}

/* This key has the distance to the definition of each operand. With --constants-only the distances
 * are left out: two constants that changed places are then paired by position, so that their data
 * shows the change. */
static guint64
key_by_edges (MlattrComparedFile *file, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (file->program, operation);
  guint64 key = add_text (key_by_operator (file, operation), data->symbol);

  for (guint i = 0; i < data->n_operands && !file->comparer->is_constants_only; i++)
    {
      guint value = mlattr_program_get_operand (file->program, operation, i);
      guint definition = mlattr_program_get_value (file->program, value)->operation;

      key = mlattr_digest_add (key, definition != NONE ? operation - definition : 0);
    }
  return key;
}

/* The next three keys are 0 for an operation that has no symbol, data or name. */

static guint64
key_by_symbol (MlattrComparedFile *file, guint operation)
{
  const char *symbol = mlattr_program_get_operation (file->program, operation)->symbol;

  return symbol != NULL ? add_text (key_by_name (file, operation), symbol) : 0;
}

guint
mlattr_compared_file_find_only_constant (const MlattrComparedFile *self, guint operation)
{
  guint count;
  const MlattrConstantReference *constants =
      mlattr_program_file_list_constants (self->program->file, operation, &count);

  return count == 1 && mlattr_program_get_operation (self->program, operation)->n_operands == 0
             ? constants->record
             : NONE;
}

static guint64
key_by_data (MlattrComparedFile *file, guint operation)
{
  guint record = mlattr_compared_file_find_only_constant (file, operation);
  guint64 checksum = record != NONE ? mlattr_compared_file_get_checksum (file, record) : 0;

  return checksum != 0 ? mlattr_digest_add (key_by_operator (file, operation), checksum) : 0;
}

static guint64
key_by_constant_name (MlattrComparedFile *file, guint operation)
{
  guint record = mlattr_compared_file_find_only_constant (file, operation);
  g_autofree char *name =
      record != NONE ? mlattr_compared_file_dup_chosen_name (file, record) : NULL;

  return name != NULL ? add_text (key_by_operator (file, operation), name) : 0;
}

static guint64 *
list_keys (MlattrComparedFile *file, Run run, KeyFunc get_key)
{
  guint64 *keys = g_new (guint64, run.count);

  for (guint i = 0; i < run.count; i++)
    keys[i] = get_key (file, run.ids[i]);
  return keys;
}

/* Pairing two lists */

static MlattrOperationPair *
add_pair (Pairing *self, guint a, guint b)
{
  MlattrOperationPair pair = { a, b, .is_uncertain = self->is_uncertain };

  if (a != NONE && b != NONE)
    {
      self->comparer->a.partners[a] = b;
      self->comparer->b.partners[b] = a;
    }
  g_array_append_val (self->pairs, pair);
  return &g_array_index (self->pairs, MlattrOperationPair, self->pairs->len - 1);
}

/* Pairs the runs in order if all their keys are equal. Otherwise it pairs nothing and returns
 * FALSE. */
static gboolean
pair_all (Pairing *self, Run a, Run b, KeyFunc get_key)
{
  if (a.count != b.count)
    return FALSE;

  for (guint i = 0; i < a.count; i++)
    if (get_key (&self->comparer->a, a.ids[i]) != get_key (&self->comparer->b, b.ids[i]))
      return FALSE;
  for (guint i = 0; i < a.count; i++)
    add_pair (self, a.ids[i], b.ids[i]);
  return TRUE;
}

/* Pairs the longest common subsequence by the first of @keys, and then the gaps in it by the
 * remaining keys. */
static void
pair_in_order (Pairing *self, Run a, Run b, const KeyFunc *keys)
{
  if (*keys == NULL || a.count == 0 || b.count == 0)
    {
      for (guint i = 0; i < a.count; i++)
        add_pair (self, a.ids[i], NONE);
      for (guint i = 0; i < b.count; i++)
        add_pair (self, NONE, b.ids[i]);
      return;
    }
  if (pair_all (self, a, b, key_by_operator))
    return;

  g_autofree guint64 *a_keys = list_keys (&self->comparer->a, a, *keys);
  g_autofree guint64 *b_keys = list_keys (&self->comparer->b, b, *keys);
  g_autoptr (GArray) common = mlattr_find_common_subsequence (a_keys, a.count, b_keys, b.count);
  MlattrCommonItem at = { 0, 0 };

  g_array_append_val (common, ((MlattrCommonItem){ a.count, b.count }));
  for (guint i = 0; i < common->len; i++)
    {
      MlattrCommonItem item = g_array_index (common, MlattrCommonItem, i);

      pair_in_order (self, (Run){ a.ids + at.a, item.a - at.a },
                     (Run){ b.ids + at.b, item.b - at.b }, keys + 1);
      if (item.a < a.count)
        add_pair (self, a.ids[item.a], b.ids[item.b]);
      at = (MlattrCommonItem){ item.a + 1, item.b + 1 };
    }
}

static Run
get_run (GArray *ids)
{
  return (Run){ (const guint *) ids->data, ids->len };
}

/* Returns a table from each of @keys to its position, or to NONE if it comes twice. */
static GHashTable *
index_keys (guint64 *keys, guint count)
{
  GHashTable *positions = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint i = 0; i < count; i++)
    if (keys[i] != 0)
      g_hash_table_insert (
          positions, &keys[i],
          GUINT_TO_POINTER (g_hash_table_contains (positions, &keys[i]) ? NONE : i));
  return positions;
}

static GArray *
list_by_pairing (const MlattrComparedFile *file, GArray *ids, gboolean are_paired)
{
  GArray *listed = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < ids->len; i++)
    if ((file->partners[g_array_index (ids, guint, i)] != NONE) == are_paired)
      g_array_append_val (listed, g_array_index (ids, guint, i));
  return listed;
}

/* Pairs the unpaired operations whose key comes once in each list. */
static void
pair_unique (Pairing *self, GArray *a_ids, GArray *b_ids, KeyFunc get_key)
{
  g_autoptr (GArray) a = list_by_pairing (&self->comparer->a, a_ids, FALSE);
  g_autoptr (GArray) b = list_by_pairing (&self->comparer->b, b_ids, FALSE);
  g_autofree guint64 *a_keys = list_keys (&self->comparer->a, get_run (a), get_key);
  g_autofree guint64 *b_keys = list_keys (&self->comparer->b, get_run (b), get_key);
  g_autoptr (GHashTable) in_a = index_keys (a_keys, a->len), in_b = index_keys (b_keys, b->len);
  gpointer j;

  for (guint i = 0; i < a->len; i++)
    if (g_hash_table_lookup_extended (in_b, &a_keys[i], NULL, &j) && GPOINTER_TO_UINT (j) != NONE
        && GPOINTER_TO_UINT (g_hash_table_lookup (in_a, &a_keys[i])) != NONE)
      add_pair (self, g_array_index (a, guint, i), g_array_index (b, guint, GPOINTER_TO_UINT (j)))
          ->has_equal_data = get_key == key_by_data;
}

static guint64
key_by_pair (MlattrComparedFile *file, guint operation)
{
  return file == &file->comparer->a ? operation : file->partners[operation];
}

/* Among the pairs from @first_pair on, marks as few as possible as moved, so that the others are in
 * the same order in both files. */
static void
mark_moves (Pairing *self, GArray *a_ids, GArray *b_ids, guint first_pair)
{
  g_autoptr (GArray) a = list_by_pairing (&self->comparer->a, a_ids, TRUE);
  g_autoptr (GArray) b = list_by_pairing (&self->comparer->b, b_ids, TRUE);
  g_autofree guint64 *a_keys = list_keys (&self->comparer->a, get_run (a), key_by_pair);
  g_autofree guint64 *b_keys = list_keys (&self->comparer->b, get_run (b), key_by_pair);
  g_autoptr (GArray) common = mlattr_find_common_subsequence (a_keys, a->len, b_keys, b->len);
  g_autoptr (GHashTable) in_order = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < common->len; i++)
    g_hash_table_add (in_order,
                      GUINT_TO_POINTER (a_keys[g_array_index (common, MlattrCommonItem, i).a]));
  for (guint i = first_pair; i < self->pairs->len; i++)
    {
      MlattrOperationPair *pair = &g_array_index (self->pairs, MlattrOperationPair, i);

      pair->has_moved = !g_hash_table_contains (in_order, GUINT_TO_POINTER (pair->a));
    }
}

static void
pair_lists (Pairing *self, GArray *a, GArray *b)
{
  static const KeyFunc keys[] = { key_by_operands, key_by_contents, key_by_types,
                                  key_by_operator, key_by_name,     NULL };
  guint first_pair = self->pairs->len;

  if (!self->is_uncertain && pair_all (self, get_run (a), get_run (b), key_by_edges))
    return;

  pair_unique (self, a, b, key_by_symbol);
  pair_unique (self, a, b, key_by_data);
  pair_unique (self, a, b, key_by_constant_name);

  gboolean may_have_moves = self->pairs->len > first_pair;
  g_autoptr (GArray) a_rest = list_by_pairing (&self->comparer->a, a, FALSE);
  g_autoptr (GArray) b_rest = list_by_pairing (&self->comparer->b, b, FALSE);
  Run x = get_run (a_rest), y = get_run (b_rest);

  /* The common start is paired one by one, because each new pair changes the keys of the operations
   * that use it. */
  for (; x.count > 0 && y.count > 0
         && key_by_operands (&self->comparer->a, *x.ids)
                == key_by_operands (&self->comparer->b, *y.ids);
       x.count--, y.count--)
    add_pair (self, *x.ids++, *y.ids++);
  pair_in_order (self, x, y, keys);
  if (may_have_moves)
    mark_moves (self, a, b, first_pair);
}

/* The operations in a pair */

gboolean
mlattr_comparer_have_same_form (MlattrComparer *self, guint a, guint b)
{
  MlattrForm form = mlattr_read_contents (self->a.reader, a).form;

  /* Custom syntax may have a short form, in which a word stands for a region. */
  if (form == MLATTR_FORM_CUSTOM_TOKENS
      && (mlattr_program_get_operation (self->a.program, a)->first_region == NONE)
             != (mlattr_program_get_operation (self->b.program, b)->first_region == NONE))
    return FALSE;
  return form == mlattr_read_contents (self->b.reader, b).form
         && mlattr_program_is_named (self->b.program, b,
                                     mlattr_program_get_name (self->a.program, a));
}

static gboolean
is_empty_terminator (const MlattrComparedFile *file, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (file->program, operation);

  return mlattr_program_has_trait (file->program, operation, MLATTR_TRAIT_TERMINATOR)
         && data->next == NONE && data->n_operands == 0 && data->n_results == 0
         && data->first_region == NONE
         && mlattr_read_contents (file->reader, operation).digest == 0;
}

static GArray *
list_children (const MlattrComparedFile *file, guint parent, gboolean with_empty_terminators)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint));

  MLATTR_FOR_EACH_REGION (region, file->program, parent)
    MLATTR_FOR_EACH_BLOCK (block, file->program, region)
      MLATTR_FOR_EACH_OPERATION (id, file->program, block)
        if (!is_skipped_cast (file, id)
            && (with_empty_terminators || !is_empty_terminator (file, id)))
          g_array_append_val (ids, id);
  return ids;
}

static guint
count_empty_terminators (const MlattrComparedFile *file, guint parent)
{
  g_autoptr (GArray) all = list_children (file, parent, TRUE);
  g_autoptr (GArray) others = list_children (file, parent, FALSE);

  return all->len - others->len;
}

/* Blocks are paired by their positions. If the number of blocks or arguments differs, they stay
 * unpaired, and their parent is reported as changed. */
static void
pair_blocks (MlattrComparer *self, guint a_parent, guint b_parent)
{
  const MlattrProgram *a = self->a.program, *b = self->b.program;

  for (guint i = mlattr_program_get_operation (a, a_parent)->first_region,
             j = mlattr_program_get_operation (b, b_parent)->first_region;
       i != NONE && j != NONE;
       i = mlattr_program_get_region (a, i)->next, j = mlattr_program_get_region (b, j)->next)
    {
      guint y = mlattr_program_get_region (b, j)->first_block;

      if (mlattr_program_get_region (a, i)->n_blocks != mlattr_program_get_region (b, j)->n_blocks)
        continue;

      MLATTR_FOR_EACH_BLOCK (x, a, i)
        {
          if (mlattr_program_get_block (a, x)->n_arguments
              == mlattr_program_get_block (b, y)->n_arguments)
            {
              self->a.block_partners[x] = y;
              self->b.block_partners[y] = x;
            }
          y = mlattr_program_get_block (b, y)->next;
        }
    }
}

static void
pair_children (Pairing *self, MlattrOperationPair parents)
{
  MlattrComparedFile *a = &self->comparer->a, *b = &self->comparer->b;

  /* The body of a function is written alike in every form. */
  gboolean is_function = mlattr_program_has_trait (a->program, parents.a, MLATTR_TRAIT_FUNCTION);
  self->is_uncertain =
      parents.is_uncertain
      || (!is_function && !mlattr_comparer_have_same_form (self->comparer, parents.a, parents.b));

  /* Any other custom syntax may leave out a terminator that has no operands. */
  gboolean with_empty_terminators =
      is_function || mlattr_read_contents (a->reader, parents.a).form != MLATTR_FORM_CUSTOM_TOKENS
      || count_empty_terminators (a, parents.a) == count_empty_terminators (b, parents.b);
  g_autoptr (GArray) a_ids = list_children (a, parents.a, with_empty_terminators);
  g_autoptr (GArray) b_ids = list_children (b, parents.b, with_empty_terminators);

  pair_blocks (self->comparer, parents.a, parents.b);
  pair_lists (self, a_ids, b_ids);
}

static gboolean
has_module (const MlattrComparedFile *file)
{
  return mlattr_program_is_named (file->program, file->program->root, "builtin.module");
}

static GArray *
list_top (const MlattrComparedFile *file)
{
  if (has_module (file))
    return list_children (file, file->program->root, TRUE);
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof (guint)), file->program->root);
}

/* Text always has a module at its root, and bytecode need not. So a module that only one file has
 * is a difference only if it has attributes. */
static void
pair_roots (Pairing *self)
{
  MlattrComparedFile *a = &self->comparer->a, *b = &self->comparer->b;

  if (has_module (a) && has_module (b))
    {
      add_pair (self, a->program->root, b->program->root);
      return;
    }

  if (has_module (a) && mlattr_read_contents (a->reader, a->program->root).digest != 0)
    add_pair (self, a->program->root, NONE);
  if (has_module (b) && mlattr_read_contents (b->reader, b->program->root).digest != 0)
    add_pair (self, NONE, b->program->root);

  g_autoptr (GArray) a_ids = list_top (a), b_ids = list_top (b);
  pair_lists (self, a_ids, b_ids);
}

GArray *
mlattr_comparer_pair_operations (MlattrComparer *comparer)
{
  Pairing self = { comparer, g_array_new (FALSE, FALSE, sizeof (MlattrOperationPair)) };

  if (comparer->a.reader != NULL && comparer->b.reader != NULL)
    pair_roots (&self);

  for (guint i = 0; i < self.pairs->len && !g_cancellable_is_cancelled (comparer->cancellable); i++)
    {
      MlattrOperationPair pair = g_array_index (self.pairs, MlattrOperationPair, i);

      if (pair.a != NONE && pair.b != NONE
          && mlattr_program_get_operation (comparer->a.program, pair.a)->first_region != NONE)
        pair_children (&self, pair);
    }
  return self.pairs;
}
