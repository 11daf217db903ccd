/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/mlattr-version.h>

/**
 * mlattr_get_major_version:
 *
 * Gets the first number of the version that the program runs with.
 *
 * Returns: the number
 *
 * Since: 0.2
 */
guint
mlattr_get_major_version (void)
{
  return MLATTR_MAJOR_VERSION;
}

/**
 * mlattr_get_minor_version:
 *
 * Gets the second number of the version that the program runs with.
 *
 * Returns: the number
 *
 * Since: 0.2
 */
guint
mlattr_get_minor_version (void)
{
  return MLATTR_MINOR_VERSION;
}

/**
 * mlattr_get_micro_version:
 *
 * Gets the third number of the version that the program runs with.
 *
 * Returns: the number
 *
 * Since: 0.2
 */
guint
mlattr_get_micro_version (void)
{
  return MLATTR_MICRO_VERSION;
}
