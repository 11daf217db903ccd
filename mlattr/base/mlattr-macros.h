/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>

#ifndef __GI_SCANNER__
#define MLATTR_AVAILABLE_IN_1_0 __attribute__ ((visibility ("default"))) extern
#else
#define MLATTR_AVAILABLE_IN_1_0 extern
#endif

/* Like G_DECLARE_FINAL_TYPE, but both structs stay hidden, even those of a parent. gtk-doc knows
 * the macro by the end of its name. */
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
    return G_TYPE_CHECK_INSTANCE_TYPE (instance, type_name##_get_type ());                         \
  }
