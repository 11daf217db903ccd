/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_map_file (const char *filename, GError **error);
MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_read_file (GFile *file, GCancellable *cancellable, GError **error);
MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_read_stream (GInputStream *stream, GCancellable *cancellable, GError **error);

G_END_DECLS
