/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-parser-private.h>

/* An IREE program refers to data in an archive by a parameter name:
 * `#flow.parameter.named<"scope"::"key", {offset = 8, length = 16}>`. */
typedef struct
{
  MlattrStringAttr *scope; /* empty if it has none; both are UTF-8 without a NUL */
  MlattrStringAttr *key;
  gboolean is_lowered; /* to the dialect `stream` */

  /* `is_part` is set if an offset or a length is given, so that the name may mean less than the
   * whole entry. */
  gboolean is_part;
  guint64 offset;
  gint64 length; /* or -1 */
} MlattrParameterName;

void mlattr_parameter_name_clear (MlattrParameterName *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrParameterName, mlattr_parameter_name_clear)

gboolean mlattr_parse_parameter_name (MlattrParser *parser,
                                      const MlattrLiteral *literal,
                                      MlattrParameterName *reference);

/* Prints the name without a type, and as a reference to the whole entry. */
void mlattr_print_parameter_name (MlattrPrinter *printer, const MlattrParameterName *reference);
