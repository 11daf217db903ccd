/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-users-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/source/mlattr-symbol-users-private.h>
#include <mlattr/source/mlattr-value-roles-private.h>
#include <mlattr/text/mlattr-location-text-private.h>
#include <mlattr/text/mlattr-quantized-text-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>
#include <mlattr/values/mlattr-opaque.h>

struct _MlattrUsers
{
  MlattrProgram *program;
  MlattrBuckets references; /* by constant */

  /* These are made on first need. */
  MlattrBuckets symbol_users;
  gsize has_symbol_users;
  guint8 *usages;
  guint *first_in_same_operations; /* by constant */

  GMutex lock;
  GHashTable *location_texts; /* entry → text or NULL */
  GHashTable *vhlo_types;     /* entry → MlattrShapedType or NULL */
  GHashTable *reached;        /* the first of several constants in the same operations → GArray */
};

static MlattrUsers *
users_new (MlattrSource *source)
{
  MlattrUsers *self = g_new0 (MlattrUsers, 1);

  self->program = source->klass->read_program (source);
  self->program->is_frozen = TRUE;

  guint n_references = self->program->file->constants->len;
  g_autoptr (GArray) pairs =
      g_array_sized_new (FALSE, FALSE, sizeof (MlattrKeyedItem), n_references);
  for (guint i = 0; i < n_references; i++)
    g_array_append_val (
        pairs,
        ((MlattrKeyedItem){ mlattr_program_get_constant_reference (self->program, i)->record, i }));
  self->references = mlattr_buckets_new (pairs, source->records->len);

  g_mutex_init (&self->lock);
  self->location_texts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->vhlo_types = g_hash_table_new_full (NULL, NULL, NULL, mlattr_unref_if_set);
  self->reached = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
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
  mlattr_buckets_clear (&self->references);
  mlattr_buckets_clear (&self->symbol_users);
  g_free (self->usages);
  g_free (self->first_in_same_operations);
  g_mutex_clear (&self->lock);
  g_hash_table_unref (self->location_texts);
  g_hash_table_unref (self->vhlo_types);
  g_hash_table_unref (self->reached);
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
  return mlattr_buckets_get (&get_users (self)->references, record, n_references);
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

static guint
get_operation_of (MlattrSource *self, guint reference)
{
  return mlattr_program_get_constant_reference (mlattr_source_get_program (self), reference)
      ->operation;
}

/* Gives the ids of the operations that hold a constant, without repeats. */
static GBytes *
list_operations (MlattrSource *self, guint record)
{
  guint n_references, count = 0;
  const guint *references = mlattr_source_list_references (self, record, &n_references);
  guint *operations = g_new (guint, n_references);

  for (guint i = 0; i < n_references; i++)
    if (i == 0
        || get_operation_of (self, references[i]) != get_operation_of (self, references[i - 1]))
      operations[count++] = get_operation_of (self, references[i]);
  return g_bytes_new_take (operations, count * sizeof (guint));
}

static guint *
group_by_operations (MlattrSource *self)
{
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  guint *firsts = g_new (guint, self->records->len + 1);

  for (guint i = 0; i < self->records->len; i++)
    {
      const MlattrConstantReference *owner = mlattr_source_get_owner (self, i);
      guint n_held = 0;
      gpointer first;

      firsts[i] = i;
      if (owner != NULL)
        mlattr_program_file_list_constants (mlattr_source_get_program (self)->file,
                                            owner->operation, &n_held);
      if (n_held <= 1)
        continue;

      g_autoptr (GBytes) operations = list_operations (self, i);
      if (g_hash_table_lookup_extended (groups, operations, NULL, &first))
        firsts[i] = GPOINTER_TO_UINT (first);
      else
        g_hash_table_insert (groups, g_steal_pointer (&operations), GUINT_TO_POINTER (i));
    }
  return firsts;
}

guint
mlattr_source_get_first_in_same_operations (MlattrSource *source, guint record)
{
  MlattrUsers *self = get_users (source);

  if (g_once_init_enter (&self->first_in_same_operations))
    g_once_init_leave (&self->first_in_same_operations, group_by_operations (source));
  return self->first_in_same_operations[record];
}

static const MlattrBuckets *
get_symbol_users (MlattrUsers *self)
{
  if (g_once_init_enter (&self->has_symbol_users))
    {
      self->symbol_users = mlattr_list_symbol_users (self->program);
      g_once_init_leave (&self->has_symbol_users, TRUE);
    }
  return &self->symbol_users;
}

/* Roles */

static MlattrUsage
get_usage (MlattrUsers *self, guint operation)
{
  if (mlattr_program_get_operation (self->program, operation)->n_operands > 0)
    return MLATTR_USED_OTHERWISE;

  if (g_once_init_enter (&self->usages))
    g_once_init_leave (&self->usages, mlattr_trace_usage (self->program, get_symbol_users (self)));
  return self->usages[operation];
}

MlattrRole
mlattr_source_get_role (MlattrSource *source, guint record)
{
  MlattrUsers *self = get_users (source);
  MlattrUsage usage = 0;
  guint n_references;
  const guint *references = mlattr_source_list_references (source, record, &n_references);

  for (guint i = 0; i < n_references; i++)
    {
      const MlattrConstantReference *reference =
          mlattr_program_get_constant_reference (self->program, references[i]);
      MlattrRole role = mlattr_program_get_attribute_role (self->program, reference->operation,
                                                           reference->attribute);

      if (role == MLATTR_ROLE_EXECUTABLE)
        return role;
      if (role == MLATTR_ROLE_PASSED)
        usage |= get_usage (self, reference->operation);
      else
        usage |= role == MLATTR_ROLE_STRUCTURE ? MLATTR_USED_AS_STRUCTURE : MLATTR_USED_OTHERWISE;
    }
  return mlattr_usage_get_role (usage);
}

/* Users */

/* Appends the uses of an operation's results. */
static void
add_uses (const MlattrProgram *program, guint operation, GArray *uses)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  for (guint i = 0; i < data->n_results; i++)
    MLATTR_FOR_EACH_USE (use, program, data->first_result + i)
      g_array_append_val (uses, use);
}

/* A load that gives only an address is followed by one that loads through it. */
static void
add_uses_of_load (const MlattrProgram *program, guint load, GArray *uses)
{
  guint first = uses->len;

  add_uses (program, load, uses);
  for (guint i = uses->len; i-- > first;)
    {
      guint user = mlattr_program_get_use (program, g_array_index (uses, guint, i))->operation;

      if (!mlattr_program_has_trait (program, user, MLATTR_TRAIT_LOADS_THROUGH_OPERAND)
          || mlattr_program_get_operation (program, user)->first_operand
                 != g_array_index (uses, guint, i))
        continue;
      g_array_remove_index_fast (uses, i);
      add_uses (program, user, uses);
    }
}

static GArray *
find_uses (MlattrSource *self, guint record)
{
  MlattrProgram *program = mlattr_source_get_program (self);
  GArray *uses = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_references, n_loads, last = MLATTR_NO_INDEX;
  const guint *references = mlattr_source_list_references (self, record, &n_references);

  for (guint i = 0; i < n_references; i++)
    {
      guint operation = get_operation_of (self, references[i]);
      const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

      /* The result of an operation with operands is not the constant's value. */
      if (operation == last || data->n_operands > 0)
        continue;

      last = operation;
      add_uses (program, operation, uses);
      if (data->symbol == NULL
          || mlattr_program_has_trait (program, operation, MLATTR_TRAIT_FUNCTION))
        continue;

      const guint *loads =
          mlattr_buckets_get (get_symbol_users (get_users (self)), operation, &n_loads);
      for (guint j = 0; j < n_loads; j++)
        if (!mlattr_program_passes_value_on (program, loads[j]))
          add_uses_of_load (program, loads[j], uses);
    }
  return uses;
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  guint x = *(const guint *) a, y = *(const guint *) b;

  return (x > y) - (x < y);
}

/* Turns an array of uses into one of their operations. */
static GArray *
convert_to_users (const MlattrProgram *program, GArray *ids)
{
  guint n_kept = 0;

  for (guint i = 0; i < ids->len; i++)
    g_array_index (ids, guint, i) =
        mlattr_program_get_use (program, g_array_index (ids, guint, i))->operation;

  g_array_sort (ids, compare_ids);
  for (guint i = 0; i < ids->len; i++)
    if (i == 0 || g_array_index (ids, guint, i) != g_array_index (ids, guint, i - 1))
      g_array_index (ids, guint, n_kept++) = g_array_index (ids, guint, i);
  return g_array_set_size (ids, n_kept);
}

GArray *
mlattr_source_find_users (MlattrSource *self, guint record)
{
  return convert_to_users (mlattr_source_get_program (self), find_uses (self, record));
}

/* An operation passes on only its first operand, and no search starts at such an operation. So a
 * search cannot loop forever. */
static gboolean
is_passed_on (const MlattrProgram *program, guint use)
{
  guint user = mlattr_program_get_use (program, use)->operation;

  return use == mlattr_program_get_operation (program, user)->first_operand
         && mlattr_program_passes_value_on (program, user);
}

static GArray *
find_reached (MlattrSource *self, guint record)
{
  MlattrProgram *program = mlattr_source_get_program (self);
  GArray *uses = find_uses (self, record);

  for (guint i = 0; i < uses->len;)
    {
      guint use = g_array_index (uses, guint, i);

      if (!is_passed_on (program, use))
        {
          i++;
          continue;
        }
      g_array_remove_index_fast (uses, i);
      add_uses (program, mlattr_program_get_use (program, use)->operation, uses);
    }
  return convert_to_users (program, uses);
}

GArray *
mlattr_source_find_reached (MlattrSource *source, guint record)
{
  MlattrUsers *self = get_users (source);
  guint first = mlattr_source_get_first_in_same_operations (source, record);

  if (first == record)
    return find_reached (source, record);

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  if (!g_hash_table_contains (self->reached, GUINT_TO_POINTER (first)))
    g_hash_table_insert (self->reached, GUINT_TO_POINTER (first), find_reached (source, first));
  return g_array_ref (g_hash_table_lookup (self->reached, GUINT_TO_POINTER (first)));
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
