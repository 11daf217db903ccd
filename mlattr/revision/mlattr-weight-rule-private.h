/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* This is the one rule for what is a weight. It judges the constant after @edit, which may be
 * NULL. */
gboolean mlattr_is_weight (MlattrSource *source, guint index, const MlattrEdit *edit);
