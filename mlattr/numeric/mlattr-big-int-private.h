/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-integer-private.h>

/* This is an mpz_t that g_auto() can clear. */
typedef struct
{
  mpz_t value;
} MlattrBigInt;

static inline MlattrBigInt
mlattr_big_int_new (void)
{
  MlattrBigInt self;

  mpz_init (self.value);
  return self;
}

static inline void
mlattr_big_int_clear (MlattrBigInt *self)
{
  mpz_clear (self->value);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrBigInt, mlattr_big_int_clear)
