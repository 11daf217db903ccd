/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-glob-set-private.h>

#include <string.h>

/* A piece is literal text between the wildcards of a glob. One piece of each glob is in a trie,
 * which is walked from each position of a text. */

/* Longer pieces are cut short, which bounds the walk from each position. */
#define MAX_PIECE_LENGTH 256

typedef struct _Glob Glob;
struct _Glob
{
  GPatternSpec *spec;
  Glob *next;     /* with the same piece */
  guint last_try; /* `n_texts` when it was last tried */
  gboolean has_matched;
};

/* Node 0 is the root, so 0 also ends a list. */
typedef struct
{
  guint first_child;
  guint next_sibling;
  char byte;
  Glob *globs;
} Node;

struct _MlattrGlobSet
{
  Glob *globs;
  guint n_globs;
  GArray *nodes;
  guint n_texts;
};

static Node *
get_node (const MlattrGlobSet *self, guint index)
{
  return &g_array_index (self->nodes, Node, index);
}

static guint
find_child (const MlattrGlobSet *self, guint parent, char byte)
{
  guint child = get_node (self, parent)->first_child;

  while (child != 0 && get_node (self, child)->byte != byte)
    child = get_node (self, child)->next_sibling;
  return child;
}

static Node *
add_piece (MlattrGlobSet *self, const char *piece)
{
  guint node = 0;

  for (guint i = 0; piece[i] != '\0' && i < MAX_PIECE_LENGTH; i++)
    {
      guint child = find_child (self, node, piece[i]);

      if (child == 0)
        {
          Node added = { .next_sibling = get_node (self, node)->first_child, .byte = piece[i] };

          get_node (self, node)->first_child = child = self->nodes->len;
          g_array_append_val (self->nodes, added);
        }
      node = child;
    }
  return get_node (self, node);
}

/* Gives the piece that the fewest globs have, and the longest of those. */
static const char *
choose_piece (char **pieces, GHashTable *counts)
{
  const char *best = "";
  guint fewest = G_MAXUINT;

  for (; *pieces != NULL; pieces++)
    {
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, *pieces));

      if (**pieces != '\0'
          && (count < fewest || (count == fewest && strlen (*pieces) > strlen (best))))
        {
          best = *pieces;
          fewest = count;
        }
    }
  return best;
}

MlattrGlobSet *
mlattr_glob_set_new (const char *const *patterns, guint n_patterns)
{
  MlattrGlobSet *self = g_new0 (MlattrGlobSet, 1);
  g_autoptr (GPtrArray) pieces = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);

  self->globs = g_new0 (Glob, n_patterns);
  self->n_globs = n_patterns;
  self->nodes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Node)), 1);

  for (guint i = 0; i < n_patterns; i++)
    {
      g_autofree char *valid = g_utf8_make_valid (patterns[i], -1);

      self->globs[i].spec = g_pattern_spec_new (valid);
      g_ptr_array_add (pieces, g_strsplit_set (valid, "*?", -1));
      for (char **piece = pieces->pdata[i]; *piece != NULL; piece++)
        g_hash_table_insert (
            counts, *piece,
            GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, *piece)) + 1));
    }

  for (guint i = 0; i < n_patterns; i++)
    {
      Node *node = add_piece (self, choose_piece (pieces->pdata[i], counts));

      self->globs[i].next = node->globs;
      node->globs = &self->globs[i];
    }
  return self;
}

void
mlattr_glob_set_free (MlattrGlobSet *self)
{
  for (guint i = 0; i < self->n_globs; i++)
    g_pattern_spec_free (self->globs[i].spec);
  g_free (self->globs);
  g_array_unref (self->nodes);
  g_free (self);
}

static void
try_globs (MlattrGlobSet *self, guint node, const char *text, gboolean *is_match)
{
  for (Glob *glob = get_node (self, node)->globs; glob != NULL && glob->last_try != self->n_texts;
       glob = glob->next)
    {
      glob->last_try = self->n_texts;
      if (!(*is_match && glob->has_matched) && g_pattern_spec_match_string (glob->spec, text))
        *is_match = glob->has_matched = TRUE;
    }
}

gboolean
mlattr_glob_set_match (MlattrGlobSet *self, const char *text)
{
  gboolean is_match = FALSE;

  self->n_texts++;
  try_globs (self, 0, text, &is_match);
  for (const char *start = text; *start != '\0'; start++)
    for (guint node = 0, i = 0; (node = find_child (self, node, start[i])) != 0; i++)
      try_globs (self, node, text, &is_match);
  return is_match;
}

gboolean
mlattr_glob_set_has_matched (const MlattrGlobSet *self, guint index)
{
  return self->globs[index].has_matched;
}
