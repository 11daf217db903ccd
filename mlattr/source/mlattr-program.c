/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-program-private.h>

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/base/mlattr-limits.h>
#include <mlattr/ir/mlattr-traits-private.h>
#include <mlattr/text/mlattr-location-text-private.h>

/* Real programs have a table of symbols or two around an operation. */
#define MAX_SCOPES 16

typedef struct
{
  guint key;
  guint item;
} Pair;

typedef struct
{
  guint operation;
  const char *symbol;
} Reference;

const char *
mlattr_program_intern (MlattrProgram *self, gconstpointer text, gsize length)
{
  const char *bytes = text;
  gsize plain = 0;

  length = MIN (length, MLATTR_MAX_NAME_LENGTH);
  while (plain < length && g_ascii_isprint (bytes[plain]))
    plain++;

  g_string_append_len (g_string_truncate (self->scratch, 0), bytes, plain);
  mlattr_append_escaped (self->scratch, bytes + plain, length - plain);
  return g_string_chunk_insert_const (self->text, self->scratch->str);
}

guint
mlattr_program_add_operation (MlattrProgram *self, const char *name, guint parent)
{
  MlattrProgramOperation operation = { .name = name, .parent = parent };

  if (parent != MLATTR_NO_INDEX)
    mlattr_program_get_operation (self, parent)->has_children = TRUE;
  g_array_append_val (self->operations, operation);
  return self->operations->len - 1;
}

void
mlattr_program_add_holding (MlattrProgram *self,
                            guint record,
                            guint operation,
                            const char *attribute)
{
  MlattrHolding holding = { .record = record, .operation = operation, .attribute = attribute };

  g_array_append_val (self->holdings, holding);
}

void
mlattr_program_add_flow (MlattrProgram *self, guint maker, guint taker)
{
  g_array_append_val (self->flows, ((Pair){ maker, taker }));
}

void
mlattr_program_add_reference (MlattrProgram *self, guint operation, const char *symbol)
{
  g_array_append_val (self->references, ((Reference){ operation, symbol }));
}

static MlattrBuckets
buckets_new (GArray *pairs, guint n_keys)
{
  MlattrBuckets self = { g_new0 (guint, (gsize) n_keys + 2), g_new (guint, pairs->len) };
  guint *ends = self.starts + 1;

  for (guint i = 0; i < pairs->len; i++)
    ends[g_array_index (pairs, Pair, i).key + 1]++;
  for (guint key = 1; key < n_keys; key++)
    ends[key] += ends[key - 1];
  for (guint i = 0; i < pairs->len; i++)
    self.items[ends[g_array_index (pairs, Pair, i).key]++] = g_array_index (pairs, Pair, i).item;
  return self;
}

static const guint *
buckets_get (const MlattrBuckets *self, guint key, guint *n_items)
{
  *n_items = self->starts[key + 1] - self->starts[key];
  return *n_items > 0 ? self->items + self->starts[key] : NULL;
}

static void
buckets_clear (MlattrBuckets *self)
{
  g_free (self->starts);
  g_free (self->items);
}

static gboolean
is_global (const MlattrProgramOperation *operation)
{
  return operation->symbol != NULL && !operation->has_results && !operation->has_children;
}

static guint
hash_global (gconstpointer data)
{
  const MlattrProgramOperation *self = data;

  return g_direct_hash (self->symbol) + 31 * (self->parent + self->chunk);
}

static gboolean
equal_globals (gconstpointer a, gconstpointer b)
{
  const MlattrProgramOperation *x = a, *y = b;

  return x->symbol == y->symbol && x->parent == y->parent && x->chunk == y->chunk;
}

/* An operation that names a global and has a result loads from it: the value flows there. */
static void
connect_globals (MlattrProgram *self)
{
  g_autoptr (GHashTable) globals = g_hash_table_new (hash_global, equal_globals);

  for (guint i = 0; self->references->len > 0 && i < self->holdings->len; i++)
    {
      guint index = mlattr_program_get_holding (self, i)->operation;

      if (is_global (mlattr_program_get_operation (self, index)))
        g_hash_table_insert (globals, mlattr_program_get_operation (self, index),
                             GUINT_TO_POINTER (index + 1));
    }

  for (guint i = 0; i < self->references->len; i++)
    {
      Reference reference = g_array_index (self->references, Reference, i);
      const MlattrProgramOperation *load = mlattr_program_get_operation (self, reference.operation);
      MlattrProgramOperation wanted = { .symbol = reference.symbol, .chunk = load->chunk };
      guint inner = reference.operation, found = 0;

      if (!load->has_results)
        continue;

      /* A global is beside the operation, or beside a function around it. */
      for (guint n = 0; found == 0 && inner != MLATTR_NO_INDEX && n < MAX_SCOPES; n++)
        {
          wanted.parent = mlattr_program_get_operation (self, inner)->parent;
          found = GPOINTER_TO_UINT (g_hash_table_lookup (globals, &wanted));
          inner = mlattr_program_get_operation (self, inner)->function;
        }
      if (found != 0)
        mlattr_program_add_flow (self, found - 1, reference.operation);
    }
}

static int
compare_holdings (gconstpointer a, gconstpointer b)
{
  const MlattrHolding *x = a, *y = b;

  if (x->operation != y->operation)
    return x->operation < y->operation ? -1 : 1;
  return g_strcmp0 (x->attribute, y->attribute);
}

static gboolean
are_holdings_sorted (MlattrProgram *self)
{
  for (guint i = 1; i < self->holdings->len; i++)
    if (compare_holdings (mlattr_program_get_holding (self, i - 1),
                          mlattr_program_get_holding (self, i))
        > 0)
      return FALSE;
  return TRUE;
}

static void
sort_holdings (MlattrProgram *self, guint n_records)
{
  g_autoptr (GArray) pairs = g_array_sized_new (FALSE, FALSE, sizeof (Pair), self->holdings->len);

  if (!are_holdings_sorted (self))
    g_array_sort (self->holdings, compare_holdings);
  for (guint i = 0; i < self->holdings->len; i++)
    g_array_append_val (pairs, ((Pair){ mlattr_program_get_holding (self, i)->record, i }));
  self->holdings_by_record = buckets_new (pairs, n_records);
}

static void
find_functions (MlattrProgram *self)
{
  for (guint i = 0; i < self->operations->len; i++)
    {
      MlattrProgramOperation *operation = mlattr_program_get_operation (self, i);

      operation->function = operation->parent;
      if (operation->parent != MLATTR_NO_INDEX
          && mlattr_program_get_operation (self, operation->parent)->symbol == NULL)
        operation->function = mlattr_program_get_operation (self, operation->parent)->function;
    }
}

static void
unref_unless_null (gpointer object)
{
  g_clear_object (&object);
}

static MlattrProgram *
program_new (MlattrSource *source)
{
  MlattrProgram *self = g_new0 (MlattrProgram, 1);

  self->operations = g_array_new (FALSE, FALSE, sizeof (MlattrProgramOperation));
  self->holdings = g_array_new (FALSE, FALSE, sizeof (MlattrHolding));
  self->text = g_string_chunk_new (4096);
  self->scratch = g_string_new (NULL);
  self->flows = g_array_new (FALSE, FALSE, sizeof (Pair));
  self->references = g_array_new (FALSE, FALSE, sizeof (Reference));
  self->locations = g_hash_table_new (NULL, NULL);
  self->shaped_results = g_hash_table_new_full (NULL, NULL, NULL, unref_unless_null);
  g_mutex_init (&self->lock);

  source->klass->read_program (source, self);

  find_functions (self);
  sort_holdings (self, source->records->len);
  connect_globals (self);
  self->takers_by_operation = buckets_new (self->flows, self->operations->len);
  g_clear_pointer (&self->flows, g_array_unref);
  g_clear_pointer (&self->references, g_array_unref);
  return self;
}

MlattrProgram *
mlattr_source_get_program (MlattrSource *source)
{
  if (g_once_init_enter (&source->program))
    g_once_init_leave (&source->program, program_new (source));
  return source->program;
}

void
mlattr_program_free (MlattrProgram *self)
{
  if (self->reader.state != NULL)
    self->reader.free_state (self->reader.state);
  g_array_unref (self->operations);
  g_array_unref (self->holdings);
  g_string_chunk_free (self->text);
  g_string_free (self->scratch, TRUE);
  buckets_clear (&self->holdings_by_record);
  buckets_clear (&self->takers_by_operation);
  g_hash_table_unref (self->locations);
  g_hash_table_unref (self->shaped_results);
  g_mutex_clear (&self->lock);
  g_free (self);
}

const guint *
mlattr_program_list_holdings (MlattrProgram *self, guint record, guint *n_holdings)
{
  return buckets_get (&self->holdings_by_record, record, n_holdings);
}

const MlattrHolding *
mlattr_program_get_owner (MlattrProgram *self, guint record)
{
  guint n_holdings;
  const guint *holdings = mlattr_program_list_holdings (self, record, &n_holdings);

  return n_holdings > 0 ? mlattr_program_get_holding (self, holdings[0]) : NULL;
}

static int
compare_indices (gconstpointer a, gconstpointer b)
{
  guint x = *(const guint *) a, y = *(const guint *) b;

  return (x > y) - (x < y);
}

/* Replaces each operation that @is_passed accepts by those that take its value. Sorts the list and
 * drops repeats. */
static GArray *
follow (MlattrProgram *self, GArray *from, gboolean (*is_passed) (const MlattrProgramOperation *))
{
  GArray *to = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_kept = 0;

  for (guint i = 0; i < from->len; i++)
    {
      guint operation = g_array_index (from, guint, i), n_takers = 1;
      const guint *takers = &operation;

      if (is_passed (mlattr_program_get_operation (self, operation)))
        takers = buckets_get (&self->takers_by_operation, operation, &n_takers);
      g_array_append_vals (to, takers, n_takers);
    }
  g_array_unref (from);

  g_array_sort (to, compare_indices);
  for (guint i = 0; i < to->len; i++)
    if (i == 0 || g_array_index (to, guint, i) != g_array_index (to, guint, i - 1))
      g_array_index (to, guint, n_kept++) = g_array_index (to, guint, i);
  return g_array_set_size (to, n_kept);
}

static gboolean
is_any (const MlattrProgramOperation *operation)
{
  return TRUE;
}

static gboolean
loads_through_operand (const MlattrProgramOperation *operation)
{
  return (mlattr_get_operation_traits (operation->name, strlen (operation->name))
          & MLATTR_TRAIT_LOADS_THROUGH_OPERAND)
         != 0;
}

GArray *
mlattr_program_find_users (MlattrProgram *self, guint record)
{
  GArray *operations = g_array_new (FALSE, FALSE, sizeof (guint));
  gboolean has_global = FALSE;
  guint n_holdings;
  const guint *holdings = mlattr_program_list_holdings (self, record, &n_holdings);

  /* The result of an operation with operands is not the constant's value. */
  for (guint i = 0; i < n_holdings; i++)
    {
      guint holder = mlattr_program_get_holding (self, holdings[i])->operation;

      if (mlattr_program_get_operation (self, holder)->has_operands)
        continue;
      has_global |= is_global (mlattr_program_get_operation (self, holder));
      g_array_append_val (operations, holder);
    }

  if (!has_global)
    return follow (self, operations, is_any);

  operations = follow (self, operations, is_global);
  operations = follow (self, operations, is_any);
  return follow (self, operations, loads_through_operand);
}

static gpointer
read_locked (MlattrProgram *self, guint operation, guint64 at, GType class)
{
  if (at == 0)
    return NULL;
  return self->reader.read (self->reader.state,
                            mlattr_program_get_operation (self, operation)->chunk, at - 1, class);
}

MlattrShapedType *
mlattr_program_get_shaped_result (MlattrProgram *self, guint operation)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  guint64 at = mlattr_program_get_operation (self, operation)->result_type;
  gpointer type = NULL;

  if (g_hash_table_lookup_extended (self->shaped_results, GSIZE_TO_POINTER (at), NULL, &type))
    return type;

  type = read_locked (self, operation, at, MLATTR_TYPE_SHAPED_TYPE);
  g_hash_table_insert (self->shaped_results, GSIZE_TO_POINTER (at), type);
  return type;
}

const char *
mlattr_program_get_location_text (MlattrProgram *self, guint operation)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  guint64 at = mlattr_program_get_operation (self, operation)->location;
  gpointer text = NULL;

  if (g_hash_table_lookup_extended (self->locations, GSIZE_TO_POINTER (at), NULL, &text))
    return text;

  g_autoptr (MlattrLocation) location = read_locked (self, operation, at, MLATTR_TYPE_LOCATION);
  g_autoptr (GString) summary = g_string_new (NULL);
  if (location != NULL)
    mlattr_summarize_location (location, summary);
  if (summary->len > 0)
    text = (gpointer) mlattr_program_intern (self, summary->str, summary->len);

  g_hash_table_insert (self->locations, GSIZE_TO_POINTER (at), text);
  return text;
}
