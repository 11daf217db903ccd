/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

/* Who may read some data, besides its owner. All zeros means everyone. */
typedef struct
{
  gboolean is_limited;
  guint64 group; /* stands for a file's group and ACL together; 0 if they may not read */
} MlattrAudience;

/* That of a regular file; a pipe or a device has no say. */
MlattrAudience mlattr_get_file_audience (int fd);

/* Leaves those who are in both. */
void mlattr_audience_narrow (MlattrAudience *self, MlattrAudience other);

/* An object that holds a file's data carries its audience, and passes it to what is made of it. */
MlattrAudience mlattr_object_get_audience (gpointer object);
void mlattr_object_narrow_audience (gpointer object, MlattrAudience audience);
void mlattr_object_inherit_audience (gpointer object, gpointer source);

/* Gives a new file the owner, group, ACL and extended attributes of the one at @path, as far as it
 * can, and returns the mode that suits the outcome. */
mode_t mlattr_copy_permissions (int fd, const char *path, const struct stat *status);

/* Sets @mode, less what would let others than @audience read. Leaves a failure's cause in errno. */
gboolean mlattr_set_mode_for_audience (int fd, mode_t mode, MlattrAudience audience);
