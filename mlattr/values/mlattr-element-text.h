/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-attribute.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_1_0
char *mlattr_format_element (MlattrAttribute *element);

G_END_DECLS
