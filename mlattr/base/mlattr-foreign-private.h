/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* What a file that was given by mistake looks like, to follow "this is"; or NULL. */
const char *mlattr_name_foreign_format (GBytes *bytes);

/* Whether the file looks like weights or their index, in a format that mlattr reads or in another. */
gboolean mlattr_may_hold_weights (GBytes *bytes);
