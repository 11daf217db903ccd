/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-decoder-private.h>
#include <mlattr/text/mlattr-printer-private.h>

/* An entry printer turns the fields of a binary entry into the opaque value that its text would
 * parse to.
 *
 * A format is that text, from after the dialect's name, with a directive for each field:
 *
 *   %i  a signed number           %s  a string            %t  a type
 *   %u  an unsigned number        %b  a byte, as a bool   %a  an attribute
 *   %e  a size, or `?`            %f  a double            %o  the same, stored as an optional one
 *   %x  a shape, as in `2x?x`     %_  a skipped number    %n  the same without its mnemonic
 *   %{A B}  one of these words, by its position
 *
 * A capital letter is a count and that many fields, between commas. `%(…%)` is left out if its
 * first field is zero or empty, and `%,` is a comma unless it would follow a `<`. */
typedef struct
{
  MlattrDecoder *decoder;
  MlattrCursor *cursor;
  const char *dialect;
  MlattrSink text;

  /* If these are set, values stay parts of the result, and are not printed into its text. */
  GPtrArray *parts;
  GArray *offsets;
} MlattrEntryPrinter;

void mlattr_entry_printer_init (MlattrEntryPrinter *self,
                                MlattrDecoder *decoder,
                                MlattrCursor *cursor,
                                const char *dialect);
void mlattr_entry_printer_clear (MlattrEntryPrinter *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrEntryPrinter, mlattr_entry_printer_clear)

/* Makes the result a template (see mlattr_opaque_new_template()). */
void mlattr_entry_printer_keep_parts (MlattrEntryPrinter *self);

void mlattr_entry_printer_add (MlattrEntryPrinter *self, const char *format);

/* These write what the caller has read. @value may be NULL after a failure. */
void mlattr_entry_printer_add_value (MlattrEntryPrinter *self, gpointer value);
void mlattr_entry_printer_add_double (MlattrEntryPrinter *self, double number);

/* Adds the body of @attribute, which must be of the same dialect, with or without its mnemonic. */
void mlattr_entry_printer_add_nested (MlattrEntryPrinter *self,
                                      gpointer attribute,
                                      gboolean keeps_mnemonic);

/* Gives a new MlattrOpaqueType or MlattrOpaqueAttr, as @class says; or NULL with the cursor's
 * error. */
gpointer mlattr_entry_printer_finish (MlattrEntryPrinter *self, GType class);

/* Adds @format and finishes. If @format is NULL, this gives the NULL that means an unknown code. */
gpointer
mlattr_entry_printer_finish_with (MlattrEntryPrinter *self, const char *format, GType class);

/* Tells whether the next field is zero or an empty list, and skips it if so. */
gboolean mlattr_skip_if_zero (MlattrCursor *cursor);

/* Gives the format for @code in an array that is indexed by code, or NULL. */
#define MLATTR_FIND_FORMAT(formats, code) ((code) < G_N_ELEMENTS (formats) ? (formats)[code] : NULL)

/* StableHLO shares these enums with VHLO and CHLO. */
#define MLATTR_COMPARISON_DIRECTIONS "%{EQ NE GE GT LE LT}"
#define MLATTR_COMPARISON_TYPES "%{NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED}"
#define MLATTR_FFT_TYPES "%{FFT IFFT RFFT IRFFT}"
#define MLATTR_PRECISIONS "%{DEFAULT HIGH HIGHEST}"
#define MLATTR_RNG_ALGORITHMS "%{DEFAULT THREE_FRY PHILOX}"
#define MLATTR_RNG_DISTRIBUTIONS "%{ UNIFORM NORMAL}" /* there is no 0 */
#define MLATTR_TRANSPOSES "%{TRANSPOSE_INVALID NO_TRANSPOSE TRANSPOSE ADJOINT}"
#define MLATTR_ACCURACY_MODES "%{DEFAULT HIGHEST TOLERANCE}"
