/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-comparer-private.h>

#include <mlattr/analysis/mlattr-difference.h>
#include <mlattr/base/mlattr-subsequence-private.h>
#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/source/mlattr-names-private.h>

/* Constants are paired by their data where the program changed, then by their authors' names, then
 * by the operations that hold them, and the rest by their order. */

#define NONE MLATTR_NO_INDEX

/* These are the constants of one file. */
typedef struct
{
  MlattrComparedFile *file;
  guint8 *is_settled;
  guint8 *is_paired_by_name;
  GArray *open; /* the MlattrConstantReference of each that is being paired */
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
    .is_settled = g_new0 (guint8, file->source->records->len),
    .is_paired_by_name = g_new0 (guint8, file->source->records->len),
    .open = g_array_new (FALSE, FALSE, sizeof (MlattrConstantReference)),
  };
}

static void
constants_clear (Constants *self)
{
  g_free (self->is_settled);
  g_free (self->is_paired_by_name);
  g_array_unref (self->open);
}

static MlattrConstantReference *
get_open (const Constants *self, guint position)
{
  return &g_array_index (self->open, MlattrConstantReference, position);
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
    self->a.is_settled[a] = TRUE;
  if (b != NONE)
    self->b.is_settled[b] = TRUE;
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

      if (other == NULL || !g_str_equal (name, other) || self->a.is_settled[i]
          || self->b.is_settled[j])
        continue;

      self->a.is_paired_by_name[i] = self->b.is_paired_by_name[j] = TRUE;
      add_pair (self, i, j);
    }
}

/* Pairing the open constants in order */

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
  guint64 *keys = g_new (guint64, self->open->len);

  for (guint i = 0; i < self->open->len; i++)
    keys[i] = get_key (self->file, get_open (self, i));
  return keys;
}

static void
drop_closed (Constants *self)
{
  guint n_kept = 0;

  for (guint i = 0; i < self->open->len; i++)
    if (get_open (self, i)->record != NONE)
      *get_open (self, n_kept++) = *get_open (self, i);
  g_array_set_size (self->open, n_kept);
}

static void
pair_open (Pairing *self, KeyFunc get_key, PairFunc pair)
{
  if (self->a.open->len == 0 || self->b.open->len == 0)
    return;

  g_autofree guint64 *a = list_keys (&self->a, get_key), *b = list_keys (&self->b, get_key);
  g_autoptr (GArray) common =
      mlattr_find_common_subsequence (a, self->a.open->len, b, self->b.open->len);
  for (guint i = 0; i < common->len; i++)
    {
      MlattrCommonItem item = g_array_index (common, MlattrCommonItem, i);

      pair (self, get_open (&self->a, item.a)->record, get_open (&self->b, item.b)->record);
      get_open (&self->a, item.a)->record = get_open (&self->b, item.b)->record = NONE;
    }
  drop_closed (&self->a);
  drop_closed (&self->b);
}

/* The constants of paired operations */

static void
open_held (Constants *self, guint operation)
{
  guint count;
  const MlattrConstantReference *constants =
      mlattr_program_file_list_constants (self->file->program->file, operation, &count);

  g_array_append_vals (g_array_set_size (self->open, 0), constants, count);
}

/* Two names may have changed places, which shows nowhere else in the program unless they are symbols
 * or their types differ. */
static void
pair_held (Pairing *self, guint a, guint b)
{
  gboolean goes_by_names = (self->a.is_paired_by_name[a] && is_named (&self->b, b))
                           || (self->b.is_paired_by_name[b] && is_named (&self->a, a));

  if (goes_by_names
      && (self->comparer->is_constants_only
          || mlattr_source_get_record (self->a.file->source, a)->name.origin
                 == MLATTR_NAMED_BY_SYMBOL
          || digest_type (self->a.file, a) != digest_type (self->b.file, b)))
    return;
  add_pair (self, a, b);
}

/* VHLO and the generic form have tensors for what custom syntax spells as `dims = [1, 0]`. They are
 * then part of an operation that is not compared in full. */
static void
settle_all_but_weights (Constants *self)
{
  for (guint i = 0; i < self->open->len; i++)
    {
      guint record = get_open (self, i)->record;
      g_autoptr (MlattrConstant) constant =
          mlattr_document_get_constant (self->file->document, record, NULL);

      self->is_settled[record] |= !mlattr_constant_is_weight (constant);
    }
}

/* The line of an added or removed operation stands for its options too, which VHLO has as tensors. */
static void
settle_options_without_partner (Constants *self)
{
  const MlattrProgram *program = self->file->program;

  for (guint i = 0; i < program->operations->len; i++)
    if (self->file->partners[i] == NONE
        && mlattr_program_get_operation (program, i)->n_operands > 0)
      {
        open_held (self, i);
        settle_all_but_weights (self);
      }
}

static void
pair_by_operations (Pairing *self, MlattrOperationPair operations)
{
  open_held (&self->a, operations.a);
  open_held (&self->b, operations.b);
  if (self->a.open->len == 0 && self->b.open->len == 0)
    return;

  if (self->a.open->len != 1 || self->b.open->len != 1)
    {
      pair_open (self, key_by_attribute, pair_held);
      pair_open (self, key_by_type, pair_held);
    }

  if (self->a.open->len == 1 && self->b.open->len == 1)
    pair_held (self, get_open (&self->a, 0)->record, get_open (&self->b, 0)->record);
  else if (self->a.open->len + self->b.open->len > 0
           && !mlattr_comparer_have_one_form (self->comparer, operations.a, operations.b))
    {
      settle_all_but_weights (&self->a);
      settle_all_but_weights (&self->b);
    }
}

/* The rest */

typedef gboolean (*FilterFunc) (const Constants *self, guint record);

static gboolean
is_unsettled (const Constants *self, guint record)
{
  return !self->is_settled[record];
}

static gboolean
has_no_owner (const Constants *self, guint record)
{
  return mlattr_source_get_owner (self->file->source, record) == NULL;
}

static gboolean
is_unsettled_with_owner (const Constants *self, guint record)
{
  return is_unsettled (self, record) && !has_no_owner (self, record);
}

static void
open_records (Constants *self, FilterFunc filter)
{
  g_array_set_size (self->open, 0);
  for (guint i = 0; i < count_records (self); i++)
    if (filter (self, i))
      g_array_append_val (self->open, ((MlattrConstantReference){ .record = i }));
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
  open_records (&self->a, filter);
  open_records (&self->b, filter);
  pair_open (self, get_key, pair);
}

/* Bytecode that does not tell the owners has neither the order nor the repeats of its text. */
static void
pair_with_ownerless (Pairing *self, Constants *text, Constants *bytecode)
{
  g_autoptr (GHashTable) records = g_hash_table_new (NULL, NULL);
  gpointer found;

  if (!mlattr_source_is_text (text->file->source)
      || !mlattr_source_is_bytecode (bytecode->file->source))
    return;

  open_records (text, is_unsettled);
  open_records (bytecode, has_no_owner);
  for (guint i = 0; i < bytecode->open->len; i++)
    g_hash_table_insert (records,
                         GSIZE_TO_POINTER (key_by_data (bytecode->file, get_open (bytecode, i))),
                         GUINT_TO_POINTER (get_open (bytecode, i)->record));

  for (guint i = 0; i < text->open->len && bytecode->open->len > 0; i++)
    {
      guint record = get_open (text, i)->record;

      if (!g_hash_table_lookup_extended (
              records, GSIZE_TO_POINTER (key_by_data (text->file, get_open (text, i))), NULL,
              &found))
        continue;

      if (text == &self->a)
        add_pair (self, record, GPOINTER_TO_UINT (found));
      else
        add_pair (self, GPOINTER_TO_UINT (found), record);
    }
}

/* Properties that mlattr cannot read refer to a tensor by the number of its entry. */
static void
pair_by_entries (Pairing *self)
{
  if (self->comparer->is_constants_only || !mlattr_source_is_bytecode (self->a.file->source))
    return;

  open_records (&self->a, has_no_owner);
  open_records (&self->b, has_no_owner);
  if (self->a.open->len > 0 && mlattr_comparer_have_equal_tables (self->comparer))
    pair_open (self, key_by_entry, add_pair);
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
      settle_options_without_partner (&self.a);
      settle_options_without_partner (&self.b);
    }
  pair_by_entries (&self);
  if (operations->len > 0)
    pair_records (&self, is_unsettled_with_owner, key_by_data, pair_unless_named);
  pair_records (&self, is_unsettled, key_by_type, pair_unless_named);

  for (guint i = 0; i < count_records (&self.a); i++)
    if ((comparer->a.is_unpaired[i] = !self.a.is_settled[i]))
      add_pair (&self, i, NONE);
  for (guint i = 0; i < count_records (&self.b); i++)
    if ((comparer->b.is_unpaired[i] = !self.b.is_settled[i]))
      add_pair (&self, NONE, i);

  constants_clear (&self.a);
  constants_clear (&self.b);
  return sort_and_drop_repeats (self.pairs);
}
