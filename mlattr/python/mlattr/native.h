/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <Python.h>

#include <mlattr/mlattr.h>
#include <pygobject.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PyObject, Py_DecRef)

/* Returns the object that the wrapper @value holds, if it is of @type. */
gpointer native_peek (PyObject *value, GType type);

/* Returns the package's wrapper of @object, which gains a reference. */
PyObject *native_wrap_object (gpointer object);
PyObject *native_create_object_type (void);

/* These are converters for the "O&" of PyArg_ParseTuple(). They lend their result. */
int native_to_view (PyObject *object, MlattrView **view);
int native_to_bytes (PyObject *object, GBytes **bytes);

/* Returns the address of a view's first element. */
void *native_get_origin (MlattrView *view);

/* Returns (bytes, offset): all that a strided array reaches, and where in it @origin lies. The
 * strides count units of @stride_size bytes. @release is called when the bytes are done with. */
PyObject *native_wrap_strided (const void *origin,
                               gsize element_size,
                               gsize rank,
                               const gint64 *shape,
                               const gint64 *strides,
                               gsize stride_size,
                               GDestroyNotify release,
                               gpointer owner);

extern PyType_Spec native_exporter_spec;

PyObject *native_register (PyObject *module, PyObject *class);
PyObject *native_wrap (PyObject *module, PyObject *value);

PyObject *native_direct (PyObject *module, PyObject *general);

PyObject *native_copy_small_array (PyObject *module, PyObject *const *args, Py_ssize_t n_args);
PyObject *native_list_numbers (PyObject *module, PyObject *view);

PyObject *native_borrow_buffer (PyObject *module, PyObject *exporter);
PyObject *native_export_dlpack (PyObject *module, PyObject *args);
PyObject *native_borrow_dlpack (PyObject *module, PyObject *capsule);
