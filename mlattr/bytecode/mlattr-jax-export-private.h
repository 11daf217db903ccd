/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-sink-private.h>
#include <mlattr/ir/mlattr-pseudonyms-private.h>

/* These functions find and replace the module in the FlatBuffer that jax.export's serialize()
 * writes. */

gboolean mlattr_is_jax_export (GBytes *file);

/* Gives the module's bytecode, as a part of @file that begins at @offset. */
GBytes *mlattr_jax_export_get_module (GBytes *file, gsize *offset, GError **error);

/* Fails if the file also has a module for the gradient, which no edit would reach. */
gboolean mlattr_jax_export_check_editable (GBytes *file, GError **error);

/* Writes @file with another module, and with nothing of the old one. */
gboolean mlattr_jax_export_write (GBytes *file, GBytes *module, MlattrSink *sink, GError **error);

/* Gives a copy without the names of the function, of the keys and classes of its arguments and
 * results, and of its symbolic dimensions. The module stays as it is. Gives NULL if the file is damaged. */
GBytes *mlattr_jax_export_rename (GBytes *file, MlattrPseudonyms *pseudonyms);
