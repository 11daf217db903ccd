/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-parallel-private.h>
#include <mlattr/numeric/mlattr-attempt-private.h>

#include <stdatomic.h>

typedef struct
{
  MlattrAttemptFunc func;
  gpointer user_data;
  _Atomic gsize first_failure;
} Attempt;

static void
attempt_range (gsize first, gsize count, gpointer user_data)
{
  Attempt *self = user_data;
  gsize known = self->first_failure;

  if (known < first)
    return;

  gsize done = self->func (first, count, self->user_data);

  while (done < count && first + done < known)
    if (atomic_compare_exchange_weak (&self->first_failure, &known, first + done))
      break;
}

gsize
mlattr_parallel_attempt (gsize count, gsize grain, MlattrAttemptFunc func, gpointer user_data)
{
  Attempt self = { func, user_data, count };

  mlattr_parallel_for (count, grain, attempt_range, &self);
  return self.first_failure;
}
