/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The buffer protocol, both ways. */

#define NO_IMPORT_PYGOBJECT
#include "native.h"

typedef struct
{
  /* The (view, format) that keeps the data and the format's text alive. */
  PyObject *source;
  Py_ssize_t shape[MLATTR_MAX_RANK];
  Py_ssize_t strides[MLATTR_MAX_RANK];
} Export;

static gboolean
has_flags (int flags, int wanted)
{
  return (flags & wanted) == wanted;
}

static const char *
find_obstacle (const Py_buffer *buffer, int flags)
{
  if (has_flags (flags, PyBUF_WRITABLE))
    return "the data is read-only";

  if (((!has_flags (flags, PyBUF_STRIDES) || has_flags (flags, PyBUF_C_CONTIGUOUS))
       && !PyBuffer_IsContiguous (buffer, 'C'))
      || (has_flags (flags, PyBUF_F_CONTIGUOUS) && !PyBuffer_IsContiguous (buffer, 'F'))
      || (has_flags (flags, PyBUF_ANY_CONTIGUOUS) && !PyBuffer_IsContiguous (buffer, 'A')))
    return "the data is not contiguous; copy() of its view is";

  return NULL;
}

static const char *
describe_view (MlattrView *view, Export *export, Py_buffer *buffer)
{
  gsize rank;
  const gint64 *shape = mlattr_view_get_shape (view, &rank);
  const gint64 *strides = mlattr_view_get_strides (view, &rank);

  buffer->buf = native_get_origin (view);
  buffer->itemsize = mlattr_type_get_element_size (mlattr_view_get_element_type (view));
  buffer->ndim = rank;
  buffer->shape = rank > 0 ? export->shape : NULL;
  buffer->strides = rank > 0 ? export->strides : NULL;
  for (gsize i = 0; i < rank; i++)
    {
      export->shape[i] = shape[i];
      /* Only a stride that is never taken can overflow. */
      if (__builtin_mul_overflow (strides[i], buffer->itemsize, &export->strides[i]))
        export->strides[i] = 0;
    }

  if (__builtin_mul_overflow (mlattr_view_get_n_elements (view), buffer->itemsize, &buffer->len))
    return "the data has too many elements for a buffer";
  return NULL;
}

static int
exporter_get_buffer (PyObject *self, Py_buffer *buffer, int flags)
{
  g_autofree Export *export = g_new (Export, 1);
  MlattrView *view;

  *buffer = (Py_buffer){ .readonly = TRUE };
  export->source = PyObject_CallMethod (self, "_describe_buffer", NULL);
  if (export->source == NULL
      || !PyArg_ParseTuple (export->source, "O&s", native_to_view, &view, &buffer->format))
    {
      Py_XDECREF (export->source);
      return -1;
    }

  const char *obstacle = describe_view (view, export, buffer);
  if (obstacle == NULL)
    obstacle = find_obstacle (buffer, flags);
  if (obstacle != NULL)
    {
      PyErr_SetString (PyExc_BufferError, obstacle);
      Py_DECREF (export->source);
      return -1;
    }

  if (!has_flags (flags, PyBUF_FORMAT))
    buffer->format = NULL;
  if (!has_flags (flags, PyBUF_STRIDES))
    buffer->strides = NULL;
  if (!has_flags (flags, PyBUF_ND))
    {
      buffer->shape = NULL;
      buffer->ndim = 1;
    }
  buffer->obj = Py_NewRef (self);
  buffer->internal = g_steal_pointer (&export);
  return 0;
}

static void
exporter_release_buffer (PyObject *self, Py_buffer *buffer)
{
  g_autofree Export *export = buffer->internal;

  Py_DECREF (export->source);
}

/* It has no fields, so that it can be a base beside GObject's wrapper. */
PyType_Spec native_exporter_spec = {
  .name = "mlattr._native.Exporter",
  .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
  .slots = (PyType_Slot[]){ { Py_bf_getbuffer, exporter_get_buffer },
                            { Py_bf_releasebuffer, exporter_release_buffer },
                            { 0 } },
};

/* The last user of the bytes may be any thread, and may outlive the interpreter. */
static void
return_buffer (gpointer data)
{
  g_autofree Py_buffer *buffer = data;

  if (Py_IsInitialized ())
    {
      PyGILState_STATE state = PyGILState_Ensure ();
      PyBuffer_Release (buffer);
      PyGILState_Release (state);
    }
}

PyObject *
native_borrow_buffer (PyObject *module, PyObject *exporter)
{
  G_STATIC_ASSERT (sizeof (Py_ssize_t) == sizeof (gint64));
  Py_buffer *buffer = g_new (Py_buffer, 1);

  if (PyObject_GetBuffer (exporter, buffer, PyBUF_STRIDES) < 0)
    {
      g_free (buffer);
      return NULL;
    }
  if (buffer->strides == NULL)
    return native_wrap_strided (buffer->buf, buffer->len, 0, NULL, NULL, 1, return_buffer, buffer);

  return native_wrap_strided (buffer->buf, buffer->itemsize, buffer->ndim,
                              (const gint64 *) buffer->shape, (const gint64 *) buffer->strides, 1,
                              return_buffer, buffer);
}
