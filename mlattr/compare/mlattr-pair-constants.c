/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-comparer-private.h>

#include <mlattr/analysis/mlattr-difference.h>
#include <mlattr/base/mlattr-subsequence-private.h>
#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/source/mlattr-names-private.h>

/* Constants are paired in this order: by their data where the program has changed, by the names
 * that their authors chose, by the operations that hold them, and last by their order in the
 * file. */

#define NONE MLATTR_NO_INDEX

/* These are the constants of one file. */
typedef struct
{
  MlattrComparedFile *file;
  guint8 *is_handled;
  guint8 *is_paired_by_name;
  GArray *candidates; /* the MlattrConstantReference items that the current step may pair */
} Constants;

typedef struct
{
  MlattrComparer *comparer;
  Constants a;
  Constants b;
  GArray *pairs;
} Pairing;

char *
mlattr_compared_file_dup_chosen_name (const MlattrComparedFile *self, guint record)
{
  g_autofree char *name = mlattr_source_dup_name (self->source, record);

  if (mlattr_name_depends_on_order (name) || mlattr_source_has_repeated_name (self->source, record))
    return NULL;
  return g_steal_pointer (&name);
}

static guint64
digest_type (const MlattrComparedFile *file, guint record)
{
  return mlattr_digest_value (&file->comparer->digests,
                              mlattr_source_get_record (file->source, record)->type);
}

guint64
mlattr_compared_file_get_checksum (MlattrComparedFile *self, guint record)
{
  if (self->checksums[record] != 0)
    return self->checksums[record];

  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (self->document, record, NULL);
  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);
  g_autofree char *text =
      value != NULL
          ? mlattr_elements_attr_compute_checksum (value, self->comparer->cancellable, NULL)
          : NULL;
  if (text != NULL)
    self->checksums[record] =
        mlattr_digest_add_data (digest_type (self, record), text, strlen (text));
  return self->checksums[record];
}

static guint
count_records (const Constants *self)
{
  return self->file->source->records->len;
}

static Constants
constants_new (MlattrComparedFile *file)
{
  return (Constants){
    .file = file,
    .is_handled = g_new0 (guint8, file->source->records->len),
    .is_paired_by_name = g_new0 (guint8, file->source->records->len),
    .candidates = g_array_new (FALSE, FALSE, sizeof (MlattrConstantReference)),
  };
}

static void
constants_clear (Constants *self)
{
  g_free (self->is_handled);
  g_free (self->is_paired_by_name);
  g_array_unref (self->candidates);
}

static MlattrConstantReference *
get_candidate (const Constants *self, guint position)
{
  return &g_array_index (self->candidates, MlattrConstantReference, position);
}

static gboolean
is_named (const Constants *self, guint record)
{
  g_autofree char *name = mlattr_compared_file_dup_chosen_name (self->file, record);

  return name != NULL;
}

static void
add_pair (Pairing *self, guint a, guint b)
{
  if (a != NONE)
    self->a.is_handled[a] = TRUE;
  if (b != NONE)
    self->b.is_handled[b] = TRUE;
  g_array_append_val (self->pairs, ((MlattrIdPair){ a, b }));
}

static void
pair_by_names (Pairing *self)
{
  for (guint i = 0; i < count_records (&self->a); i++)
    {
      g_autofree char *name = mlattr_compared_file_dup_chosen_name (self->a.file, i);
      guint j = name != NULL ? mlattr_source_find_name (self->b.file->source, name) : NONE;
      g_autofree char *other =
          j != NONE ? mlattr_compared_file_dup_chosen_name (self->b.file, j) : NULL;

      if (other == NULL || !g_str_equal (name, other) || self->a.is_handled[i]
          || self->b.is_handled[j])
        continue;

      self->a.is_paired_by_name[i] = self->b.is_paired_by_name[j] = TRUE;
      add_pair (self, i, j);
    }
}

/* Pairing the candidates in order */

typedef guint64 (*KeyFunc) (MlattrComparedFile *file, const MlattrConstantReference *constant);
typedef void (*PairFunc) (Pairing *self, guint a, guint b);

static guint64
key_by_attribute (MlattrComparedFile *file, const MlattrConstantReference *constant)
{
  return mlattr_digest_add_data (0, constant->attribute, strlen (constant->attribute ?: ""));
}

static guint64
key_by_type (MlattrComparedFile *file, const MlattrConstantReference *constant)
{
  return digest_type (file, constant->record);
}

static guint64
key_by_data (MlattrComparedFile *file, const MlattrConstantReference *constant)
{
  return mlattr_compared_file_get_checksum (file, constant->record) ?: key_by_type (file, constant);
}

static guint64
key_by_entry (MlattrComparedFile *file, const MlattrConstantReference *constant)
{
  return mlattr_source_get_record (file->source, constant->record)->item;
}

static guint64 *
list_keys (const Constants *self, KeyFunc get_key)
{
  guint64 *keys = g_new (guint64, self->candidates->len);

  for (guint i = 0; i < self->candidates->len; i++)
    keys[i] = get_key (self->file, get_candidate (self, i));
  return keys;
}

static void
drop_paired_candidates (Constants *self)
{
  guint n_kept = 0;

  for (guint i = 0; i < self->candidates->len; i++)
    if (get_candidate (self, i)->record != NONE)
      *get_candidate (self, n_kept++) = *get_candidate (self, i);
  g_array_set_size (self->candidates, n_kept);
}

static void
pair_candidates (Pairing *self, KeyFunc get_key, PairFunc pair)
{
  if (self->a.candidates->len == 0 || self->b.candidates->len == 0)
    return;

  g_autofree guint64 *a = list_keys (&self->a, get_key), *b = list_keys (&self->b, get_key);
  g_autoptr (GArray) common =
      mlattr_find_common_subsequence (a, self->a.candidates->len, b, self->b.candidates->len);
  for (guint i = 0; i < common->len; i++)
    {
      MlattrCommonItem item = g_array_index (common, MlattrCommonItem, i);

      pair (self, get_candidate (&self->a, item.a)->record,
            get_candidate (&self->b, item.b)->record);
      get_candidate (&self->a, item.a)->record = get_candidate (&self->b, item.b)->record = NONE;
    }
  drop_paired_candidates (&self->a);
  drop_paired_candidates (&self->b);
}

/* The constants of paired operations */

static void
set_candidates_from_operation (Constants *self, guint operation)
{
  guint count;
  const MlattrConstantReference *constants =
      mlattr_program_file_list_constants (self->file->program->file, operation, &count);

  g_array_append_vals (g_array_set_size (self->candidates, 0), constants, count);
}

/* Pairs two constants of paired operations, even if one was already paired by name: nothing else
 * would show that two named constants have changed places. That is not needed if the program is
 * left out, or if it shows the exchange through a symbol or a type. */
static void
pair_at_same_operation (Pairing *self, guint a, guint b)
{
  gboolean is_paired_by_name = (self->a.is_paired_by_name[a] && is_named (&self->b, b))
                               || (self->b.is_paired_by_name[b] && is_named (&self->a, a));

  if (is_paired_by_name
      && (self->comparer->is_constants_only
          || mlattr_source_get_record (self->a.file->source, a)->name.origin
                 == MLATTR_NAMED_BY_SYMBOL
          || digest_type (self->a.file, a) != digest_type (self->b.file, b)))
    return;
  add_pair (self, a, b);
}

/* Marks the candidates that are no weights as handled. VHLO and the generic form have tensors for
 * what custom syntax writes as `dims = [1, 0]`, and those belong to an operation that is not
 * compared in full. */
static void
ignore_all_but_weights (Constants *self)
{
  for (guint i = 0; i < self->candidates->len; i++)
    {
      guint record = get_candidate (self, i)->record;
      g_autoptr (MlattrConstant) constant =
          mlattr_document_get_constant (self->file->document, record, NULL);

      self->is_handled[record] |= !mlattr_constant_is_weight (constant);
    }
}

/* VHLO stores the options of an operation as tensors. If the operation is reported as added or
 * removed, they are not reported again. */
static void
ignore_options_of_unpaired_operations (Constants *self)
{
  const MlattrProgram *program = self->file->program;

  for (guint i = 0; i < program->operations->len; i++)
    if (self->file->partners[i] == NONE
        && mlattr_program_get_operation (program, i)->n_operands > 0)
      {
        set_candidates_from_operation (self, i);
        ignore_all_but_weights (self);
      }
}

static void
pair_by_operations (Pairing *self, MlattrOperationPair operations)
{
  set_candidates_from_operation (&self->a, operations.a);
  set_candidates_from_operation (&self->b, operations.b);
  if (self->a.candidates->len == 0 && self->b.candidates->len == 0)
    return;

  if (self->a.candidates->len != 1 || self->b.candidates->len != 1)
    {
      pair_candidates (self, key_by_attribute, pair_at_same_operation);
      pair_candidates (self, key_by_type, pair_at_same_operation);
    }

  if (self->a.candidates->len == 1 && self->b.candidates->len == 1)
    pair_at_same_operation (self, get_candidate (&self->a, 0)->record,
                            get_candidate (&self->b, 0)->record);
  else if (self->a.candidates->len + self->b.candidates->len > 0
           && !mlattr_comparer_have_same_form (self->comparer, operations.a, operations.b))
    {
      ignore_all_but_weights (&self->a);
      ignore_all_but_weights (&self->b);
    }
}

/* The rest */

typedef gboolean (*FilterFunc) (const Constants *self, guint record);

static gboolean
is_unhandled (const Constants *self, guint record)
{
  return !self->is_handled[record];
}

static gboolean
has_no_owner (const Constants *self, guint record)
{
  return mlattr_source_get_owner (self->file->source, record) == NULL;
}

static gboolean
is_unhandled_with_owner (const Constants *self, guint record)
{
  return is_unhandled (self, record) && !has_no_owner (self, record);
}

static void
set_candidates (Constants *self, FilterFunc filter)
{
  g_array_set_size (self->candidates, 0);
  for (guint i = 0; i < count_records (self); i++)
    if (filter (self, i))
      g_array_append_val (self->candidates, ((MlattrConstantReference){ .record = i }));
}

static void
pair_unless_named (Pairing *self, guint a, guint b)
{
  if (!is_named (&self->a, a) || !is_named (&self->b, b))
    add_pair (self, a, b);
}

static void
pair_records (Pairing *self, FilterFunc filter, KeyFunc get_key, PairFunc pair)
{
  set_candidates (&self->a, filter);
  set_candidates (&self->b, filter);
  pair_candidates (self, get_key, pair);
}

/* Where bytecode does not tell the owners of its constants, they are in another order than in the
 * text, and equal ones are stored once. So they are paired by their data alone. */
static void
pair_with_ownerless (Pairing *self, Constants *text, Constants *bytecode)
{
  g_autoptr (GHashTable) records = g_hash_table_new (NULL, NULL);
  gpointer found;

  if (!mlattr_source_is_text (text->file->source)
      || !mlattr_source_is_bytecode (bytecode->file->source))
    return;

  set_candidates (text, is_unhandled);
  set_candidates (bytecode, has_no_owner);
  for (guint i = 0; i < bytecode->candidates->len; i++)
    g_hash_table_insert (
        records, GSIZE_TO_POINTER (key_by_data (bytecode->file, get_candidate (bytecode, i))),
        GUINT_TO_POINTER (get_candidate (bytecode, i)->record));

  for (guint i = 0; i < text->candidates->len && bytecode->candidates->len > 0; i++)
    {
      guint record = get_candidate (text, i)->record;

      if (!g_hash_table_lookup_extended (
              records, GSIZE_TO_POINTER (key_by_data (text->file, get_candidate (text, i))), NULL,
              &found))
        continue;

      if (text == &self->a)
        add_pair (self, record, GPOINTER_TO_UINT (found));
      else
        add_pair (self, GPOINTER_TO_UINT (found), record);
    }
}

/* Properties that mlattr cannot read refer to a tensor by the index of its entry, so such tensors
 * are paired by that index. */
static void
pair_by_entries (Pairing *self)
{
  if (self->comparer->is_constants_only || !mlattr_source_is_bytecode (self->a.file->source))
    return;

  set_candidates (&self->a, has_no_owner);
  set_candidates (&self->b, has_no_owner);
  if (self->a.candidates->len > 0 && mlattr_comparer_have_equal_tables (self->comparer))
    pair_candidates (self, key_by_entry, add_pair);
}

static int
compare_pairs (gconstpointer a, gconstpointer b)
{
  const MlattrIdPair *x = a, *y = b;

  if (x->a != y->a)
    return x->a < y->a ? -1 : 1;
  return (x->b > y->b) - (x->b < y->b);
}

static GArray *
sort_and_drop_repeats (GArray *array)
{
  MlattrIdPair *pairs = (MlattrIdPair *) array->data;
  guint n_kept = 0;

  g_array_sort (array, compare_pairs);
  for (guint i = 0; i < array->len; i++)
    if (i == 0 || compare_pairs (&pairs[i], &pairs[n_kept - 1]) != 0)
      pairs[n_kept++] = pairs[i];
  return g_array_set_size (array, n_kept);
}

static void
pair_by_all_operations (Pairing *self, GArray *operations, gboolean needs_equal_data)
{
  for (guint i = 0; i < operations->len; i++)
    {
      MlattrOperationPair pair = g_array_index (operations, MlattrOperationPair, i);

      if (pair.a != NONE && pair.b != NONE && (pair.has_equal_data || !needs_equal_data))
        pair_by_operations (self, pair);
    }
}

GArray *
mlattr_comparer_pair_constants (MlattrComparer *comparer, GArray *operations)
{
  Pairing self = {
    .comparer = comparer,
    .a = constants_new (&comparer->a),
    .b = constants_new (&comparer->b),
    .pairs = g_array_new (FALSE, FALSE, sizeof (MlattrIdPair)),
  };

  /* Without the program, only the names would show that two weights have exchanged their data. */
  if (!comparer->is_constants_only)
    pair_by_all_operations (&self, operations, TRUE);
  pair_by_names (&self);
  pair_with_ownerless (&self, &self.a, &self.b);
  pair_with_ownerless (&self, &self.b, &self.a);
  pair_by_all_operations (&self, operations, FALSE);
  if (!comparer->is_constants_only)
    {
      ignore_options_of_unpaired_operations (&self.a);
      ignore_options_of_unpaired_operations (&self.b);
    }
  pair_by_entries (&self);
  if (operations->len > 0)
    pair_records (&self, is_unhandled_with_owner, key_by_data, pair_unless_named);
  pair_records (&self, is_unhandled, key_by_type, pair_unless_named);

  for (guint i = 0; i < count_records (&self.a); i++)
    if ((comparer->a.is_unpaired[i] = !self.a.is_handled[i]))
      add_pair (&self, i, NONE);
  for (guint i = 0; i < count_records (&self.b); i++)
    if ((comparer->b.is_unpaired[i] = !self.b.is_handled[i]))
      add_pair (&self, NONE, i);

  constants_clear (&self.a);
  constants_clear (&self.b);
  return sort_and_drop_repeats (self.pairs);
}
