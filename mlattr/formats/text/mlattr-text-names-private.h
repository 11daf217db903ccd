/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/formats/text/mlattr-text-source-private.h>

/* Offers the names that stand around a literal: a symbol, a variable and a location. @seen starts
 * empty and remembers what was read, since many literals may share one long name. */
void mlattr_text_source_offer_names (MlattrTextSource *self,
                                     const MlattrLiteral *literal,
                                     GHashTable *seen,
                                     MlattrChosenName *chosen);

void
mlattr_offer_string (MlattrChosenName *self, MlattrNameOrigin origin, MlattrStringAttr *string);
