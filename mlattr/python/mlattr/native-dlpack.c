/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* DLPack, both ways. Debian's dlpack.h predates version 1, so the layouts are declared here. */

#define NO_IMPORT_PYGOBJECT
#include "native.h"

#define DEVICE_CPU 1
#define FLAG_READ_ONLY 1
#define FLAG_COPIED 2

#define LEGACY_NAME "dltensor"
#define VERSIONED_NAME "dltensor_versioned"

typedef struct
{
  void *data;
  gint32 device_type;
  gint32 device_id;
  gint32 rank;
  guint8 code;
  guint8 bits;
  guint16 lanes;
  const gint64 *shape;
  const gint64 *strides;
  guint64 byte_offset;
} Tensor;

typedef struct _Legacy Legacy;
struct _Legacy
{
  Tensor tensor;
  void *owner;
  void (*deleter) (Legacy *self);
};

typedef struct _Versioned Versioned;
struct _Versioned
{
  guint32 major;
  guint32 minor;
  void *owner;
  void (*deleter) (Versioned *self);
  guint64 flags;
  Tensor tensor;
};

static void
delete_legacy (Legacy *self)
{
  g_object_unref (self->owner);
  g_free (self);
}

static void
delete_versioned (Versioned *self)
{
  g_object_unref (self->owner);
  g_free (self);
}

/* A consumer renames the capsule when it takes the tensor over. */
static void
destroy_capsule (PyObject *capsule)
{
  if (PyCapsule_IsValid (capsule, LEGACY_NAME))
    delete_legacy (PyCapsule_GetPointer (capsule, LEGACY_NAME));
  else if (PyCapsule_IsValid (capsule, VERSIONED_NAME))
    delete_versioned (PyCapsule_GetPointer (capsule, VERSIONED_NAME));
}

PyObject *
native_export_dlpack (PyObject *module, PyObject *args)
{
  Tensor tensor = { .device_type = DEVICE_CPU, .lanes = 1 };
  int is_versioned, is_copy;
  MlattrView *view;
  gsize rank;

  if (!PyArg_ParseTuple (args, "O&bbpp", native_to_view, &view, &tensor.code, &tensor.bits,
                         &is_versioned, &is_copy))
    return NULL;

  tensor.data = native_get_origin (view);
  tensor.shape = mlattr_view_get_shape (view, &rank);
  tensor.strides = mlattr_view_get_strides (view, &rank);
  tensor.rank = rank;
  g_object_ref (view);

  if (!is_versioned)
    {
      Legacy legacy = { tensor, view, delete_legacy };
      return PyCapsule_New (g_memdup2 (&legacy, sizeof legacy), LEGACY_NAME, destroy_capsule);
    }

  Versioned versioned = {
    1, 1, view, delete_versioned, is_copy ? FLAG_COPIED : FLAG_READ_ONLY, tensor,
  };
  return PyCapsule_New (g_memdup2 (&versioned, sizeof versioned), VERSIONED_NAME, destroy_capsule);
}

static void
return_legacy (gpointer data)
{
  Legacy *legacy = data;

  if (legacy->deleter != NULL && Py_IsInitialized ())
    legacy->deleter (legacy);
}

static void
return_versioned (gpointer data)
{
  Versioned *versioned = data;

  if (versioned->deleter != NULL && Py_IsInitialized ())
    versioned->deleter (versioned);
}

static PyObject *
to_list (const gint64 *numbers, gsize count)
{
  PyObject *list = PyList_New (count);

  for (gsize i = 0; list != NULL && i < count; i++)
    PyList_SetItem (list, i, PyLong_FromLongLong (numbers[i]));
  return list;
}

static PyObject *
borrow_tensor (PyObject *capsule,
               const char *used_name,
               const Tensor *tensor,
               GDestroyNotify release,
               gpointer owner)
{
  gint64 strides[MLATTR_MAX_RANK];
  guint64 row = 1;
  gsize size = tensor->bits / 8;

  if (tensor->device_type != DEVICE_CPU)
    return PyErr_Format (PyExc_BufferError, "the tensor is not in the memory of the CPU");
  if (tensor->lanes != 1 || tensor->bits % 8 != 0)
    return PyErr_Format (PyExc_BufferError, "the tensor's elements are packed");
  if (tensor->rank < 0 || tensor->rank > MLATTR_MAX_RANK)
    return PyErr_Format (PyExc_BufferError, "the tensor has too many dimensions");

  for (gsize i = tensor->rank; i-- > 0; row *= tensor->shape[i])
    strides[i] = tensor->strides != NULL ? tensor->strides[i] : (gint64) row;

  PyCapsule_SetName (capsule, used_name);
  return Py_BuildValue ("N(ii)NN",
                        native_wrap_strided ((const char *) tensor->data + tensor->byte_offset,
                                             size, tensor->rank, tensor->shape, strides, size,
                                             release, owner),
                        tensor->code, tensor->bits, to_list (tensor->shape, tensor->rank),
                        to_list (strides, tensor->rank));
}

PyObject *
native_borrow_dlpack (PyObject *module, PyObject *capsule)
{
  if (PyCapsule_IsValid (capsule, LEGACY_NAME))
    {
      Legacy *legacy = PyCapsule_GetPointer (capsule, LEGACY_NAME);
      return borrow_tensor (capsule, "used_" LEGACY_NAME, &legacy->tensor, return_legacy, legacy);
    }

  Versioned *versioned = PyCapsule_GetPointer (capsule, VERSIONED_NAME);
  if (versioned == NULL)
    return NULL;
  if (versioned->major != 1)
    return PyErr_Format (PyExc_BufferError, "DLPack %u is not supported", versioned->major);
  return borrow_tensor (capsule, "used_" VERSIONED_NAME, &versioned->tensor, return_versioned,
                        versioned);
}
