/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The buffer protocol, both ways. */

#define NO_IMPORT_PYGOBJECT
#include "native.h"

#include <float.h>

/* An export owns the memory that a Py_buffer points to. */
typedef struct
{
  MlattrView *view; /* holds the data, unless the exporter does */
  Py_ssize_t shape_and_strides[];
} Export;

static void
export_free (gpointer data)
{
  Export *export = data;

  g_clear_object (&export->view);
  g_free (export);
}

static const char *
get_integer_format (MlattrIntegerType *type)
{
  MlattrSignedness signedness = mlattr_integer_type_get_signedness (type);
  gboolean is_unsigned = signedness == MLATTR_SIGNEDNESS_UNSIGNED;

  switch (mlattr_integer_type_get_width (type))
    {
    case 1:
      return signedness == MLATTR_SIGNEDNESS_SIGNLESS ? "?" : NULL;
    case 8:
      return is_unsigned ? "B" : "b";
    case 16:
      return is_unsigned ? "H" : "h";
    case 32:
      return is_unsigned ? "I" : "i";
    case 64:
      return is_unsigned ? "L" : "l";
    default:
      return NULL;
    }
}

static const char *
get_float_format (MlattrType *type, gboolean is_complex)
{
  if (!MLATTR_IS_FLOAT_TYPE (type))
    return NULL;

  MlattrFloatFormat format = mlattr_float_type_get_format (MLATTR_FLOAT_TYPE (type));

  if (format == MLATTR_FLOAT_FORMAT_F16 && !is_complex)
    return "e";
  if (format == MLATTR_FLOAT_FORMAT_F32)
    return is_complex ? "Zf" : "f";
  if (format == MLATTR_FLOAT_FORMAT_F64)
    return is_complex ? "Zd" : "d";
  if (format == MLATTR_FLOAT_FORMAT_F128 && LDBL_MANT_DIG == 113)
    return is_complex ? "Zg" : "g";
  return NULL;
}

/* Returns the format string of a buffer of @type, or NULL if the buffer protocol has none. */
static const char *
get_format (MlattrType *type)
{
  if (MLATTR_IS_FLOAT_TYPE (type))
    return get_float_format (type, FALSE);
  if (MLATTR_IS_INTEGER_TYPE (type))
    return get_integer_format (MLATTR_INTEGER_TYPE (type));
  if (MLATTR_IS_COMPLEX_TYPE (type))
    return get_float_format (mlattr_complex_type_get_element_type (MLATTR_COMPLEX_TYPE (type)),
                             TRUE);
  return MLATTR_IS_INDEX_TYPE (type) ? "l" : NULL;
}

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
  if (buffer->len < 0)
    return "the data has too many elements for a buffer";

  if (((!has_flags (flags, PyBUF_STRIDES) || has_flags (flags, PyBUF_C_CONTIGUOUS))
       && !PyBuffer_IsContiguous (buffer, 'C'))
      || (has_flags (flags, PyBUF_F_CONTIGUOUS) && !PyBuffer_IsContiguous (buffer, 'F'))
      || (has_flags (flags, PyBUF_ANY_CONTIGUOUS) && !PyBuffer_IsContiguous (buffer, 'A')))
    return "the data is not contiguous; copy() of its view is";

  return NULL;
}

/* Makes room for the shape and strides, in an Export that `buffer->internal` owns. */
static gboolean
describe_elements (MlattrType *type, gsize rank, Py_buffer *buffer)
{
  buffer->format = (char *) get_format (type);
  if (buffer->format == NULL)
    return FALSE;

  Export *export = g_realloc (buffer->internal, sizeof (Export) + 2 * rank * sizeof (Py_ssize_t));
  export->view = NULL;
  buffer->internal = export;
  buffer->itemsize = mlattr_type_get_element_size (type);
  buffer->ndim = rank;
  buffer->shape = rank > 0 ? export->shape_and_strides : NULL;
  buffer->strides = rank > 0 ? export->shape_and_strides + rank : NULL;
  return TRUE;
}

static GBytes *
peek_raw_data (gpointer object)
{
  if (MLATTR_IS_DENSE_ELEMENTS_ATTR (object))
    return mlattr_dense_elements_attr_get_raw_data (object);
  if (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (object))
    return mlattr_dense_resource_elements_attr_get_raw_data (object);
  return NULL;
}

/* Most constants hold all their elements in order, and making their view would take longer than
 * all the rest. Truth values are left to the view, which makes each 0 or 1. */
static gboolean
describe_whole_constant (gpointer object, Py_buffer *buffer)
{
  GBytes *data = peek_raw_data (object);
  gsize rank, size;

  if (data == NULL)
    return FALSE;

  MlattrShapedType *type = mlattr_elements_attr_get_shaped_type (object);
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  if (!describe_elements (mlattr_shaped_type_get_element_type (type), rank, buffer)
      || g_str_equal (buffer->format, "?"))
    return FALSE;

  buffer->len = buffer->itemsize;
  for (gsize i = rank; i-- > 0;)
    {
      buffer->shape[i] = shape[i];
      buffer->strides[i] = buffer->len;
      if (__builtin_mul_overflow (buffer->len, shape[i], &buffer->len))
        return FALSE;
    }
  buffer->buf = (void *) g_bytes_get_data (data, &size);
  return size > 0 && size == (gsize) buffer->len;
}

/* Returns a view of the memory of @object itself. A sparse constant has no such view. */
static MlattrView *
dup_shared_view (gpointer object)
{
  if (MLATTR_IS_VIEW (object))
    return g_object_ref (object);
  if (MLATTR_IS_DENSE_ARRAY_ATTR (object))
    return mlattr_dense_array_attr_get_view (object, NULL);
  if (MLATTR_IS_ELEMENTS_ATTR (object) && !MLATTR_IS_SPARSE_ELEMENTS_ATTR (object))
    return mlattr_elements_attr_get_view (object, NULL);
  return NULL;
}

static gboolean
describe_view (MlattrView *view, Py_buffer *buffer)
{
  gsize rank;
  const gint64 *shape = mlattr_view_get_shape (view, &rank);
  const gint64 *strides = mlattr_view_get_strides (view, &rank);

  if (!describe_elements (mlattr_view_get_element_type (view), rank, buffer))
    return FALSE;

  buffer->buf = native_get_origin (view);
  for (gsize i = 0; i < rank; i++)
    {
      buffer->shape[i] = shape[i];
      /* Only a stride that is never taken can overflow. */
      if (__builtin_mul_overflow (strides[i], buffer->itemsize, &buffer->strides[i]))
        buffer->strides[i] = 0;
    }

  if (__builtin_mul_overflow (mlattr_view_get_n_elements (view), buffer->itemsize, &buffer->len))
    buffer->len = -1;
  return TRUE;
}

static gboolean
describe (gpointer object, Py_buffer *buffer)
{
  if (describe_whole_constant (object, buffer))
    return TRUE;

  g_autoptr (MlattrView) view = dup_shared_view (object);
  if (view == NULL || !describe_view (view, buffer))
    return FALSE;

  ((Export *) buffer->internal)->view = g_steal_pointer (&view);
  return TRUE;
}

static int
exporter_get_buffer (PyObject *self, Py_buffer *buffer, int flags)
{
  *buffer = (Py_buffer){ .readonly = TRUE };
  if (!describe (native_peek (self, G_TYPE_OBJECT), buffer))
    {
      g_clear_pointer (&buffer->internal, export_free);
      Py_DecRef (PyObject_CallMethod (self, "_refuse_buffer", NULL));
      return -1;
    }

  const char *obstacle = find_obstacle (buffer, flags);
  if (obstacle != NULL)
    {
      g_clear_pointer (&buffer->internal, export_free);
      PyErr_SetString (PyExc_BufferError, obstacle);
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
  return 0;
}

static void
exporter_release_buffer (PyObject *self, Py_buffer *buffer)
{
  export_free (buffer->internal);
}

/* The exporter class has no fields, so that it can be a base beside GObject's wrapper. */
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
