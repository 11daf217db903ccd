/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* The one rule for what is a weight, for a constant as the file has it or as @edit leaves it. @edit may
 * be NULL. */
gboolean mlattr_is_weight (MlattrSource *source, guint index, const MlattrEdit *edit);
