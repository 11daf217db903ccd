/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-string-attrs.h>
#include <mlattr/values/mlattr-immutable-private.h>
#include <mlattr/values/mlattr-opaque.h>

/* These wrap bytecode entries in a dialect's own encoding, which are valid only in their file. */
MlattrOpaqueType *
mlattr_opaque_type_new_encoded (MlattrStringAttr *dialect, GBytes *entry, GError **error);
MlattrOpaqueAttr *
mlattr_opaque_attr_new_encoded (MlattrStringAttr *dialect, GBytes *entry, GError **error);

/* A template is an opaque type or attribute, as @class says, that prints as @body with each of
 * @parts inserted at its offset, a gint64. It can only be printed. */
#define MLATTR_FIRST_TEMPLATE_PART 2
gpointer mlattr_opaque_new_template (GType class,
                                     const char *dialect,
                                     GBytes *body,
                                     GPtrArray *parts,
                                     GArray *offsets,
                                     GError **error);

/* Gives the length of the `<…>` that starts at @text, by MLIR's rule for the body of a dialect's
 * type or attribute. Gives 0 if its brackets or strings do not close properly before @end. */
gsize mlattr_measure_opaque_body (const char *text, const char *end);
