/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-permissions-private.h>

/* An origin tells which file some memory came from. Origins are looked up by address, because
 * readers take plain GBytes and slice them freely. */

/* Takes @bytes, which came from @fd, and returns the same bytes with their origin known for as long
 * as they live. @mapped_path is the file's name if they map all of it, and otherwise NULL. */
GBytes *mlattr_bytes_note_origin (GBytes *bytes, int fd, const char *mapped_path);

/* Gives the read permissions of the file that the bytes came from. Everyone may read other
 * bytes. */
MlattrReadPermissions mlattr_bytes_get_read_permissions (GBytes *bytes);

/* Gives the absolute path of the file that the bytes lie in, or NULL. It lives as long as they
 * do. */
const char *mlattr_bytes_get_path (GBytes *bytes);

/* Opens the file that is mapped at @data and tells where in it that is. Returns -1 if there is
 * none, or if its name means another file by now. */
int mlattr_open_origin (gconstpointer data, goffset *offset);
