/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-float-format-private.h>

/* Rounds a number to three digits, so that it no longer tells which model it is from. A plain
 * mathematical number of @format, such as √2 or 1/255, comes back as it is. */
double mlattr_round_learned (double number, MlattrFloatFormat format);

/* Applies mlattr_round_learned() to @count floats in place, and returns whether one changed. */
gboolean mlattr_round_learned_floats (MlattrFloatFormat format, guint8 *data, gsize count);
