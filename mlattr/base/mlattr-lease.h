/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_2
GBytes *mlattr_lease_file (const char *filename, GError **error);

G_END_DECLS
