/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-sides-private.h>

#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>
#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>

/* Makes a script of each side, spelled as much like the other as mlattr can. */

static MlattrOperationSummary *
summarize (MlattrProgram *program)
{
  MlattrOperationSummary *all = g_new0 (MlattrOperationSummary, program->file->n_operations + 1);

  for (guint i = 0; i < program->file->n_operations; i++)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (program, i);
      guint parent = mlattr_program_get_parent (program, i);

      all[i] = (MlattrOperationSummary){ mlattr_program_get_name (program, i),
                                         data->symbol,
                                         MLATTR_NO_INDEX,
                                         MLATTR_NO_INDEX,
                                         .has_operands = data->n_operands > 0,
                                         .has_results = data->n_results > 0 };
      if (mlattr_program_is_from_file (program, parent))
        {
          all[i].parent = parent;
          all[i].function = all[parent].symbol != NULL ? parent : all[parent].function;
          all[parent].has_children = TRUE;
        }
      if (program->file->klass->is_text)
        {
          const MlattrTextFile *file = mlattr_program_get_text_file (program);

          all[i].start = mlattr_text_file_get_operation (file, i)->start
                         - (const char *) g_bytes_get_data (file->bytes, NULL);
          all[i].chunk = mlattr_text_file_get_operation (file, i)->chunk;
        }
    }
  return all;
}

const MlattrOperationSummary *
mlattr_get_operation_summary (MlattrProgram *program, guint index)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&program->handle_lock);
  MlattrOperationSummary *all = g_object_get_data (G_OBJECT (program), "summaries");

  if (all == NULL)
    g_object_set_data_full (G_OBJECT (program), "summaries", all = summarize (program), g_free);
  return &all[index];
}

static MlattrSource *
open_text (MlattrSink *sink, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) text = mlattr_sink_steal_bytes (sink, error);

  return text != NULL ? mlattr_text_source_new (text, cancellable, error) : NULL;
}

static MlattrScript *
read_text (MlattrSides *self, MlattrSource *text, GError **error)
{
  g_auto (MlattrSink) sink = { 0 };

  mlattr_text_source_write_elided ((MlattrTextSource *) text, MLATTR_ELIDE_ALL, &sink);

  MlattrSource *elided = open_text (&sink, self->cancellable, error);
  return elided != NULL ? mlattr_script_new (elided, &self->digests, self->cancellable, error)
                        : NULL;
}

/* Even generic text often has a `module` in custom syntax around it. */
static gboolean
uses_custom_syntax (MlattrScript *script)
{
  for (guint i = 0; i < script->program->file->n_operations; i++)
    if (!mlattr_script_get_statement (script, i)->is_generic
        && !g_str_equal (mlattr_get_operation_summary (script->program, i)->name, "builtin.module"))
      return TRUE;
  return FALSE;
}

static MlattrScript *
read_bytecode (MlattrSides *self, const MlattrSide *side, const MlattrSide *other, GError **error)
{
  gboolean is_other_text = mlattr_source_is_text (other->source);
  MlattrPrintOptions options = {
    .is_generic = !is_other_text || !uses_custom_syntax (other->script),
    .elides = TRUE,
    .omits_locations = TRUE,
    .translates_vhlo = !is_other_text || !other->has_vhlo,
  };
  g_auto (MlattrSink) sink = { .cancellable = self->cancellable };

  if (!mlattr_print_bytecode (side->program, side->program->root, &options, &sink, error))
    return NULL;

  g_autoptr (MlattrSource) text = open_text (&sink, self->cancellable, error);
  return text != NULL ? read_text (self, text, error) : NULL;
}

static gboolean
read_script (MlattrSides *self, MlattrSide *side, const MlattrSide *other, GError **error)
{
  if (mlattr_source_is_text (side->source))
    side->script = read_text (self, side->source, error);
  else
    side->script = read_bytecode (self, side, other, error);

  if (side->script == NULL)
    return FALSE;
  if (side->script->program->file->n_operations != side->program->file->n_operations)
    return mlattr_fail (error, UNSUPPORTED, "its operations cannot be told apart");
  return TRUE;
}

gboolean
mlattr_sides_read_scripts (MlattrSides *self, GError **error)
{
  MlattrSide *first = mlattr_source_is_text (self->a.source) ? &self->a : &self->b;
  MlattrSide *second = first == &self->a ? &self->b : &self->a;
  g_autoptr (GError) failure = NULL;

  if (read_script (self, first, second, &failure) && read_script (self, second, first, &failure))
    return TRUE;

  g_clear_pointer (&self->a.script, mlattr_script_free);
  g_clear_pointer (&self->b.script, mlattr_script_free);
  mlattr_sides_add_finding (self, MLATTR_CHANGE_KIND_UNKNOWN, "the program",
                            g_strdup (failure->message));
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
