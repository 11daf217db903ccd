/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-location.h>

/* Appends what a person would call the place: a name such as `jit(f)/layer_1/dot_general`, or
 * `model.py:12:4`. An unknown location adds nothing. The text is not escaped. */
void mlattr_summarize_location (MlattrLocation *location, GString *text);
