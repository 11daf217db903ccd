/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static GBytes *
from_hex (const char *hex)
{
  GByteArray *bytes = g_byte_array_new ();

  for (; *hex != '\0'; hex += *hex == ' ' ? 1 : 2)
    if (*hex != ' ')
      g_byte_array_append (
          bytes, &(guint8){ g_ascii_xdigit_value (hex[0]) << 4 | g_ascii_xdigit_value (hex[1]) },
          1);
  return g_byte_array_free_to_bytes (bytes);
}

/* A version 0 module with the dictionary {module = @attribute}. That is attribute 3; type 0 is i16,
 * and type 1 is @type. */
static MlattrOperation *
read_with (const char *attribute, const char *type, GError **error)
{
  gsize a = strlen (attribute) / 2, t = strlen (type) / 2;
  g_autofree char *hex =
      g_strdup_printf ("4d4cef52 01 7800 010b 0301010303"
                       "0319 0905 0109 07130b%02zx 0105 0b%02zx"
                       "02%02zx 1f 03030507 0503 %s 0181 %s"
                       "0413 050111010305030101"
                       "0025 050f11 6275696c74696e00 6d6f64756c6500",
                       4 * a + 3, 4 * t + 3, 2 * (9 + a + t) + 1, attribute, type);
  g_autoptr (GBytes) bytes = from_hex (hex);
  g_autoptr (MlattrDocument) document = mlattr_document_new_from_bytes (bytes, error);
  g_autoptr (MlattrOperation) root =
      document != NULL ? mlattr_document_get_root (document, error) : NULL;

  /* An entry is decoded when it is first asked for. */
  g_autoptr (MlattrDictionaryAttr) attributes =
      root != NULL ? mlattr_operation_get_attributes (root, error) : NULL;
  return attributes != NULL ? g_steal_pointer (&root) : NULL;
}

static void
assert_read (const char *attribute, const char *type, const char *expected)
{
  GError *error = NULL;
  g_autoptr (MlattrOperation) root = read_with (attribute, type, &error);

  g_assert_no_error (error);
  assert_text (mlattr_operation_get_attribute (root, "module"), expected);
}

/* Forms that no release on Debian writes. */
static void
test_rare_entries (void)
{
  assert_read ("0d03", "31", "f8E4M3FN");
  assert_read ("2f11", "03", "affine_map<(d0, d1) -> (d0, d1)>");
  assert_read ("2f130301", "03", "affine_map<(d0, d1) -> (d1, d0)>");
  assert_read ("2f1d0305", "03", "affine_map<(d0, d1, d2) -> (d2)>");
  assert_read ("2f0f03030709010105090301", "03", "affine_map<(d0)[s0] -> (d0 * 2 + s0)>");
  assert_read ("c7", "03", "#builtin<encoded \"0xC7\">");
}

static void
test_damaged_entries (void)
{
  assert_refused (read_with ("010307", "03", &error), "itself");
  assert_refused (read_with ("010363", "03", &error), "there is no attribute 49");
  assert_refused (read_with ("0f01", "03", &error), "byte ");
  assert_refused (read_with ("250307aabbcc", "1b030d01", &error), "takes 6 bytes");
}

static void
test_cut_and_newer_files (void)
{
  g_autoptr (GBytes) whole = read_sample ("constants.mlirbc"),
                     newer = from_hex ("4d4cef52 0f 7800");

  for (gsize size = 3; size < g_bytes_get_size (whole); size++)
    {
      g_autoptr (GBytes) cut = g_bytes_new (g_bytes_get_data (whole, NULL), size);
      assert_refused (mlattr_document_new_from_bytes (cut, &error), "byte ");
    }
  assert_refused (mlattr_document_new_from_bytes (newer, &error), "version 7");
}

static void
test_values_from_mlir (void)
{
  g_autoptr (MlattrDocument) document = open_sample ("values.mlirbc");
  g_autoptr (MlattrOperation) root = mlattr_document_get_root (document, NULL);
  g_auto (GStrv) lines = read_sample_lines ("values.txt");

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *name = g_strdup_printf ("x.a%u", i);
      assert_text (mlattr_operation_get_attribute (root, name), lines[i]);
    }
}

static void
test_lone_types (void)
{
  g_autoptr (MlattrType) type = parse_type ("memref<?x2xf8E5M2, strided<[?, 1]>, 1>");
  g_autoptr (MlattrAttribute) number = parse_attribute ("1");
  g_autoptr (GBytes) bytes = mlattr_type_to_bytecode (type, NULL),
                     other = mlattr_attribute_to_bytecode (number, NULL),
                     model = read_sample ("program.mlirbc");

  assert_new (mlattr_type_from_bytecode (bytes, NULL), "memref<?x2xf8E5M2, strided<[?, 1]>, 1>");
  assert_refused (mlattr_type_from_bytecode (other, &error), "is not a type");
  assert_refused (mlattr_attribute_from_bytecode (model, &error), "lone value");
}

static void
test_large_tensors_are_aligned (void)
{
  g_autoptr (MlattrBuilder) builder = mlattr_builder_new (NULL, NULL);
  guint8 data[2000];

  for (gsize i = 0; i < sizeof data; i++)
    data[i] = i;
  for (int size = 1024; size < 1100; size++)
    {
      g_autofree char *text = g_strdup_printf ("tensor<%dxi8>", size);
      g_autoptr (MlattrShapedType) type = parse_type (text);
      g_autoptr (GBytes) bytes = g_bytes_new (data, size);
      g_autoptr (MlattrDenseElementsAttr) value =
          mlattr_dense_elements_attr_new (type, bytes, NULL);

      mlattr_builder_add_constant (builder, MLATTR_ATTRIBUTE (value), NULL);
    }

  g_autoptr (GBytes) file =
      mlattr_operation_to_bytecode (mlattr_builder_get_module (builder), 6, NULL);
  g_autoptr (MlattrDocument) document = open_bytes (file);

  g_assert_cmpuint (mlattr_document_get_n_constants (document), ==, 76);
  for (guint i = 0; i < 76; i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);
      const guint8 *start = g_bytes_get_data (
          mlattr_dense_elements_attr_get_raw_data (MLATTR_DENSE_ELEMENTS_ATTR (value)), NULL);

      g_assert_cmpint ((start - (const guint8 *) g_bytes_get_data (file, NULL)) % 64, ==, 0);
      g_assert_cmpmem (start, 1024 + i, data, 1024 + i);
    }
}

static void
test_unproven_properties (void)
{
  g_autoptr (MlattrOperation) module =
      mlattr_operation_parse ("\"mine.add\"() <{overflowFlags = 1 : i32}> : () -> ()", NULL);

  assert_refused (mlattr_operation_to_bytecode (module, 6, &error), "operation 'mine.add'");
  assert_refused (mlattr_operation_to_bytecode (module, 7, &error), "version 7");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/bytecode/rare-entries", test_rare_entries);
  g_test_add_func ("/bytecode/damaged-entries", test_damaged_entries);
  g_test_add_func ("/bytecode/cut-and-newer-files", test_cut_and_newer_files);
  g_test_add_func ("/bytecode/values-from-mlir", test_values_from_mlir);
  g_test_add_func ("/bytecode/lone-types", test_lone_types);
  g_test_add_func ("/bytecode/large-tensors-are-aligned", test_large_tensors_are_aligned);
  g_test_add_func ("/bytecode/unproven-properties", test_unproven_properties);
  return g_test_run ();
}
