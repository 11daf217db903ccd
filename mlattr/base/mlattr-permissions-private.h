/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

/* Who may read some data, besides its owner. All zeros means everyone. */
typedef struct
{
  gboolean is_limited;
  guint64 group; /* stands for a file's group and ACL together; 0 if they may not read */
} MlattrReadPermissions;

/* That of a regular file; a pipe or a device has no say. */
MlattrReadPermissions mlattr_get_file_read_permissions (int fd);

/* Leaves those who are in both. */
void mlattr_read_permissions_narrow (MlattrReadPermissions *self, MlattrReadPermissions other);

/* An object that holds a file's data carries its read permissions, and passes it to what is made of it. */
MlattrReadPermissions mlattr_object_get_read_permissions (gpointer object);
void mlattr_object_narrow_read_permissions (gpointer object,
                                            MlattrReadPermissions read_permissions);
void mlattr_object_inherit_read_permissions (gpointer object, gpointer source);

/* Gives a new file the owner, group, ACL and extended attributes of the one at @path, as far as it
 * can, and returns the mode that suits the outcome. */
mode_t mlattr_copy_permissions (int fd, const char *path, const struct stat *status);

/* Sets @mode, less what would let others than @read_permissions read. Leaves a failure's cause in errno. */
gboolean
mlattr_set_mode_for_read_permissions (int fd, mode_t mode, MlattrReadPermissions read_permissions);
