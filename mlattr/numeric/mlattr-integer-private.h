/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-encoding-private.h>

#include <gmp.h>

/* These convert one part of an integer encoding, of any width, to and from GMP. */
void mlattr_integer_load (mpz_t value, const MlattrEncoding *encoding, const guint8 *bits);

/* Stores the low bits of the two's complement, whether or not the value fits. */
void mlattr_integer_store (const mpz_t value, const MlattrEncoding *encoding, guint8 *bits);
gboolean mlattr_integer_fits (const mpz_t value, const MlattrEncoding *encoding);

/* Loads an integer of up to 64 bits, and extends its sign if the encoding is signed. */
guint64 mlattr_integer_load_word (const MlattrEncoding *encoding, const guint8 *bits);
