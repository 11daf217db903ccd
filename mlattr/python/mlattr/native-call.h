/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The direct calls that generate/direct.py writes are made of these functions. */

#pragma once

#define NO_IMPORT_PYGOBJECT
#include "native.h"

#define NATIVE_MAX_ARGUMENTS 12

#define NATIVE_CALL(name)                                                                          \
  static PyObject *name (PyObject *self, PyObject *const *args, Py_ssize_t n_args,                 \
                         PyObject *keywords)

typedef struct
{
  const char *path; /* such as "View.copy" */
  PyMethodDef definition;
  gboolean is_method;
  PyObject **general;
} NativeFunction;

#define NATIVE_ROW(path, name, symbol, is_method, doc)                                             \
  {                                                                                                \
    path, { name, (PyCFunction) (GCallback) call_##symbol, METH_FASTCALL | METH_KEYWORDS, doc },   \
        is_method, &general_##symbol                                                               \
  }

/* The table is sorted by path. */
extern NativeFunction native_functions[];
extern const gsize native_n_functions;

/* The state of a call while its arguments are read. */
typedef struct
{
  gboolean is_unusual; /* a reader has met something that it leaves to the general version */
  gsize n_held;
  PyObject *held[2 * NATIVE_MAX_ARGUMENTS]; /* what the arguments point into */
  gsize room_used;
  gint64 room[32]; /* for short arrays */
} NativeCall;

static inline void
native_call_init (NativeCall *call)
{
  call->is_unusual = FALSE;
  call->n_held = call->room_used = 0;
}

static inline void
native_call_clear (NativeCall *call)
{
  while (call->n_held > 0)
    Py_DecRef (call->held[--call->n_held]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NativeCall, native_call_clear)

static inline gboolean
native_is_list (PyObject *value)
{
  return PyList_CheckExact (value) || PyTuple_CheckExact (value);
}

static inline PyObject *
native_peek_item (PyObject *list, gsize index)
{
  return PyList_CheckExact (list) ? PyList_GetItem (list, (Py_ssize_t) index)
                                  : PyTuple_GetItem (list, (Py_ssize_t) index);
}

/* These functions read an argument and raise nothing. Their results last as long as @call. */
gboolean native_read_boolean (NativeCall *call, PyObject *value);
gint64 native_read_integer (NativeCall *call, PyObject *value, gint64 least, gint64 most);
gint64 native_read_extent (NativeCall *call, PyObject *value);
int native_read_enum (NativeCall *call, PyObject *value, GType type);
double native_read_double (NativeCall *call, PyObject *value);
const char *native_read_text (NativeCall *call, PyObject *value);
GBytes *native_read_bytes (NativeCall *call, PyObject *value);
gpointer native_read_object (NativeCall *call, PyObject *value, GType type);

gpointer native_read_data (NativeCall *call, PyObject *value, gsize *count);
gpointer native_read_booleans (NativeCall *call, PyObject *value, gsize *count);
gpointer native_read_integers (NativeCall *call, PyObject *value, gsize *count);
gpointer native_read_extents (NativeCall *call, PyObject *value, gsize *count);
gpointer native_read_objects (NativeCall *call, PyObject *value, GType type, gsize *count);

/* @self is NULL unless the function is a method. */
PyObject *native_call_general (PyObject *general,
                               PyObject *self,
                               PyObject *const *args,
                               Py_ssize_t n_args,
                               PyObject *keywords);

/* Takes @error, raises the package's exception for it, and returns NULL. */
PyObject *native_raise (GError *error);

/* Takes @item. If that is NULL, it drops the list. */
static inline void
native_set_item (PyObject **list, Py_ssize_t index, PyObject *item)
{
  if (item != NULL)
    PyList_SetItem (*list, index, item);
  else
    Py_CLEAR (*list);
}

/* These functions make a Python result. For NULL they give None, or an empty list. */
PyObject *native_make_enum (GType type, int value);
PyObject *native_make_text (const char *text);
PyObject *native_make_texts (char **texts);
PyObject *native_make_bytes (GBytes *bytes);
PyObject *native_make_object (gpointer object);
PyObject *native_make_pointer_array (GPtrArray *objects);

/* Drops the array's references, but leaves the array. */
PyObject *native_take_objects (gpointer *objects, gsize count);

/* Makes a list of what @make_item, an expression of `items[i]`, gives for each item. */
#define NATIVE_MAKE_LIST(Item, array, count, make_item)                                            \
  G_GNUC_EXTENSION ({                                                                              \
    Item const *items = (Item const *) (array);                                                    \
    PyObject *list = PyList_New (count);                                                           \
    for (gsize i = 0; list != NULL && i < (count); i++)                                            \
      native_set_item (&list, i, make_item);                                                       \
    list;                                                                                          \
  })
