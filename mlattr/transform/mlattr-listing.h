/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

/**
 * MlattrListing:
 *
 * A program for people, as a #GListModel of #MlattrListingLine.
 *
 * Since: 0.3
 */
#define MLATTR_TYPE_LISTING (mlattr_listing_get_type ())
MLATTR_AVAILABLE_IN_0_3
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrListing, mlattr_listing, MLATTR, LISTING, GObject)

/**
 * MlattrListingLine:
 *
 * One operation of a #MlattrListing.
 *
 * Since: 0.3
 */
#define MLATTR_TYPE_LISTING_LINE (mlattr_listing_line_get_type ())
MLATTR_AVAILABLE_IN_0_3
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrListingLine,
                                mlattr_listing_line,
                                MLATTR,
                                LISTING_LINE,
                                GObject)

/**
 * MlattrListingFlags:
 * @MLATTR_LISTING_DEFAULT: none of these
 * @MLATTR_LISTING_ALL: give constants, lists and casts lines of their own, and shorten no type
 *
 * What a listing has.
 *
 * Since: 0.3
 */
typedef enum /*< flags >*/
{
  MLATTR_LISTING_DEFAULT = 0,
  MLATTR_LISTING_ALL = 1 << 0,
} MlattrListingFlags;

MLATTR_AVAILABLE_IN_0_3
MlattrListing *mlattr_document_list_operations (MlattrDocument *self,
                                                const char *const *selectors,
                                                const char *function,
                                                MlattrListingFlags flags,
                                                GError **error);

MLATTR_AVAILABLE_IN_0_3
guint mlattr_listing_get_n_lines (MlattrListing *self);
MLATTR_AVAILABLE_IN_0_3
MlattrListingLine *mlattr_listing_get_line (MlattrListing *self, guint position, GError **error);
MLATTR_AVAILABLE_IN_0_3
int mlattr_listing_find_operation (MlattrListing *self, guint id);
MLATTR_AVAILABLE_IN_0_3
guint *mlattr_listing_list_functions (MlattrListing *self, gsize *n_positions);

MLATTR_AVAILABLE_IN_0_3
guint mlattr_listing_line_get_position (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
guint mlattr_listing_line_get_id (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
int mlattr_listing_line_get_parent_id (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
guint mlattr_listing_line_get_depth (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
guint mlattr_listing_line_get_n_nested (MlattrListingLine *self);

MLATTR_AVAILABLE_IN_0_3
const char *mlattr_listing_line_get_name (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
const char *mlattr_listing_line_get_operator (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
const char *mlattr_listing_line_get_symbol (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
const char *mlattr_listing_line_get_function (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
const char *mlattr_listing_line_get_location (MlattrListingLine *self);

MLATTR_AVAILABLE_IN_0_3
guint mlattr_listing_line_get_n_operands (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
char *mlattr_listing_line_dup_operand (MlattrListingLine *self, guint index);
MLATTR_AVAILABLE_IN_0_3
char *mlattr_listing_line_dup_operand_type (MlattrListingLine *self, guint index);
MLATTR_AVAILABLE_IN_0_3
MlattrConstant *mlattr_listing_line_dup_operand_constant (MlattrListingLine *self, guint index);
MLATTR_AVAILABLE_IN_0_3
guint *
mlattr_listing_line_list_definitions (MlattrListingLine *self, guint index, gsize *n_positions);

MLATTR_AVAILABLE_IN_0_3
guint mlattr_listing_line_get_n_results (MlattrListingLine *self);
MLATTR_AVAILABLE_IN_0_3
char *mlattr_listing_line_dup_result_type (MlattrListingLine *self, guint index);
MLATTR_AVAILABLE_IN_0_3
guint *mlattr_listing_line_list_users (MlattrListingLine *self, gsize *n_positions);
MLATTR_AVAILABLE_IN_0_3
guint *
mlattr_listing_line_list_result_users (MlattrListingLine *self, guint index, gsize *n_positions);

MLATTR_AVAILABLE_IN_0_3
char *mlattr_listing_line_to_string (MlattrListingLine *self);

G_END_DECLS
