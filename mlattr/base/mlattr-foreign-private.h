/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Names the format of a file that was given by mistake, in words that can follow "this is". Gives
 * NULL if the format is not known. */
const char *mlattr_name_foreign_format (GBytes *bytes);

/* Tells whether the file looks like weights or their index, in a format that mlattr reads or in
 * another. */
gboolean mlattr_may_hold_weights (GBytes *bytes);
