/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-source-private.h>

#include <mlattr/revision/mlattr-parameter-edits-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>

MlattrProgram *
mlattr_text_source_read_program (MlattrSource *source)
{
  MlattrTextSource *self = (MlattrTextSource *) source;

  return mlattr_read_text_program (source->bytes, &self->outline, self->record_of_literal);
}

static void
replacement_clear (gpointer data)
{
  g_object_unref (((MlattrReplacement *) data)->value);
}

static GArray *
list_replacements (MlattrRevision *revision, GError **error)
{
  MlattrTextSource *self = (MlattrTextSource *) revision->source;
  g_autoptr (GArray) replacements = g_array_new (FALSE, FALSE, sizeof (MlattrReplacement));
  g_autofree MlattrElementsAttr **values = g_new0 (MlattrElementsAttr *, self->source.records->len);

  g_array_set_clear_func (replacements, replacement_clear);
  for (guint i = 0; i < self->outline.literals->len; i++)
    {
      guint record = self->record_of_literal[i];

      if (revision->edits[record] == NULL)
        continue;

      values[record] = values[record] != NULL ? g_object_ref (values[record])
                                              : mlattr_revision_get_value (revision, record, error);
      if (values[record] == NULL)
        return NULL;

      MlattrReplacement replacement = {
        .literal = &g_array_index (self->outline.literals, MlattrLiteral, i),
        .value = values[record],
      };
      g_array_append_val (replacements, replacement);
    }
  return g_steal_pointer (&replacements);
}

/* The parser reads parameters and placeholders as attributes of a dialect, so a MlattrReplacement
 * cannot stand for them. */
static gboolean
touches_dialect_attributes (MlattrRevision *revision)
{
  for (guint i = 0; i < revision->source->records->len; i++)
    {
      const MlattrConstantRecord *record = mlattr_source_get_record (revision->source, i);

      if (revision->edits[i] != NULL
          && (mlattr_revision_saves_parameter (revision, i)
              || record->storage == MLATTR_STORAGE_PARAMETER || record->is_placeholder))
        return TRUE;
    }
  return FALSE;
}

MlattrProgram *
mlattr_text_source_read_edited_program (MlattrRevision **revision, GError **error)
{
  /* These edits do more than replace one tensor by another, so the text is written and opened
   * again. */
  if (((*revision)->cleanup & MLATTR_CLEANUP_ANONYMOUS) || touches_dialect_attributes (*revision))
    return mlattr_revision_reopen (revision, NULL, error)
               ? mlattr_text_source_read_program ((*revision)->source)
               : NULL;

  GArray *replacements = list_replacements (*revision, error);
  if (replacements == NULL)
    return NULL;

  MlattrProgram *program = mlattr_text_source_read_program ((*revision)->source);
  mlattr_program_get_text_file (program)->replacements = replacements;
  return program;
}
