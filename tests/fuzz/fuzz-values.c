/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

static void
try_layout (MlattrMemRefType *type)
{
  static const gint64 ones[] = { 1, 1, 1 }, steps[] = { 2, -1, MLATTR_DYNAMIC };
  gsize rank = MIN (mlattr_shaped_type_get_rank (MLATTR_SHAPED_TYPE (type)), G_N_ELEMENTS (ones));
  GError *error = NULL;
  G_GNUC_UNUSED g_autoptr (GObject) map =
      fuzz_outcome (mlattr_memref_type_get_affine_map (type, &error), &error);
  g_autoptr (MlattrMemRefType) part = fuzz_outcome (
      mlattr_memref_type_subview (type, ones, rank, ones, rank, steps, rank, &error), &error);

  mlattr_memref_type_is_contiguous (type);
  mlattr_memref_type_get_byte_extent (type, &(gint64){ 0 }, &(gint64){ 0 }, NULL);
  if (part != NULL)
    g_assert_true (
        mlattr_memref_type_verify_subview (type, ones, rank, ones, rank, steps, rank, part, NULL));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autofree char *input = g_strndup ((const char *) data, size) ?: g_strdup ("");
  GError *error = NULL;
  g_autoptr (MlattrAttribute) value = fuzz_outcome (mlattr_attribute_parse (input, &error), &error);

  if (value == NULL)
    return 0;
  if (MLATTR_IS_TYPE_ATTR (value)
      && MLATTR_IS_MEMREF_TYPE (mlattr_type_attr_get_value (MLATTR_TYPE_ATTR (value))))
    try_layout (MLATTR_MEMREF_TYPE (mlattr_type_attr_get_value (MLATTR_TYPE_ATTR (value))));

  g_autofree char *text = mlattr_attribute_to_string (value);
  g_autoptr (MlattrAttribute) parsed = mlattr_attribute_parse (text, &error);

  if (error != NULL
      || !mlattr_immutable_equal (MLATTR_IMMUTABLE (value), MLATTR_IMMUTABLE (parsed)))
    g_error ("%s does not read back: %s", text, error != NULL ? error->message : "it differs");
  g_assert_cmpuint (mlattr_immutable_hash (MLATTR_IMMUTABLE (value)), ==,
                    mlattr_immutable_hash (MLATTR_IMMUTABLE (parsed)));

  g_autoptr (GBytes) bytes = fuzz_outcome (mlattr_attribute_to_bytecode (value, &error), &error);
  g_autoptr (MlattrAttribute) decoded =
      bytes != NULL ? mlattr_attribute_from_bytecode (bytes, &error) : g_object_ref (value);
  g_assert_no_error (error);

  g_autofree char *decoded_text = mlattr_attribute_to_string (decoded);
  g_assert_cmpstr (decoded_text, ==, text);
  return 0;
}
