/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/text/mlattr-scanner-private.h>

/* Sets the storage and the size of a constant whose type is known, from a closed `dense` or
 * `sparse` literal. It looks only at the first token, at commas and at the length of hex data. */
gboolean
mlattr_measure_literal (const MlattrLiteral *literal, MlattrConstantRecord *record, GError **error);
