/* SPDX-License-Identifier: LGPL-2.1-or-later */

#define NO_IMPORT_PYGOBJECT
#include "native.h"

static gconstpointer
get_nodes (gpointer owner, const char *name, gsize *count)
{
  if (MLATTR_IS_REGION (owner) && g_str_equal (name, "blocks"))
    return mlattr_region_get_blocks (owner, count);
  if (MLATTR_IS_BLOCK (owner) && g_str_equal (name, "arguments"))
    return mlattr_block_get_arguments (owner, count);
  if (MLATTR_IS_BLOCK (owner) && g_str_equal (name, "operations"))
    return mlattr_block_get_operations (owner, count);
  if (MLATTR_IS_OPERATION (owner) && g_str_equal (name, "results"))
    return mlattr_operation_get_results (owner, count);
  if (MLATTR_IS_OPERATION (owner) && g_str_equal (name, "regions"))
    return mlattr_operation_get_regions (owner, count);
  return NULL;
}

/* The caller forgets its tuple after an edit of a block. The other lists only grow, so the tuple
 * from the last call is right if it is as long. */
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
