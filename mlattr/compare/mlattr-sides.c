/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-sides-private.h>

#include <mlattr/bytecode/mlattr-print-private.h>
#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>

/* Makes a script of each side, spelled as much like the other as mlattr can. */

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
  for (guint i = 0; i < script->program->operations->len; i++)
    if (!mlattr_script_get_statement (script, i)->is_generic
        && !g_str_equal (mlattr_program_get_operation (script->program, i)->name, "builtin.module"))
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
  g_auto (MlattrDecoder) decoder = { 0 };
  g_auto (MlattrSink) sink = { .cancellable = self->cancellable };

  mlattr_decoder_init (&decoder, &((MlattrBytecodeSource *) side->source)->container);
  if (!mlattr_print_bytecode (&decoder, &options, &sink, error))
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
  if (side->script->program->operations->len != side->program->operations->len)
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
