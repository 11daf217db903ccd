/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-split-model-private.h>

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/revision/mlattr-edit-private.h>
#include <mlattr/revision/mlattr-weight-rule-private.h>
#include <mlattr/source/mlattr-names-private.h>
#include <mlattr/source/mlattr-release-1-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/transfer/mlattr-fingerprint-private.h>
#include <mlattr/transfer/mlattr-value-hashes-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

#define VERSION G_STRINGIFY (MLATTR_SPLIT_MODEL_VERSION)
#define VERSION_KEY "mlattr.version"
#define BYTECODE_HASH_KEY "mlattr.lineage"
#define WEIGHTS_KEY "mlattr.weights"
#define OPAQUE_KEY "mlattr.opaque"
#define VALUES_KEY "mlattr.values"
#define USE_PREFIX "mlattr.use."
#define TENSOR_PREFIX "mlattr.tensor."
#define SCALES_PREFIX "mlattr.scales."

/* A tensor's metadata starts with these numbers, and its slots follow. */
enum
{
  FIELD_IS_WEIGHT,
  FIELD_ALIGNMENT,
  FIELD_BLOB_SIZE,
  FIELD_ENTRY, /* 1 + its bytecode entry if it has no owner, or else 0 */
  N_FIELDS
};

void
mlattr_describe_model (MlattrWeightsWriter *writer,
                       MlattrSource *source,
                       guint n_weights,
                       const char *value_hashes)
{
  g_autofree char *fingerprint = mlattr_dup_fingerprint (source, MLATTR_SPLIT_MODEL_VERSION);
  g_autofree char *bytecode_hash = mlattr_dup_bytecode_hash (source);
  g_autofree char *opaque = mlattr_dup_opaque_note (source);
  g_autofree char *count = g_strdup_printf ("%u", n_weights);

  mlattr_weights_writer_set_metadata (writer, VERSION_KEY, VERSION);
  mlattr_weights_writer_set_metadata (writer, MLATTR_FINGERPRINT_KEY, fingerprint);
  mlattr_weights_writer_set_metadata (writer, WEIGHTS_KEY, count);
  if (bytecode_hash != NULL)
    mlattr_weights_writer_set_metadata (writer, BYTECODE_HASH_KEY, bytecode_hash);
  if (opaque != NULL)
    mlattr_weights_writer_set_metadata (writer, OPAQUE_KEY, opaque);
  if (value_hashes != NULL)
    mlattr_weights_writer_set_metadata (writer, VALUES_KEY, value_hashes);
}

/* Does nothing if @value is NULL. */
static void
set_tensor_metadata (MlattrWeightsWriter *writer,
                     const char *prefix,
                     const char *tensor,
                     const char *value)
{
  if (value == NULL)
    return;

  g_autofree char *key = g_strconcat (prefix, tensor, NULL);
  mlattr_weights_writer_set_metadata (writer, key, value);
}

static const char *
get_tensor_metadata (MlattrWeights *weights, const char *prefix, const char *tensor)
{
  g_autofree char *key = g_strconcat (prefix, tensor, NULL);

  return mlattr_weights_get_metadata (weights, key);
}

gboolean
mlattr_writer_has_other_uses (MlattrWeightsWriter *writer, MlattrWeights *weights)
{
  for (guint i = 0; i < mlattr_weights_get_n_tensors (weights); i++)
    {
      g_autofree char *key = g_strconcat (USE_PREFIX, mlattr_weights_get_name (weights, i), NULL);
      const char *old = mlattr_weights_get_metadata (weights, key);
      const char *new = json_string_value (json_object_get (writer->metadata, key));

      if (old != NULL && new != NULL && !g_str_equal (old, new))
        return TRUE;
    }
  return FALSE;
}

gboolean
mlattr_tensor_has_other_scales (MlattrWeights *weights,
                                const char *tensor,
                                MlattrSource *source,
                                guint index)
{
  const char *stored = get_tensor_metadata (weights, SCALES_PREFIX, tensor);
  g_autofree char *current = stored != NULL ? mlattr_dup_scales_fingerprint (source, index) : NULL;

  return current != NULL && !g_str_equal (current, stored);
}

void
mlattr_describe_tensor (MlattrWeightsWriter *writer,
                        MlattrSource *source,
                        MlattrDataFlow *data_flow,
                        guint index,
                        const MlattrEdit *edit)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (source, index);
  g_autofree char *name = mlattr_source_dup_name (source, index);
  g_autofree char *use = mlattr_data_flow_dup_use (data_flow, index);
  g_autofree char *scales = mlattr_dup_scales_fingerprint (source, index);
  g_autoptr (GString) fields = g_string_new (NULL);
  guint alignment = 0, n_slots;
  const guint *slots = mlattr_source_list_references (source, index, &n_slots);
  gboolean is_unowned = n_slots == 0 && mlattr_source_is_bytecode (source);
  guint64 blob_size = 0;

  if (edit != NULL && edit->storage == MLATTR_STORAGE_RESOURCE)
    {
      alignment = edit->alignment;
      blob_size = edit->size;
    }
  else if (edit == NULL && record->storage == MLATTR_STORAGE_RESOURCE)
    {
      g_object_unref (source->klass->dup_key (source, index, &alignment));
      blob_size = record->size;
    }

  g_string_printf (fields, "%d %u %" G_GUINT64_FORMAT " %u", mlattr_is_weight (source, index, edit),
                   alignment, blob_size, is_unowned ? record->item + 1 : 0);
  for (guint i = 0; i < n_slots; i++)
    g_string_append_printf (fields, " %u", slots[i]);
  set_tensor_metadata (writer, TENSOR_PREFIX, name, fields->str);
  set_tensor_metadata (writer, USE_PREFIX, name, use);
  set_tensor_metadata (writer, SCALES_PREFIX, name, scales);
}

typedef struct
{
  MlattrPairing *pairing;
  MlattrSource *source;
  MlattrWeights *weights;
  GArray *slots;             /* NULL unless the fingerprint is the same */
  MlattrDataFlow *data_flow; /* NULL unless uses are to be checked */
  gboolean is_same_bytecode;
  GArray *fields;       /* the current tensor's numbers, as guint64 */
  GHashTable *unplaced; /* an entry that had no owner → its MlattrImportPair */
} Pairer;

static void
add_pair (Pairer *self, MlattrImportPair pair, guint record)
{
  mlattr_pairing_add (self->pairing, pair, record);
}

static void
pair_release_1 (Pairer *self)
{
  MlattrRelease1 *release = mlattr_source_get_release_1 (self->source);
  g_autofree char *fingerprint = mlattr_release_1_dup_fingerprint (release);

  if (!g_str_equal (fingerprint,
                    mlattr_weights_get_metadata (self->weights, MLATTR_FINGERPRINT_KEY)))
    return;

  self->pairing->origin = MLATTR_WEIGHTS_ORIGIN_SAME_MODEL;
  for (guint i = 0; i < self->source->records->len; i++)
    {
      MlattrImportPair pair = { .tensor = mlattr_release_1_get_tensor_name (release, i),
                                .is_for_all_users = release->reached_all_users[i] };

      if (pair.tensor != NULL && mlattr_weights_contains (self->weights, pair.tensor))
        add_pair (self, pair, i);
    }
  for (guint i = 0; i < mlattr_weights_get_n_tensors (self->weights); i++)
    {
      const char *name = mlattr_weights_get_name (self->weights, i);
      guint index = mlattr_name_table_find (&release->names, name);
      guint record = index != MLATTR_NO_INDEX
                         ? mlattr_release_1_get_constant (release, index + 1)->record
                         : MLATTR_NO_INDEX;

      /* The loop above has missed tensors that were added later. It has also missed the second of
       * two tensors for one resource, which 0.1 wrote if a `// -----` stood between its uses. */
      if (record == MLATTR_NO_INDEX
          || g_strcmp0 (name, mlattr_release_1_get_tensor_name (release, record)) != 0)
        add_pair (self, (MlattrImportPair){ .tensor = name }, record);
    }
}

static guint64
get_field (Pairer *self, guint index)
{
  return g_array_index (self->fields, guint64, index);
}

/* Reads a tensor's numbers into `fields`. There are none for a tensor that another tool has
 * added. */
static gboolean
read_fields (Pairer *self, const char *name, GError **error)
{
  const char *record = get_tensor_metadata (self->weights, TENSOR_PREFIX, name);

  g_array_set_size (self->fields, 0);
  if (record == NULL)
    return TRUE;

  g_auto (GStrv) words = g_strsplit (record, " ", -1);
  for (guint i = 0; words[i] != NULL; i++)
    {
      guint64 most = i == FIELD_BLOB_SIZE ? G_MAXUINT64 : G_MAXUINT, number;

      if (i >= N_FIELDS && self->slots != NULL)
        most = self->slots->len - 1;
      if (!g_ascii_string_to_unsigned (words[i], 10, 0, most, &number, NULL)
          || (i >= N_FIELDS && self->slots != NULL && self->slots->len == 0))
        break;
      g_array_append_val (self->fields, number);
    }
  if (self->fields->len >= N_FIELDS && words[self->fields->len] == NULL)
    return TRUE;

  (void) mlattr_fail (error, DAMAGED, "the metadata that says where it belongs is damaged");
  return mlattr_prefix_constant_name (name, error);
}

static guint
get_slot_record (Pairer *self, guint field)
{
  return g_array_index (self->slots, guint, get_field (self, field));
}

static MlattrNameOrigin
get_name_origin (Pairer *self, guint record)
{
  g_autofree char *name = mlattr_source_dup_name (self->source, record);

  if (mlattr_name_depends_on_order (name))
    return MLATTR_NAMED_BY_NOTHING;

  /* Passes make up symbols such as `__constant_4xf32_0`, and number them as they come. */
  MlattrNameOrigin origin = mlattr_source_get_record (self->source, record)->name.origin;
  return g_str_has_prefix (name, "__") ? MIN (origin, MLATTR_NAMED_BY_KEY) : origin;
}

/* Checks that the tensor was used as the constant @record is. If that is MLATTR_NO_INDEX, it checks
 * against the slots that the tensor had. */
static gboolean
check_use (Pairer *self, const char *tensor, guint record, GError **error)
{
  if (self->data_flow == NULL)
    return TRUE;

  const char *stored = get_tensor_metadata (self->weights, USE_PREFIX, tensor);
  guint n_slots = self->fields->len - N_FIELDS;
  g_autofree guint *slots = g_new (guint, n_slots);

  for (guint i = 0; i < n_slots; i++)
    slots[i] = get_field (self, N_FIELDS + i);

  g_autofree char *current =
      record != MLATTR_NO_INDEX
          ? mlattr_data_flow_dup_use (self->data_flow, record)
          : mlattr_data_flow_dup_use_of_slots (self->data_flow, slots, n_slots);
  if (stored == NULL || g_strcmp0 (current, stored) == 0)
    return TRUE;

  (void) mlattr_fail (error, INVALID,
                      "it was used in another way when the weights were extracted, so it may be "
                      "another layer here: use --by-name if the names are right");
  return mlattr_prefix_constant_name (tensor, error);
}

/* A name that depends on a position is ignored, since text and bytecode give different ones. A
 * symbol takes precedence over the slots. Any other name may come from the author or from a
 * printer, so it must agree with the slots. */
static gboolean
pair_by_slots (Pairer *self, MlattrImportPair pair, GError **error)
{
  guint first = get_slot_record (self, N_FIELDS), named = MLATTR_NO_INDEX;
  gboolean is_positional = mlattr_name_depends_on_order (pair.tensor);

  if (!is_positional)
    named = mlattr_source_find_name (self->source, pair.tensor);
  if (named != MLATTR_NO_INDEX && named != first)
    {
      if (get_name_origin (self, named) == MLATTR_NAMED_BY_SYMBOL)
        {
          add_pair (self, pair, named);
          return check_use (self, pair.tensor, named, error);
        }

      /* A repeated name need not agree, since it goes to the earlier constant once that loses its
       * key. */
      gboolean is_repeated = mlattr_source_has_repeated_name (self->source, named)
                             && mlattr_source_has_repeated_name (self->source, first);

      /* Nor need a name agree that was repeated in the form that the weights came from. */
      g_autofree char *second = g_strconcat (pair.tensor, "#2", NULL);
      if (!is_repeated && !mlattr_weights_contains (self->weights, second))
        {
          (void) mlattr_fail (error, INVALID,
                              "it stood at another place when the weights were extracted: use "
                              "--by-name if the names are right");
          return mlattr_prefix_constant_name (pair.tensor, error);
        }
    }

  /* The author has given the constant in that slot another name, so the tensor is not for it. */
  if (!is_positional && named == MLATTR_NO_INDEX
      && get_name_origin (self, first) >= MLATTR_NAMED_BY_KEY)
    {
      add_pair (self, pair, MLATTR_NO_INDEX);
      return TRUE;
    }

  for (guint i = N_FIELDS; i < self->fields->len; i++)
    if (i == N_FIELDS || get_slot_record (self, i) != first)
      add_pair (self, pair, get_slot_record (self, i));
  return check_use (self, pair.tensor, MLATTR_NO_INDEX, error);
}

static void
pair_unowned (Pairer *self, MlattrImportPair pair)
{
  MlattrBytecodeSource *bytecode = (MlattrBytecodeSource *) self->source;
  guint entry = get_field (self, FIELD_ENTRY) - 1;
  guint record = mlattr_source_find_name (self->source, pair.tensor);

  pair.is_for_all_users = TRUE;
  if (entry >= bytecode->container.attributes->len)
    add_pair (self, pair, MLATTR_NO_INDEX);
  else if (bytecode->entry_level_records[entry] == 0)
    g_hash_table_insert (self->unplaced, GUINT_TO_POINTER (entry), g_memdup2 (&pair, sizeof pair));
  else if (mlattr_bytecode_source_count_literals (bytecode, entry) == 1)
    add_pair (self, pair, bytecode->entry_level_records[entry] - 1);
  else
    add_pair (self, pair, record);
}

/* Pairs the entries that had no owner when they were extracted, but whose owners mlattr now
 * knows. */
static void
pair_newly_owned (Pairer *self)
{
  g_autofree guint8 *is_paired = g_malloc0 (self->source->records->len);
  g_autoptr (GHashTable) placed = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  MlattrImportPair *pair;

  for (guint i = 0; i < self->pairing->pairs->len; i++)
    {
      guint record = g_array_index (self->pairing->pairs, MlattrImportPair, i).record;

      if (record != MLATTR_NO_INDEX)
        is_paired[record] = TRUE;
    }
  for (guint i = 0; i < self->source->records->len; i++)
    {
      guint entry = mlattr_source_get_record (self->source, i)->item;

      pair = g_hash_table_lookup (self->unplaced, GUINT_TO_POINTER (entry));
      if (pair == NULL || is_paired[i]
          || mlattr_bytecode_source_count_literals ((MlattrBytecodeSource *) self->source, entry)
                 > 1)
        continue;

      add_pair (self, *pair, i);
      g_hash_table_add (placed, pair);
    }

  g_hash_table_iter_init (&iter, self->unplaced);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &pair))
    if (!g_hash_table_contains (placed, pair))
      add_pair (self, *pair, MLATTR_NO_INDEX);
}

static gboolean
pair_tensors (Pairer *self, GError **error)
{
  for (guint i = 0; i < mlattr_weights_get_n_tensors (self->weights); i++)
    {
      MlattrImportPair pair = { .tensor = mlattr_weights_get_name (self->weights, i) };

      if (!read_fields (self, pair.tensor, error))
        return FALSE;

      gboolean is_unowned = self->fields->len > 0 && get_field (self, FIELD_ENTRY) != 0;
      if (self->fields->len > 0)
        {
          pair.is_for_all_users = get_field (self, FIELD_IS_WEIGHT) != 0;
          pair.alignment = get_field (self, FIELD_ALIGNMENT);
          pair.blob_size = get_field (self, FIELD_BLOB_SIZE);
        }

      /* The fingerprint does not cover a constant without an owner, so only the same bytecode takes
       * it. */
      if (is_unowned && !self->is_same_bytecode)
        {
          g_array_set_size (self->pairing->pairs, 0);
          return TRUE;
        }

      if (is_unowned)
        pair_unowned (self, pair);
      else if (self->slots == NULL || self->fields->len <= N_FIELDS)
        add_pair (self, pair, mlattr_source_find_name (self->source, pair.tensor));
      else if (!pair_by_slots (self, pair, error))
        return FALSE;
    }

  if (g_hash_table_size (self->unplaced) > 0)
    pair_newly_owned (self);
  self->pairing->origin = MLATTR_WEIGHTS_ORIGIN_SAME_MODEL;
  return TRUE;
}

static gboolean
pair_by_metadata (Pairer *self, guint version, GError **error)
{
  g_autofree char *fingerprint = mlattr_dup_fingerprint (self->source, version);
  const char *count = mlattr_weights_get_metadata (self->weights, WEIGHTS_KEY);
  g_autoptr (GArray) fields = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GHashTable) unplaced = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GArray) slots = NULL;
  g_autoptr (MlattrDataFlow) data_flow = NULL;
  guint64 n_weights;

  if (g_str_equal (fingerprint,
                   mlattr_weights_get_metadata (self->weights, MLATTR_FINGERPRINT_KEY)))
    slots = mlattr_list_slots (self->source, version);
  self->is_same_bytecode = mlattr_matches_bytecode_hash (
      self->source, mlattr_weights_get_metadata (self->weights, BYTECODE_HASH_KEY));
  if (slots == NULL && !self->is_same_bytecode)
    return TRUE;

  if (count != NULL
      && g_ascii_string_to_unsigned (count, 10, 0, self->source->records->len, &n_weights, NULL))
    self->pairing->n_weights = n_weights;
  if (version >= 3
      && !mlattr_was_read_with_other_layouts (
          self->source, mlattr_weights_get_metadata (self->weights, OPAQUE_KEY)))
    data_flow = mlattr_data_flow_new (self->source);
  self->data_flow = data_flow;
  self->slots = slots;
  self->fields = fields;
  self->unplaced = unplaced;
  return pair_tensors (self, error)
         && (data_flow == NULL
             || mlattr_check_value_hashes (self->source, data_flow,
                                           mlattr_weights_get_metadata (self->weights, VALUES_KEY),
                                           error));
}

gboolean
mlattr_pair_split_model (MlattrPairing *pairing,
                         MlattrSource *source,
                         MlattrWeights *weights,
                         GError **error)
{
  const char *version = mlattr_weights_get_metadata (weights, VERSION_KEY);
  Pairer pairer = { .pairing = pairing, .source = source, .weights = weights };

  pairing->origin = MLATTR_WEIGHTS_ORIGIN_OTHER_MODEL;
  if (version == NULL)
    {
      pair_release_1 (&pairer);
      return TRUE;
    }
  if (!g_str_equal (version, "2") && !g_str_equal (version, VERSION))
    return mlattr_fail (error, UNSUPPORTED,
                        "a later version of mlattr wrote the weights: use that, or --by-name");
  return pair_by_metadata (&pairer, g_str_equal (version, "2") ? 2 : MLATTR_SPLIT_MODEL_VERSION,
                           error);
}
