/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-kernels-private.h>

#include <stdlib.h>

const MlattrKernels *
mlattr_kernels_detect (void)
{
  return &mlattr_kernels_scalar;
}

const MlattrKernels *
mlattr_kernels_get (void)
{
  static const MlattrKernels *_Atomic chosen;

  /* Threads that race here all store the same answer. */
  if (chosen == NULL)
    {
      const char *wanted = getenv ("MLATTR_SIMD");
      bool wants_scalar = wanted != NULL && strcmp (wanted, mlattr_kernels_scalar.name) == 0;

      chosen = wants_scalar ? &mlattr_kernels_scalar : mlattr_kernels_detect ();
    }
  return chosen;
}
