/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Every public header includes this one. */
#if !defined(MLATTR_INSIDE) && !defined(MLATTR_COMPILATION)
#error "Only <mlattr/mlattr.h> can be included directly."
#endif

#include <gio/gio.h>

#define MLATTR_VERSION_0_1 (G_ENCODE_VERSION (0, 1))
#define MLATTR_VERSION_0_2 (G_ENCODE_VERSION (0, 2))
#define MLATTR_VERSION_0_3 (G_ENCODE_VERSION (0, 3))

#ifndef MLATTR_VERSION_MAX_ALLOWED
#define MLATTR_VERSION_MAX_ALLOWED MLATTR_VERSION_0_3
#endif

#ifndef __GI_SCANNER__
#define MLATTR_AVAILABLE_IN_ALL __attribute__ ((visibility ("default"))) extern
#else
#define MLATTR_AVAILABLE_IN_ALL extern
#endif

#if MLATTR_VERSION_MAX_ALLOWED >= MLATTR_VERSION_0_2
#define MLATTR_AVAILABLE_IN_0_2 MLATTR_AVAILABLE_IN_ALL
#else
#define MLATTR_AVAILABLE_IN_0_2 G_UNAVAILABLE (0, 2) MLATTR_AVAILABLE_IN_ALL
#endif

#if MLATTR_VERSION_MAX_ALLOWED >= MLATTR_VERSION_0_3
#define MLATTR_AVAILABLE_IN_0_3 MLATTR_AVAILABLE_IN_ALL
#else
#define MLATTR_AVAILABLE_IN_0_3 G_UNAVAILABLE (0, 3) MLATTR_AVAILABLE_IN_ALL
#endif

/* Inside the library, an instance of a script's subclass fails every type check. The function that
 * detects one is defined in values/. */
#ifdef MLATTR_COMPILATION
#ifndef __GI_SCANNER__
gboolean mlattr_check_not_subclassed (gconstpointer instance);
#endif

#define MLATTR_CHECK_INSTANCE(instance, type)                                                      \
  (G_TYPE_CHECK_INSTANCE_TYPE (instance, type)                                                     \
   && (G_TYPE_FROM_INSTANCE (instance) == (type) || mlattr_check_not_subclassed (instance)))
#else
#define MLATTR_CHECK_INSTANCE G_TYPE_CHECK_INSTANCE_TYPE
#endif

/* This is like G_DECLARE_FINAL_TYPE, but both structs stay hidden, even those of a parent. gtk-doc
 * knows the macro by the end of its name. No class is flagged final, since gjs aborts when a script
 * derives from one that is. */
#define MLATTR_G_DECLARE_INTERNAL_TYPE(TypeName, type_name, MODULE, NAME, ParentName)              \
  GType type_name##_get_type (void);                                                               \
  typedef struct _##TypeName TypeName;                                                             \
  typedef struct _##TypeName##Class TypeName##Class;                                               \
  G_DEFINE_AUTOPTR_CLEANUP_FUNC (TypeName, g_object_unref)                                         \
  G_GNUC_UNUSED static inline TypeName *MODULE##_##NAME (gpointer instance)                        \
  {                                                                                                \
    return G_TYPE_CHECK_INSTANCE_CAST (instance, type_name##_get_type (), TypeName);               \
  }                                                                                                \
  G_GNUC_UNUSED static inline gboolean MODULE##_IS_##NAME (gpointer instance)                      \
  {                                                                                                \
    GType type = type_name##_get_type ();                                                          \
    return MLATTR_CHECK_INSTANCE (instance, type);                                                 \
  }
