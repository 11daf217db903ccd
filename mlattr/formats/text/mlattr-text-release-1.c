/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-source-private.h>

#include <mlattr/source/mlattr-release-1-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>

/* In version 0.1 the uses of a key with one type were one constant, and every `// -----` ended its
 * scope. Returns where the number of that constant is kept, or NULL if the literal was a constant
 * by itself. */
static guint *
find_shared_number (GHashTable *numbers,
                    MlattrTextSource *text,
                    const MlattrLiteral *literal,
                    guint index)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (&text->source, index);

  if (!record->has_key && record->storage != MLATTR_STORAGE_RESOURCE)
    return NULL;

  g_autoptr (MlattrStringAttr) key = mlattr_text_source_read_key (text, literal);
  g_autoptr (MlattrStringAttr) typed =
      mlattr_string_attr_with_type (key, MLATTR_TYPE (record->type), NULL);
  if (typed == NULL)
    return NULL;
  if (!g_hash_table_contains (numbers, typed))
    g_hash_table_insert (numbers, g_object_ref (typed), g_new0 (guint, 1));
  return g_hash_table_lookup (numbers, typed);
}

static gboolean
had_type (const MlattrLiteral *literal)
{
  if (literal->has_leading_type)
    return FALSE;
  return !literal->is_in_global
         || g_strstr_len (literal->type, literal->text.start - literal->type, "!emitc.") == NULL;
}

void
mlattr_text_source_list_release_1 (MlattrSource *source, MlattrRelease1 *self)
{
  MlattrTextSource *text = (MlattrTextSource *) source;
  g_autoptr (GHashTable) numbers =
      g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, g_free);

  for (guint i = 0; i < text->outline.literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (text->outline.literals, MlattrLiteral, i);
      guint record = text->record_of_literal[i];

      if (i > 0 && literal->n_markers != literal[-1].n_markers)
        g_hash_table_remove_all (numbers);

      if (literal->kind == MLATTR_LITERAL_PARAMETER || literal->kind == MLATTR_LITERAL_PLACEHOLDER)
        continue;

      guint *shared_number = find_shared_number (numbers, text, literal, record);
      if (shared_number != NULL && *shared_number != 0)
        {
          mlattr_release_1_set_number (self, record, *shared_number);
          continue;
        }

      guint number = mlattr_release_1_add_constant (
          self, (MlattrRelease1Constant){
                    .chosen = mlattr_source_get_record (&text->source, record)->name,
                    .ordinal = literal->ordinal,
                    .record = record,
                    .has_type = had_type (literal) });
      if (shared_number != NULL)
        *shared_number = number;
    }
}
