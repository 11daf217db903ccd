/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static const GOptionEntry options[] = { G_OPTION_ENTRY_NULL };

static char *
describe_type (MlattrConstant *constant)
{
  MlattrShapedType *type = mlattr_constant_get_value_type (constant);

  return type != NULL ? mlattr_immutable_describe (MLATTR_IMMUTABLE (type)) : g_strdup ("?");
}

static void
print_line (const char *verdict, MlattrConstant *constant, const char *detail)
{
  hide_progress ();
  printf ("%-8s%s: %s\n", verdict, mlattr_constant_get_name (constant), detail);
}

/* Returns NULL if they are equal, and on error. */
static char *
describe_change (MlattrConstant *a, MlattrConstant *b, GError **error)
{
  g_autoptr (MlattrElementsAttr) before = mlattr_constant_get_value (a, error);
  g_autoptr (MlattrElementsAttr) after =
      before != NULL ? mlattr_constant_get_value (b, error) : NULL;
  gboolean had_data = mlattr_constant_get_storage (a) != MLATTR_STORAGE_NO_DATA,
           has_data = mlattr_constant_get_storage (b) != MLATTR_STORAGE_NO_DATA;
  guint64 n_different;
  double largest;

  if (after == NULL)
    return NULL;
  if (!mlattr_immutable_equal (MLATTR_IMMUTABLE (mlattr_constant_get_value_type (a)),
                               MLATTR_IMMUTABLE (mlattr_constant_get_value_type (b))))
    {
      g_autofree char *old_type = describe_type (a), *new_type = describe_type (b);
      return g_strdup_printf ("%s became %s", old_type, new_type);
    }
  if (!had_data || !has_data)
    return g_strdup (had_data ? "lost its data" : has_data ? "gained data" : NULL);
  if (!mlattr_elements_attr_compare (before, after, &n_different, &largest, NULL, error))
    {
      g_prefix_error (error, "constant '%s': ", mlattr_constant_get_name (a));
      return NULL;
    }
  return n_different > 0
             ? g_strdup_printf ("%" G_GUINT64_FORMAT " of %" G_GINT64_FORMAT
                                " elements differ, largest error %.6g",
                                n_different, mlattr_elements_attr_get_n_elements (after), largest)
             : NULL;
}

static gboolean
are_stored_alike (MlattrConstant *a, MlattrConstant *b)
{
  g_autofree char *a_type = describe_type (a), *b_type = describe_type (b);
  g_autoptr (GBytes) a_bytes = mlattr_constant_get_stored_bytes (a),
                     b_bytes = mlattr_constant_get_stored_bytes (b);

  return g_str_equal (a_type, b_type) && g_bytes_equal (a_bytes, b_bytes);
}

static gboolean
compare (MlattrConstant *a, MlattrConstant *b)
{
  g_autoptr (GError) failure = NULL;
  g_autofree char *change = describe_change (a, b, &failure);

  if (failure != NULL && are_stored_alike (a, b))
    return TRUE;
  if (failure != NULL)
    report ("cannot compare %s", failure->message);
  if (change != NULL)
    print_line ("changed", a, change);
  return failure == NULL && change == NULL;
}

/* Goes through the constants of @own. Those that both have are compared if @is_first. */
static gboolean
match (MlattrDocument *own, MlattrDocument *other, gboolean is_first)
{
  gboolean is_same = TRUE;

  for (guint i = 0, count = mlattr_document_get_n_constants (own); i < count; i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (own, i, NULL);
      g_autoptr (MlattrConstant) counterpart =
          mlattr_document_lookup (other, mlattr_constant_get_name (constant), NULL);
      g_autofree char *type = counterpart == NULL ? describe_type (constant) : NULL;

      if (counterpart == NULL)
        print_line (is_first ? "removed" : "added", constant, type);
      is_same &= counterpart != NULL && (!is_first || compare (constant, counterpart));
      show_progress (i + 1, count, "comparing");
    }
  return is_same;
}

static gboolean
run (char **arguments, GError **error)
{
  if (g_str_equal (arguments[0], "-") && g_str_equal (arguments[1], "-"))
    return usage_error (error, "only one file can be standard input");

  g_autoptr (MlattrDocument) a = open_document (arguments[0], error);
  g_autoptr (MlattrDocument) b = a != NULL ? open_document (arguments[1], error) : NULL;

  if (b == NULL)
    return FALSE;

  gboolean is_kept = match (a, b, TRUE);
  return match (b, a, FALSE) && is_kept;
}

const Command diff_command = { "diff",
                               "A B",
                               "Compare the constants of two models, by name",
                               "before.mlirbc after.mlirbc",
                               options,
                               2,
                               2,
                               run };
