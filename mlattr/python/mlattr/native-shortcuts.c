/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The usual case of the calls that programs make by the thousand. Each gives None for any other
 * case and for any failure, and leaves that to the general code, which also words the error. */

#define NO_IMPORT_PYGOBJECT
#include "native.h"

/* Above this, the general code's overhead is small beside the copy, and it releases the GIL. */
#define LARGEST_SMALL_ARRAY (256 * 1024)
#define ALIGNMENT 64

/* Takes @object. */
static PyObject *
wrap_or_none (gpointer object)
{
  g_autoptr (GObject) owned = object;

  PyErr_Clear ();
  return owned != NULL ? native_wrap_object (owned) : Py_NewRef (Py_None);
}

static gboolean
read_shape (PyObject *sizes, gint64 *shape, gsize *rank)
{
  gboolean is_list = PyList_CheckExact (sizes);

  if ((!is_list && !PyTuple_CheckExact (sizes)) || Py_SIZE (sizes) > MLATTR_MAX_RANK)
    return FALSE;

  *rank = Py_SIZE (sizes);
  for (gsize i = 0; i < *rank; i++)
    {
      PyObject *size = is_list ? PyList_GetItem (sizes, i) : PyTuple_GetItem (sizes, i);

      if (size == Py_None)
        shape[i] = MLATTR_DYNAMIC;
      else if (!PyLong_CheckExact (size) || (shape[i] = PyLong_AsLongLong (size)) < 0)
        return FALSE;
    }
  return TRUE;
}

/* Takes a shape and an element type. */
PyObject *
native_try_tensor_type (PyObject *module, PyObject *const *args, Py_ssize_t n_args)
{
  MlattrType *element_type = n_args == 2 ? native_peek (args[1], MLATTR_TYPE_TYPE) : NULL;
  gint64 shape[MLATTR_MAX_RANK];
  gsize rank;

  if (element_type == NULL || !read_shape (args[0], shape, &rank))
    return wrap_or_none (NULL);
  return wrap_or_none (mlattr_ranked_tensor_type_new (shape, rank, element_type, NULL, NULL));
}

/* Floats and signed integers, whose bits mean the same in a constant. */
static MlattrType *
new_element_type (const Py_buffer *buffer)
{
  if (buffer->format == NULL || strlen (buffer->format) != 1)
    return NULL;

  switch (buffer->format[0])
    {
    case 'e':
      return MLATTR_TYPE (mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F16));
    case 'f':
      return MLATTR_TYPE (mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F32));
    case 'd':
      return MLATTR_TYPE (mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F64));
    case 'b':
    case 'h':
    case 'i':
    case 'l':
    case 'q':
      return MLATTR_TYPE (
          mlattr_integer_type_new (8 * buffer->itemsize, MLATTR_SIGNEDNESS_SIGNLESS, NULL));
    default:
      return NULL;
    }
}

static MlattrDenseElementsAttr *
copy_small_array (const Py_buffer *buffer)
{
  g_autoptr (MlattrType) element_type = new_element_type (buffer);

  if (element_type == NULL || buffer->len == 0 || buffer->len > LARGEST_SMALL_ARRAY)
    return NULL;

  g_autoptr (MlattrRankedTensorType) type = mlattr_ranked_tensor_type_new (
      (const gint64 *) buffer->shape, buffer->ndim, element_type, NULL, NULL);
  if (type == NULL)
    return NULL;

  void *copy = memcpy (g_aligned_alloc (buffer->len, 1, ALIGNMENT), buffer->buf, buffer->len);
  g_autoptr (GBytes) data = g_bytes_new_with_free_func (copy, buffer->len, g_aligned_free, copy);
  return mlattr_dense_elements_attr_new (MLATTR_SHAPED_TYPE (type), data, NULL);
}

PyObject *
native_try_dense (PyObject *module, PyObject *array)
{
  Py_buffer buffer;

  if (PyObject_GetBuffer (array, &buffer, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0)
    return wrap_or_none (NULL);

  MlattrDenseElementsAttr *attribute = copy_small_array (&buffer);
  PyBuffer_Release (&buffer);
  return wrap_or_none (attribute);
}

static gpointer
find_value (PyObject *mapping, PyObject *key)
{
  Py_ssize_t length;
  const char *name = PyUnicode_AsUTF8AndSize (key, &length);

  if (name == NULL || strlen (name) != (gsize) length)
    return NULL;

  gpointer owner = native_peek (mapping, G_TYPE_OBJECT), value = NULL;
  PyThreadState *thread = PyEval_SaveThread ();

  if (MLATTR_IS_DOCUMENT (owner))
    value = mlattr_document_get_value (owner, name, NULL);
  else if (MLATTR_IS_WEIGHTS (owner))
    value = mlattr_weights_get_view (owner, name, NULL);

  PyEval_RestoreThread (thread);
  return value;
}

/* Takes a Document, or Weights, and a name. It calls the general code itself, so that a loop over
 * all names runs no Python. */
PyObject *
native_look_up (PyObject *module, PyObject *const *args, Py_ssize_t n_args)
{
  if (n_args != 2)
    return PyErr_Format (PyExc_TypeError, "expected a mapping and a name");

  g_autoptr (GObject) value = find_value (args[0], args[1]);
  if (value != NULL)
    return native_wrap_object (value);

  PyErr_Clear ();
  return PyObject_CallMethod (args[0], "_look_up_slowly", "(O)", args[1]);
}

static gconstpointer
get_nodes (gpointer owner, const char *name, gsize *count)
{
  if (MLATTR_IS_REGION (owner) && g_str_equal (name, "blocks"))
    return mlattr_region_get_blocks (owner, count);
  if (MLATTR_IS_BLOCK (owner) && g_str_equal (name, "arguments"))
    return mlattr_block_get_arguments (owner, count);
  if (MLATTR_IS_BLOCK (owner) && g_str_equal (name, "operations"))
    return mlattr_block_get_operations (owner, count);
  if (MLATTR_IS_OPERATION (owner) && g_str_equal (name, "operands"))
    return mlattr_operation_get_operands (owner, count);
  if (MLATTR_IS_OPERATION (owner) && g_str_equal (name, "results"))
    return mlattr_operation_get_results (owner, count);
  if (MLATTR_IS_OPERATION (owner) && g_str_equal (name, "regions"))
    return mlattr_operation_get_regions (owner, count);
  return NULL;
}

/* A tree only grows, so the tuple from the last call is right if it is as long. */
PyObject *
native_list_nodes (PyObject *module, PyObject *args)
{
  PyObject *wrapper, *known;
  const char *name;
  gsize count = 0;

  if (!PyArg_ParseTuple (args, "OsO!", &wrapper, &name, &PyTuple_Type, &known))
    return NULL;

  const gpointer *nodes = get_nodes (native_peek (wrapper, G_TYPE_OBJECT), name, &count);
  if (count == (gsize) PyTuple_Size (known))
    return Py_NewRef (known);

  g_autoptr (PyObject) tuple = PyTuple_New (count);
  for (gsize i = 0; tuple != NULL && i < count; i++)
    {
      PyObject *node = native_wrap_object (nodes[i]);

      if (node == NULL)
        return NULL;
      PyTuple_SetItem (tuple, i, node);
    }
  return g_steal_pointer (&tuple);
}
