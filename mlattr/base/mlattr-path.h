/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_3
GFile *mlattr_file_new_for_path (const char *path, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_check_output (const char *output, const char *const *inputs, GError **error);

G_END_DECLS
