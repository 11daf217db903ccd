/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* This says what a string in a program is for. */
typedef enum
{
  /* The operation may depend on it, as on a padding's "SAME". */
  MLATTR_STRING_UNKNOWN,
  /* An author chose it, and any other would do if all its uses changed with it. */
  MLATTR_STRING_NAME,
  /* It looks like a name or a path, but something outside the file refers to it. */
  MLATTR_STRING_EXTERNAL,
  /* It is one of a dialect's own words, as the name of an operation is. */
  MLATTR_STRING_KEYWORD,
} MlattrStringRole;

/* Gives the role of the strings in an operation's attribute. The attribute is empty where custom
 * syntax does not spell it. It may also be the name of a dialect's attribute or type, with its `#` or
 * `!`. */
MlattrStringRole mlattr_get_string_role (const char *operation,
                                         gsize operation_length,
                                         const char *attribute,
                                         gsize attribute_length);

/* Tells whether the text is the path of a file or of a layer, or has a file's path in it. */
gboolean mlattr_has_path (const char *text, gsize length);
