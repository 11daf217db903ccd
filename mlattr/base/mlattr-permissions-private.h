/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

/* Read permissions say who may read some data, besides its owner. A zeroed struct means
 * everyone. */
typedef struct
{
  gboolean is_limited;
  guint64 group; /* stands for a file's group and ACL together; 0 if they may not read */
} MlattrReadPermissions;

/* Gives the read permissions of a regular file. A pipe or a device sets no limit. */
MlattrReadPermissions mlattr_get_file_read_permissions (int fd);

/* Narrows @self to the readers that @other allows too. */
void mlattr_read_permissions_narrow (MlattrReadPermissions *self, MlattrReadPermissions other);

/* An object that holds a file's data has the file's read permissions, and objects that are made
 * from it inherit them. A NULL @object, which a failure leaves, inherits nothing. */
MlattrReadPermissions mlattr_object_get_read_permissions (gpointer object);
void mlattr_object_narrow_read_permissions (gpointer object,
                                            MlattrReadPermissions read_permissions);
void mlattr_object_inherit_read_permissions (gpointer object, gpointer source);

/* Copies the owner, group, ACL and extended attributes of the file at @path to @fd, as far as it
 * can. Returns the mode for @fd, which lacks the group's rights if group or ACL were not copied. */
mode_t mlattr_copy_permissions (int fd, const char *path, const struct stat *status);

/* Sets @mode on @fd, without the bits that would let in more readers than @read_permissions allows.
 * Leaves the cause of a failure in errno. */
gboolean
mlattr_set_mode_for_read_permissions (int fd, mode_t mode, MlattrReadPermissions read_permissions);
