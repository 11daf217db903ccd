/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-pairing-private.h>

#include <mlattr/source/mlattr-names-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/transfer/mlattr-split-model-private.h>
#include <mlattr/transfer/mlattr-value-hashes-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

/* Keys */

/* Gives the tensor that a key refers to, or NULL. safetensors stores tied weights once, and lists
 * each other key in the metadata with the stored key as its value. */
static const char *
resolve_key (MlattrWeights *weights, const char *key)
{
  if (mlattr_weights_contains (weights, key))
    return key;

  const char *stored = mlattr_weights_get_metadata (weights, key);
  return stored != NULL && mlattr_weights_contains (weights, stored) ? stored : NULL;
}

/* iree-import-onnx puts an underscore before a name such as `fc.weight` or `onnx::Conv_1`, and one in
 * place of each colon and slash. */
static guint
find_imported_name (MlattrSource *source, MlattrWeights *weights, const char *key)
{
  g_autofree char *name = g_strdelimit (g_strconcat ("_", key, NULL), ":/", '_');

  return resolve_key (weights, name) == NULL ? mlattr_source_find_name (source, name)
                                             : MLATTR_NO_INDEX;
}

/* In the key of a parameter, that importer replaces only the colons. */
static GPtrArray *
find_parameters (MlattrSource *source, MlattrWeights *weights, const char *key)
{
  g_autofree char *imported = g_strdelimit (g_strdup (key), ":", '_');
  GPtrArray *parameters = mlattr_source_find_parameters (source, key);

  if (parameters != NULL || resolve_key (weights, imported) != NULL
      || mlattr_source_find_name (source, key) != MLATTR_NO_INDEX)
    return parameters;
  return mlattr_source_find_parameters (source, imported);
}

/* Returns whether @key finds a constant. A parameter's key is the name from training, so it is
 * tried before the names of constants. */
static gboolean
pair_key (MlattrPairing *self, MlattrSource *source, MlattrWeights *weights, const char *key)
{
  MlattrImportPair pair = { .tensor = resolve_key (weights, key),
                            .is_by_alias = !mlattr_weights_contains (weights, key) };
  GPtrArray *parameters = find_parameters (source, weights, key);

  for (guint i = 0; parameters != NULL && i < parameters->len; i++)
    mlattr_pairing_add (self, pair, ((const MlattrParameter *) parameters->pdata[i])->record);
  if (parameters != NULL)
    return TRUE;

  guint record = mlattr_source_find_name (source, key);
  if (record == MLATTR_NO_INDEX)
    record = find_imported_name (source, weights, key);
  if (record != MLATTR_NO_INDEX)
    mlattr_pairing_add (self, pair, record);
  return record != MLATTR_NO_INDEX;
}

static void
pair_by_names (MlattrPairing *self, MlattrSource *source, MlattrWeights *weights)
{
  g_autoptr (GHashTable) aliased = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GList) notes =
      g_list_sort (g_hash_table_get_keys (weights->metadata), (GCompareFunc) strcmp);

  for (GList *note = notes; note != NULL; note = note->next)
    {
      const char *tensor = resolve_key (weights, note->data);

      if (tensor != NULL && !mlattr_weights_contains (weights, note->data)
          && pair_key (self, source, weights, note->data))
        g_hash_table_add (aliased, (gpointer) tensor);
    }

  for (guint i = 0; i < mlattr_weights_get_n_tensors (weights); i++)
    {
      const char *key = mlattr_weights_get_name (weights, i);

      if (!pair_key (self, source, weights, key) && !g_hash_table_contains (aliased, key))
        mlattr_pairing_add (self, (MlattrImportPair){ .tensor = key }, MLATTR_NO_INDEX);
    }
}

/* Maps */

typedef struct
{
  MlattrPairing *pairing;
  MlattrSource *source;
  MlattrWeights *weights;
  gboolean checks_uses;
  guint8 *is_mapped; /* for each constant */
  GHashTable *taken; /* the tensors that the map names */
  guint next_by_use; /* the constant after the last that was found by its use */

  /* These are made on first need. */
  MlattrDataFlow *data_flow;
  GHashTable *records_by_use; /* MLATTR_NO_INDEX for a use that several have */
} Mapper;

static void
mapper_clear (Mapper *self)
{
  g_free (self->is_mapped);
  g_hash_table_unref (self->taken);
  g_clear_pointer (&self->data_flow, mlattr_data_flow_free);
  g_clear_pointer (&self->records_by_use, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Mapper, mapper_clear)

static char *
dup_use (Mapper *self, guint record)
{
  if (self->data_flow == NULL)
    self->data_flow = mlattr_data_flow_new (self->source);
  return mlattr_data_flow_dup_use (self->data_flow, record);
}

static GHashTable *
list_records_by_use (Mapper *self)
{
  GHashTable *records = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < self->source->records->len; i++)
    {
      char *use = dup_use (self, i);

      if (use != NULL)
        g_hash_table_insert (
            records, use,
            GUINT_TO_POINTER (g_hash_table_contains (records, use) ? MLATTR_NO_INDEX : i));
    }
  return records;
}

/* Text and bytecode generate different names for one constant, so it is found by its use instead.
 * Both have the constants in the map's order, so one that comes too early has swapped its use with
 * another. */
static guint
find_by_use (Mapper *self, const MlattrMapping *mapping)
{
  gpointer record;

  if (self->records_by_use == NULL)
    self->records_by_use = list_records_by_use (self);
  if (!g_hash_table_lookup_extended (self->records_by_use, mapping->use, NULL, &record)
      || GPOINTER_TO_UINT (record) < self->next_by_use)
    return MLATTR_NO_INDEX;

  self->next_by_use = GPOINTER_TO_UINT (record) + 1;
  return GPOINTER_TO_UINT (record);
}

static gboolean
find_mapped_constant (Mapper *self, const MlattrMapping *mapping, guint *record, GError **error)
{
  gboolean has_use = self->checks_uses && mapping->use != NULL;

  *record = mlattr_source_find_name (self->source, mapping->name);
  if (*record == MLATTR_NO_INDEX && has_use)
    *record = find_by_use (self, mapping);
  if (*record == MLATTR_NO_INDEX)
    return mlattr_source_require_name (self->source, mapping->name, record, error);

  g_autofree char *use = has_use ? dup_use (self, *record) : NULL;
  if (!has_use || g_strcmp0 (use, mapping->use) == 0)
    return TRUE;

  (void) mlattr_fail (error, INVALID,
                      "it was used in another way when the map was made, so it may be another "
                      "layer here: match again, or use --by-name if the names are right");
  return mlattr_prefix_constant_name (mapping->name, error);
}

static gboolean
pair_mapping (Mapper *self, const MlattrMapping *mapping, GError **error)
{
  guint record;

  if (!find_mapped_constant (self, mapping, &record, error))
    return FALSE;

  self->is_mapped[record] = TRUE;
  if (mapping->key == NULL)
    {
      g_array_append_val (self->pairing->without_key, record);
      return TRUE;
    }

  MlattrImportPair pair = { .tensor = resolve_key (self->weights, mapping->key),
                            .mapping = mapping };
  if (pair.tensor == NULL)
    return TRUE;

  g_hash_table_add (self->taken, (gpointer) pair.tensor);
  mlattr_pairing_add (self->pairing, pair, record);
  return TRUE;
}

/* Adds the pairs in @unmapped for the tensors that the map does not name. A tied weight stands for
 * several keys, so its other keys still count when the map names one. */
static void
pair_unmapped (Mapper *self, const MlattrPairing *unmapped)
{
  for (guint i = 0; i < unmapped->pairs->len; i++)
    {
      MlattrImportPair pair = g_array_index (unmapped->pairs, MlattrImportPair, i);
      gboolean is_free = pair.record != MLATTR_NO_INDEX && !self->is_mapped[pair.record];

      if (!g_hash_table_contains (self->taken, pair.tensor) || (is_free && pair.is_by_alias))
        mlattr_pairing_add (self->pairing, pair, is_free ? pair.record : MLATTR_NO_INDEX);
    }
}

static gboolean
refuse_map (GError **error)
{
  g_prefix_error (error, "the map is not for this model: ");
  return FALSE;
}

static gboolean
pair_by_map (MlattrPairing *pairing,
             MlattrSource *source,
             MlattrWeights *weights,
             MlattrNameMap *map,
             gboolean by_name,
             GError **error)
{
  const char *opaque = mlattr_name_map_get_opaque_note (map);
  g_auto (Mapper) self = {
    .pairing = pairing,
    .source = source,
    .weights = weights,
    .checks_uses = !by_name && !mlattr_was_read_with_other_layouts (source, opaque),
    .is_mapped = g_malloc0 (source->records->len),
    .taken = g_hash_table_new (g_str_hash, g_str_equal),
  };

  for (guint i = 0; i < mlattr_name_map_get_n_names (map); i++)
    if (!pair_mapping (&self, mlattr_name_map_get (map, i), error))
      return refuse_map (error);

  /* There is a data flow by now if any use was checked. */
  if (self.data_flow != NULL
      && !mlattr_check_value_hashes (source, self.data_flow, mlattr_name_map_get_value_hashes (map),
                                     error))
    return refuse_map (error);

  g_auto (MlattrPairing) unmapped;
  if (!mlattr_pairing_init (&unmapped, source, weights, NULL, by_name, error))
    return FALSE;

  /* Names from another model cannot be trusted, so its tensors get no constant except by the
   * map. */
  if (unmapped.origin == MLATTR_WEIGHTS_ORIGIN_OTHER_MODEL)
    for (guint i = 0; i < mlattr_weights_get_n_tensors (weights); i++)
      mlattr_pairing_add (&unmapped,
                          (MlattrImportPair){ .tensor = mlattr_weights_get_name (weights, i) },
                          MLATTR_NO_INDEX);

  pairing->n_weights = unmapped.n_weights;
  pair_unmapped (&self, &unmapped);
  return TRUE;
}

gboolean
mlattr_pairing_init (MlattrPairing *self,
                     MlattrSource *source,
                     MlattrWeights *weights,
                     MlattrNameMap *map,
                     gboolean by_name,
                     GError **error)
{
  *self = (MlattrPairing){
    .pairs = g_array_new (FALSE, FALSE, sizeof (MlattrImportPair)),
    .without_key = g_array_new (FALSE, FALSE, sizeof (guint)),
  };
  if (map != NULL)
    return pair_by_map (self, source, weights, map, by_name, error);
  if (!by_name && mlattr_weights_get_metadata (weights, MLATTR_FINGERPRINT_KEY) != NULL)
    return mlattr_pair_split_model (self, source, weights, error);

  pair_by_names (self, source, weights);
  return TRUE;
}

void
mlattr_pairing_clear (MlattrPairing *self)
{
  g_clear_pointer (&self->pairs, g_array_unref);
  g_clear_pointer (&self->without_key, g_array_unref);
}
