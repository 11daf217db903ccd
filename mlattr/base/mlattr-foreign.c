/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-foreign-private.h>

#include <string.h>

#define MAGIC(offset, bytes, what)                                                                 \
  {                                                                                                \
    offset, bytes, sizeof bytes - 1, what                                                          \
  }

typedef struct
{
  gsize offset;
  const char *bytes;
  gsize length;
  const char *what;
} Magic;

static const Magic formats[] = {
  MAGIC (0, "\xFF\xFE", "UTF-16 text; save it as UTF-8"),
  MAGIC (0, "\xFE\xFF", "UTF-16 text; save it as UTF-8"),
  MAGIC (0, "PK\x03\x04", "a zip archive, such as a PyTorch checkpoint or an .npz"),
  MAGIC (0, "\x1F\x8B", "compressed with gzip"),
  MAGIC (0, "\x28\xB5\x2F\xFD", "compressed with zstd"),
  MAGIC (0, "\x93NUMPY", "a NumPy array"),
  MAGIC (0, "GGUF", "a GGUF model"),
  MAGIC (0, "BC\xC0\xDE", "LLVM bitcode"),
  MAGIC (0, "\x89HDF", "an HDF5 file"),
  MAGIC (0, "version https://git-lfs", "a Git LFS pointer; fetch the file with git lfs pull"),
  MAGIC (4, "TFL3", "a TensorFlow Lite model"),

  MAGIC (0, "\x08", "a protocol buffer, such as an ONNX model"),
};

static const char *
find_format (const Magic *list, gsize count, GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  for (gsize i = 0; i < count; i++)
    if (size >= list[i].offset + list[i].length
        && memcmp (data + list[i].offset, list[i].bytes, list[i].length) == 0)
      return list[i].what;
  return NULL;
}

const char *
mlattr_name_foreign_format (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  const char *what = find_format (formats, G_N_ELEMENTS (formats), bytes);

  if (what != NULL)
    return what;
  if (size >= 4 && (data[0] == '\0') != (data[1] == '\0') && (data[0] == '\0') == (data[2] == '\0')
      && (data[1] == '\0') == (data[3] == '\0'))
    return formats[0].what;
  return NULL;
}

/* An index counts as weights, because the shards of a checkpoint cannot be loaded without it. It
 * need not be valid JSON here. */
static gboolean
may_be_shard_index (GBytes *bytes)
{
  gsize size, i = 0;
  const char *text = g_bytes_get_data (bytes, &size);

  while (i < size && (g_ascii_isspace (text[i]) || (guchar) text[i] >= 0x80))
    i++;
  return i < size && text[i] == '{' && g_strstr_len (text, size, "\"weight_map\"") != NULL;
}

gboolean
mlattr_may_hold_weights (GBytes *bytes)
{
  static const Magic weights[] = {
    MAGIC (4, "\0\0\0\0{", "safetensors"),
    MAGIC (0, "IRPA", "an IREE archive"),
    MAGIC (0, "\x93NUMPY", "NumPy"),
    MAGIC (0, "PK\x03\x04", "PyTorch or .npz"),
    MAGIC (0, "GGUF", "GGUF"),
    MAGIC (0, "\x89HDF", "HDF5"),
  };

  return find_format (weights, G_N_ELEMENTS (weights), bytes) != NULL || may_be_shard_index (bytes);
}
