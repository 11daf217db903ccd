/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/text/mlattr-parameter-name-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

/* A parameter is a constant that refers to an entry of an archive. It has no data until weights are
 * bound to it. That is the one change that a source undergoes, and it is never taken back. */

#define MLATTR_DEFAULT_SCOPE "model"

typedef struct
{
  MlattrParameterName reference;
  const char *scope; /* the reference's */
  const char *key;
  guint record;
  guint first_key_user; /* the earliest constant with this scope and key */
  MlattrWeight *entry;  /* atomic; NULL until it is bound */
} MlattrParameter;

typedef struct
{
  char *scope; /* NULL for every scope */
  MlattrWeights *weights;
} MlattrBinding;

void mlattr_parameters_free (MlattrParameters *self);

/* Makes the constant @index a parameter. Call this while opening, after adding its record. */
void
mlattr_source_add_parameter (MlattrSource *self, guint index, const MlattrParameterName *reference);

/* Returns NULL if the constant is no parameter, or if its reference cannot be read. */
const MlattrParameter *mlattr_source_get_parameter (MlattrSource *self, guint index);

/* Returns every MlattrParameter, in the order of the file. */
GPtrArray *mlattr_source_list_parameters (MlattrSource *self);

/* Returns each MlattrParameter with that key, or NULL if there are none or their scopes differ. */
GPtrArray *mlattr_source_find_parameters (MlattrSource *self, const char *key);

/* Gives data to the parameters that lack it, all or none. Appends their constants to @bound. */
gboolean mlattr_source_bind (MlattrSource *self,
                             const char *scope,
                             MlattrWeights *weights,
                             GArray *bound,
                             GError **error);

/* Binds the weights that are bound to @other, which must have the same bytes. */
gboolean mlattr_source_bind_like (MlattrSource *self, MlattrSource *other, GError **error);

/* Returns the MlattrWeights that serve a scope, in the order that they were bound. */
GPtrArray *mlattr_source_list_bound_weights (MlattrSource *self, const char *scope);

/* Fails, saying what to do, for a parameter that has no data yet. */
gboolean mlattr_source_check_parameter_is_bound (MlattrSource *self, guint index, GError **error);

/* Decodes a parameter. One that is not bound becomes a resource without data. */
MlattrElementsAttr *
mlattr_source_decode_parameter (MlattrSource *self, guint index, GError **error);

/* Makes a key for the constant @index that no parameter, no other constant and no archive of @scope
 * has. */
MlattrStringAttr *
mlattr_source_invent_parameter_key (MlattrSource *self, guint index, const char *scope);
