/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-subsequence-private.h>

/* This is Myers's algorithm. After this many edits it settles for the path that has come
 * furthest. */
#define MAX_EDITS 256

#define UNREACHED (-1)

typedef struct
{
  const guint64 *a;
  const guint64 *b;
  gint64 n_a;
  gint64 n_b;

  /* This tells how far into `a` a path can get, by its number of edits and of removals. */
  GArray *reach;
} Search;

static gint64 *
get_reach (Search *self, int n_edits, int n_removals)
{
  return &g_array_index (self->reach, gint64, n_edits * (n_edits + 1) / 2 + n_removals);
}

static gint64
position_in_b (gint64 x, int n_edits, int n_removals)
{
  return x + n_edits - 2 * n_removals;
}

/* Tells where in `a` the best path stands right after its last edit. */
static gint64
find_start (Search *self, int n_edits, int n_removals, gboolean *is_removal)
{
  gint64 inserting = n_removals < n_edits ? *get_reach (self, n_edits - 1, n_removals) : UNREACHED;
  gint64 removing = n_removals > 0 ? *get_reach (self, n_edits - 1, n_removals - 1) : UNREACHED;

  if (inserting != UNREACHED && position_in_b (inserting, n_edits, n_removals) > self->n_b)
    inserting = UNREACHED;

  *is_removal = removing != UNREACHED && removing < self->n_a && removing >= inserting;
  if (n_edits == 0)
    return 0;
  return *is_removal ? removing + 1 : inserting;
}

/* Fills a row of `reach`. Returns the number of removals on the path that gets furthest. */
static int
advance (Search *self, int n_edits)
{
  gint64 furthest = -1;
  int best = 0;

  g_array_set_size (self->reach, (n_edits + 1) * (n_edits + 2) / 2);
  for (int n_removals = 0; n_removals <= n_edits; n_removals++)
    {
      gboolean is_removal;
      gint64 x = find_start (self, n_edits, n_removals, &is_removal);
      gint64 y = position_in_b (x, n_edits, n_removals);

      for (; x != UNREACHED && x < self->n_a && y < self->n_b && self->a[x] == self->b[y]; y++)
        x++;
      *get_reach (self, n_edits, n_removals) = x;
      if (x == UNREACHED || x + y < furthest)
        continue;

      /* Among paths that get equally far, the middle one wins, since it favours neither list. */
      if (x + y > furthest || 2 * n_removals <= n_edits)
        best = n_removals;
      furthest = x + y;
    }
  return best;
}

static void
trace (Search *self, int n_edits, int n_removals, MlattrCommonItem origin, GArray *items)
{
  gboolean is_removal;
  gint64 x = find_start (self, n_edits, n_removals, &is_removal);

  if (n_edits > 0)
    trace (self, n_edits - 1, n_removals - is_removal, origin, items);
  for (; x < *get_reach (self, n_edits, n_removals); x++)
    {
      MlattrCommonItem item = { origin.a + x, origin.b + position_in_b (x, n_edits, n_removals) };

      g_array_append_val (items, item);
    }
}

GArray *
mlattr_find_common_subsequence (const guint64 *a, guint n_a, const guint64 *b, guint n_b)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (MlattrCommonItem));
  g_autoptr (GArray) reach = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (MlattrCommonItem at = { 0, 0 }; at.a < n_a && at.b < n_b;)
    {
      Search search = {
        .a = a + at.a, .b = b + at.b, .n_a = n_a - at.a, .n_b = n_b - at.b, .reach = reach
      };

      for (int n_edits = 0;; n_edits++)
        {
          int n_removals = advance (&search, n_edits);
          gint64 x = *get_reach (&search, n_edits, n_removals);
          gint64 y = position_in_b (x, n_edits, n_removals);

          if (n_edits < MAX_EDITS && (x < search.n_a || y < search.n_b))
            continue;

          trace (&search, n_edits, n_removals, at, items);
          at = (MlattrCommonItem){ at.a + x, at.b + y };
          break;
        }
    }
  return items;
}
