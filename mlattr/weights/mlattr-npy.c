/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-npy.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/base/mlattr-origin-private.h>
#include <mlattr/text/mlattr-text.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>
#include <mlattr/weights/mlattr-dtypes-private.h>

/**
 * SECTION:mlattr-npy
 * @title: NumPy files
 * @short_description: Read and write a view as .npy
 *
 * A type that NumPy lacks is widened where that is exact: `bf16` to `float32`, `i4` to `int8`. Any
 * other, such as `f80`, is written as records with one field of raw bytes, whose name is the MLIR
 * type.
 */

#define MAGIC "\x93NUMPY"
#define MAGIC_LENGTH 6
#define HEADER_ALIGNMENT 64

/* NumPy leaves room in a header for the first size to grow to this many digits. */
#define MAX_GROWN_DIGITS 21

/* NumPy itself reads no longer header by default. */
#define MAX_HEADER_LENGTH 10000

typedef struct
{
  MlattrType *raw_type; /* the type to read raw records as, or NULL */
  MlattrType *type;
  gboolean is_big_endian;
  gboolean is_column_major;
  gint64 shape[MLATTR_MAX_RANK];
  gsize rank;
} Header;

static void
header_clear (Header *self)
{
  g_clear_object (&self->type);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Header, header_clear)

/* The header is a Python dictionary. Returns what the pattern's group matched after the key. */
static char *
find_value (const char *header, const char *key, const char *value_pattern)
{
  g_autofree char *pattern = g_strdup_printf ("['\"]%s['\"]\\s*:\\s*%s", key, value_pattern);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, header, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

/* NumPy saves the bf16 and the 8-bit floats of ml_dtypes as raw records, and f8E5M2 as `f1`. */
static MlattrType *
find_raw_type (const char *dtype, MlattrType *wanted)
{
  MlattrEncoding encoding;

  if (g_str_equal (dtype, "f1"))
    return mlattr_dtypes_find (MLATTR_DTYPES_TORCH, "float8_e5m2");
  if (wanted == NULL || !mlattr_type_get_encoding (wanted, &encoding, NULL))
    return NULL;
  if (encoding.kind != MLATTR_NUMBER_FLOAT || encoding.is_complex)
    return NULL;

  if (g_str_equal (dtype, "V2") && encoding.format == MLATTR_FLOAT_FORMAT_BF16)
    return wanted;
  if (g_str_equal (dtype, "V1") && encoding.width == 8
      && encoding.format != MLATTR_FLOAT_FORMAT_F8E5M2)
    return wanted;
  return NULL;
}

static gboolean
read_type (Header *self, const char *header, GError **error)
{
  g_autofree char *field = find_value (header, "descr", "\\[\\('([^']+)', '\\|V\\d+'\\)\\]");
  g_autofree char *dtype = find_value (header, "descr", "['\"]([<>|=]\\w+)[^'\"]*['\"]");

  if (field != NULL)
    return (self->type = mlattr_dtypes_parse_type (field, error)) != NULL;
  if (dtype == NULL)
    return mlattr_fail (error, UNSUPPORTED, "the .npy header names no type of numbers");

  self->is_big_endian = dtype[0] == '>';
  if (g_set_object (&self->type, mlattr_dtypes_find (MLATTR_DTYPES_NPY, dtype + 1)))
    return TRUE;
  if (g_set_object (&self->type, find_raw_type (dtype + 1, self->raw_type)))
    return TRUE;

  g_autofree char *quoted = mlattr_quote (dtype, -1);
  return mlattr_fail (
      error, UNSUPPORTED, "the .npy type %s is not one of NumPy's portable numbers%s", quoted,
      dtype[1] == 'V' ? "; raw records go only into bf16 or an 8-bit float other than "
                        "f8E5M2, so convert an ml_dtypes array to float32 before saving it"
                      : "");
}

static gboolean
read_shape (Header *self, const char *header, GError **error)
{
  g_autofree char *order = find_value (header, "fortran_order", "(True|False)");
  g_autofree char *shape = find_value (header, "shape", "\\(([\\d ,L]*)\\)");

  if (order == NULL || shape == NULL)
    return mlattr_fail (error, DAMAGED, "the .npy header lacks the shape or the order");

  g_auto (GStrv) sizes = g_strsplit_set (shape, " ,L", -1);
  for (char **size = sizes; *size != NULL; size++)
    {
      if (**size == '\0')
        continue;
      if (!mlattr_check_rank (self->rank + 1, error))
        return FALSE;
      if (!g_ascii_string_to_signed (*size, 10, 0, G_MAXINT64, &self->shape[self->rank++], NULL))
        return mlattr_fail (error, LIMIT, "a size in the .npy header overflows");
    }
  self->is_column_major = order[0] == 'T';
  return TRUE;
}

/* Returns the data after the header. */
static GBytes *
read_header (Header *self, GBytes *bytes, GError **error)
{
  gsize size;
  const guint8 *file = g_bytes_get_data (bytes, &size);
  guint32 length = 0;

  if (size < MAGIC_LENGTH + 6 || memcmp (file, MAGIC, MAGIC_LENGTH) != 0)
    return mlattr_fail_null (error, DAMAGED, "byte 0: not a .npy file");
  if (file[MAGIC_LENGTH] < 1 || file[MAGIC_LENGTH] > 3)
    return mlattr_fail_null (error, UNSUPPORTED, "byte 6: .npy version %u is unknown",
                             file[MAGIC_LENGTH]);

  gsize length_size = file[MAGIC_LENGTH] == 1 ? 2 : 4, start = MAGIC_LENGTH + 2 + length_size;
  memcpy (&length, file + MAGIC_LENGTH + 2, length_size);
  if (length > MIN (size - start, MAX_HEADER_LENGTH))
    return mlattr_fail_null (error, DAMAGED,
                             "byte 8: the .npy header is cut, or passes the limit of %d bytes",
                             MAX_HEADER_LENGTH);

  g_autofree char *header = g_strndup ((const char *) file + start, length);
  return read_type (self, header, error) && read_shape (self, header, error)
             ? g_bytes_new_from_bytes (bytes, start + length, size - start - length)
             : NULL;
}

static GBytes *
swap_bytes (GBytes *data, MlattrType *type, GError **error)
{
  gsize size;
  const guint8 *source = g_bytes_get_data (data, &size);
  guint8 *target;
  GBytes *swapped = mlattr_bytes_allocate (size, 1, &target, error);
  MlattrEncoding encoding;

  mlattr_type_get_encoding (type, &encoding, NULL);
  for (gsize i = 0, last = mlattr_encoding_get_part_size (&encoding) - 1;
       swapped != NULL && i < size; i++)
    target[i] = source[i ^ last];
  return swapped;
}

/**
 * mlattr_view_new_from_npy:
 * @bytes: the contents of a .npy file, in either byte order and either memory order
 * @error: return location for a #GError
 *
 * Reads an array of numbers. The view shares @bytes, unless they are big-endian.
 *
 * Returns: (transfer full): the view
 */
MlattrView *
mlattr_view_new_from_npy (GBytes *bytes, GError **error)
{
  return mlattr_view_new_from_npy_for (bytes, NULL, error);
}

/**
 * mlattr_view_new_from_npy_for:
 * @bytes: the contents of a .npy file
 * @element_type: (nullable): the element type of the constant that the array is meant for
 * @error: return location for a #GError
 *
 * Reads an array as mlattr_view_new_from_npy() does. NumPy saves `bf16` and most 8-bit floats as raw
 * records that name no type; these are taken to be of @element_type if that is such a type of their
 * size. That excludes `f8E5M2`, which NumPy saves under a name of its own. Any other array keeps its
 * own type.
 *
 * Returns: (transfer full): the view
 *
 * Since: 0.2
 */
MlattrView *
mlattr_view_new_from_npy_for (GBytes *bytes, MlattrType *element_type, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);
  g_return_val_if_fail (element_type == NULL || MLATTR_IS_TYPE (element_type), NULL);

  g_auto (Header) header = { .raw_type = element_type };
  g_autoptr (GBytes) data = read_header (&header, bytes, error);
  g_autoptr (MlattrShapedType) type =
      data != NULL ? mlattr_tensor_of (header.shape, header.rank, header.type, error) : NULL;
  gint64 order[MLATTR_MAX_RANK], stored_shape[MLATTR_MAX_RANK];

  if (type == NULL || !mlattr_check_data_size (type, g_bytes_get_size (data), error))
    return NULL;

  for (gsize i = 0; i < header.rank; i++)
    {
      order[i] = header.is_column_major ? header.rank - 1 - i : i;
      stored_shape[i] = header.shape[order[i]];
    }

  g_autoptr (GBytes) native =
      header.is_big_endian ? swap_bytes (data, header.type, error) : g_bytes_ref (data);
  g_autoptr (MlattrView) stored =
      native != NULL
          ? mlattr_view_new_contiguous (native, header.type, stored_shape, header.rank, error)
          : NULL;
  MlattrView *view =
      stored != NULL ? mlattr_view_transpose (stored, order, header.rank, error) : NULL;
  if (view != NULL)
    mlattr_object_narrow_read_permissions (view, mlattr_bytes_get_read_permissions (bytes));
  return view;
}

/* The header is NumPy's byte for byte, since readers such as IREE's know no other spelling. */
static GString *
format_header (MlattrView *view, MlattrType *stored_type, const char *dtype)
{
  GString *header = g_string_new ("{'descr': ");
  g_autofree char *type_name = mlattr_type_to_string (mlattr_view_get_element_type (view));
  gsize room = 0;

  if (stored_type != NULL)
    g_string_append_printf (header, "'%c%s'",
                            mlattr_type_get_element_size (stored_type) == 1 ? '|' : '<', dtype);
  else
    g_string_append_printf (header, "[('%s', '|V%zu')]", type_name, view->element_size);

  g_string_append (header, ", 'fortran_order': False, 'shape': (");
  for (gsize i = 0; i < view->rank; i++)
    {
      gsize start = header->len;

      g_string_append_printf (header, "%s%" G_GINT64_FORMAT, i > 0 ? ", " : "", view->shape[i]);
      if (i == 0)
        room = MAX_GROWN_DIGITS - (header->len - start);
    }
  g_string_append (header, view->rank == 1 ? ",), }" : "), }");

  room += HEADER_ALIGNMENT - (MAGIC_LENGTH + 4 + header->len + room + 1) % HEADER_ALIGNMENT;
  g_string_append_printf (header, "%*s\n", (int) room, "");
  return header;
}

/**
 * mlattr_view_write_npy:
 * @self: a #MlattrView
 * @stream: where to write; it stays open
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes the view as a .npy file, a piece at a time.
 *
 * Returns: whether all was written
 */
gboolean
mlattr_view_write_npy (MlattrView *self,
                       GOutputStream *stream,
                       GCancellable *cancellable,
                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  if (!mlattr_stream_check_suffix (stream, MLATTR_CONTENT_NPY, error))
    return FALSE;

  g_auto (MlattrSink) sink = { .stream = stream, .cancellable = cancellable };
  const char *dtype;
  MlattrType *stored_type =
      mlattr_dtypes_choose (MLATTR_DTYPES_NPY, mlattr_view_get_element_type (self), &dtype);
  g_autoptr (GString) header = format_header (self, stored_type, dtype);

  mlattr_stream_add_source (stream, self);
  mlattr_sink_write (&sink, MAGIC "\1\0", MAGIC_LENGTH + 2);
  mlattr_sink_write (&sink, &(guint16){ header->len }, sizeof (guint16));
  mlattr_sink_write (&sink, header->str, header->len);
  mlattr_view_write_to_sink (self, stored_type, &sink);
  return mlattr_sink_finish (&sink, error);
}
