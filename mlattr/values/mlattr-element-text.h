/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-attribute.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
char *mlattr_format_element (MlattrAttribute *element);

G_END_DECLS
