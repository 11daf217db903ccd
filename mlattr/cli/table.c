/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

#include <unistd.h>

/* One long name should not push all other rows apart. */
#define MAX_WIDTH 60

typedef struct
{
  const char *text;
  guint width;
  gboolean is_highlighted;
} Cell;

struct Table
{
  const char *alignments;
  guint n_columns;
  guint *widths;
  GArray *cells;
  GStringChunk *text;
};

Table *
table_new (const char *alignments)
{
  Table table = { alignments, strlen (alignments), g_new0 (guint, strlen (alignments)),
                  g_array_new (FALSE, FALSE, sizeof (Cell)), g_string_chunk_new (65536) };

  table.alignments = g_string_chunk_insert (table.text, alignments);
  return g_memdup2 (&table, sizeof table);
}

void
table_free (Table *self)
{
  g_string_chunk_free (self->text);
  g_array_unref (self->cells);
  g_free (self->widths);
  g_free (self);
}

static guint
measure (const char *text)
{
  guint width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = (guchar) *text < 0x80 ? (guchar) *text : g_utf8_get_char (text);
      width += c < 0x80 ? 1 : g_unichar_iszerowidth (c) ? 0 : g_unichar_iswide (c) ? 2 : 1;
    }
  return width;
}

static void
add (Table *self, const char *text, gboolean is_highlighted)
{
  Cell cell = { g_string_chunk_insert (self->text, text), measure (text), is_highlighted };
  guint *width = &self->widths[self->cells->len % self->n_columns];

  *width = MAX (*width, MIN (cell.width, MAX_WIDTH));
  g_array_append_val (self->cells, cell);
}

void
table_add (Table *self, const char *text)
{
  add (self, text, FALSE);
}

void
table_add_highlighted (Table *self, const char *text)
{
  add (self, text, TRUE);
}

void
table_print (Table *self)
{
  gboolean has_color = isatty (STDOUT_FILENO) && g_getenv ("NO_COLOR") == NULL;
  g_autoptr (GString) line = g_string_new (NULL);

  hide_progress ();
  for (guint i = 0, n_spaces = 0; i < self->cells->len; i++)
    {
      const Cell *cell = &g_array_index (self->cells, Cell, i);
      guint column = i % self->n_columns,
            padding = self->widths[column] - MIN (cell->width, self->widths[column]);
      gboolean is_right = self->alignments[column] == 'r',
               is_colored = has_color && cell->is_highlighted;

      /* Spaces are written only once text follows them, so that no line ends in spaces. */
      for (n_spaces += is_right ? padding : 0; cell->width > 0 && n_spaces > 0; n_spaces--)
        g_string_append_c (line, ' ');
      if (is_colored)
        g_string_append_printf (line, "\033[1;31m%s\033[0m", cell->text);
      else
        g_string_append (line, cell->text);
      n_spaces += 2 + (is_right ? 0 : padding);

      if (column + 1 < self->n_columns)
        continue;
      puts (line->str);
      g_string_truncate (line, n_spaces = 0);
    }
}
