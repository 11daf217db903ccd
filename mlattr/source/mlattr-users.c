/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-users-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/text/mlattr-location-text-private.h>
#include <mlattr/text/mlattr-quantized-text-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>
#include <mlattr/values/mlattr-opaque.h>

/* Real programs have a table of symbols or two around an operation. */
#define MAX_SCOPES 16

typedef struct
{
  guint key;
  guint item;
} Pair;

/* The items from `starts[key]` up to `starts[key + 1]` belong to a key. */
typedef struct
{
  guint *starts;
  guint *items;
} Buckets;

struct _MlattrUsers
{
  MlattrProgram *program;
  Buckets references; /* by constant */
  Buckets loads;      /* by global; made on first need */
  gsize has_loads;

  GMutex lock;
  GHashTable *location_texts; /* entry → text or NULL */
  GHashTable *vhlo_types;     /* entry → MlattrShapedType or NULL */
};

static Buckets
buckets_new (GArray *pairs, guint n_keys)
{
  Buckets self = { g_new0 (guint, (gsize) n_keys + 2), g_new (guint, pairs->len) };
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
buckets_get (const Buckets *self, guint key, guint *n_items)
{
  *n_items = self->starts[key + 1] - self->starts[key];
  return *n_items > 0 ? self->items + self->starts[key] : NULL;
}

static void
buckets_clear (Buckets *self)
{
  g_free (self->starts);
  g_free (self->items);
}

static MlattrUsers *
users_new (MlattrSource *source)
{
  MlattrUsers *self = g_new0 (MlattrUsers, 1);

  self->program = source->klass->read_program (source);
  self->program->is_frozen = TRUE;

  guint n_references = self->program->file->constants->len;
  g_autoptr (GArray) pairs = g_array_sized_new (FALSE, FALSE, sizeof (Pair), n_references);
  for (guint i = 0; i < n_references; i++)
    g_array_append_val (
        pairs, ((Pair){ mlattr_program_get_constant_reference (self->program, i)->record, i }));
  self->references = buckets_new (pairs, source->records->len);

  g_mutex_init (&self->lock);
  self->location_texts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->vhlo_types = g_hash_table_new_full (NULL, NULL, NULL, mlattr_unref_if_set);
  return self;
}

static MlattrUsers *
get_users (MlattrSource *source)
{
  if (g_once_init_enter (&source->users))
    g_once_init_leave (&source->users, users_new (source));
  return source->users;
}

void
mlattr_users_free (MlattrUsers *self)
{
  g_object_unref (self->program);
  buckets_clear (&self->references);
  buckets_clear (&self->loads);
  g_mutex_clear (&self->lock);
  g_hash_table_unref (self->location_texts);
  g_hash_table_unref (self->vhlo_types);
  g_free (self);
}

MlattrProgram *
mlattr_source_get_program (MlattrSource *source)
{
  return get_users (source)->program;
}

const guint *
mlattr_source_list_references (MlattrSource *self, guint record, guint *n_references)
{
  return buckets_get (&get_users (self)->references, record, n_references);
}

const MlattrConstantReference *
mlattr_source_get_owner (MlattrSource *self, guint record)
{
  guint n_references;
  const guint *references = mlattr_source_list_references (self, record, &n_references);

  if (n_references == 0)
    return NULL;
  return mlattr_program_get_constant_reference (mlattr_source_get_program (self), references[0]);
}

/* Globals */

static gboolean
is_global (const MlattrProgram *program, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);
  guint body = mlattr_program_get_body (program, operation);

  return data->symbol != NULL && data->n_results == 0
         && (body == MLATTR_NO_INDEX
             || mlattr_program_get_block (program, body)->n_operations == 0);
}

/* A symbol means something among the operations of one block and one chunk. */
typedef struct
{
  const char *symbol;
  guint block;
  guint chunk;
} SymbolKey;

static SymbolKey
make_key (const MlattrProgram *program, const char *symbol, guint beside)
{
  SymbolKey key = { symbol, mlattr_program_get_operation (program, beside)->block };

  if (program->file->klass->is_text && mlattr_program_is_from_file (program, beside))
    key.chunk =
        mlattr_text_file_get_operation (mlattr_program_get_text_file (program), beside)->chunk;
  return key;
}

static guint
hash_key (gconstpointer data)
{
  const SymbolKey *self = data;

  return g_direct_hash (self->symbol) + 31 * (self->block + self->chunk);
}

static gboolean
equal_keys (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (SymbolKey)) == 0;
}

/* An operation that names a global and has a result loads from it. */
static Buckets
list_loads (const MlattrProgram *program)
{
  g_autoptr (GHashTable) globals = g_hash_table_new_full (hash_key, equal_keys, g_free, NULL);
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
  GArray *uses = program->file->symbol_uses;

  for (guint i = 0; i < program->file->constants->len; i++)
    {
      guint owner = mlattr_program_get_constant_reference (program, i)->operation;
      SymbolKey key =
          make_key (program, mlattr_program_get_operation (program, owner)->symbol, owner);

      if (is_global (program, owner))
        g_hash_table_insert (globals, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (owner + 1));
    }

  for (guint i = 0; i < uses->len; i++)
    {
      MlattrSymbolUse use = g_array_index (uses, MlattrSymbolUse, i);
      guint inner = use.operation, found = 0;

      if (mlattr_program_get_operation (program, use.operation)->n_results == 0)
        continue;

      /* A global is beside the operation, or beside a function around it. */
      for (guint n = 0; found == 0 && inner != MLATTR_NO_INDEX && n < MAX_SCOPES; n++)
        {
          SymbolKey key = make_key (program, use.symbol, inner);

          found = GPOINTER_TO_UINT (g_hash_table_lookup (globals, &key));
          if (found == 0)
            inner = mlattr_program_get_enclosing_symbol (program, inner);
        }
      if (found != 0)
        g_array_append_val (pairs, ((Pair){ found - 1, use.operation }));
    }
  return buckets_new (pairs, program->operations->len);
}

static const guint *
get_loads (MlattrUsers *self, guint global, guint *n_loads)
{
  if (g_once_init_enter (&self->has_loads))
    {
      self->loads = list_loads (self->program);
      g_once_init_leave (&self->has_loads, TRUE);
    }
  return buckets_get (&self->loads, global, n_loads);
}

/* Users */

/* With @passes_loads, an operation that loads through its operand gives way to its own users. */
static void
add_users (const MlattrProgram *program, guint operation, gboolean passes_loads, GArray *users)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  for (guint i = 0; i < data->n_results; i++)
    MLATTR_FOR_EACH_USE (use, program, data->first_result + i)
      {
        guint user = mlattr_program_get_use (program, use)->operation;

        if (passes_loads
            && mlattr_program_has_trait (program, user, MLATTR_TRAIT_LOADS_THROUGH_OPERAND))
          add_users (program, user, FALSE, users);
        else
          g_array_append_val (users, user);
      }
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  guint x = *(const guint *) a, y = *(const guint *) b;

  return (x > y) - (x < y);
}

static GArray *
sort_without_repeats (GArray *ids)
{
  guint n_kept = 0;

  g_array_sort (ids, compare_ids);
  for (guint i = 0; i < ids->len; i++)
    if (i == 0 || g_array_index (ids, guint, i) != g_array_index (ids, guint, i - 1))
      g_array_index (ids, guint, n_kept++) = g_array_index (ids, guint, i);
  return g_array_set_size (ids, n_kept);
}

GArray *
mlattr_source_find_users (MlattrSource *self, guint record)
{
  MlattrProgram *program = mlattr_source_get_program (self);
  GArray *users = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_references, n_loads, last = MLATTR_NO_INDEX;
  const guint *references = mlattr_source_list_references (self, record, &n_references);

  for (guint i = 0; i < n_references; i++)
    {
      guint owner = mlattr_program_get_constant_reference (program, references[i])->operation;

      /* The result of an operation with operands is not the constant's value. */
      if (owner == last || mlattr_program_get_operation (program, owner)->n_operands > 0)
        continue;

      last = owner;
      add_users (program, owner, FALSE, users);
      if (!is_global (program, owner))
        continue;

      const guint *loads = get_loads (get_users (self), owner, &n_loads);
      for (guint j = 0; j < n_loads; j++)
        add_users (program, loads[j], TRUE, users);
    }
  return sort_without_repeats (users);
}

/* Values */

MlattrShapedType *
mlattr_source_get_shaped_result (MlattrSource *source, guint operation)
{
  MlattrUsers *self = get_users (source);
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);
  gpointer type = data->n_results > 0
                      ? mlattr_program_read_type (self->program, data->first_result, NULL)
                      : NULL;

  if (!MLATTR_IS_OPAQUE_TYPE (type) || !mlattr_source_is_text (source))
    return MLATTR_IS_SHAPED_TYPE (type) ? type : NULL;

  /* Text has VHLO's types as opaque ones. */
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  guint entry = mlattr_program_get_value (self->program, data->first_result)->type;
  if (!g_hash_table_lookup_extended (self->vhlo_types, GUINT_TO_POINTER (entry), NULL, &type))
    {
      type = mlattr_parse_vhlo_quantized_tensor (
          mlattr_text_file_get_entry (mlattr_program_get_text_file (self->program), entry)->text);
      g_hash_table_insert (self->vhlo_types, GUINT_TO_POINTER (entry), type);
    }
  return type;
}

const char *
mlattr_source_get_location_text (MlattrSource *source, guint operation)
{
  MlattrUsers *self = get_users (source);
  guint entry = mlattr_program_get_operation (self->program, operation)->location;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  gpointer text = NULL;

  if (g_hash_table_lookup_extended (self->location_texts, GUINT_TO_POINTER (entry), NULL, &text))
    return text;

  g_autoptr (GString) summary = g_string_new (NULL);
  mlattr_summarize_location (mlattr_program_read_location (self->program, entry), summary);
  if (summary->len > 0)
    {
      GString *escaped = g_string_new (NULL);

      mlattr_append_escaped (escaped, summary->str, MIN (summary->len, MLATTR_MAX_NAME_LENGTH));
      text = g_string_free (escaped, FALSE);
    }
  g_hash_table_insert (self->location_texts, GUINT_TO_POINTER (entry), text);
  return text;
}
