/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

/**
 * MlattrInfo:
 *
 * What a model is: its format, functions, operations and weights.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_INFO (mlattr_info_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrInfo, mlattr_info, MLATTR, INFO, GObject)

MLATTR_AVAILABLE_IN_0_2
MlattrInfo *mlattr_document_get_info (MlattrDocument *self);

MLATTR_AVAILABLE_IN_0_2
MlattrFileFormat mlattr_info_get_format (MlattrInfo *self);
MLATTR_AVAILABLE_IN_0_2
int mlattr_info_get_version (MlattrInfo *self);
MLATTR_AVAILABLE_IN_0_2
const char *mlattr_info_get_producer (MlattrInfo *self);

MLATTR_AVAILABLE_IN_0_2
guint mlattr_info_get_n_functions (MlattrInfo *self);
MLATTR_AVAILABLE_IN_0_2
const char *mlattr_info_get_function_name (MlattrInfo *self, guint index);
MLATTR_AVAILABLE_IN_0_2
MlattrType *mlattr_info_get_function_type (MlattrInfo *self, guint index);

MLATTR_AVAILABLE_IN_0_2
char **mlattr_info_list_dialects (MlattrInfo *self);
MLATTR_AVAILABLE_IN_0_2
char **mlattr_info_list_operations (MlattrInfo *self);
MLATTR_AVAILABLE_IN_0_2
guint mlattr_info_count_dialect (MlattrInfo *self, const char *dialect);
MLATTR_AVAILABLE_IN_0_2
guint mlattr_info_count_operations (MlattrInfo *self, const char *name);
MLATTR_AVAILABLE_IN_0_3
char **mlattr_info_list_operators (MlattrInfo *self);
MLATTR_AVAILABLE_IN_0_3
guint mlattr_info_count_operator (MlattrInfo *self, const char *name);
MLATTR_AVAILABLE_IN_0_3
char **mlattr_info_list_reaches (MlattrInfo *self);
MLATTR_AVAILABLE_IN_0_3
guint mlattr_info_count_reaches (MlattrInfo *self, const char *name);

MLATTR_AVAILABLE_IN_0_2
MlattrType **mlattr_info_get_element_types (MlattrInfo *self, gsize *n_types);
MLATTR_AVAILABLE_IN_0_2
guint mlattr_info_count_weights (MlattrInfo *self, MlattrType *element_type);
MLATTR_AVAILABLE_IN_0_2
guint64 mlattr_info_count_elements (MlattrInfo *self, MlattrType *element_type);
MLATTR_AVAILABLE_IN_0_2
guint64 mlattr_info_count_bytes (MlattrInfo *self, MlattrType *element_type);

G_END_DECLS
