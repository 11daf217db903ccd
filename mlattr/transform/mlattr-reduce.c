/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-reduce.h>

#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/transform/mlattr-reduce-steps-private.h>

#include <xxhash.h>

/**
 * SECTION:mlattr-reduce
 * @title: Reducing
 * @short_description: Find a small program that still shows a fault
 *
 * mlattr_document_reduce() takes weights, functions and operations away for as long as a test of
 * yours still finds the fault. It starts no process itself.
 */

/* In a quick round, a step ends after this many failures in a row. That is enough to try the whole,
 * its halves, its quarters and its eighths. */
#define QUICK_MAX_FAILURES 15

/* The steps that usually remove the most come first. */
static const MlattrReduceStep *const steps[] = {
  &mlattr_reduce_functions, &mlattr_reduce_by_cut,        &mlattr_reduce_regions,
  &mlattr_reduce_by_reuse,  &mlattr_reduce_by_arguments,  &mlattr_reduce_globals,
  &mlattr_reduce_weights,   &mlattr_reduce_passed_values, &mlattr_reduce_results,
  &mlattr_reduce_arguments,
};

/* Candidates */

/* Each measure counts only if those before it are equal. */
enum
{
  MEASURE_OPERATIONS,
  MEASURE_WEIGHTS,
  MEASURE_OPERANDS_AND_ARGUMENTS,
  N_MEASURES,
};

/* A candidate is a reference-counted box. */
typedef struct
{
  MlattrDocument *document;
  MlattrOperation *root;
  guint measures[N_MEASURES];
  GBytes *digest; /* made on first need */
} Candidate;

static void
candidate_clear (gpointer data)
{
  Candidate *self = data;

  g_object_unref (self->document);
  g_object_unref (self->root);
  g_clear_pointer (&self->digest, g_bytes_unref);
}

static void
candidate_unref (Candidate *self)
{
  g_rc_box_release_full (self, candidate_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Candidate, candidate_unref)

static MlattrProgram *
get_program (const Candidate *self)
{
  return mlattr_handle_resolve (self->root)->program;
}

static GArray *
list_items (const Candidate *self, const MlattrReduceStep *step)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (guint));

  step->list (self->document, get_program (self), items);
  return items;
}

static Candidate *
candidate_new (MlattrDocument *document, GError **error)
{
  MlattrOperation *root = mlattr_document_get_root (document, error);

  if (root == NULL)
    return NULL;

  Candidate *self = g_rc_box_new0 (Candidate);
  self->document = g_object_ref (document);
  self->root = root;

  const MlattrProgram *program = get_program (self);
  g_autoptr (GArray) weights = list_items (self, &mlattr_reduce_weights);
  self->measures[MEASURE_WEIGHTS] = weights->len;
  for (MlattrWalk walk = mlattr_walk_new (program, program->root); mlattr_walk_next (&walk);)
    if (walk.visit == MLATTR_VISIT_OPERATION)
      {
        self->measures[MEASURE_OPERATIONS] += mlattr_program_is_from_file (program, walk.operation);
        self->measures[MEASURE_OPERANDS_AND_ARGUMENTS] +=
            mlattr_program_get_operation (program, walk.operation)->n_operands;
      }
    else if (walk.visit == MLATTR_VISIT_BLOCK)
      self->measures[MEASURE_OPERANDS_AND_ARGUMENTS] +=
          mlattr_program_get_block (program, walk.block)->n_arguments;
  return self;
}

/* Only a smaller candidate is tested, which guarantees that the search ends. */
static gboolean
is_smaller (const Candidate *self, const Candidate *other)
{
  for (int i = 0; i < N_MEASURES; i++)
    if (self->measures[i] != other->measures[i])
      return self->measures[i] < other->measures[i];
  return FALSE;
}

static GBytes *
get_file (const Candidate *self)
{
  const MlattrSource *source = self->document->source;

  return source->jax_export != NULL ? source->jax_export : source->bytes;
}

static GBytes *
get_digest (Candidate *self)
{
  if (self->digest == NULL)
    {
      XXH128_hash_t hash = XXH3_128bits (g_bytes_get_data (get_file (self), NULL),
                                         g_bytes_get_size (get_file (self)));

      self->digest = g_bytes_new (&hash, sizeof hash);
    }
  return self->digest;
}

/* Tests */

typedef enum
{
  NOT_TESTED,
  SHOWS_NO_FAULT,
  SHOWS_FAULT,
} TestResult;

typedef struct
{
  guint n_jobs;
  MlattrFaultFunc shows_fault;
  gpointer fault_data;
  MlattrReducedFunc progress;
  gpointer progress_data;
  GCancellable *cancellable;

  Candidate *best;
  GHashTable *results; /* by digest */
} Search;

typedef struct
{
  const Search *search;
  Candidate *candidate;
  GThread *thread;
  TestResult result;
} Job;

static TestResult
look_up_result (Search *self, Candidate *candidate)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (self->results, get_digest (candidate)));
}

static void
store_result (Search *self, Candidate *candidate, TestResult result)
{
  g_hash_table_insert (self->results, g_bytes_ref (get_digest (candidate)),
                       GINT_TO_POINTER (result));
}

/* A callback gets a copy, since it may edit what it gets. */
static gpointer
run_job (gpointer data)
{
  Job *job = data;
  g_autoptr (MlattrDocument) copy = mlattr_document_copy (job->candidate->document, NULL);

  job->result = copy != NULL && job->search->shows_fault (copy, job->search->fault_data)
                    ? SHOWS_FAULT
                    : SHOWS_NO_FAULT;
  return NULL;
}

static void
test_side_by_side (Search *self, GPtrArray *candidates)
{
  g_autofree Job *jobs = g_new (Job, candidates->len);

  for (guint i = 0; i < candidates->len; i++)
    {
      jobs[i] = (Job){ .search = self, .candidate = candidates->pdata[i] };
      if (i > 0)
        jobs[i].thread = g_thread_try_new ("mlattr-reduce", run_job, &jobs[i], NULL);
    }
  for (guint i = 0; i < candidates->len; i++)
    {
      if (jobs[i].thread != NULL)
        g_thread_join (jobs[i].thread);
      else
        run_job (&jobs[i]);
      store_result (self, jobs[i].candidate, jobs[i].result);
    }
}

static void
set_best (Search *self, Candidate *candidate)
{
  g_clear_pointer (&self->best, candidate_unref);
  self->best = g_rc_box_acquire (candidate);

  g_autoptr (MlattrDocument) copy =
      self->progress != NULL ? mlattr_document_copy (candidate->document, NULL) : NULL;
  if (copy != NULL)
    self->progress (copy, candidate->measures[MEASURE_OPERATIONS],
                    g_bytes_get_size (get_file (candidate)), self->progress_data);
}

/* Bisection. A range of a step's items is removed if the fault stays, and otherwise split in
 * two. */

typedef struct
{
  guint first;
  guint length;
  gboolean is_second_half;
} Range;

typedef struct
{
  Search *search;
  const MlattrReduceStep *step;
  Candidate *base; /* the one that has the items */
  GArray *items;
  guint8 *is_removed;
  GArray *ranges; /* a queue, so that the large ones come first */
} Bisection;

static Range
get_range (const Bisection *self, guint position)
{
  return g_array_index (self->ranges, Range, position);
}

static void
split (Bisection *self, Range range)
{
  guint half = range.length / 2;
  Range halves[] = { { range.first, half, FALSE },
                     { range.first + half, range.length - half, TRUE } };

  if (half > 0)
    g_array_append_vals (self->ranges, halves, G_N_ELEMENTS (halves));
}

/* Returns NULL if the candidate would not be valid. */
static Candidate *
make_candidate (const Bisection *self, Range range)
{
  g_autoptr (GArray) removed = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < self->items->len; i++)
    {
      gboolean is_in_range = i >= range.first && i < range.first + range.length;

      g_array_append_val (is_in_range || self->is_removed[i] ? removed : kept,
                          g_array_index (self->items, guint, i));
    }

  g_autoptr (MlattrOperation) root =
      self->step->remove (self->base->document, get_program (self->base), removed, kept);
  g_autoptr (MlattrDocument) document =
      root != NULL ? mlattr_document_new_from_operation (root, NULL) : NULL;
  return document != NULL ? candidate_new (document, NULL) : NULL;
}

/* Tells whether @candidate shows the fault. Spare jobs test the candidates that would come next if
 * it does not. They only fill the cache of results, so the search takes the same path with any
 * number of jobs. */
static gboolean
test (Bisection *self, Candidate *candidate, guint position)
{
  Search *search = self->search;
  g_autoptr (GPtrArray) batch = g_ptr_array_new_with_free_func ((GDestroyNotify) candidate_unref);

  if (look_up_result (search, candidate) != NOT_TESTED)
    return look_up_result (search, candidate) == SHOWS_FAULT;

  /* A provisional result keeps an equal candidate out of the batch. */
  store_result (search, candidate, SHOWS_NO_FAULT);
  g_ptr_array_add (batch, g_rc_box_acquire (candidate));
  for (guint i = position + 1; i < MIN (position + search->n_jobs, self->ranges->len); i++)
    {
      g_autoptr (Candidate) next = make_candidate (self, get_range (self, i));

      if (next == NULL || !is_smaller (next, search->best)
          || look_up_result (search, next) != NOT_TESTED)
        continue;
      store_result (search, next, SHOWS_NO_FAULT);
      g_ptr_array_add (batch, g_steal_pointer (&next));
    }

  test_side_by_side (search, batch);
  return look_up_result (search, candidate) == SHOWS_FAULT;
}

static gboolean
try_removing (Bisection *self, guint position)
{
  Range range = get_range (self, position);
  g_autoptr (Candidate) candidate = make_candidate (self, range);

  if (candidate == NULL)
    return FALSE;

  /* These items could not be removed because others use them. A longer range counts as done, since
   * it will go with those users. A single item counts as needed, since it may cause the fault. */
  if (!is_smaller (candidate, self->search->best))
    return range.length > 1;

  if (!test (self, candidate, position))
    return FALSE;

  set_best (self->search, candidate);
  return TRUE;
}

/* Stops after @max_failures failures in a row. Returns whether it found a smaller program. */
static gboolean
bisect (Search *search, const MlattrReduceStep *step, guint max_failures)
{
  g_autoptr (Candidate) base = g_rc_box_acquire (search->best);
  g_autoptr (GArray) items = list_items (base, step);
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  g_autofree guint8 *is_removed = g_malloc0 (items->len);
  Bisection self = { search, step, base, items, is_removed, ranges };
  gboolean was_removed = FALSE;
  guint n_failures = 0;

  if (items->len > 0)
    g_array_append_val (ranges, ((Range){ 0, items->len, FALSE }));
  for (guint i = 0; i < ranges->len && n_failures < max_failures
                    && !g_cancellable_is_cancelled (search->cancellable);
       i++)
    {
      Range range = get_range (&self, i);

      /* If a range could not be removed but its first half could, then the second half is needed,
       * and is split without a test. */
      was_removed = !(range.is_second_half && was_removed) && try_removing (&self, i);
      n_failures = was_removed ? 0 : n_failures + 1;
      if (was_removed)
        memset (is_removed + range.first, TRUE, range.length);
      else
        split (&self, range);
    }
  return search->best != base;
}

static gboolean
run_round (Search *self, guint max_failures)
{
  gboolean has_shrunk = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    while (bisect (self, steps[i], max_failures))
      {
        has_shrunk = TRUE;
        if (!steps[i]->repeats)
          break;
      }
  return has_shrunk;
}

/**
 * mlattr_document_reduce:
 * @self: a #MlattrDocument that shows the fault
 * @n_jobs: how many candidates to test side by side, from 1 to %MLATTR_MAX_JOBS
 * @shows_fault: (scope call) (closure fault_data): tests a candidate
 * @fault_data: data for @shows_fault
 * @progress: (nullable) (scope call) (closure progress_data): gets each new best
 * @progress_data: data for @progress
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Finds a small program that still shows a fault. The input is tested first. After that each
 * candidate is smaller than the best so far, is valid as far as mlattr can tell, and is tested once.
 *
 * The result is the same for any @n_jobs. With more than one, @shows_fault is called from several
 * threads at once, which JavaScript does not allow. @progress is called in the caller's thread, and
 * never while a test runs.
 *
 * Returns: (transfer full): the smallest program found, in the format of @self; %NULL if @self does
 *   not show the fault, or if the search was cancelled
 *
 * Since: 0.3
 */
MlattrDocument *
mlattr_document_reduce (MlattrDocument *self,
                        guint n_jobs,
                        MlattrFaultFunc shows_fault,
                        gpointer fault_data,
                        MlattrReducedFunc progress,
                        gpointer progress_data,
                        GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);
  g_return_val_if_fail (shows_fault != NULL, NULL);

  if (n_jobs < 1 || n_jobs > MLATTR_MAX_JOBS)
    return mlattr_fail_null (error, INVALID, "the number of jobs is from 1 to %d, not %u",
                             MLATTR_MAX_JOBS, n_jobs);
  if (mlattr_document_get_format (self) == MLATTR_FILE_FORMAT_WEIGHTS)
    return mlattr_fail_null (error, INVALID, "a file of weights has no program to reduce");

  g_autoptr (MlattrDocument) copy = mlattr_document_copy (self, error);
  g_autoptr (Candidate) input = copy != NULL ? candidate_new (copy, error) : NULL;
  if (input == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  g_autoptr (GHashTable) results =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  Search search = {
    n_jobs, shows_fault, fault_data, progress, progress_data, cancellable, .results = results,
  };
  Job job = { .search = &search, .candidate = input };

  run_job (&job);
  if (job.result == SHOWS_FAULT)
    {
      set_best (&search, input);

      /* Without its weights a model is small, so that all later tests are quick. */
      bisect (&search, &mlattr_reduce_weights, 1);
      while (run_round (&search, QUICK_MAX_FAILURES) || run_round (&search, G_MAXUINT))
        continue;
    }

  g_autoptr (Candidate) best = search.best;
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (best == NULL)
    return mlattr_fail_null (error, INVALID, "the input does not show the fault");
  return g_object_ref (best->document);
}
