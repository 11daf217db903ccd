/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-sink-private.h>
#include <mlattr/values/affine/mlattr-affine-expr.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-dense-array-attr.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/attributes/mlattr-elements-attr.h>
#include <mlattr/values/attributes/mlattr-location.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* These come before the hex of properties, or of an entry, that mlattr cannot read. */
#define MLATTR_UNREAD_MARK "unread<\"0x"
#define MLATTR_ENCODED_MARK "encoded \"0x"

/* The printer writes values as MLIR 22 prints them. */
typedef struct _MlattrPrinter MlattrPrinter;

struct _MlattrPrinter
{
  MlattrSink *sink;
  guint64 limit;        /* if not 0, printing may stop once this many bytes are out */
  GHashTable *distinct; /* MlattrDistinctAttr → its number; made on first need */

  /* If `elides` is set, a tensor of more than `max_elements` that is no splat is printed without
   * its data. */
  gboolean elides;
  guint64 max_elements;

  /* This optional hook is called for each value. It may write an alias instead of the value, and
   * then returns TRUE. */
  gboolean (*substitute) (MlattrPrinter *self, gpointer value);
};

void mlattr_printer_clear (MlattrPrinter *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrPrinter, mlattr_printer_clear)

static inline void
mlattr_print_text (MlattrPrinter *self, const char *text)
{
  mlattr_sink_write_string (self->sink, text);
}

static inline gboolean
mlattr_printer_is_done (MlattrPrinter *self)
{
  return mlattr_sink_has_failed (self->sink)
         || (self->limit != 0 && mlattr_sink_get_position (self->sink) > self->limit);
}

/* Prints any type, attribute or affine expression. */
void mlattr_print (MlattrPrinter *self, gpointer value);

/* Prints a value like mlattr_print(), but calls `substitute` only for its parts. */
void mlattr_print_definition (MlattrPrinter *self, gpointer value);

/* Prints values with commas between them. */
void mlattr_print_list (MlattrPrinter *self, gconstpointer values, gsize n_values);
void mlattr_print_result_types (MlattrPrinter *self, MlattrType **types, gsize n_types);

/* These print a string in quotes. mlattr_print_key() leaves the quotes out for a word. */
void mlattr_print_quoted (MlattrPrinter *self, const guint8 *data, gsize size);
void mlattr_print_string (MlattrPrinter *self, MlattrStringAttr *string);
void mlattr_print_key (MlattrPrinter *self, MlattrStringAttr *key);
void mlattr_print_extent (MlattrPrinter *self, gint64 extent);

/* Prints `name = value`, or the name alone for a unit value. */
void mlattr_print_entry (MlattrPrinter *self, MlattrStringAttr *name, MlattrAttribute *value);

gboolean mlattr_printer_would_elide (MlattrPrinter *self, MlattrElementsAttr *value);

/* Prints a tensor literal, such as `dense<[1, 2]>`, without its type. */
void mlattr_print_literal (MlattrPrinter *self, MlattrElementsAttr *value);

/* A bare tensor is dense data that is printed without making an attribute of it. Its numbers fill
 * whole bytes, and `data` has either one element or all of them. */
typedef struct
{
  MlattrShapedType *type;
  const guint8 *data;
  gsize size;
} MlattrBareTensor;

/* Prints the tensor with its type, as mlattr_print() would print the attribute. */
void mlattr_print_bare_tensor (MlattrPrinter *self, const MlattrBareTensor *tensor);

void mlattr_print_dense_array (MlattrPrinter *self, MlattrDenseArrayAttr *array);
void mlattr_print_hex (MlattrPrinter *self, GBytes *data);

/* The first prints the quoted data of a resource. The second prints its whole entry in a
 * `{-# … #-}` section, which it opens if @is_first and closes if @is_last. */
void mlattr_print_blob (MlattrPrinter *self, MlattrDenseResourceElementsAttr *resource);
void mlattr_print_resource_entry (MlattrPrinter *self,
                                  MlattrDenseResourceElementsAttr *resource,
                                  gboolean is_first,
                                  gboolean is_last);

void mlattr_print_affine_expr (MlattrPrinter *self, MlattrAffineExpr *expression);
void mlattr_print_affine_map (MlattrPrinter *self, gpointer map);
void mlattr_print_integer_set (MlattrPrinter *self, gpointer set);

/* Prints what stands inside `loc(…)`. */
void mlattr_print_bare_location (MlattrPrinter *self, gpointer location);

typedef struct
{
  guint line;
  guint column;
  guint end_line;
  guint end_column;
} MlattrFileRange;

/* Prints the lines and columns that follow the name of the file in a location. */
void mlattr_print_file_range (MlattrPrinter *self, const MlattrFileRange *range);
