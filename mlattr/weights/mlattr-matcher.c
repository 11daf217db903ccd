/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-matcher-private.h>

#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

#include <xxhash.h>

/* A tensor with more axes longer than 1 is not permuted, since 6 axes already have 720 orders. */
#define MAX_PERMUTED_AXES 6

#define RUN_SIZE 65536 /* bytes */

/* Tensors with the same values in other places, such as masks, have the same hash. If there are
 * more than this many, a second hash of where the values are tells them apart. */
#define MAX_TRIED_IN_TURN 4

/* A grid is a shape without its axes of length 1. This index hashes each tensor of a list in every
 * grid that one of them or a wanted constant has, in every order of the axes. */
typedef struct
{
  GHashTable *grids;   /* a set of GBytes of gint64 */
  GHashTable *tensors; /* hash → GPtrArray of MlattrWeight */
} GridIndex;

struct _MlattrMatcher
{
  MlattrWeights *weights;
  GHashTable *by_count;  /* number of elements → GPtrArray of MlattrWeight */
  GHashTable *by_length; /* the same by bytes, for tensors without a type */
  GHashTable *groups;    /* one-dimensional tensor type → (hash → GPtrArray of MlattrWeight) */
  GHashTable *indices;   /* one of those arrays → GridIndex */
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

static void
grid_index_free (gpointer data)
{
  GridIndex *index = data;

  g_hash_table_unref (index->grids);
  g_hash_table_unref (index->tensors);
  g_free (index);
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
  self->indices = g_hash_table_new_full (NULL, NULL, NULL, grid_index_free);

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
  g_hash_table_unref (self->indices);
  g_hash_table_unref (self->groups);
  g_hash_table_unref (self->by_length);
  g_hash_table_unref (self->by_count);
  g_object_unref (self->weights);
  g_free (self);
}

/* Returns elements of @view in the element type of @wanted, or NULL if they cannot be converted. */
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

static inline guint64
scramble (guint64 word)
{
  word *= G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  return word ^ word >> 31;
}

G_ALWAYS_INLINE static inline guint64
sum_sized (const guint8 *data, gsize count, gsize size, const guint64 *factors)
{
  guint64 sum = 0;

  for (gsize i = 0; i < count; i++)
    {
      guint64 word = 0;

      if (size <= sizeof word)
        memcpy (&word, data + i * size, size);
      else
        word = XXH3_64bits (data + i * size, size);
      sum += factors != NULL ? (word ^ word >> 32) * factors[i] : scramble (word);
    }
  return sum;
}

/* Sums a hash of each element. With @factors, each hash is multiplied by the factor of its
 * place. */
G_ALWAYS_INLINE static inline guint64
sum_hashes (const guint8 *data, gsize count, gsize size, const guint64 *factors)
{
  /* A constant size makes each loop a few instructions. */
  if (size == 1)
    return sum_sized (data, count, 1, factors);
  if (size == 2)
    return sum_sized (data, count, 2, factors);
  if (size == 4)
    return sum_sized (data, count, 4, factors);
  if (size == 8)
    return sum_sized (data, count, 8, factors);
  return sum_sized (data, count, size, factors);
}

/* Computes a hash that no reshape or permutation of axes changes. Those never move the first or the
 * last element, so the hash also covers which these two are. */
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

      *hash += sum_hashes (data, count, size, NULL);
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

/* Gives the @index-th order of the axes longer than 1, starting with the identity. Returns FALSE if
 * there are not that many. */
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

static GBytes *
make_grid (MlattrView *view, const MlattrPermutation *permutation)
{
  gint64 extents[MLATTR_MAX_RANK];
  gsize rank = 0;

  for (gsize i = 0; i < view->rank; i++)
    if (view->shape[permutation->axes[i]] > 1)
      extents[rank++] = view->shape[permutation->axes[i]];
  return g_bytes_new (extents, rank * sizeof *extents);
}

/* The factor of a place is a product of one odd number for each of its coordinates. */
static guint64
get_factor (guint64 place, const gint64 *extents, gsize rank)
{
  guint64 factor = 1;

  for (gsize i = rank; i-- > 0; place /= extents[i])
    factor *= scramble (scramble (extents[i]) + place % extents[i]) | 1;
  return factor;
}

/* Hashes the elements of @view, laid out in @grid. No permutation of the axes changes the hash. */
static guint64
hash_in_grid (MlattrMatcher *self, MlattrView *view, GBytes *grid, MlattrView *wanted)
{
  gsize size, count;
  const gint64 *extents = g_bytes_get_data (grid, &size);
  gsize rank = size / sizeof *extents;
  guint64 width = rank > 0 ? extents[rank - 1] : 1, hash = 0;
  guint64 factors[256];

  /* The loop takes a strip of columns at a time, since all rows share the factors of those
   * columns. */
  for (guint64 column = 0; column < width; column += count)
    {
      count = MIN (MIN (G_N_ELEMENTS (factors), get_run_length (view, wanted)), width - column);
      for (gsize i = 0; i < count; i++)
        factors[i] = get_factor (column + i, (gint64[]){ width }, 1);

      for (guint64 row = 0; row < view->n_elements / width; row++)
        {
          const guint8 *data = peek_as (self, view, wanted, row * width + column, count);

          if (data != NULL)
            hash += sum_hashes (data, count, wanted->element_size, factors)
                    * get_factor (row, extents, MAX (rank, 1) - 1);
        }
    }
  return hash;
}

/* Adds the shape of @shaped to @index in each order of its axes, and hashes @tensors in those. */
static void
add_grids (MlattrMatcher *self,
           GridIndex *index,
           MlattrView *shaped,
           GPtrArray *tensors,
           MlattrView *wanted,
           MlattrShapedType *type)
{
  MlattrPermutation permutation;

  for (guint k = 0; get_permutation (shaped, k, &permutation); k++)
    {
      g_autoptr (GBytes) grid = make_grid (shaped, &permutation);

      if (!g_hash_table_add (index->grids, g_bytes_ref (grid)))
        {
          if (k == 0)
            return;
          continue;
        }

      for (guint i = 0; i < tensors->len; i++)
        {
          g_autoptr (MlattrView) view = mlattr_weight_get_view_for (tensors->pdata[i], type, NULL);

          if (view != NULL)
            lists_add (index->tensors, hash_in_grid (self, view, grid, wanted), tensors->pdata[i]);
        }
    }
}

static GridIndex *
get_index (MlattrMatcher *self, GPtrArray *tensors, MlattrView *wanted, MlattrShapedType *type)
{
  GridIndex *index = g_hash_table_lookup (self->indices, tensors);

  if (index == NULL)
    {
      index = g_new (GridIndex, 1);
      index->grids =
          g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
      index->tensors = lists_new ();
      g_hash_table_insert (self->indices, tensors, index);
      for (guint i = 0; i < tensors->len; i++)
        {
          g_autoptr (MlattrView) view = mlattr_weight_get_view_for (tensors->pdata[i], type, NULL);

          if (view != NULL)
            add_grids (self, index, view, tensors, wanted, type);
        }
    }
  add_grids (self, index, wanted, tensors, wanted, type);
  return index;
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

/* This prefers a permutation that gives the wanted shape, then a reshape, and then both
 * together. */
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

  if (view == NULL || view->n_elements != wanted->n_elements
      || !find_order (self, view, wanted, &match))
    return (MlattrMatch){ 0 };
  return match;
}

/* Tries each tensor, and stops once two are known to fit. */
static void
try_tensors (MlattrMatcher *self,
             GPtrArray *tensors,
             MlattrView *wanted,
             MlattrShapedType *type,
             MlattrMatch *found)
{
  for (guint i = 0; tensors != NULL && i < tensors->len && found->other_key == NULL; i++)
    {
      MlattrWeight *weight = tensors->pdata[i];

      if (found->key == NULL)
        *found = try_tensor (self, weight, wanted, type);
      else if (found->key != weight->name)
        found->other_key = try_tensor (self, weight, wanted, type).key;
    }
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
  if (own != NULL)
    found = try_tensor (self, own, wanted, type);
  if (found.key != NULL)
    return found;

  if (candidates->len <= MAX_TRIED_IN_TURN)
    {
      try_tensors (self, candidates, wanted, type, &found);
      return found;
    }

  /* A tensor that fits has the wanted elements once the axes of either are permuted. */
  GridIndex *index = get_index (self, candidates, wanted, type);
  GHashTableIter grids;
  gpointer grid;

  g_hash_table_iter_init (&grids, index->grids);
  while (g_hash_table_iter_next (&grids, &grid, NULL))
    try_tensors (self, lists_lookup (index->tensors, hash_in_grid (self, wanted, grid, wanted)),
                 wanted, type, &found);
  return found;
}
