/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-matcher-private.h>

#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

#include <xxhash.h>

/* A tensor with more axes longer than 1 is only tried as it is: 6 have 720 orders. */
#define MAX_PERMUTED_AXES 6

#define RUN_SIZE 65536 /* bytes */

/* Tensors with the same values in other places, such as masks, have one hash. More than a few are
 * told apart by samples: some runs of elements, in each order of the axes. */
#define MAX_UNSAMPLED 4
#define N_SAMPLE_RUNS 4
#define SAMPLE_RUN_LENGTH 64

struct _MlattrMatcher
{
  MlattrWeights *weights;
  GHashTable *by_count;  /* number of elements → GPtrArray of MlattrWeight */
  GHashTable *by_length; /* the same by bytes, for tensors without a type */
  GHashTable *groups;    /* one-dimensional tensor type → (hash → GPtrArray of MlattrWeight) */
  GHashTable *samples; /* one of those arrays → (hash of a sample → GPtrArray of places in it) */
  guint8 buffers[3][RUN_SIZE];
};

static GHashTable *
lists_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
}

static GPtrArray *
lists_lookup (GHashTable *lists, guint64 key)
{
  return g_hash_table_lookup (lists, GSIZE_TO_POINTER (key));
}

static void
lists_add (GHashTable *lists, guint64 key, gpointer item)
{
  if (lists_lookup (lists, key) == NULL)
    g_hash_table_insert (lists, GSIZE_TO_POINTER (key), g_ptr_array_new ());
  g_ptr_array_add (lists_lookup (lists, key), item);
}

MlattrMatcher *
mlattr_matcher_new (MlattrWeights *weights)
{
  MlattrMatcher *self = g_new (MlattrMatcher, 1);

  self->weights = g_object_ref (weights);
  self->by_count = lists_new ();
  self->by_length = lists_new ();
  self->groups =
      g_hash_table_new_full ((GHashFunc) mlattr_immutable_hash, (GEqualFunc) mlattr_immutable_equal,
                             g_object_unref, (GDestroyNotify) g_hash_table_unref);
  self->samples = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);

  for (guint i = 0; i < weights->tensors->len; i++)
    {
      MlattrWeight *weight = weights->tensors->pdata[i];

      if (weight->error != NULL)
        continue;
      if (weight->is_typed)
        lists_add (self->by_count, mlattr_shaped_type_get_n_elements (weight->type, NULL), weight);
      else
        lists_add (self->by_length, weight->length, weight);
    }
  return self;
}

void
mlattr_matcher_free (MlattrMatcher *self)
{
  g_hash_table_unref (self->samples);
  g_hash_table_unref (self->groups);
  g_hash_table_unref (self->by_length);
  g_hash_table_unref (self->by_count);
  g_object_unref (self->weights);
  g_free (self);
}

/* Elements of @view as @wanted would hold them, or NULL if it cannot. */
static const guint8 *
peek_as (MlattrMatcher *self, MlattrView *view, MlattrView *wanted, guint64 first, gsize count)
{
  const guint8 *data = mlattr_view_peek (view, first, count, self->buffers[0]);
  gsize failed;

  if (mlattr_equal (mlattr_view_get_element_type (view), mlattr_view_get_element_type (wanted)))
    return data;
  if (!mlattr_convert (&view->encoding, data, &wanted->encoding, self->buffers[1], count, &failed,
                       NULL))
    return NULL;
  return self->buffers[1];
}

static gsize
get_run_length (MlattrView *view, MlattrView *wanted)
{
  return RUN_SIZE / MAX (view->element_size, wanted->element_size);
}

G_ALWAYS_INLINE static inline guint64
sum_words (const guint8 *data, gsize count, gsize size)
{
  guint64 sum = 0;

  for (gsize i = 0; i < count; i++)
    {
      guint64 word = 0;

      memcpy (&word, data + i * size, size);
      word *= G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
      sum += word ^ word >> 31;
    }
  return sum;
}

static guint64
sum_hashes (const guint8 *data, gsize count, gsize size)
{
  guint64 sum = 0;

  /* A constant size makes each loop a few instructions. */
  if (size == 1)
    return sum_words (data, count, 1);
  if (size == 2)
    return sum_words (data, count, 2);
  if (size == 4)
    return sum_words (data, count, 4);

  for (gsize i = 0; i < count; i++)
    sum += XXH3_64bits (data + i * size, size);
  return sum;
}

/* A hash that no reshape or permutation of axes changes. These move all elements but the first and
 * the last. */
static gboolean
hash_as (MlattrMatcher *self, MlattrView *view, MlattrView *wanted, guint64 *hash)
{
  gsize size = wanted->element_size, count;

  *hash = 0;
  for (guint64 first = 0; first < view->n_elements; first += count)
    {
      count = MIN (get_run_length (view, wanted), view->n_elements - first);

      const guint8 *data = peek_as (self, view, wanted, first, count);
      if (data == NULL)
        return FALSE;

      *hash += sum_hashes (data, count, size);
      if (first == 0)
        *hash += XXH3_64bits_withSeed (data, size, 1);
      if (first + count == view->n_elements)
        *hash += XXH3_64bits_withSeed (data + (count - 1) * size, size, 2);
    }
  return TRUE;
}

static void
hash_tensors (MlattrMatcher *self,
              GPtrArray *tensors,
              MlattrView *wanted,
              MlattrShapedType *flat_type,
              GHashTable *group)
{
  for (guint i = 0; tensors != NULL && i < tensors->len; i++)
    {
      g_autoptr (MlattrView) view = mlattr_weight_get_view_for (tensors->pdata[i], flat_type, NULL);
      guint64 hash;

      if (view != NULL && hash_as (self, view, wanted, &hash))
        lists_add (group, hash, tensors->pdata[i]);
    }
}

static GPtrArray *
find_candidates (MlattrMatcher *self, MlattrView *wanted)
{
  g_autoptr (MlattrShapedType) flat_type = mlattr_tensor_of (
      &(gint64){ wanted->n_elements }, 1, mlattr_view_get_element_type (wanted), NULL);
  GHashTable *group = g_hash_table_lookup (self->groups, flat_type);
  guint64 length, hash;

  if (group == NULL)
    {
      group = lists_new ();
      g_hash_table_insert (self->groups, g_object_ref (flat_type), group);
      hash_tensors (self, lists_lookup (self->by_count, wanted->n_elements), wanted, flat_type,
                    group);
      if (mlattr_tensor_bytes_measure (flat_type, &length, NULL))
        hash_tensors (self, lists_lookup (self->by_length, length), wanted, flat_type, group);
    }

  if (g_hash_table_size (group) == 0)
    return NULL;

  hash_as (self, wanted, wanted, &hash);
  return lists_lookup (group, hash);
}

static gboolean
has_same_elements (MlattrMatcher *self, MlattrView *view, MlattrView *wanted)
{
  gsize count = 8;

  /* A wrong order shows early, so the runs start short. */
  for (guint64 first = 0; first < view->n_elements; first += count)
    {
      count = MIN (MIN (4 * count, get_run_length (view, wanted)), view->n_elements - first);

      const guint8 *found = peek_as (self, view, wanted, first, count);
      const guint8 *expected = mlattr_view_peek (wanted, first, count, self->buffers[2]);
      if (found == NULL || memcmp (found, expected, count * wanted->element_size) != 0)
        return FALSE;
    }
  return TRUE;
}

static MlattrPermutation
make_identity (gsize rank)
{
  MlattrPermutation identity = { .length = rank };

  for (gsize i = 0; i < rank; i++)
    identity.axes[i] = i;
  return identity;
}

/* The @index-th order of the axes longer than 1, of which the identity is the first. */
static gboolean
get_permutation (MlattrView *view, guint index, MlattrPermutation *permutation)
{
  gsize places[MLATTR_MAX_RANK], count = 0;

  *permutation = make_identity (view->rank);
  for (gsize i = 0; i < view->rank; i++)
    if (view->shape[i] > 1)
      places[count++] = i;

  for (gsize i = 0; count <= MAX_PERMUTED_AXES && i < count; i++)
    {
      gint64 *a = &permutation->axes[places[i]];
      gint64 *b = &permutation->axes[places[i + index % (count - i)]];
      gint64 axis = *a;

      *a = *b;
      *b = axis;
      index /= count - i;
    }
  return index == 0;
}

/* Hashes a sample of @view, with its axes in their @index-th order. Returns whether there is one. */
static gboolean
hash_sample (MlattrMatcher *self, MlattrView *view, guint index, MlattrView *wanted, guint64 *hash)
{
  MlattrPermutation permutation;

  if (!get_permutation (view, index, &permutation))
    return FALSE;

  g_autoptr (MlattrView) permuted =
      index > 0 ? mlattr_view_transpose (view, permutation.axes, view->rank, NULL)
                : g_object_ref (view);
  gsize count = MIN (MIN (SAMPLE_RUN_LENGTH, get_run_length (view, wanted)), view->n_elements);

  *hash = 0;
  for (guint i = 0; permuted != NULL && i < N_SAMPLE_RUNS; i++)
    {
      guint64 first = (view->n_elements - count) / N_SAMPLE_RUNS * i;
      const guint8 *data = peek_as (self, permuted, wanted, first, count);

      if (data != NULL)
        *hash = XXH3_64bits_withSeed (data, count * wanted->element_size, *hash);
    }
  return TRUE;
}

static GHashTable *
get_samples (MlattrMatcher *self, GPtrArray *tensors, MlattrView *wanted, MlattrShapedType *type)
{
  GHashTable *samples = g_hash_table_lookup (self->samples, tensors);
  guint64 hash;

  if (samples != NULL)
    return samples;

  samples = lists_new ();
  g_hash_table_insert (self->samples, tensors, samples);
  for (guint i = 0; i < tensors->len; i++)
    {
      g_autoptr (MlattrView) view = mlattr_weight_get_view_for (tensors->pdata[i], type, NULL);

      for (guint k = 0; view != NULL && hash_sample (self, view, k, wanted, &hash); k++)
        lists_add (samples, hash, GUINT_TO_POINTER (i));
    }
  return samples;
}

/* Marks the tensors that may fit. If one does, it and @wanted have the same elements in row-major
 * order once the axes of either are permuted, so they share a sample. */
static guint8 *
mark_possible (MlattrMatcher *self, GPtrArray *tensors, MlattrView *wanted, MlattrShapedType *type)
{
  guint8 *marks = memset (g_malloc (tensors->len), tensors->len <= MAX_UNSAMPLED, tensors->len);
  guint64 hash;

  if (tensors->len <= MAX_UNSAMPLED)
    return marks;

  GHashTable *samples = get_samples (self, tensors, wanted, type);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint k = 0; hash_sample (self, wanted, k, wanted, &hash); k++)
    {
      GPtrArray *places = lists_lookup (samples, hash);

      if (places != NULL && g_hash_table_add (seen, places))
        for (guint i = 0; i < places->len; i++)
          marks[GPOINTER_TO_UINT (places->pdata[i])] = TRUE;
    }
  return marks;
}

typedef enum
{
  FIT_EXACT, /* the shapes agree */
  FIT_RESHAPED,
} Fit;

static gboolean
fits (MlattrMatcher *self,
      MlattrView *view,
      MlattrView *wanted,
      const MlattrPermutation *permutation,
      Fit fit)
{
  g_autoptr (MlattrView) permuted =
      mlattr_view_permute_for (view, permutation, wanted->shape, wanted->rank, NULL);

  if (permuted == NULL)
    return FALSE;
  if (mlattr_shapes_are_reordered (permuted->shape, permuted->rank, wanted->shape, wanted->rank))
    return FALSE;
  if (fit == FIT_EXACT
      && !mlattr_shapes_agree (permuted->shape, permuted->rank, wanted->shape, wanted->rank))
    return FALSE;
  return has_same_elements (self, permuted, wanted);
}

/* An order that gives the wanted shape goes before a reshape, and that before both together. */
static gboolean
find_order (MlattrMatcher *self, MlattrView *view, MlattrView *wanted, MlattrMatch *match)
{
  MlattrPermutation permutation;
  guint n_found = 0;

  for (guint i = 0; n_found < 2 && get_permutation (view, i, &permutation); i++)
    if (fits (self, view, wanted, &permutation, FIT_EXACT))
      {
        match->is_symmetric = ++n_found > 1;
        if (i > 0)
          match->permutation = permutation;
      }
  if (n_found > 0)
    return TRUE;

  if (has_same_elements (self, view, wanted))
    {
      if (mlattr_shapes_are_reordered (view->shape, view->rank, wanted->shape, wanted->rank))
        match->permutation = make_identity (view->rank);
      return TRUE;
    }

  for (guint i = 1; get_permutation (view, i, &match->permutation); i++)
    if (fits (self, view, wanted, &match->permutation, FIT_RESHAPED))
      return TRUE;
  if (view->rank == wanted->rank)
    return FALSE;

  for (guint i = 1; get_permutation (wanted, i, &match->permutation); i++)
    if (fits (self, view, wanted, &match->permutation, FIT_RESHAPED))
      return TRUE;
  return FALSE;
}

static MlattrMatch
try_tensor (MlattrMatcher *self, MlattrWeight *weight, MlattrView *wanted, MlattrShapedType *type)
{
  g_autoptr (MlattrView) view = mlattr_weight_get_view_for (weight, type, NULL);
  MlattrMatch match = { .key = weight->name };

  return view != NULL && find_order (self, view, wanted, &match) ? match : (MlattrMatch){ 0 };
}

MlattrMatch
mlattr_matcher_find (MlattrMatcher *self, MlattrView *wanted, const char *own_key)
{
  GPtrArray *candidates = find_candidates (self, wanted);
  g_autoptr (MlattrShapedType) type = mlattr_view_choose_type (wanted, NULL, NULL);
  MlattrMatch found = { 0 };

  if (candidates == NULL)
    return found;

  MlattrWeight *own =
      own_key != NULL ? g_hash_table_lookup (self->weights->by_name, own_key) : NULL;
  if (own != NULL && g_ptr_array_find (candidates, own, NULL))
    found = try_tensor (self, own, wanted, type);
  if (found.key != NULL)
    return found;

  g_autofree guint8 *is_possible = mark_possible (self, candidates, wanted, type);
  for (guint i = 0; i < candidates->len && found.other_key == NULL; i++)
    {
      if (!is_possible[i])
        continue;

      MlattrMatch match = try_tensor (self, candidates->pdata[i], wanted, type);
      if (found.key == NULL)
        found = match;
      else
        found.other_key = match.key;
    }
  return found;
}
