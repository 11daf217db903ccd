/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Prints a slice of a weight, halves the weight and saves the model.
 *
 * usage: cc halve.c -o halve $(pkg-config --cflags --libs mlattr-1.0)
 *        ./halve digits.mlirbc halved.mlirbc
 */

#include <mlattr/mlattr.h>

static void
list_constants (MlattrDocument *model)
{
  for (guint i = 0; i < mlattr_document_get_n_constants (model); i++)
    {
      g_autoptr (MlattrConstant) constant = g_list_model_get_item (G_LIST_MODEL (model), i);
      MlattrShapedType *type = mlattr_constant_get_value_type (constant);
      g_autofree char *text = type != NULL ? mlattr_type_to_string (MLATTR_TYPE (type)) : NULL;

      g_print ("%s: %s\n", mlattr_constant_get_name (constant), text != NULL ? text : "?");
    }
}

static float *
copy_floats (MlattrView *view, gsize *size, GError **error)
{
  g_autoptr (MlattrFloatType) f32 = mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F32);
  g_autoptr (MlattrView) floats = mlattr_view_convert (view, MLATTR_TYPE (f32), error);

  if (floats == NULL)
    return NULL;
  return (float *) mlattr_view_copy_range (floats, 0, mlattr_view_get_n_elements (floats), size,
                                           error);
}

static gboolean
print_slice (MlattrView *view, GError **error)
{
  const gint64 offsets[] = { 1, 0 }, sizes[] = { 1, 3 }, strides[] = { 1, 2 };
  g_autoptr (MlattrView) slice =
      mlattr_view_subview (view, offsets, 2, sizes, 2, strides, 2, error);
  gsize size;
  g_autofree float *values = slice != NULL ? copy_floats (slice, &size, error) : NULL;

  if (values != NULL)
    g_print ("%.4f %.4f %.4f\n", values[0], values[1], values[2]);
  return values != NULL;
}

static gboolean
halve (MlattrDocument *model, const char *name, GError **error)
{
  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (model, name, error);
  if (constant == NULL)
    return FALSE;

  g_autoptr (MlattrElementsAttr) weight = mlattr_constant_get_value (constant, error);
  if (weight == NULL)
    return FALSE;

  g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (weight, error);
  if (view == NULL || !print_slice (view, error))
    return FALSE;

  gsize size;
  float *values = copy_floats (view, &size, error);
  if (values == NULL)
    return FALSE;

  for (gsize i = 0; i < size / sizeof (float); i++)
    values[i] *= 0.5f;

  g_autoptr (GBytes) data = g_bytes_new_take (values, size);
  g_autoptr (MlattrDenseElementsAttr) halved =
      mlattr_dense_elements_attr_new (mlattr_elements_attr_get_shaped_type (weight), data, error);
  return halved != NULL
         && mlattr_document_replace (model, name, MLATTR_ELEMENTS_ATTR (halved), error);
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    {
      g_printerr ("usage: halve INPUT OUTPUT\n");
      return 2;
    }

  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) input = g_file_new_for_path (argv[1]), output = g_file_new_for_path (argv[2]);
  g_autoptr (MlattrDocument) model = mlattr_document_new_from_file (input, NULL, &error);

  if (model != NULL)
    list_constants (model);
  if (model == NULL || !halve (model, "fc2.weight", &error)
      || !mlattr_document_save (model, output, NULL, &error))
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }
  return 0;
}
