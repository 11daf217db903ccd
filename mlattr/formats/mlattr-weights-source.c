/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/mlattr-weights-source-private.h>

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>

typedef struct
{
  MlattrSource source;
  MlattrWeights *weights;
} WeightsSource;

static MlattrWeight *
get_weight (MlattrSource *source, guint index)
{
  return ((WeightsSource *) source)->weights->tensors->pdata[index];
}

static void
source_clear (MlattrSource *source)
{
  g_object_unref (((WeightsSource *) source)->weights);
}

static gboolean
source_check (MlattrSource *source, guint index, GError **error)
{
  GError *fault = get_weight (source, index)->error;

  return fault == NULL || mlattr_pass_error (g_error_copy (fault), error);
}

static MlattrElementsAttr *
source_decode (MlattrSource *source, guint index, GError **error)
{
  MlattrWeight *weight = get_weight (source, index);
  g_autoptr (MlattrView) view = mlattr_weight_get_view (weight, error);

  if (view == NULL)
    return NULL;
  return (MlattrElementsAttr *) mlattr_dense_elements_attr_new_from_view (view, weight->type,
                                                                          error);
}

static GBytes *
source_slice_stored (MlattrSource *source, guint index)
{
  return g_bytes_ref (get_weight (source, index)->data);
}

static char *
source_generate_name (MlattrSource *source, guint index)
{
  return g_strdup_printf ("entry%u", index);
}

static void
clear_nothing (MlattrProgramFile *file)
{
}

static MlattrProgram *
source_read_program (MlattrSource *source)
{
  static const MlattrProgramFileClass empty_class = { .clear = clear_nothing };
  MlattrProgram *program = mlattr_program_new ();

  mlattr_program_link_block (program, mlattr_program_add_region (program, MLATTR_NO_INDEX),
                             mlattr_program_add_block (program));
  mlattr_program_end_reading (
      program, mlattr_program_file_new (&empty_class, sizeof (MlattrProgramFile)), FALSE);
  return program;
}

static gboolean
source_is_key_taken (MlattrSource *source, MlattrStringAttr *key)
{
  return FALSE;
}

gboolean
mlattr_refuse_to_change_weights (GError **error)
{
  return mlattr_fail (
      error, UNSUPPORTED,
      "a file of weights is no model: it can be read and extracted from, but not changed");
}

static gboolean
source_check_edit (MlattrSource *source, const MlattrEdit *edit, GError **error)
{
  return mlattr_refuse_to_change_weights (error);
}

static const MlattrSourceClass weights_class = {
  .format = MLATTR_FILE_FORMAT_WEIGHTS,
  .clear = source_clear,
  .check = source_check,
  .decode = source_decode,
  .slice_stored = source_slice_stored,
  .generate_name = source_generate_name,
  .read_program = source_read_program,
  .is_key_taken = source_is_key_taken,
  .check_edit = source_check_edit,
};

MlattrWeights *
mlattr_source_get_weights (MlattrSource *self)
{
  return self->klass == &weights_class ? ((WeightsSource *) self)->weights : NULL;
}

MlattrSource *
mlattr_weights_source_new (MlattrWeights *weights)
{
  g_autoptr (GBytes) nothing = g_bytes_new_static ("", 0);
  WeightsSource *self = mlattr_source_new (&weights_class, sizeof *self, nothing);

  self->weights = g_object_ref (weights);
  for (guint i = 0; i < weights->tensors->len; i++)
    {
      const MlattrWeight *weight = weights->tensors->pdata[i];
      MlattrConstantRecord record = {
        .type = weight->error == NULL ? weight->type : NULL,
        .offset = weight->offset,
        .size = g_bytes_get_size (weight->data),
        .item = i,
        .storage = weight->is_splat ? MLATTR_STORAGE_SPLAT : MLATTR_STORAGE_INLINE,
      };

      mlattr_offer_name (&record.name, MLATTR_NAMED_BY_SYMBOL, weight->name, strlen (weight->name));
      mlattr_source_add_record (&self->source, &record, NULL);
    }
  return &self->source;
}
