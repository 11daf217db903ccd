/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The program that wide_calls.py writes starts with this. It prints one line for each sample. */

#include <mlattr/mlattr.h>

#include <stdio.h>
#include <sys/wait.h>
#include <time.h>

static GError *error;

#define TIME(statement)                                                                            \
  double first = 0;                                                                                \
  for (int count = 1;;)                                                                            \
    {                                                                                              \
      double start = get_seconds ();                                                               \
      for (int i = 0; i < count && error == NULL; i++)                                             \
        statement;                                                                                 \
      count = take_turn (get_seconds () - start, count, &first);                                   \
    }

static double
get_seconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

static void
check (void)
{
  if (error == NULL)
    return;

  puts (g_strdelimit (error->message, "\n", ' '));
  exit (0);
}

/* Gives the number of calls in the next turn, or prints the times and exits. */
static int
take_turn (double seconds, int count, double *first)
{
  if (*first == 0)
    {
      check ();
      *first = seconds;
      return 1;
    }

  if (error != NULL)
    printf ("[%g, null]\n", *first);
  else if (seconds >= BATCH_SECONDS)
    printf ("[%g, %g]\n", *first, seconds / count);
  else
    return 2 * count;
  exit (0);
}

static gboolean
say_yes (void)
{
  return TRUE;
}

static void
unref (gpointer object)
{
  g_clear_object (&object);
}

static void
run (void (*sample) (void))
{
  int status;

  fflush (stdout);
  if (fork () == 0)
    sample ();
  wait (&status);
  if (status != 0)
    puts ("it crashed");
}
