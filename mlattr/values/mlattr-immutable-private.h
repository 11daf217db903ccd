/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/values/mlattr-immutable.h>

/* Printer and writer switch on this without a default, so the compiler finds a forgotten kind. */
typedef enum
{
  MLATTR_KIND_NONE_TYPE,
  MLATTR_KIND_INTEGER_TYPE,
  MLATTR_KIND_INDEX_TYPE,
  MLATTR_KIND_FLOAT_TYPE,
  MLATTR_KIND_MXI8_TYPE,
  MLATTR_KIND_TOKEN_TYPE,
  MLATTR_KIND_COMPLEX_TYPE,
  MLATTR_KIND_TUPLE_TYPE,
  MLATTR_KIND_FUNCTION_TYPE,
  MLATTR_KIND_VECTOR_TYPE,
  MLATTR_KIND_RANKED_TENSOR_TYPE,
  MLATTR_KIND_UNRANKED_TENSOR_TYPE,
  MLATTR_KIND_MEMREF_TYPE,
  MLATTR_KIND_UNRANKED_MEMREF_TYPE,
  MLATTR_KIND_QUANTIZED_TYPE,
  MLATTR_KIND_OPAQUE_TYPE,

  MLATTR_KIND_UNIT_ATTR,
  MLATTR_KIND_INTEGER_ATTR, /* MlattrBoolAttr too */
  MLATTR_KIND_FLOAT_ATTR,
  MLATTR_KIND_STRING_ATTR,
  MLATTR_KIND_ARRAY_ATTR,
  MLATTR_KIND_DICTIONARY_ATTR,
  MLATTR_KIND_TYPE_ATTR,
  MLATTR_KIND_SYMBOL_REF_ATTR,
  MLATTR_KIND_DENSE_ARRAY_ATTR,
  MLATTR_KIND_STRIDED_LAYOUT_ATTR,
  MLATTR_KIND_AFFINE_MAP_ATTR,
  MLATTR_KIND_INTEGER_SET_ATTR,
  MLATTR_KIND_DISTINCT_ATTR,
  MLATTR_KIND_OPAQUE_ATTR,
  MLATTR_KIND_DENSE_ELEMENTS_ATTR,
  MLATTR_KIND_DENSE_STRING_ELEMENTS_ATTR,
  MLATTR_KIND_DENSE_RESOURCE_ELEMENTS_ATTR,
  MLATTR_KIND_SPARSE_ELEMENTS_ATTR,

  MLATTR_KIND_UNKNOWN_LOC,
  MLATTR_KIND_FILE_LINE_COL_LOC,
  MLATTR_KIND_NAME_LOC,
  MLATTR_KIND_CALL_SITE_LOC,
  MLATTR_KIND_FUSED_LOC,

  MLATTR_KIND_AFFINE_EXPR,
} MlattrKind;

/* The fields are all that a value consists of. A class only interprets them, so comparing, hashing,
 * freeing and the limits on nesting and expansion are written once. */
typedef struct
{
  gpointer *parts; /* other values; an optional one is NULL */
  gsize n_parts;
  const gint64 *numbers;
  gsize n_numbers;
  GBytes *bytes;       /* or NULL */
  gboolean is_encoded; /* it is, or contains, an entry in a dialect's own binary encoding */
} MlattrFields;

/* These macros initialize the members of a MlattrFields. */
#define MLATTR_PARTS(...)                                                                          \
  .parts = (gpointer[]){ __VA_ARGS__ }, .n_parts = G_N_ELEMENTS (((gpointer[]){ __VA_ARGS__ }))
#define MLATTR_NUMBERS(...)                                                                        \
  .numbers = (gint64[]){ __VA_ARGS__ }, .n_numbers = G_N_ELEMENTS (((gint64[]){ __VA_ARGS__ }))

struct _MlattrImmutable
{
  GObject parent_instance;

  MlattrFields *fields; /* NULL in an instance that a script made without a constructor */
  guint64 expanded_size;
  guint64 distinct_size; /* a lower bound on expanded_size with each part counted once */
  guint16 depth;
  guint16 is_cacheable; /* small and without data, so the cache may share it */
  guint hash;           /* 0 until first needed */
};

struct _MlattrImmutableClass
{
  GObjectClass parent_class;

  GType own_type; /* a script's subclass inherits its parent's */
  MlattrKind kind;
  gpointer (*new_default) (void); /* the value that an instance without fields stands for */
  gpointer default_value;
};

void mlattr_immutable_class_setup (MlattrImmutableClass *klass,
                                   MlattrKind kind,
                                   gpointer (*new_default) (void));

#define MLATTR_DEFINE_IMMUTABLE_WITH_FLAGS(TypeName, type_name, PARENT, FLAGS, KIND, DEFAULT)      \
  struct _##TypeName                                                                               \
  {                                                                                                \
    MlattrImmutable parent_instance;                                                               \
  };                                                                                               \
  struct _##TypeName##Class                                                                        \
  {                                                                                                \
    MlattrImmutableClass parent_class;                                                             \
  };                                                                                               \
  G_DEFINE_TYPE_EXTENDED (TypeName, type_name, PARENT, FLAGS, {})                                  \
  static gpointer type_name##_new_default (void) { return DEFAULT; }                               \
  static void type_name##_class_init (TypeName##Class *klass)                                      \
  {                                                                                                \
    mlattr_immutable_class_setup (&klass->parent_class, MLATTR_KIND_##KIND,                        \
                                  type_name##_new_default);                                        \
  }                                                                                                \
  static void type_name##_init (TypeName *self) {}

/* Defines a class. DEFAULT is an expression that makes the value of an instance that a script
 * creates without a constructor. */
#define MLATTR_DEFINE_IMMUTABLE(TypeName, type_name, PARENT, KIND, DEFAULT)                        \
  MLATTR_DEFINE_IMMUTABLE_WITH_FLAGS (TypeName, type_name, PARENT, 0, KIND, DEFAULT)
#define MLATTR_DEFINE_ABSTRACT_IMMUTABLE(TypeName, type_name, PARENT, KIND, DEFAULT)               \
  MLATTR_DEFINE_IMMUTABLE_WITH_FLAGS (TypeName, type_name, PARENT, G_TYPE_FLAG_ABSTRACT, KIND,     \
                                      DEFAULT)

/* Joins two lists of values. Free the result with g_free(). */
gpointer *
mlattr_join_parts (gconstpointer first, gsize n_first, gconstpointer second, gsize n_second);

/* Makes a value from a copy of @fields. Fails only past the limits on nesting and expansion. */
gpointer mlattr_immutable_new (GType type, const MlattrFields *fields, GError **error);

/* This is mlattr_immutable_new() for types and layouts, which often repeat. It may give a value
 * that was made before. */
gpointer mlattr_immutable_new_cached (GType type, const MlattrFields *fields, GError **error);

const MlattrFields *mlattr_immutable_get_default_fields (gconstpointer self);

static inline MlattrKind
mlattr_kind (gconstpointer value)
{
  return ((MlattrImmutableClass *) ((GTypeInstance *) value)->g_class)->kind;
}

static inline const MlattrFields *
mlattr_fields (gconstpointer value)
{
  const MlattrFields *fields = ((const MlattrImmutable *) value)->fields;
  return G_LIKELY (fields != NULL) ? fields : mlattr_immutable_get_default_fields (value);
}

static inline gpointer
mlattr_part (gconstpointer value, gsize index)
{
  return mlattr_fields (value)->parts[index];
}

static inline gint64
mlattr_number (gconstpointer value, gsize index)
{
  return mlattr_fields (value)->numbers[index];
}

/* This is a free function for containers that may hold NULL. */
static inline void
mlattr_unref_if_set (gpointer object)
{
  g_clear_object (&object);
}

/* These take any value or NULL, and suit a GHashTable. */
gboolean mlattr_equal (gconstpointer a, gconstpointer b);
guint mlattr_hash (gconstpointer value);

/* Gives the size, as MLATTR_MAX_EXPANSION counts it, of the parts that are not yet in the set
 * @seen. */
guint64 mlattr_measure_new_parts (gconstpointer value, GHashTable *seen);

/* Gives the text of a value, cut short for a message. It is defined in text/, and is the only
 * function of a higher layer that values/ calls. */
char *mlattr_describe (gconstpointer value);

/* Fails with "<the text of @value> <complaint>". */
void mlattr_set_refusal (gconstpointer value, const char *complaint, GError **error);

static inline gboolean
mlattr_refuse (gconstpointer value, const char *complaint, GError **error)
{
  mlattr_set_refusal (value, complaint, error);
  return FALSE;
}
