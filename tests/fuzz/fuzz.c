/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include <signal.h>

static void
on_trap (int number)
{
  abort ();
}

/* GLib ends a fatal message with a breakpoint, for which libFuzzer would not save the input. */
__attribute__ ((constructor)) static void
abort_on_traps (void)
{
  signal (SIGTRAP, on_trap);
}

gpointer
fuzz_outcome (gpointer result, GError **error)
{
  g_assert_true ((result == NULL) == (*error != NULL));
  g_assert_true (*error == NULL || g_utf8_validate ((*error)->message, -1, NULL));
  g_clear_error (error);
  return result;
}

static void
read_context (MlattrConstant *constant)
{
  g_autoptr (GPtrArray) users = mlattr_constant_get_users (constant);
  const char *words[] = { mlattr_constant_get_owner (constant),
                          mlattr_constant_get_attribute (constant),
                          mlattr_constant_get_function (constant) };

  mlattr_constant_is_weight (constant);
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    g_assert_true (words[i] == NULL || g_utf8_validate (words[i], -1, NULL));
  for (guint i = 0; i < users->len; i++)
    {
      const MlattrUser *user = users->pdata[i];

      g_assert_true (g_utf8_validate (user->operation, -1, NULL));
      g_assert_true (user->location == NULL || g_utf8_validate (user->location, -1, NULL));
    }
}

void
fuzz_read_constants (MlattrDocument *document)
{
  GError *error = NULL;

  for (guint i = 0; i < MIN (mlattr_document_get_n_constants (document), 100); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      g_autoptr (MlattrConstant) named =
          mlattr_document_lookup (document, mlattr_constant_get_name (constant), NULL);
      g_autoptr (MlattrElementsAttr) value =
          fuzz_outcome (mlattr_constant_get_value (constant, &error), &error);

      g_assert_true (named == constant);
      read_context (constant);
      g_bytes_unref (mlattr_constant_get_stored_bytes (constant));
      if (value == NULL)
        continue;

      G_GNUC_UNUSED g_autoptr (MlattrStatistics) statistics =
          fuzz_outcome (mlattr_elements_attr_get_statistics (value, 4, NULL, &error), &error);
      G_GNUC_UNUSED g_autoptr (MlattrAttribute) element =
          fuzz_outcome (mlattr_elements_attr_get_element (value, 1, &error), &error);
      g_free (mlattr_immutable_describe (MLATTR_IMMUTABLE (value)));
      g_assert_true (
          mlattr_immutable_equal (MLATTR_IMMUTABLE (mlattr_constant_get_value_type (constant)),
                                  MLATTR_IMMUTABLE (mlattr_elements_attr_get_shaped_type (value))));
    }
}

static void
rewrite_text (MlattrOperation *root, gboolean generic)
{
  GError *error = NULL;
  g_autofree char *text = fuzz_outcome (mlattr_operation_to_text (root, generic, &error), &error);

  if (text == NULL)
    return;

  g_autoptr (MlattrOperation) parsed = mlattr_operation_parse (text, &error);
  if (error != NULL)
    g_error ("%s in:\n%s", error->message, text);

  /* The custom forms move inherent attributes, and anything but a module gets wrapped in one. */
  g_autofree char *again =
      generic && g_str_equal (mlattr_operation_get_name (root), "builtin.module")
          ? mlattr_operation_to_text (parsed, generic, NULL)
          : g_strdup (text);
  g_assert_cmpstr (again, ==, text);
}

void
fuzz_rewrite (MlattrOperation *root)
{
  GError *error = NULL;
  g_autoptr (GPtrArray) operations = mlattr_operation_walk (root);
  guint version = operations->len % (MLATTR_BYTECODE_VERSION + 1);
  g_autoptr (GBytes) bytes =
      fuzz_outcome (mlattr_operation_to_bytecode (root, version, &error), &error);

  rewrite_text (root, TRUE);
  rewrite_text (root, FALSE);
  if (bytes == NULL)
    return;

  g_autoptr (MlattrDocument) document = mlattr_document_new_from_bytes (bytes, &error);
  g_assert_no_error (error);
  g_autoptr (MlattrOperation) read = mlattr_document_get_root (document, &error);
  g_assert_no_error (error);

  g_autoptr (GBytes) again = mlattr_operation_to_bytecode (read, version, NULL);
  g_assert_true (again == NULL || g_bytes_equal (again, bytes));
}
