/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-storage.h>

/**
 * SECTION:mlattr-storage
 * @title: Formats and storage
 * @short_description: The forms of a file, and of a constant in it
 *
 * A model is text or bytecode, and each of its constants has one #MlattrStorage.
 */

/**
 * mlattr_storage_to_string:
 * @storage: a storage
 *
 * Gets the word for a storage: `inline`, `splat`, `sparse`, `resource`, `no data` or `parameter`.
 *
 * Returns: the word
 */
const char *
mlattr_storage_to_string (MlattrStorage storage)
{
  static const char *const words[] = { "inline",   "splat",   "sparse",
                                       "resource", "no data", "parameter" };

  g_return_val_if_fail (storage < G_N_ELEMENTS (words), NULL);

  return words[storage];
}
