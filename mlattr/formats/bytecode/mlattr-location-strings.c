/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-location-strings-private.h>

#include <mlattr/bytecode/mlattr-container-attributes-private.h>
#include <mlattr/bytecode/mlattr-properties-private.h>
#include <mlattr/values/attributes/mlattr-location.h>

/* A decoder keeps each string that it has met, so decoding some entries tells which strings they
 * lead to, in any dialect that has a codec. */

typedef struct
{
  MlattrBytecodeSource *source;
  MlattrDecoder decoder;
  MlattrCursor cursor;
  GError *error;
} Tracer;

static void
tracer_init (Tracer *self, MlattrBytecodeSource *source)
{
  self->source = source;
  self->error = NULL;
  self->cursor = mlattr_container_read (&source->container, source->container.header, &self->error);
  mlattr_decoder_init (&self->decoder, &source->container);
}

static void
tracer_clear (Tracer *self)
{
  mlattr_decoder_clear (&self->decoder);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tracer, tracer_clear)

static void
trace (Tracer *self, guint attribute)
{
  mlattr_decoder_get (&self->decoder, &self->cursor, attribute, MLATTR_TYPE_ATTRIBUTE);
}

static void
trace_name (Tracer *self, guint string)
{
  mlattr_decoder_get_string (&self->decoder, string);
}

static gboolean
has_met (Tracer *self, guint string)
{
  return g_hash_table_contains (self->decoder.strings, GUINT_TO_POINTER (string));
}

/* Locations are about to be unknown ones, and numbers lead to no string. */
static void
pass_over_entries (Tracer *self)
{
  const MlattrContainer *container = &self->source->container;
  g_autoptr (MlattrUnknownLoc) unknown = mlattr_unknown_loc_new ();

  for (guint i = 0; i < container->attributes->len; i++)
    if (mlattr_is_location_entry (container, i) || self->source->is_damaged[i])
      g_hash_table_insert (self->decoder.values,
                           (gpointer) mlattr_container_get_attribute (container, i),
                           g_object_ref (unknown));
}

static void
trace_operation (Tracer *self, const MlattrOperationRecord *operation)
{
  MlattrProperties properties;

  if (operation->dictionary.at.start != NULL)
    trace (self, operation->dictionary.index);
  if (operation->properties.at.start == NULL
      || !mlattr_read_properties (&self->source->container, operation, &properties))
    return;

  for (guint i = 0; i < properties.n_values; i++)
    {
      if (properties.values[i].reference.at.start != NULL)
        trace (self, properties.values[i].reference.index);
      else
        mlattr_unref_if_set (
            mlattr_decode_property (&self->decoder, &self->cursor, &properties.values[i]));
    }
}

static void
trace_program (Tracer *self)
{
  const MlattrContainer *container = &self->source->container;
  g_auto (MlattrWalker) walker;

  for (guint i = 0; i < container->dialects->len; i++)
    trace_name (self, mlattr_container_get_dialect (container, i)->name);
  for (guint i = 0; i < container->operation_names->len; i++)
    trace_name (self, mlattr_container_get_operation_name (container, i)->name);
  for (guint i = 0; i < container->resources->len; i++)
    {
      trace_name (self, mlattr_container_get_resource (container, i)->key);
      if (i < container->n_external_resources)
        trace_name (self, mlattr_container_get_resource (container, i)->owner);
    }
  for (guint i = 0; i < container->types->len; i++)
    if (mlattr_range_get_size (g_array_index (container->types, MlattrEntry, i).data) > 0)
      mlattr_decoder_get (&self->decoder, &self->cursor, i, MLATTR_TYPE_TYPE);

  mlattr_walker_init (&walker, container, &self->error);
  for (MlattrStep step; (step = mlattr_walker_next (&walker)) != MLATTR_STEP_DONE;)
    if (step == MLATTR_STEP_OPERATION)
      trace_operation (self, &walker.operation);
}

/* Goes on after trace_program(). */
static void
trace_possible_uses (Tracer *self)
{
  const MlattrContainer *container = &self->source->container;
  g_autofree guint8 *strings = mlattr_find_possible_strings (container);
  g_autofree guint8 *attributes = g_malloc0 (container->attributes->len);

  mlattr_mark_opaque_users (container, self->source->opaque_operations, attributes);
  for (guint i = 0; i < container->attributes->len; i++)
    if (attributes[i])
      trace (self, i);
  for (guint i = 0; i < container->strings->len; i++)
    if (strings[i])
      trace_name (self, i);
}

guint8 *
mlattr_find_location_strings (MlattrBytecodeSource *source, GError **error)
{
  const MlattrContainer *container = &source->container;
  g_autofree guint8 *roles = g_malloc0 (container->strings->len + 1);
  g_auto (Tracer) locations, others;

  tracer_init (&locations, source);
  for (guint i = 0; i < container->attributes->len; i++)
    if (mlattr_is_location_entry (container, i))
      trace (&locations, i);

  tracer_init (&others, source);
  pass_over_entries (&others);
  trace_program (&others);
  for (guint i = 0; i < container->strings->len; i++)
    if (has_met (&locations, i) && !has_met (&others, i))
      roles[i] = MLATTR_STRING_REMARK;

  trace_possible_uses (&others);
  for (guint i = 0; i < container->strings->len; i++)
    if (roles[i] == MLATTR_STRING_REMARK && has_met (&others, i))
      roles[i] = MLATTR_STRING_DOUBTFUL;

  if (!mlattr_pass_error (g_steal_pointer (&locations.error), error)
      || !mlattr_pass_error (g_steal_pointer (&others.error), error))
    return NULL;
  return g_steal_pointer (&roles);
}
