/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-permissions-private.h>

#include <errno.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <xxhash.h>

#define ACL_NAME "system.posix_acl_access"

/* The value of the ACL attribute is a version, then a tag, rights and an id for each entry. */
#define ACL_HEADER_SIZE 4
#define ACL_ENTRY_SIZE 8
#define ACL_TAG_MASK 0x10

/* Gives a hash that is equal for files whose group bits apply to the same people. The ACL's entries
 * from the mask on are left out, because they only repeat the mode. */
static guint64
identify_group (int fd, gid_t group)
{
  g_autofree guint8 *acl = g_malloc (XATTR_SIZE_MAX);
  gssize size = fgetxattr (fd, ACL_NAME, acl, XATTR_SIZE_MAX);
  guint64 hash = group;

  /* The first entry is the owner's. */
  for (gssize at = ACL_HEADER_SIZE + ACL_ENTRY_SIZE;
       at + ACL_ENTRY_SIZE <= size && acl[at] < ACL_TAG_MASK; at += ACL_ENTRY_SIZE)
    hash = XXH3_64bits_withSeed (acl + at, ACL_ENTRY_SIZE, hash);
  return hash << 1 | 1;
}

MlattrReadPermissions
mlattr_get_file_read_permissions (int fd)
{
  struct stat status;

  if (fstat (fd, &status) != 0)
    return (MlattrReadPermissions){ .is_limited = TRUE };
  if (!S_ISREG (status.st_mode) || (status.st_mode & S_IROTH))
    return (MlattrReadPermissions){ .is_limited = FALSE };
  if (!(status.st_mode & S_IRGRP))
    return (MlattrReadPermissions){ .is_limited = TRUE };
  return (MlattrReadPermissions){ .is_limited = TRUE, .group = identify_group (fd, status.st_gid) };
}

void
mlattr_read_permissions_narrow (MlattrReadPermissions *self, MlattrReadPermissions other)
{
  if (!self->is_limited)
    *self = other;
  else if (other.is_limited && other.group != self->group)
    self->group = 0;
}

static GQuark
get_read_permissions_quark (void)
{
  return g_quark_from_static_string ("mlattr-read-permissions");
}

G_LOCK_DEFINE_STATIC (read_permissions);

MlattrReadPermissions
mlattr_object_get_read_permissions (gpointer object)
{
  MlattrReadPermissions *kept = g_object_get_qdata (object, get_read_permissions_quark ());

  if (kept == NULL)
    return (MlattrReadPermissions){ .is_limited = FALSE };

  G_LOCK (read_permissions);
  MlattrReadPermissions read_permissions = *kept;
  G_UNLOCK (read_permissions);
  return read_permissions;
}

void
mlattr_object_narrow_read_permissions (gpointer object, MlattrReadPermissions read_permissions)
{
  if (!read_permissions.is_limited)
    return;

  G_LOCK (read_permissions);
  MlattrReadPermissions *kept = g_object_get_qdata (object, get_read_permissions_quark ());
  if (kept != NULL)
    mlattr_read_permissions_narrow (kept, read_permissions);
  else
    g_object_set_qdata_full (object, get_read_permissions_quark (),
                             g_memdup2 (&read_permissions, sizeof read_permissions), g_free);
  G_UNLOCK (read_permissions);
}

void
mlattr_object_inherit_read_permissions (gpointer object, gpointer source)
{
  if (object != NULL)
    mlattr_object_narrow_read_permissions (object, mlattr_object_get_read_permissions (source));
}

/* These attributes apply to the old contents alone, and the kernel drops them on a write too. */
static gboolean
is_tied_to_contents (const char *name)
{
  return g_strv_contains (
      (const char *[]){ "security.capability", "security.ima", "security.evm", NULL }, name);
}

/* Returns whether the ACL of @fd now equals that of @path. A failure to copy another attribute is
 * ignored, because the process may lack the right to. */
static gboolean
copy_attributes (int fd, const char *path)
{
  g_autofree char *names = g_malloc (XATTR_LIST_MAX);
  g_autofree char *value = g_malloc (XATTR_SIZE_MAX);
  gssize length = listxattr (path, names, XATTR_LIST_MAX);

  if (length < 0)
    return errno == ENOTSUP;

  /* The folder may have given the new file an ACL that the old one lacks. */
  gboolean has_same_acl = fremovexattr (fd, ACL_NAME) == 0 || errno == ENODATA || errno == ENOTSUP;

  for (const char *name = names; name < names + length; name += strlen (name) + 1)
    {
      if (is_tied_to_contents (name))
        continue;

      gssize size = getxattr (path, name, value, XATTR_SIZE_MAX);
      gboolean is_copied = size >= 0 && fsetxattr (fd, name, value, size, 0) == 0;

      if (g_str_equal (name, ACL_NAME))
        has_same_acl = is_copied;
    }
  return has_same_acl;
}

mode_t
mlattr_copy_permissions (int fd, const char *path, const struct stat *status)
{
  gboolean has_same_group =
      fchown (fd, status->st_uid, status->st_gid) == 0 || fchown (fd, -1, status->st_gid) == 0;
  gboolean has_same_acl = copy_attributes (fd, path);

  /* The rights of one group must not pass to another. */
  if (!has_same_group || !has_same_acl)
    return status->st_mode & (S_IRWXU | S_IRWXO);
  return status->st_mode & ACCESSPERMS;
}

gboolean
mlattr_set_mode_for_read_permissions (int fd, mode_t mode, MlattrReadPermissions read_permissions)
{
  struct stat status;

  if (fstat (fd, &status) != 0)
    return FALSE;

  if (read_permissions.is_limited && (mode & S_IROTH))
    mode &= ~S_IRWXO;
  if (read_permissions.is_limited && (mode & S_IRGRP)
      && identify_group (fd, status.st_gid) != read_permissions.group)
    mode &= ~S_IRWXG;

  /* Some file systems have no modes, and refuse to change them. */
  return mode == (status.st_mode & ACCESSPERMS) || fchmod (fd, mode) == 0;
}
