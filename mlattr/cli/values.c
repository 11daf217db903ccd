/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

/* As in numpy, a tensor of more than THRESHOLD elements shows only the edges of each dimension. */
#define THRESHOLD 1000
#define EDGE 3
#define LINE_WIDTH 80

/* With many dimensions even the edges are too many, so the total is limited too. */
#define MAX_PRINTED 10000

/* The elements are laid out twice: first to find the widest one, and then to print them. */
typedef struct
{
  MlattrElementsAttr *value;
  MlattrView *real;
  const Slice *slice;
  gint64 strides[MLATTR_MAX_RANK];
  gboolean is_shortened;
  guint n_brackets;

  GString *out;
  GPtrArray *texts; /* of the elements, from the first run */
  gsize width;
  guint n_printed;
} Layout;

static gboolean
format_element (Layout *self, gint64 index, GError **error)
{
  g_autoptr (MlattrAttribute) element =
      self->real != NULL ? mlattr_view_get_element (self->real, index, error)
                         : mlattr_elements_attr_get_element (self->value, index, error);

  if (element == NULL)
    return FALSE;

  char *text = mlattr_format_element (element);
  self->width = MAX (self->width, strlen (text));
  g_ptr_array_add (self->texts, text);
  return TRUE;
}

static gboolean
add_element (Layout *self, gint64 index, GError **error)
{
  if (self->n_printed == self->texts->len && !format_element (self, index, error))
    return FALSE;

  const char *text = self->texts->pdata[self->n_printed++];
  g_string_append_printf (self->out, "%*s", (int) self->width, text);
  return TRUE;
}

static void
add_separator (Layout *self, guint depth)
{
  const char *line =
      strrchr (self->out->str + self->out->len - MIN (self->out->len, LINE_WIDTH), '\n');
  gsize column = line != NULL ? (gsize) (self->out->str + self->out->len - line) : self->out->len;
  guint n_breaks = MIN (self->n_brackets - depth, 2);

  if (n_breaks == 0 && column + self->width + 3 <= LINE_WIDTH)
    g_string_append (self->out, ", ");
  else
    g_string_append_printf (self->out, ",%s%*s", n_breaks == 2 ? "\n\n" : "\n", (int) depth, "");
}

static gboolean
add_dimension (Layout *self, gsize dimension, guint depth, gint64 index, GError **error)
{
  const Slice *slice = self->slice;

  if (dimension == slice->rank)
    return add_element (self, index, error);

  gint64 size = slice->sizes[dimension];
  gboolean has_brackets = !slice->is_index[dimension];

  g_string_append (self->out, has_brackets ? "[" : "");
  for (gint64 i = 0; i < size; i++)
    {
      gint64 position = slice->offsets[dimension] + i * slice->steps[dimension];

      if (i > 0)
        add_separator (self, depth + 1);
      if (self->n_printed >= MAX_PRINTED || (self->is_shortened && i == EDGE && size > 2 * EDGE))
        {
          g_string_append (self->out, "...");
          i = self->n_printed >= MAX_PRINTED ? size - 1 : size - EDGE - 1;
        }
      else if (!add_dimension (self, dimension + 1, depth + has_brackets,
                               index + position * self->strides[dimension], error))
        return FALSE;
    }
  g_string_append (self->out, has_brackets ? "]" : "");
  return TRUE;
}

gboolean
print_values (MlattrElementsAttr *value, MlattrView *real, const Slice *slice, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  Layout layout = { .value = value, .real = real, .slice = slice, .out = out, .texts = texts };
  gsize rank;
  const gint64 *shape =
      mlattr_shaped_type_get_shape (mlattr_elements_attr_get_shaped_type (value), &rank);
  gint64 stride = 1, count = mlattr_elements_attr_get_n_elements (value) > 0;

  for (gsize i = rank; count > 0 && i-- > 0; stride *= shape[i])
    {
      layout.strides[i] = stride;
      layout.n_brackets += !slice->is_index[i];
      count *= slice->sizes[i];
    }
  layout.is_shortened = count > THRESHOLD;

  for (int pass = 0; count > 0 && pass < 2; pass++)
    {
      g_string_truncate (out, layout.n_printed = 0);
      if (!add_dimension (&layout, 0, 0, 0, error))
        return FALSE;
    }
  puts (count > 0 ? out->str : "[]");
  return TRUE;
}
