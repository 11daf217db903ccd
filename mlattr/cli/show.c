/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

#define N_BINS 10
#define BAR_WIDTH 40

static char *slice_text;
static gboolean shows_stored;

static const GOptionEntry options[] = {
  TEXT_OPTION ("slice", 0, slice_text, "Show a part, in numpy's notation", "0:4,::2"),
  FLAG_OPTION ("stored",
               shows_stored,
               "Show the integers of a quantized constant, not its real values"),
  G_OPTION_ENTRY_NULL
};

static void
print_histogram (MlattrStatistics *statistics)
{
  double low = mlattr_statistics_get_minimum (statistics),
         high = mlattr_statistics_get_maximum (statistics);
  gsize n_bins;
  const guint64 *counts = mlattr_statistics_get_histogram (statistics, &n_bins);
  g_autoptr (Table) table = table_new ("rrl");
  guint64 most = 0;

  for (gsize i = 0; i < n_bins; i++)
    most = MAX (most, counts[i]);
  for (gsize i = 0; i < n_bins; i++)
    {
      double share = (double) i / (double) n_bins;
      g_autofree char *edge = g_strdup_printf ("%.4g", low * (1 - share) + high * share),
                      *count = g_strdup_printf ("%" G_GUINT64_FORMAT, counts[i]);
      g_autofree char *bar = g_strnfill (
          MAX ((gsize) (BAR_WIDTH * (double) counts[i] / (double) most), counts[i] > 0), '#');

      table_add (table, edge);
      table_add (table, count);
      table_add (table, bar);
    }
  table_print (table);
}

static MlattrStatistics *
summarize (MlattrElementsAttr *value, MlattrView *real, const Slice *slice, GError **error)
{
  if (slice_text == NULL && real == NULL)
    return mlattr_elements_attr_get_statistics (value, N_BINS, NULL, error);

  g_autoptr (MlattrView) whole =
      real != NULL ? g_object_ref (real) : mlattr_elements_attr_get_view (value, error);
  g_autoptr (MlattrView) part =
      whole != NULL ? mlattr_view_subview (whole, slice->offsets, slice->rank, slice->sizes,
                                           slice->rank, slice->steps, slice->rank, error)
                    : NULL;

  return part != NULL ? mlattr_view_get_statistics (part, N_BINS, NULL, error) : NULL;
}

static gboolean
print_summary (MlattrElementsAttr *value, MlattrView *real, const Slice *slice, GError **error)
{
  g_autoptr (MlattrStatistics) statistics = summarize (value, real, slice, error);

  if (statistics == NULL)
    return FALSE;

  printf ("\nmin %.6g, max %.6g, mean %.6g, std %.6g\n", mlattr_statistics_get_minimum (statistics),
          mlattr_statistics_get_maximum (statistics), mlattr_statistics_get_mean (statistics),
          mlattr_statistics_get_standard_deviation (statistics));
  printf ("%" G_GUINT64_FORMAT " zero, %" G_GUINT64_FORMAT " NaN, %" G_GUINT64_FORMAT " infinite\n",
          mlattr_statistics_get_n_zeros (statistics), mlattr_statistics_get_n_nans (statistics),
          mlattr_statistics_get_n_infinities (statistics));
  if (mlattr_statistics_get_minimum (statistics) < mlattr_statistics_get_maximum (statistics))
    {
      putchar ('\n');
      print_histogram (statistics);
    }
  return TRUE;
}

static void
print_heading (MlattrConstant *constant)
{
  MlattrType *quantization = mlattr_constant_get_quant_type (constant);
  g_autofree char *type =
      mlattr_immutable_describe (MLATTR_IMMUTABLE (mlattr_constant_get_value_type (constant)));
  g_autofree char *size = format_size (mlattr_constant_get_size (constant));

  printf ("%s: %s, %s, %s\n", mlattr_constant_get_name (constant), type,
          mlattr_storage_to_string (mlattr_constant_get_storage (constant)), size);
  if (quantization != NULL)
    {
      g_autofree char *text = mlattr_immutable_describe (MLATTR_IMMUTABLE (quantization));

      printf ("%s of %s\n", shows_stored ? "stored integers" : "real values", text);
    }
  putchar ('\n');
}

static gboolean
show (MlattrConstant *constant, GError **error)
{
  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, error);
  Slice slice;

  if (value == NULL)
    return FALSE;
  if (!parse_slice (slice_text, mlattr_constant_get_value_type (constant), &slice, error))
    {
      g_prefix_error (error, "constant '%s': ", mlattr_constant_get_name (constant));
      return FALSE;
    }
  if (!mlattr_constant_has_data (constant))
    return mlattr_constant_check_exportable (constant, error);

  g_autoptr (MlattrView) real = NULL;
  if (!shows_stored && mlattr_constant_get_quant_type (constant) != NULL)
    {
      real = mlattr_constant_dequantize (constant, error);
      if (real == NULL)
        return FALSE;
    }

  print_heading (constant);
  if (!print_values (value, real, &slice, error))
    return FALSE;
  if (MLATTR_IS_DENSE_STRING_ELEMENTS_ATTR (value)
      || !mlattr_constant_check_exportable (constant, NULL))
    return TRUE;
  return print_summary (value, real, &slice, error);
}

static gboolean
run (char **arguments, GError **error)
{
  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  g_autoptr (GPtrArray) constants =
      document != NULL
          ? mlattr_document_select (document, (const char *const *) arguments + 1, error)
          : NULL;

  if (constants == NULL)
    return FALSE;
  if (constants->len == 1)
    return show (constants->pdata[0], error);

  /* If one constant cannot be shown, the others still are. */
  gboolean are_all_shown = TRUE;
  for (guint i = 0; i < constants->len; i++)
    {
      g_autoptr (GError) failure = NULL;

      if (i > 0)
        putchar ('\n');
      if (!show (constants->pdata[i], &failure))
        {
          report ("%s", failure->message);
          are_all_shown = FALSE;
        }
    }
  return are_all_shown;
}

const Command show_command = {
  .name = "show",
  .arguments = "FILE NAME or GLOB...",
  .summary = "Print the values of constants, and their histograms",
  .example = "model.mlirbc fc1.weight --slice 0:4,::2",
  .options = options,
  .min_arguments = 2,
  .max_arguments = G_MAXINT,
  .run = run,
};
