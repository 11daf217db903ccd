/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-tables-private.h>

#include <mlattr/bytecode/mlattr-walker-private.h>

static int
compare_splices (gconstpointer a, gconstpointer b)
{
  const guint8 *x = ((const MlattrSplice *) a)->at.start, *y = ((const MlattrSplice *) b)->at.start;

  return (x > y) - (x < y);
}

void
mlattr_write_spliced (MlattrSink *sink, MlattrRange range, GArray *splices)
{
  g_array_sort (splices, compare_splices);
  for (guint i = 0; i < splices->len; i++)
    {
      MlattrSplice splice = g_array_index (splices, MlattrSplice, i);

      mlattr_sink_write (sink, range.start, splice.at.start - range.start);
      mlattr_write_varint (sink, splice.value);
      range.start = splice.at.end;
    }
  mlattr_write_range (sink, range);
  g_array_set_size (splices, 0);
}

static gint64
measure_growth (MlattrSplice splice)
{
  return (gint64) mlattr_measure_varint (splice.value) - (gint64) mlattr_range_get_size (splice.at);
}

void
mlattr_write_spliced_ir (MlattrSink *sink, const MlattrContainer *container, GArray *splices)
{
  g_autoptr (GArray) growth_at_entry = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GError) unused_error = NULL; /* the file was walked when it was opened */
  g_auto (MlattrWalker) walker;
  guint n_given = splices->len, next = 0;
  gint64 growth = 0;

  g_array_sort (splices, compare_splices);
  mlattr_walker_init (&walker, container, &unused_error);
  for (MlattrStep step; (step = mlattr_walker_next (&walker)) != MLATTR_STEP_DONE;)
    {
      for (;
           next < n_given && g_array_index (splices, MlattrSplice, next).at.start < walker.cursor.p;
           next++)
        growth += measure_growth (g_array_index (splices, MlattrSplice, next));

      if (step == MLATTR_STEP_OPERATION && walker.operation.n_regions > 0)
        g_array_append_val (growth_at_entry, growth);
      if (step != MLATTR_STEP_REGIONS_END)
        continue;

      gint64 inside = growth - g_array_index (growth_at_entry, gint64, growth_at_entry->len - 1);
      g_array_set_size (growth_at_entry, growth_at_entry->len - 1);
      if (inside != 0 && walker.section_length.start != NULL)
        {
          MlattrSplice length = { walker.section_length,
                                  walker.cursor.p - walker.section_length.end + inside };

          growth += measure_growth (length);
          g_array_append_val (splices, length);
        }
    }
  mlattr_write_spliced (sink, container->sections[MLATTR_SECTION_IR], splices);
}
