/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-revision-private.h>

#include <mlattr/revision/mlattr-archive-private.h>
#include <mlattr/source/mlattr-users-private.h>

/* The program of a revision is saved through that revision, so that edits of operations and of
 * constants are written in one pass. */
typedef struct
{
  MlattrRevision *revision;
  MlattrSource *source; /* the document's; a reopened revision has another */
  GBytes *jax_export;   /* or NULL */
  GError *save_error;   /* why the program cannot be saved by itself, or NULL */
} Origin;

static void
origin_free (gpointer data)
{
  Origin *self = data;

  mlattr_revision_free (self->revision);
  mlattr_source_unref (self->source);
  g_clear_pointer (&self->jax_export, g_bytes_unref);
  g_clear_error (&self->save_error);
  g_free (self);
}

static gboolean
write_program (gpointer data,
               MlattrProgram *program,
               guint operation,
               MlattrSink *sink,
               GError **error)
{
  Origin *self = data;

  if (self->save_error != NULL && operation == program->root)
    return mlattr_pass_error (g_error_copy (self->save_error), error);
  if (program->is_edited || operation != program->root)
    return self->revision->source->klass->write_program (self->revision, program, operation, sink,
                                                         error);

  mlattr_revision_write (self->revision, sink);
  return mlattr_sink_finish (sink, error);
}

MlattrProgram *
mlattr_revision_into_program (MlattrRevision *self, GError **error)
{
  Origin *origin = g_new0 (Origin, 1);
  MlattrProgram *program;

  mlattr_revision_assign_keys (self);
  origin->revision = self;
  origin->source = mlattr_source_ref (self->source);
  origin->jax_export = mlattr_revision_dup_jax_export (self);
  mlattr_revision_check_needs_no_archive (self, &origin->save_error);

  if (self->edits == NULL)
    program = mlattr_program_share (mlattr_source_get_program (self->source));
  else
    program = self->source->klass->read_edited_program (&origin->revision, error);
  if (program == NULL)
    {
      origin_free (origin);
      return NULL;
    }

  program->is_frozen = TRUE;
  mlattr_program_set_origin (program, &(MlattrProgramOrigin){ write_program, origin, origin_free });
  return program;
}

MlattrSource *
mlattr_program_get_source (const MlattrProgram *self)
{
  return self->origin != NULL ? ((const Origin *) self->origin->data)->source : NULL;
}

GBytes *
mlattr_program_get_jax_export (const MlattrProgram *self)
{
  return self->origin != NULL ? ((const Origin *) self->origin->data)->jax_export : NULL;
}
