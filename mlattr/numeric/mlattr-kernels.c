/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-kernels-private.h>

#include <stdlib.h>

#ifdef __x86_64__
#include <cpuid.h>

/* This asks CPUID, because not every compiler's __builtin_cpu_supports() knows F16C. */
static bool
has_f16c (void)
{
  unsigned int eax, ebx, ecx, edx;

  return __get_cpuid (1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C) != 0;
}
#endif

const MlattrKernels *
mlattr_kernels_detect (void)
{
#if defined(__x86_64__)
  return __builtin_cpu_supports ("avx2") && has_f16c () ? &mlattr_kernels_avx2
                                                        : &mlattr_kernels_scalar;
#elif defined(__aarch64__)
  return &mlattr_kernels_neon;
#else
  return &mlattr_kernels_scalar;
#endif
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
