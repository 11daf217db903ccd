/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

/**
 * SECTION:mlattr-error
 * @title: Errors
 * @short_description: What a file or a caller got wrong
 *
 * A message names the bad value, where it is and what was expected.
 */

/**
 * MLATTR_DATA_ERROR:
 *
 * The domain of #MlattrDataError. Failures of input and output are in %G_IO_ERROR.
 */
#define MLATTR_DATA_ERROR (mlattr_data_error_quark ())

/**
 * MlattrDataError:
 * @MLATTR_DATA_ERROR_INVALID: an argument breaks a rule of MLIR or of the call
 * @MLATTR_DATA_ERROR_SYNTAX: text cannot be parsed; the message gives line and column
 * @MLATTR_DATA_ERROR_DAMAGED: a binary file is cut or damaged; the message gives the byte offset
 * @MLATTR_DATA_ERROR_UNSUPPORTED: the input is sound, but mlattr cannot handle it faithfully
 * @MLATTR_DATA_ERROR_OUT_OF_RANGE: an index or a slice is out of bounds
 * @MLATTR_DATA_ERROR_NOT_FOUND: nothing has the given name
 * @MLATTR_DATA_ERROR_NO_DATA: a resource is declared without its data
 * @MLATTR_DATA_ERROR_INEXACT: a conversion would change a value
 * @MLATTR_DATA_ERROR_LIMIT: a size overflows, passes one of the limits or does not fit in memory
 * @MLATTR_DATA_ERROR_WOULD_LOSE: an output would overwrite weights that it lacks (Since: 0.2)
 *
 * What a file or a caller got wrong.
 */
typedef enum
{
  MLATTR_DATA_ERROR_INVALID,
  MLATTR_DATA_ERROR_SYNTAX,
  MLATTR_DATA_ERROR_DAMAGED,
  MLATTR_DATA_ERROR_UNSUPPORTED,
  MLATTR_DATA_ERROR_OUT_OF_RANGE,
  MLATTR_DATA_ERROR_NOT_FOUND,
  MLATTR_DATA_ERROR_NO_DATA,
  MLATTR_DATA_ERROR_INEXACT,
  MLATTR_DATA_ERROR_LIMIT,
  MLATTR_DATA_ERROR_WOULD_LOSE,
} MlattrDataError;

MLATTR_AVAILABLE_IN_ALL
GQuark mlattr_data_error_quark (void);

MLATTR_AVAILABLE_IN_ALL
char *mlattr_escape_text (const char *text);

G_END_DECLS
