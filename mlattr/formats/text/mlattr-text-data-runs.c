/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-debug-info-private.h>

#include <mlattr/formats/mlattr-data-runs-private.h>
#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

static gboolean
is_numbers (MlattrTextSource *self, guint index)
{
  MlattrShapedType *type = mlattr_source_get_record (&self->source, index)->type;

  return type != NULL && mlattr_type_is_number (mlattr_shaped_type_get_element_type (type))
         && self->source.klass->check (&self->source, index, NULL);
}

/* Lists the spans that need no search: what the revision removes, and the data of constants, to
 * which the rule for weights applies instead. */
static GArray *
list_known_spans (MlattrTextSource *self, MlattrEdit *const *edits, MlattrCleanup cleanup)
{
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (MlattrSpan));
  g_autoptr (GHashTable) unknown_blobs = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->outline.literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (self->outline.literals, MlattrLiteral, i);
      guint record = self->record_of_literal[i];

      if ((edits != NULL && edits[record] != NULL) || is_numbers (self, record))
        g_array_append_val (spans, literal->text);
      else
        g_hash_table_add (unknown_blobs, mlattr_text_source_find_blob (self, literal));
    }

  for (guint i = 0; i < self->outline.chunks->len; i++)
    {
      GPtrArray *blobs = ((MlattrChunk *) self->outline.chunks->pdata[i])->blobs;

      for (guint j = 0; j < blobs->len; j++)
        if (!g_hash_table_contains (unknown_blobs, blobs->pdata[j]))
          g_array_append_val (spans, ((MlattrBlob *) blobs->pdata[j])->value);
    }

  if (cleanup & MLATTR_CLEANUP_ANONYMOUS)
    {
      g_autoptr (GArray) debug_spans = mlattr_text_source_list_debug_info (self);

      for (guint i = 0; i < debug_spans->len; i++)
        g_array_append_val (spans, g_array_index (debug_spans, MlattrDebugSpan, i).span);
    }
  mlattr_spans_sort (spans);
  return spans;
}

const char *
mlattr_text_source_find_data_run (MlattrTextSource *self,
                                  MlattrEdit *const *edits,
                                  MlattrCleanup cleanup)
{
  g_autoptr (GArray) known = list_known_spans (self, edits, cleanup);
  gsize size;
  const char *next = g_bytes_get_data (self->source.bytes, &size), *end = next + size;

  for (guint i = 0; i < known->len; i++)
    {
      MlattrSpan span = g_array_index (known, MlattrSpan, i);
      const char *run = mlattr_find_data_run ((MlattrSpan){ next, MAX (next, span.start) });

      if (run != NULL)
        return run;
      next = MAX (next, span.end);
    }
  return mlattr_find_data_run ((MlattrSpan){ next, end });
}

guint64
mlattr_text_source_count_lines (MlattrTextSource *self, const char *at)
{
  guint64 line = 1;

  for (const char *p = g_bytes_get_data (self->source.bytes, NULL);
       (p = memchr (p, '\n', at - p)) != NULL; p++)
    line++;
  return line;
}

gboolean
mlattr_text_source_check_data_runs (MlattrRevision *revision, GError **error)
{
  MlattrTextSource *self = (MlattrTextSource *) revision->source;
  const char *run = mlattr_text_source_find_data_run (self, revision->edits, revision->cleanup);

  if (run == NULL)
    return TRUE;

  g_autofree char *place =
      g_strdup_printf ("line %" G_GUINT64_FORMAT, mlattr_text_source_count_lines (self, run));
  return mlattr_refuse_data_run (place, error);
}
