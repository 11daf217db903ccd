/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-subsequence-private.h>

#define MAX_LENGTH 40

static guint
find_and_check (const guint64 *a, guint n_a, const guint64 *b, guint n_b)
{
  g_autoptr (GArray) found = mlattr_find_common_subsequence (a, n_a, b, n_b);
  const MlattrCommonItem *items = (const MlattrCommonItem *) found->data;

  for (guint i = 0; i < found->len; i++)
    {
      g_assert_true (items[i].a < n_a && items[i].b < n_b);
      g_assert_cmpuint (a[items[i].a], ==, b[items[i].b]);
      g_assert_true (i == 0 || (items[i].a > items[i - 1].a && items[i].b > items[i - 1].b));
    }
  return found->len;
}

static guint
measure_by_table (const guint64 *a, guint n_a, const guint64 *b, guint n_b)
{
  guint lengths[MAX_LENGTH + 1][MAX_LENGTH + 1] = { 0 };

  for (guint i = 0; i < n_a; i++)
    for (guint j = 0; j < n_b; j++)
      lengths[i + 1][j + 1] =
          a[i] == b[j] ? lengths[i][j] + 1 : MAX (lengths[i][j + 1], lengths[i + 1][j]);
  return lengths[n_a][n_b];
}

static void
test_longest (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint64 a[MAX_LENGTH], b[MAX_LENGTH];

  for (int round = 0; round < 3000; round++)
    {
      guint n_a = g_rand_int_range (random, 0, MAX_LENGTH);
      guint n_b = g_rand_int_range (random, 0, MAX_LENGTH);

      for (guint i = 0; i < MAX_LENGTH; i++)
        {
          a[i] = g_rand_int_range (random, 0, 2 + round % 9);
          b[i] = g_rand_int_range (random, 0, 2 + round % 9);
        }
      g_assert_cmpuint (find_and_check (a, n_a, b, n_b), ==, measure_by_table (a, n_a, b, n_b));
    }
}

static void
test_many_edits (void)
{
  const guint length = 20000;
  g_autofree guint64 *a = g_new (guint64, length), *b = g_new (guint64, length);

  for (guint i = 0; i < length; i++)
    {
      a[i] = i;
      b[i] = i < length / 2 || i % 10 == 0 ? length + i : i;
    }
  g_assert_cmpuint (find_and_check (a, length, b, length), ==, length / 2 - length / 20);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/subsequence/longest", test_longest);
  g_test_add_func ("/subsequence/many-edits", test_many_edits);
  return g_test_run ();
}
