/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What introspection cannot do: share memory with other Python objects, and be quick. */

#include "native.h"

int
native_to_view (PyObject *object, MlattrView **view)
{
  *view = native_peek (object, MLATTR_TYPE_VIEW);
  if (*view == NULL)
    PyErr_SetString (PyExc_TypeError, "expected a View");
  return *view != NULL;
}

int
native_to_bytes (PyObject *object, GBytes **bytes)
{
  if (!pyg_boxed_check (object, G_TYPE_BYTES))
    {
      PyErr_SetString (PyExc_TypeError, "expected a GLib.Bytes");
      return FALSE;
    }
  *bytes = pyg_boxed_get (object, GBytes);
  return TRUE;
}

void *
native_get_origin (MlattrView *view)
{
  static _Alignas(64) guint8 nothing[1];
  gsize element_size = mlattr_type_get_element_size (mlattr_view_get_element_type (view));

  if (mlattr_view_get_n_elements (view) == 0)
    return nothing;
  return (guint8 *) g_bytes_get_data (mlattr_view_get_bytes (view), NULL)
         + mlattr_view_get_offset (view) * element_size;
}

PyObject *
native_wrap_strided (const void *origin,
                     gsize element_size,
                     gsize rank,
                     const gint64 *shape,
                     const gint64 *strides,
                     gsize stride_size,
                     GDestroyNotify release,
                     gpointer owner)
{
  gsize before = 0, after = element_size;
  gboolean is_empty = FALSE;

  for (gsize i = 0; i < rank; i++)
    {
      is_empty |= shape[i] == 0;
      *(strides[i] < 0 ? &before : &after) += (shape[i] - 1) * stride_size * ABS (strides[i]);
    }
  if (is_empty)
    before = after = 0;

  GBytes *bytes = g_bytes_new_with_free_func (is_empty ? "" : (const char *) origin - before,
                                              before + after, release, owner);
  return Py_BuildValue ("Nn", pyg_boxed_new (G_TYPE_BYTES, bytes, FALSE, TRUE), before);
}

static PyObject *
overlaps (PyObject *module, PyObject *args)
{
  GBytes *a, *b;
  gsize a_size, b_size;

  if (!PyArg_ParseTuple (args, "O&O&", native_to_bytes, &a, native_to_bytes, &b))
    return NULL;

  guintptr a_start = (guintptr) g_bytes_get_data (a, &a_size);
  guintptr b_start = (guintptr) g_bytes_get_data (b, &b_size);
  return PyBool_FromLong (a_start <= b_start + b_size && b_start <= a_start + a_size);
}

static PyObject *
get_address (PyObject *module, PyObject *object)
{
  MlattrView *view;

  return native_to_view (object, &view) ? PyLong_FromVoidPtr (native_get_origin (view)) : NULL;
}

static PyMethodDef methods[] = {
  { "borrow_buffer", native_borrow_buffer, METH_O },
  { "borrow_dlpack", native_borrow_dlpack, METH_O },
  { "copy_small_array", (PyCFunction) (GCallback) native_copy_small_array, METH_FASTCALL },
  { "direct", native_direct, METH_O },
  { "export_dlpack", native_export_dlpack, METH_VARARGS },
  { "get_address", get_address, METH_O },
  { "list_numbers", native_list_numbers, METH_O },
  { "overlaps", overlaps, METH_VARARGS },
  { "register", native_register, METH_O },
  { "wrap", native_wrap, METH_O },
  { NULL },
};

static PyModuleDef definition = {
  PyModuleDef_HEAD_INIT,
  .m_name = "mlattr._native",
  .m_size = -1,
  .m_methods = methods,
};

/* Takes @type, which is NULL after a failure. */
static gboolean
add_type (PyObject *module, PyObject *type)
{
  g_autoptr (PyObject) owned = type;

  return owned != NULL && PyModule_AddType (module, (PyTypeObject *) owned) == 0;
}

PyMODINIT_FUNC PyInit__native (void);

PyMODINIT_FUNC
PyInit__native (void)
{
  if (pygobject_init (3, 42, 0) == NULL)
    return NULL;

  g_autoptr (PyObject) module = PyModule_Create (&definition);

  if (module == NULL || !add_type (module, native_create_object_type ())
      || !add_type (module, PyType_FromSpec (&native_exporter_spec)))
    return NULL;
  return g_steal_pointer (&module);
}
