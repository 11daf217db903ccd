/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-value-hashes-private.h>

#include <mlattr/revision/mlattr-edit-private.h>
#include <mlattr/source/mlattr-names-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/transfer/mlattr-fingerprint-private.h>
#include <mlattr/values/mlattr-view-private.h>

/* A few elements tell one layer from another, and leave the rest of a mapped file unread. */
#define N_SAMPLES 16

/* Among narrower floats, and among integers, a random fill may hit another constant's values. */
#define MIN_FLOAT_WIDTH 16

static gboolean
is_scalar (MlattrSource *source, guint index)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (source, index);

  return record->storage == MLATTR_STORAGE_SPLAT
         || (record->type != NULL && mlattr_shaped_type_get_n_elements (record->type, NULL) == 1);
}

/* Tells whether a constant's values are worth hashing. An attribute of an operation with operands
 * is not, since it is a constant only in some forms of a program. A sparse constant would have to
 * be expanded. */
static gboolean
is_worth_hashing (MlattrSource *source, guint index, const MlattrEdit *edit)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (source, index);
  const MlattrConstantReference *owner = mlattr_source_get_owner (source, index);
  MlattrEncoding encoding;

  if (owner == NULL || record->type == NULL
      || mlattr_program_get_operation (mlattr_source_get_program (source), owner->operation)
                 ->n_operands
             > 0
      || (edit != NULL ? edit->storage : record->storage) == MLATTR_STORAGE_SPARSE)
    return FALSE;
  return is_scalar (source, index)
         || (mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (record->type),
                                       &encoding, NULL)
             && encoding.kind == MLATTR_NUMBER_FLOAT && encoding.width >= MIN_FLOAT_WIDTH);
}

/* Gives 0 for a constant whose values are unknown or tell nothing. */
static guint64
hash_values (MlattrSource *source, guint index, const MlattrEdit *edit)
{
  if (!is_worth_hashing (source, index, edit))
    return 0;

  g_autoptr (MlattrView) view = mlattr_source_get_view (source, index, edit, NULL);
  if (view == NULL)
    return 0;

  guint64 count = view->n_elements, step = (count / N_SAMPLES) | 1, hash = count;
  g_autofree guint8 *scratch = g_malloc (view->element_size);
  for (guint64 i = 0; i < count; i += step)
    hash = mlattr_mix (hash, mlattr_view_peek (view, i, 1, scratch), view->element_size);
  return hash;
}

char *
mlattr_dup_value_hashes (MlattrRevision *revision,
                         MlattrDataFlow *data_flow,
                         const guint8 *is_chosen)
{
  MlattrSource *source = revision->source;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < source->records->len; i++)
    {
      guint64 hash = is_chosen[i] || is_scalar (source, i)
                         ? hash_values (source, i, mlattr_revision_get_edit (revision, i))
                         : 0;
      if (hash == 0)
        continue;

      g_autofree char *use = mlattr_data_flow_dup_use (data_flow, i);
      g_string_append_printf (text, "%s%s:%016" G_GINT64_MODIFIER "x", text->len > 0 ? " " : "",
                              use, hash);
    }
  return g_string_free (text, text->len == 0);
}

/* The constants that are used in one way can trade places freely, so their hashes are summed. */
typedef struct
{
  guint64 use;
  guint64 old_hash;
  guint64 new_hash;
  guint record;
} Use;

static GHashTable *
read_uses (const char *hashes)
{
  GHashTable *uses = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  for (char *p = (char *) hashes;;)
    {
      Use key = { .use = g_ascii_strtoull (p, &p, 16) }, *use = g_hash_table_lookup (uses, &key);

      if (*p != ':')
        return uses;
      if (use == NULL)
        g_hash_table_add (uses, use = g_memdup2 (&key, sizeof key));
      use->old_hash += g_ascii_strtoull (p + 1, &p, 16);
    }
}

/* Gives the first constant that has traded values with another, or MLATTR_NO_INDEX. */
static guint
find_traded (GHashTable *uses)
{
  g_autoptr (GHashTable) lost = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_int64_hash, g_int64_equal);
  guint first = MLATTR_NO_INDEX;
  GHashTableIter iter;
  Use *use;

  g_hash_table_iter_init (&iter, uses);
  while (g_hash_table_iter_next (&iter, (gpointer *) &use, NULL))
    if (use->new_hash == use->old_hash || use->new_hash == 0)
      g_hash_table_iter_remove (&iter);
    else
      {
        g_hash_table_add (lost, &use->old_hash);
        g_hash_table_add (taken, &use->new_hash);
      }

  g_hash_table_iter_init (&iter, uses);
  while (g_hash_table_iter_next (&iter, (gpointer *) &use, NULL))
    if (g_hash_table_contains (taken, &use->old_hash)
        && g_hash_table_contains (lost, &use->new_hash))
      first = MIN (first, use->record);
  return first;
}

gboolean
mlattr_check_value_hashes (MlattrSource *source,
                           MlattrDataFlow *data_flow,
                           const char *hashes,
                           GError **error)
{
  if (hashes == NULL)
    return TRUE;

  g_autoptr (GHashTable) uses = read_uses (hashes);
  for (guint i = 0; i < source->records->len; i++)
    {
      g_autofree char *text = mlattr_data_flow_dup_use (data_flow, i);
      Use *use = text != NULL
                     ? g_hash_table_lookup (uses, &(guint64){ g_ascii_strtoull (text, NULL, 16) })
                     : NULL;

      if (use == NULL)
        continue;
      use->new_hash += hash_values (source, i, NULL);
      use->record = i;
    }

  guint traded = find_traded (uses);
  if (traded == MLATTR_NO_INDEX)
    return TRUE;

  (void) mlattr_fail (error, INVALID,
                      "it has traded values with another constant, so two layers may have traded "
                      "places: extract or match again, or use --by-name if the names are right");
  return mlattr_source_prefix_error (source, traded, error);
}
