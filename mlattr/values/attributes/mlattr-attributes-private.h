/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-integer-private.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/attributes/mlattr-string-attrs.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* Fails unless a literal of this value suits the integer or index type. A signless integer takes
 * both readings: 255 : i8 is -1 : i8. */
gboolean mlattr_check_integer_literal (MlattrType *type, const mpz_t value, GError **error);
MlattrIntegerAttr *
mlattr_integer_attr_new_from_mpz (MlattrType *type, const mpz_t value, GError **error);
void mlattr_integer_attr_get_mpz (MlattrIntegerAttr *self, mpz_t value);

/* Makes a string of @type that shares the bytes of @self. */
MlattrStringAttr *
mlattr_string_attr_with_type (MlattrStringAttr *self, MlattrType *type, GError **error);

/* Orders strings by their bytes. */
int mlattr_string_attr_compare (MlattrStringAttr *a, MlattrStringAttr *b);

/* Fails unless each item is a string without a type. An empty one fails too, unless
 * @may_be_empty. */
gboolean mlattr_check_plain_strings (MlattrStringAttr **strings,
                                     gsize n_strings,
                                     gboolean may_be_empty,
                                     GError **error);
