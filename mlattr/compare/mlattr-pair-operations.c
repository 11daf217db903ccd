/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-sides-private.h>

#include <mlattr/base/mlattr-subsequence-private.h>

/* Pairs the operations at the top, then those in each pair, and so on. */

#define NONE MLATTR_NO_INDEX

/* So many bytes of a tensor tell it from the others well enough to guide the pairing. */
#define SAMPLE_SIZE 256

/* The operations of one side, as lists of siblings. */
typedef struct
{
  MlattrSide *side;
  guint *first_child; /* for each operation, and then for the file */
  guint *next_sibling;

  /* The siblings that are being paired. */
  GArray *row;
  GArray *names; /* guint64 digests */
} Family;

static const MlattrOperationSummary *
get_operation (const MlattrSide *side, guint index)
{
  return mlattr_get_operation_summary (side->program, index);
}

static Family
family_new (MlattrSide *side)
{
  guint count = side->program->file->n_operations;
  Family self = {
    .side = side,
    .first_child = g_new (guint, count + 1),
    .next_sibling = g_new (guint, count + 1),
    .row = g_array_new (FALSE, FALSE, sizeof (guint)),
    .names = g_array_sized_new (FALSE, FALSE, sizeof (guint64), 1),
  };

  side->partners = g_new (guint, count + 1);
  for (guint i = 0; i <= count; i++)
    self.first_child[i] = side->partners[i] = NONE;
  for (guint i = count; i-- > 0;)
    {
      guint *first = &self.first_child[MIN (get_operation (side, i)->parent, count)];

      self.next_sibling[i] = *first;
      *first = i;
    }
  return self;
}

static void
family_clear (Family *self)
{
  g_free (self->first_child);
  g_free (self->next_sibling);
  g_array_unref (self->row);
  g_array_unref (self->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Family, family_clear)

static guint
get_first_child (const Family *self, guint parent)
{
  return self->first_child[MIN (parent, self->side->program->file->n_operations)];
}

/* An operation of VHLO goes by the name that it has in StableHLO. */
static guint64
digest_name (const char *name)
{
  static const char *const renamed[] = { "stablehlo.", "func.", "vhlo." };
  gsize length = strlen (name);

  if (g_str_has_prefix (name, "vhlo.") && g_strrstr (name, "_v") != NULL)
    length = g_strrstr (name, "_v") - name;
  for (gsize i = 0; i < G_N_ELEMENTS (renamed); i++)
    if (g_str_has_prefix (name, renamed[i]))
      return mlattr_digest_add_data (1, name + strlen (renamed[i]), length - strlen (renamed[i]));
  return mlattr_digest_add_data (0, name, length);
}

gboolean
mlattr_side_is_artifact_cast (const MlattrSide *self, guint operation)
{
  return self->has_vhlo
         && g_str_equal (get_operation (self, operation)->name,
                         "builtin.unrealized_conversion_cast");
}

static gboolean
is_terminator_name (const char *name)
{
  static const char *const endings[] = { ".yield",      ".return",      ".return_v1", ".terminator",
                                         ".module_end", ".in_parallel", "scf.reduce" };

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (g_str_has_suffix (name, endings[i]))
      return TRUE;
  return FALSE;
}

/* Custom syntax leaves out the operation that ends a block, if that has no operands. */
static gboolean
is_bare_terminator (const Family *self, guint index)
{
  const MlattrOperationSummary *operation = get_operation (self->side, index);
  MlattrScript *script = self->side->script;

  if (operation->has_operands || operation->has_results || operation->has_children)
    return FALSE;

  const MlattrStatement *statement =
      script != NULL ? mlattr_script_get_statement (script, index) : NULL;
  if (statement != NULL
      && (statement->attributes != 0 || (!statement->is_generic && statement->syntax != 0)))
    return FALSE;
  return is_terminator_name (operation->name);
}

static void
list_children (Family *self, guint parent, gboolean keeps_terminators)
{
  self->row->len = self->names->len = 0;
  for (guint i = get_first_child (self, parent); i != NONE; i = self->next_sibling[i])
    {
      if (mlattr_side_is_artifact_cast (self->side, i)
          || (!keeps_terminators && is_bare_terminator (self, i)))
        continue;

      g_array_append_val (self->row, i);
      g_array_append_val (self->names,
                          (guint64){ digest_name (get_operation (self->side, i)->name) });
    }
}

guint
mlattr_side_find_holdings (const MlattrSide *self, guint operation, guint *n_holdings)
{
  guint n_all = self->program->file->constants->len, low = 0, high = n_all;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (mlattr_program_get_constant_reference (self->program, middle)->operation < operation)
        low = middle + 1;
      else
        high = middle;
    }

  while (high < n_all
         && mlattr_program_get_constant_reference (self->program, high)->operation == operation)
    high++;
  *n_holdings = high - low;
  return low;
}

static guint64
add_samples (guint64 digest, const MlattrSide *side, guint operation)
{
  guint count, first = mlattr_side_find_holdings (side, operation, &count);

  for (guint i = first; i < first + count; i++)
    {
      g_autoptr (GBytes) stored = side->source->klass->slice_stored (
          side->source, mlattr_program_get_constant_reference (side->program, i)->record);

      digest = mlattr_digest_add_data (digest, g_bytes_get_data (stored, NULL),
                                       MIN (g_bytes_get_size (stored), SAMPLE_SIZE));
    }
  return digest;
}

/* For each operation of the row, a digest of all that is known of it. */
static guint64 *
list_looks (const Family *self)
{
  guint64 *looks = g_new (guint64, self->row->len);

  for (guint i = 0; i < self->row->len; i++)
    {
      guint index = g_array_index (self->row, guint, i);
      const char *symbol = get_operation (self->side, index)->symbol;

      looks[i] = g_array_index (self->names, guint64, i);
      if (symbol != NULL)
        {
          looks[i] = mlattr_digest_add_data (looks[i], symbol, strlen (symbol));
          continue;
        }

      looks[i] = add_samples (looks[i], self->side, index);
      if (self->side->script != NULL)
        {
          const MlattrStatement *statement =
              mlattr_script_get_statement (self->side->script, index);

          looks[i] = mlattr_digest_add (looks[i], statement->syntax + statement->attributes);
        }
    }
  return looks;
}

static void
add_pair (Family *a, Family *b, guint i, guint j, GArray *pairs)
{
  MlattrPair pair = {
    .a = i != NONE ? g_array_index (a->row, guint, i) : NONE,
    .b = j != NONE ? g_array_index (b->row, guint, j) : NONE,
  };

  if (i != NONE && j != NONE)
    {
      a->side->partners[pair.a] = pair.b;
      b->side->partners[pair.b] = pair.a;
    }
  g_array_append_val (pairs, pair);
}

/* Pairs by name alone, from @at up to @end. */
static void
pair_stretch (Family *a, Family *b, MlattrCommonItem at, MlattrCommonItem end, GArray *pairs)
{
  const MlattrCommonItem start = at;

  if (at.a == end.a && at.b == end.b)
    return;

  g_autoptr (GArray) common =
      mlattr_find_common_subsequence ((guint64 *) a->names->data + at.a, end.a - at.a,
                                      (guint64 *) b->names->data + at.b, end.b - at.b);
  g_array_append_val (common, ((MlattrCommonItem){ end.a - at.a, end.b - at.b }));
  for (guint i = 0; i < common->len; i++)
    {
      MlattrCommonItem item = g_array_index (common, MlattrCommonItem, i);

      while (at.a < start.a + item.a)
        add_pair (a, b, at.a++, NONE, pairs);
      while (at.b < start.b + item.b)
        add_pair (a, b, NONE, at.b++, pairs);
      if (at.a < end.a)
        add_pair (a, b, at.a++, at.b++, pairs);
    }
}

static gboolean
have_equal_names (const Family *a, const Family *b)
{
  return a->row->len == b->row->len
         && (a->row->len == 0
             || memcmp (a->names->data, b->names->data, a->row->len * sizeof (guint64)) == 0);
}

/* A model repeats its names, so where one was added or removed, equal operations mark the way. */
static void
pair_rows (Family *a, Family *b, GArray *pairs)
{
  MlattrCommonItem at = { 0, 0 };

  if (!have_equal_names (a, b))
    {
      g_autofree guint64 *a_looks = list_looks (a), *b_looks = list_looks (b);
      g_autoptr (GArray) equal =
          mlattr_find_common_subsequence (a_looks, a->row->len, b_looks, b->row->len);

      for (guint i = 0; i < equal->len; i++)
        {
          MlattrCommonItem item = g_array_index (equal, MlattrCommonItem, i);

          pair_stretch (a, b, at, item, pairs);
          add_pair (a, b, item.a, item.b, pairs);
          at = (MlattrCommonItem){ item.a + 1, item.b + 1 };
        }
    }
  pair_stretch (a, b, at, (MlattrCommonItem){ a->row->len, b->row->len }, pairs);
}

/* The operation that is all of a file, if it is a module; or else the file. */
static guint
find_module (const Family *self)
{
  guint first = get_first_child (self, NONE);

  if (first == NONE || self->next_sibling[first] != NONE
      || !g_str_equal (get_operation (self->side, first)->name, "builtin.module"))
    return NONE;
  return first;
}

/* MLIR puts a module around a file that is none. */
static void
pair_tops (Family *a, Family *b, GArray *pairs)
{
  MlattrPair modules = { find_module (a), find_module (b) };
  const MlattrSide *side = modules.a != NONE ? a->side : b->side;
  guint module = MIN (modules.a, modules.b);

  if ((modules.a == NONE) == (modules.b == NONE))
    modules = (MlattrPair){ NONE, NONE };
  else if (get_operation (side, module)->symbol != NULL
           || (side->script != NULL
               && mlattr_script_get_statement (side->script, module)->attributes != 0))
    g_array_append_val (pairs, modules);

  list_children (a, modules.a, TRUE);
  list_children (b, modules.b, TRUE);
  pair_rows (a, b, pairs);
}

gboolean
mlattr_sides_are_spelled_alike (MlattrSides *self, MlattrPair pair)
{
  return g_str_equal (get_operation (&self->a, pair.a)->name,
                      get_operation (&self->b, pair.b)->name)
         && mlattr_script_get_statement (self->a.script, pair.a)->is_generic
                == mlattr_script_get_statement (self->b.script, pair.b)->is_generic;
}

/* Whether the listed body may be one that custom syntax implies, as that of `linalg.matmul`, or
 * names by one word, as in `linalg.map { arith.addf }`. */
static gboolean
may_be_implied (const Family *self, guint parent)
{
  if (mlattr_script_get_statement (self->side->script, parent)->is_generic)
    return FALSE;
  if (self->row->len != 1)
    return self->row->len == 0;

  const MlattrOperationSummary *only = get_operation (self->side, *(guint *) self->row->data);
  return !only->has_operands && !only->has_results;
}

/* Custom syntax may also imply a `yield` of the results of the one operation in a region. */
static void
drop_implied_yield (Family *generic, guint parent, const Family *custom)
{
  if (!mlattr_script_get_statement (generic->side->script, parent)->is_generic
      || generic->row->len != 2 || custom->row->len != 1)
    return;

  guint last = g_array_index (generic->row, guint, 1);
  if (g_str_has_suffix (get_operation (generic->side, last)->name, ".yield"))
    generic->row->len = generic->names->len = 1;
}

GArray *
mlattr_sides_pair_operations (MlattrSides *self)
{
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (MlattrPair));
  g_auto (Family) a = family_new (&self->a), b = family_new (&self->b);

  pair_tops (&a, &b, pairs);
  for (guint i = 0; i < pairs->len; i++)
    {
      MlattrPair pair = g_array_index (pairs, MlattrPair, i);

      if (pair.a == NONE || pair.b == NONE)
        continue;

      gboolean are_generic = self->a.script != NULL
                             && mlattr_script_get_statement (self->a.script, pair.a)->is_generic
                             && mlattr_script_get_statement (self->b.script, pair.b)->is_generic;
      list_children (&a, pair.a, are_generic);
      list_children (&b, pair.b, are_generic);
      if (a.row->len != b.row->len && self->a.script != NULL
          && !mlattr_sides_are_spelled_alike (self, pair))
        {
          if (may_be_implied (&a, pair.a) || may_be_implied (&b, pair.b))
            continue;
          drop_implied_yield (&a, pair.a, &b);
          drop_implied_yield (&b, pair.b, &a);
        }
      pair_rows (&a, &b, pairs);
    }
  return pairs;
}
