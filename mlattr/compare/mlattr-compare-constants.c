/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-comparer-private.h>

#include <mlattr/analysis/mlattr-difference-private.h>
#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/document/mlattr-constant-quantization.h>
#include <mlattr/document/mlattr-document-parameters.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/types/mlattr-types-private.h>

typedef struct
{
  MlattrComparer *comparer;
  MlattrConstant *before;
  MlattrConstant *after;
} ConstantPair;

/* Takes ownership of @detail. */
static MlattrChange *
add_change (const ConstantPair *self, MlattrChangeKind kind, char *detail)
{
  const char *name = mlattr_constant_get_name (self->before ?: self->after);
  const char *new_name = mlattr_constant_get_name (self->after ?: self->before);
  char *subject = g_str_equal (name, new_name) ? g_strdup (name)
                                               : g_strdup_printf ("%s (now %s)", name, new_name);
  MlattrChange *change = mlattr_change_new (kind, subject, detail);

  g_set_object (&change->before, self->before);
  g_set_object (&change->after, self->after);
  g_ptr_array_add (self->comparer->changes, change);
  return change;
}

static char *
describe_type (gpointer type)
{
  return type != NULL ? mlattr_describe (type) : g_strdup ("?");
}

/* Returns whether it has added a change. */
static gboolean
compare_types (const ConstantPair *self, gpointer before, gpointer after)
{
  if (mlattr_digest_value (&self->comparer->digests, before)
      == mlattr_digest_value (&self->comparer->digests, after))
    return FALSE;

  add_change (self, MLATTR_CHANGE_KIND_CHANGED, mlattr_describe_value_change (before, after));
  return TRUE;
}

static gboolean
takes_tolerance (MlattrConstant *constant)
{
  MlattrType *type =
      mlattr_shaped_type_get_element_type (mlattr_constant_get_value_type (constant));
  MlattrEncoding encoding;

  if (mlattr_type_get_encoding (type, &encoding, NULL) && encoding.kind == MLATTR_NUMBER_FLOAT)
    return TRUE;
  return mlattr_constant_is_weight (constant);
}

/* Returns NULL if the constant is not quantized, or if its shape does not fit its scales. */
static MlattrElementsAttr *
dup_real_values (MlattrConstant *constant)
{
  g_autoptr (MlattrView) view = mlattr_constant_dequantize (constant, NULL);

  if (view == NULL)
    return NULL;
  return (MlattrElementsAttr *) mlattr_dense_elements_attr_new_from_view (view, NULL, NULL);
}

static gboolean
is_quantized (const ConstantPair *self)
{
  return mlattr_constant_get_quantization (self->before) != NULL
         && mlattr_constant_get_quantization (self->after) != NULL;
}

/* The stored integers decide whether anything differs, since two of them may round to one real
 * value. The size of the difference is measured on the real values if both constants have them, and
 * @real_a is then set to those of the first. */
static gboolean
measure_quantized (const ConstantPair *self,
                   MlattrElementsAttr *a,
                   MlattrElementsAttr *b,
                   MlattrDifference *difference,
                   MlattrElementsAttr **real_a,
                   GError **error)
{
  MlattrDifference stored = { 0 };

  if (!mlattr_difference_measure (&stored, a, b, self->comparer->cancellable, error))
    return FALSE;
  if (stored.count == 0)
    return TRUE;

  g_autoptr (MlattrElementsAttr) real_b = dup_real_values (self->after);
  *real_a = dup_real_values (self->before);
  if (*real_a == NULL || real_b == NULL
      || !mlattr_equal (mlattr_elements_attr_get_shaped_type (*real_a),
                        mlattr_elements_attr_get_shaped_type (real_b)))
    {
      g_clear_object (real_a);
      *difference = stored;
      return TRUE;
    }

  if (!mlattr_difference_measure (difference, *real_a, real_b, self->comparer->cancellable, error))
    return FALSE;
  if (difference->relative_tolerance == 0 && difference->absolute_tolerance == 0)
    difference->count = MAX (difference->count, stored.count);
  return TRUE;
}

static gboolean
compare_elements (const ConstantPair *self,
                  MlattrElementsAttr *a,
                  MlattrElementsAttr *b,
                  GError **error)
{
  MlattrDifference difference = { 0 };
  g_autoptr (MlattrElementsAttr) real_a = NULL;

  if (takes_tolerance (self->before))
    {
      difference.relative_tolerance = self->comparer->relative_tolerance;
      difference.absolute_tolerance = self->comparer->absolute_tolerance;
    }

  gboolean is_measured =
      is_quantized (self)
          ? measure_quantized (self, a, b, &difference, &real_a, error)
          : mlattr_difference_measure (&difference, a, b, self->comparer->cancellable, error);
  if (!is_measured)
    return FALSE;

  self->comparer->n_tolerated += difference.count == 0 && difference.n_tolerated > 0;
  if (difference.count == 0)
    return TRUE;

  char largest[G_ASCII_DTOSTR_BUF_SIZE];
  MlattrChange *change = add_change (
      self, MLATTR_CHANGE_KIND_CHANGED,
      g_strdup_printf ("%" G_GUINT64_FORMAT " of %" G_GINT64_FORMAT
                       " elements differ, largest error %s%s",
                       difference.count, mlattr_elements_attr_get_n_elements (a),
                       g_ascii_formatd (largest, sizeof largest, "%.6g", difference.largest),
                       real_a != NULL ? " in real values" : ""));
  change->n_different = difference.count;
  change->largest_error = difference.largest;
  change->relative_error = mlattr_difference_get_relative_error (&difference, real_a ?: a);
  return TRUE;
}

/* mlattr cannot split a blob into elements if the element type is a dialect's own. */
static gboolean
is_opaque_blob (MlattrElementsAttr *value)
{
  MlattrType *type =
      mlattr_shaped_type_get_element_type (mlattr_elements_attr_get_shaped_type (value));

  return mlattr_kind (value) == MLATTR_KIND_DENSE_RESOURCE_ELEMENTS_ATTR
         && mlattr_kind (type) == MLATTR_KIND_OPAQUE_TYPE;
}

static gboolean
compare_data (const ConstantPair *self, GError **error)
{
  g_autoptr (MlattrElementsAttr) a = mlattr_constant_get_value (self->before, error);
  if (a == NULL)
    return FALSE;

  g_autoptr (MlattrElementsAttr) b = mlattr_constant_get_value (self->after, error);
  if (b == NULL)
    return FALSE;

  if (!is_opaque_blob (a) || !is_opaque_blob (b))
    return compare_elements (self, a, b, error);

  if (!g_bytes_equal (mlattr_fields (a)->bytes, mlattr_fields (b)->bytes))
    add_change (self, MLATTR_CHANGE_KIND_CHANGED, g_strdup ("its data differs"));
  return TRUE;
}

/* Returns the scope and key of a parameter, or NULL for any other constant. */
static char *
describe_reference (MlattrConstant *constant)
{
  g_autofree char *scope = mlattr_constant_dup_scope (constant);
  g_autofree char *key = mlattr_constant_dup_key (constant);

  if (key == NULL)
    return NULL;

  g_autofree char *text = g_strdup_printf ("\"%s\"::\"%s\"", scope, key);
  return mlattr_escape_text (text);
}

static void
compare_without_data (const ConstantPair *self)
{
  g_autofree char *before = describe_reference (self->before);
  g_autofree char *after = describe_reference (self->after);

  if (g_strcmp0 (before, after) == 0)
    self->comparer->n_without_data++;
  else
    add_change (self, MLATTR_CHANGE_KIND_CHANGED,
                g_strdup_printf ("refers to %s, not to %s", after != NULL ? after : "no parameter",
                                 before != NULL ? before : "no parameter"));
}

/* Fails if either constant cannot be read. */
static gboolean
compare_pair (const ConstantPair *self, GError **error)
{
  if (!mlattr_constant_check (self->before, error) || !mlattr_constant_check (self->after, error))
    return FALSE;
  if (compare_types (self, mlattr_constant_get_value_type (self->before),
                     mlattr_constant_get_value_type (self->after)))
    return TRUE;

  /* The scales may come from a constant's owner, so they are compared only if both owners are
   * known. */
  if (mlattr_constant_get_owner (self->before) != NULL
      && mlattr_constant_get_owner (self->after) != NULL)
    compare_types (self, mlattr_constant_get_quantization (self->before),
                   mlattr_constant_get_quantization (self->after));

  if (mlattr_constant_has_data (self->before) && mlattr_constant_has_data (self->after))
    return compare_data (self, error);

  if (mlattr_constant_has_data (self->before) || mlattr_constant_has_data (self->after))
    add_change (
        self, MLATTR_CHANGE_KIND_CHANGED,
        g_strdup (mlattr_constant_has_data (self->before) ? "lost its data" : "gained data"));
  else
    compare_without_data (self);
  return TRUE;
}

static MlattrConstant *
dup_constant (const MlattrComparedFile *file, guint index)
{
  return index != MLATTR_NO_INDEX ? mlattr_document_get_constant (file->document, index, NULL)
                                  : NULL;
}

gboolean
mlattr_comparer_compare_constants (MlattrComparer *self, MlattrIdPair pair, GError **error)
{
  g_autoptr (MlattrConstant) before = dup_constant (&self->a, pair.a);
  g_autoptr (MlattrConstant) after = dup_constant (&self->b, pair.b);
  ConstantPair constants = { .comparer = self, .before = before, .after = after };
  g_autoptr (GError) failure = NULL;

  self->n_constants++;
  if (before == NULL || after == NULL)
    add_change (&constants, before == NULL ? MLATTR_CHANGE_KIND_ADDED : MLATTR_CHANGE_KIND_REMOVED,
                describe_type (mlattr_constant_get_value_type (before ?: after)));
  else if (!compare_pair (&constants, &failure))
    add_change (&constants, MLATTR_CHANGE_KIND_UNKNOWN, g_strdup (failure->message));
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
