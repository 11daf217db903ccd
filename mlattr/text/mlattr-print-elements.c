/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-printer-private.h>

#include <mlattr/numeric/mlattr-big-int-private.h>
#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/text/mlattr-stored-tensor-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-stored-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* Tensors with more elements print as hex, as in MLIR. */
#define MAX_LISTED 100

/* These are the stored elements of a literal, which are numbers or strings. */
typedef struct
{
  MlattrEncoding encoding;
  const guint8 *data;
  MlattrStringAttr **strings;
  gboolean is_splat;
} Elements;

static void
print_part (MlattrPrinter *self, const MlattrEncoding *encoding, const guint8 *bits)
{
  if (encoding->kind == MLATTR_NUMBER_FLOAT)
    mlattr_sink_commit (self->sink, mlattr_float_print (encoding->format, bits,
                                                        (char *) mlattr_sink_reserve (
                                                            self->sink, MLATTR_FLOAT_TEXT_SIZE)));
  else if (encoding->width == 1)
    mlattr_print_text (self, *bits ? "true" : "false");
  else if (encoding->width > 64)
    {
      g_auto (MlattrBigInt) number = mlattr_big_int_new ();
      char digits[MLATTR_MAX_ELEMENT_WIDTH / 3];

      mlattr_integer_load (number.value, encoding, bits);
      mlattr_print_text (self, mpz_get_str (digits, 10, number.value));
    }
  else if (encoding->kind == MLATTR_NUMBER_SIGNED)
    mlattr_sink_write_signed (self->sink, mlattr_integer_load_word (encoding, bits));
  else
    mlattr_sink_write_unsigned (self->sink, mlattr_integer_load_word (encoding, bits));
}

static void
print_element (MlattrPrinter *self, const Elements *elements, guint64 index)
{
  const MlattrEncoding *encoding = &elements->encoding;

  if (elements->is_splat)
    index = 0;
  if (elements->strings != NULL)
    {
      mlattr_print_string (self, elements->strings[index]);
      return;
    }

  const guint8 *bits = elements->data + index * mlattr_encoding_get_size (encoding);
  if (encoding->is_complex)
    {
      mlattr_print_text (self, "(");
      print_part (self, encoding, bits);
      mlattr_print_text (self, ",");
      print_part (self, encoding, bits + mlattr_encoding_get_part_size (encoding));
      mlattr_print_text (self, ")");
    }
  else
    print_part (self, encoding, bits);
}

static void
print_rows (MlattrPrinter *self,
            const Elements *elements,
            const gint64 *shape,
            gsize rank,
            guint64 *next)
{
  for (gint64 i = 0; i < shape[0] && !mlattr_printer_is_done (self); i++)
    {
      if (i > 0)
        mlattr_print_text (self, ", ");
      if (rank == 1)
        {
          print_element (self, elements, (*next)++);
          continue;
        }

      mlattr_print_text (self, "[");
      print_rows (self, elements, shape + 1, rank - 1, next);
      mlattr_print_text (self, "]");
    }
}

static void
print_hex_digits (MlattrPrinter *self, const guint8 *bytes, gsize size)
{
  for (gsize done = 0, count; done < size && !mlattr_printer_is_done (self); done += count)
    {
      count = MIN (size - done, self->limit != 0 ? self->limit : MLATTR_SINK_CHUNK / 2);
      mlattr_hex_encode (bytes + done, (char *) mlattr_sink_reserve (self->sink, 2 * count), count);
      mlattr_sink_commit (self->sink, 2 * count);
    }
}

void
mlattr_print_hex (MlattrPrinter *self, GBytes *data)
{
  print_hex_digits (self, g_bytes_get_data (data, NULL), g_bytes_get_size (data));
}

/* The indices of a sparse literal are a list whenever a splat or hex would not parse again. */
static void
print_elements (MlattrPrinter *self,
                MlattrShapedType *type,
                const Elements *elements,
                gboolean is_indices)
{
  gint64 count = mlattr_shaped_type_get_n_elements (type, NULL);
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  if (elements->is_splat && !(is_indices && shape[0] > 1))
    print_element (self, elements, 0);
  else if (count > MAX_LISTED && !is_indices
           && mlattr_is_stored_plainly (mlattr_shaped_type_get_element_type (type)))
    {
      mlattr_print_text (self, "\"0x");
      print_hex_digits (self, elements->data,
                        count * mlattr_encoding_get_size (&elements->encoding));
      mlattr_print_text (self, "\"");
    }
  else if (count > 0 || is_indices)
    {
      mlattr_print_text (self, "[");
      print_rows (self, elements, shape, rank, &(guint64){ 0 });
      mlattr_print_text (self, "]");
    }
}

static void
print_body (MlattrPrinter *self, gpointer dense, gboolean is_indices)
{
  MlattrShapedType *type = mlattr_elements_attr_get_shaped_type (dense);
  Elements elements = { .is_splat = mlattr_elements_attr_is_splat (dense) };
  gsize n_strings;

  if (MLATTR_IS_DENSE_STRING_ELEMENTS_ATTR (dense))
    elements.strings = mlattr_dense_string_elements_attr_get_strings (dense, &n_strings);
  else
    {
      mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &elements.encoding,
                                NULL);
      elements.data = g_bytes_get_data (mlattr_dense_elements_attr_get_raw_data (dense), NULL);
    }
  print_elements (self, type, &elements, is_indices);
}

void
mlattr_print_bare_tensor (MlattrPrinter *self, const MlattrBareTensor *tensor)
{
  Elements elements = { .data = tensor->data };

  mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (tensor->type), &elements.encoding,
                            NULL);

  gsize size = mlattr_encoding_get_size (&elements.encoding);
  elements.is_splat = memcmp (tensor->data, tensor->data + size, tensor->size - size) == 0;
  if (self->elides && !elements.is_splat && tensor->size / size > self->max_elements)
    mlattr_print_text (self, "dense_resource<" MLATTR_ELIDED_KEY);
  else
    {
      mlattr_print_text (self, "dense<");
      print_elements (self, tensor->type, &elements, FALSE);
    }
  mlattr_print_text (self, "> : ");
  mlattr_print (self, tensor->type);
}

static void
print_stored (MlattrPrinter *self, MlattrStoredTensor *stored)
{
  GError *error = NULL;
  g_autoptr (MlattrDenseElementsAttr) dense = mlattr_stored_tensor_decode (stored, &error);

  if (dense != NULL)
    print_body (self, dense, FALSE);
  else
    mlattr_sink_take_error (self->sink, error);
}

gboolean
mlattr_printer_would_elide (MlattrPrinter *self, MlattrElementsAttr *value)
{
  return self->elides && !mlattr_elements_attr_is_splat (value)
         && (guint64) mlattr_elements_attr_get_n_elements (value) > self->max_elements;
}

void
mlattr_print_literal (MlattrPrinter *self, MlattrElementsAttr *value)
{
  if (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (value))
    {
      mlattr_print_text (self, "dense_resource<");
      mlattr_print_key (self, mlattr_dense_resource_elements_attr_get_key (
                                  MLATTR_DENSE_RESOURCE_ELEMENTS_ATTR (value)));
    }
  else if (mlattr_printer_would_elide (self, value))
    mlattr_print_text (self, "dense_resource<" MLATTR_ELIDED_KEY);
  else if (MLATTR_IS_STORED_TENSOR (value))
    {
      mlattr_print_text (self, "dense<");
      print_stored (self, MLATTR_STORED_TENSOR (value));
    }
  else if (MLATTR_IS_SPARSE_ELEMENTS_ATTR (value))
    {
      MlattrSparseElementsAttr *sparse = MLATTR_SPARSE_ELEMENTS_ATTR (value);

      mlattr_print_text (self, "sparse<");
      if (mlattr_elements_attr_get_n_elements (mlattr_sparse_elements_attr_get_values (sparse)) > 0)
        {
          print_body (self, mlattr_sparse_elements_attr_get_indices (sparse), TRUE);
          mlattr_print_text (self, ", ");
          print_body (self, mlattr_sparse_elements_attr_get_values (sparse), FALSE);
        }
    }
  else
    {
      mlattr_print_text (self, "dense<");
      print_body (self, value, FALSE);
    }
  mlattr_print_text (self, ">");
}

void
mlattr_print_dense_array (MlattrPrinter *self, MlattrDenseArrayAttr *array)
{
  Elements elements = { .data =
                            g_bytes_get_data (mlattr_dense_array_attr_get_raw_data (array), NULL) };
  gint64 count = mlattr_dense_array_attr_get_n_elements (array);

  mlattr_type_get_encoding (mlattr_dense_array_attr_get_element_type (array), &elements.encoding,
                            NULL);
  mlattr_print_text (self, "array<");
  mlattr_print (self, mlattr_dense_array_attr_get_element_type (array));
  mlattr_print_text (self, count > 0 ? ": " : "");
  print_rows (self, &elements, &count, 1, &(guint64){ 0 });
  mlattr_print_text (self, ">");
}

void
mlattr_print_blob (MlattrPrinter *self, MlattrDenseResourceElementsAttr *resource)
{
  guint32 alignment = mlattr_dense_resource_elements_attr_get_alignment (resource);
  g_autoptr (GBytes) header = g_bytes_new (&alignment, sizeof alignment);

  mlattr_print_text (self, "\"0x");
  mlattr_print_hex (self, header);
  mlattr_print_hex (self, mlattr_dense_resource_elements_attr_get_raw_data (resource));
  mlattr_print_text (self, "\"");
}

void
mlattr_print_resource_entry (MlattrPrinter *self,
                             MlattrDenseResourceElementsAttr *resource,
                             gboolean is_first,
                             gboolean is_last)
{
  mlattr_print_text (self, is_first ? "\n{-#\n  dialect_resources: {\n    builtin: {\n      "
                                    : ",\n      ");
  mlattr_print_key (self, mlattr_dense_resource_elements_attr_get_key (resource));
  mlattr_print_text (self, ": ");
  mlattr_print_blob (self, resource);
  mlattr_print_text (self, is_last ? "\n    }\n  }\n#-}\n" : "");
}
