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

/* What stands in the text before the hex of a blob of properties, or of an entry, that is unread. */
#define MLATTR_UNREAD_MARK "unread<\"0x"
#define MLATTR_ENCODED_MARK "encoded \"0x"

/* Writes values as MLIR 22 prints them. */
typedef struct _MlattrPrinter MlattrPrinter;

struct _MlattrPrinter
{
  MlattrSink *sink;
  guint64 limit;        /* if not 0, printing may stop once this many bytes are out */
  GHashTable *distinct; /* MlattrDistinctAttr → its number; made on first need */

  /* If set, a tensor of more than `max_elements` that is no splat goes without its data. */
  gboolean elides;
  guint64 max_elements;

  /* Optional. Called for each value; it may write an alias instead, and then returns TRUE. */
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

/* Any type, attribute or affine expression. */
void mlattr_print (MlattrPrinter *self, gpointer value);

/* The same, without asking for a substitute for the value itself. */
void mlattr_print_definition (MlattrPrinter *self, gpointer value);

/* Values between commas. */
void mlattr_print_list (MlattrPrinter *self, gconstpointer values, gsize n_values);
void mlattr_print_result_types (MlattrPrinter *self, MlattrType **types, gsize n_types);

/* A string in quotes, and one that has quotes only if it is not a word. */
void mlattr_print_quoted (MlattrPrinter *self, const guint8 *data, gsize size);
void mlattr_print_string (MlattrPrinter *self, MlattrStringAttr *string);
void mlattr_print_key (MlattrPrinter *self, MlattrStringAttr *key);
void mlattr_print_extent (MlattrPrinter *self, gint64 extent);

/* `name = value`, or the name alone for a unit value. */
void mlattr_print_entry (MlattrPrinter *self, MlattrStringAttr *name, MlattrAttribute *value);

gboolean mlattr_printer_would_elide (MlattrPrinter *self, MlattrElementsAttr *value);

/* A tensor literal, such as `dense<[1, 2]>`, without its type. */
void mlattr_print_literal (MlattrPrinter *self, MlattrElementsAttr *value);

/* A dense tensor that is not made a value. Its numbers are whole bytes, and are one or all. */
typedef struct
{
  MlattrShapedType *type;
  const guint8 *data;
  gsize size;
} MlattrBareTensor;

/* As mlattr_print() would write the attribute, with its type. */
void mlattr_print_bare_tensor (MlattrPrinter *self, const MlattrBareTensor *tensor);

void mlattr_print_dense_array (MlattrPrinter *self, MlattrDenseArrayAttr *array);
void mlattr_print_hex (MlattrPrinter *self, GBytes *data);

/* The quoted data of a resource; and its entry in a `{-# … #-}` section, which the first opens and
 * the last closes. */
void mlattr_print_blob (MlattrPrinter *self, MlattrDenseResourceElementsAttr *resource);
void mlattr_print_resource_entry (MlattrPrinter *self,
                                  MlattrDenseResourceElementsAttr *resource,
                                  gboolean is_first,
                                  gboolean is_last);

void mlattr_print_affine_expr (MlattrPrinter *self, MlattrAffineExpr *expression);
void mlattr_print_affine_map (MlattrPrinter *self, gpointer map);
void mlattr_print_integer_set (MlattrPrinter *self, gpointer set);

/* What stands inside `loc(…)`. */
void mlattr_print_bare_location (MlattrPrinter *self, gpointer location);

typedef struct
{
  guint line;
  guint column;
  guint end_line;
  guint end_column;
} MlattrFileRange;

/* What follows the name of the file in a location. */
void mlattr_print_file_range (MlattrPrinter *self, const MlattrFileRange *range);
