/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *offsets_text, *sizes_text, *strides_text, *dropped_text;

static const GOptionEntry options[] = {
  TEXT_OPTION ("offsets", 0, offsets_text, "Where a subview starts; the default is 0", "1,?"),
  TEXT_OPTION ("sizes", 0, sizes_text, "How many elements it takes", "3,3"),
  TEXT_OPTION ("strides", 0, strides_text, "Its steps; the default is 1", "1,2"),
  TEXT_OPTION ("drop", 0, dropped_text, "The dimensions of size 1 that it leaves out", "0"),
  G_OPTION_ENTRY_NULL
};

typedef struct
{
  gint64 items[MLATTR_MAX_RANK];
  gsize length;
} List;

/* If @text is NULL, the list gets @length copies of @fallback. */
static gboolean
parse_list (const char *text, gsize length, gint64 fallback, List *list, GError **error)
{
  g_auto (GStrv) words = g_strsplit_set (text != NULL ? text : "", ",[] ", -1);

  for (list->length = 0; text == NULL && list->length < length;)
    list->items[list->length++] = fallback;
  for (char **word = words; *word != NULL; word++)
    {
      gint64 number = MLATTR_DYNAMIC;

      if (**word == '\0')
        continue;
      if (list->length == MLATTR_MAX_RANK
          || (!g_str_equal (*word, "?")
              && (!g_ascii_string_to_signed (*word, 10, -G_MAXINT64, G_MAXINT64, &number, NULL)
                  || number == MLATTR_DYNAMIC)))
        return usage_error (error, "'%s' is not a list of up to %d numbers or '?'", text,
                            MLATTR_MAX_RANK);
      list->items[list->length++] = number;
    }
  return TRUE;
}

static void
print_extent (const char *prefix, gint64 extent)
{
  if (extent == MLATTR_DYNAMIC)
    printf ("%s?", prefix);
  else
    printf ("%s%" G_GINT64_FORMAT, prefix, extent);
}

static gboolean
print_layout (MlattrMemRefType *type, GError **error)
{
  g_autoptr (MlattrStridedLayoutAttr) layout = mlattr_memref_type_get_strided_layout (type, error);
  gboolean has_bytes =
      mlattr_type_get_element_size (mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (type)))
      > 0;
  gint64 start = MLATTR_DYNAMIC, end = MLATTR_DYNAMIC;
  gsize rank;

  if (layout == NULL
      || (has_bytes && !mlattr_memref_type_get_byte_extent (type, &start, &end, error)))
    return FALSE;

  const gint64 *strides = mlattr_strided_layout_attr_get_strides (layout, &rank);
  g_autofree char *text = mlattr_type_to_string (MLATTR_TYPE (type)),
                  *escaped = mlattr_escape_text (text);

  printf ("type:       %s\nstrides:    [", escaped);
  for (gsize i = 0; i < rank; i++)
    print_extent (i > 0 ? ", " : "", strides[i]);
  print_extent ("]\noffset:     ", mlattr_strided_layout_attr_get_offset (layout));
  print_extent ("\nbytes:      ", start);
  print_extent (" to ", end);
  printf ("\ncontiguous: %s\n", mlattr_memref_type_is_contiguous (type) ? "yes" : "no");
  return TRUE;
}

static gboolean
print_subview (MlattrMemRefType *type, GError **error)
{
  gsize rank = mlattr_shaped_type_get_rank (MLATTR_SHAPED_TYPE (type));
  List offsets, sizes, strides, dropped;

  if (sizes_text == NULL)
    return usage_error (error, "a subview needs --sizes");
  if (!parse_list (offsets_text, rank, 0, &offsets, error)
      || !parse_list (sizes_text, 0, 0, &sizes, error)
      || !parse_list (strides_text, rank, 1, &strides, error)
      || !parse_list (dropped_text, 0, 0, &dropped, error))
    return FALSE;

  g_autoptr (MlattrMemRefType) result = mlattr_memref_type_subview_reduced (
      type, offsets.items, offsets.length, sizes.items, sizes.length, strides.items, strides.length,
      dropped.items, dropped.length, error);
  return result != NULL && print_layout (result, error);
}

static gboolean
run (char **arguments, GError **error)
{
  g_autoptr (MlattrType) type = mlattr_type_parse (arguments[0], error);

  if (type != NULL && !MLATTR_IS_MEMREF_TYPE (type))
    g_set_error (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_INVALID,
                 "'%s' has no layout: expected a ranked memref type", arguments[0]);
  if (!MLATTR_IS_MEMREF_TYPE (type))
    return FALSE;
  if (offsets_text != NULL || sizes_text != NULL || strides_text != NULL || dropped_text != NULL)
    return print_subview (MLATTR_MEMREF_TYPE (type), error);
  return print_layout (MLATTR_MEMREF_TYPE (type), error);
}

const Command layout_command = {
  .name = "layout",
  .arguments = "TYPE",
  .summary = "Work out the strides of a memref type, or of a subview of it",
  .example = "'memref<10x10xi32>' --offsets 1,1 --sizes 3,3 --strides 1,1",
  .options = options,
  .min_arguments = 1,
  .max_arguments = 1,
  .run = run,
};
