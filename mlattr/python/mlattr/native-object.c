/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The package's own wrappers of GObjects.
 *
 * PyGObject keeps one wrapper for each object, and plain code relies on the class of that one. So
 * the package has a second wrapper, of a subclass, which PyGObject accepts as an argument but does
 * not know about. The slots here keep it away from the bookkeeping of the first. */

#define NO_IMPORT_PYGOBJECT
#include "native.h"

/* The GIL guards both tables. */
static GHashTable *classes;  /* GType to Python class */
static GHashTable *wrappers; /* GObject to its live wrapper, unless it is only a value */

static gboolean
has_identity (gpointer object)
{
  return !MLATTR_IS_IMMUTABLE (object) && !MLATTR_IS_VIEW (object);
}

static int
object_clear (PyObject *self)
{
  GObject *object = g_steal_pointer (&pygobject_get (self));
  inquiry clear = PyType_GetSlot (&PyGObject_Type, Py_tp_clear);

  if (object != NULL && has_identity (object) && g_hash_table_lookup (wrappers, object) == self)
    g_hash_table_remove (wrappers, object);
  g_clear_object (&object);
  return clear (self);
}

static int
object_traverse (PyObject *self, visitproc visit, void *arg)
{
  traverseproc traverse = PyType_GetSlot (&PyGObject_Type, Py_tp_traverse);
  GObject *object = pygobject_get (self);

  Py_VISIT (Py_TYPE (self));

  /* PyGObject's search for signal handlers is slow. It is needless for a value, which emits no
   * signals, and for an object that others keep alive with its handlers. */
  if (object != NULL && (g_atomic_int_get (&object->ref_count) > 1 || !has_identity (object)))
    {
      Py_VISIT (((PyGObject *) self)->inst_dict);
      return 0;
    }
  return traverse (self, visit, arg);
}

static void
object_dealloc (PyObject *self)
{
  destructor dealloc = PyType_GetSlot (&PyGObject_Type, Py_tp_dealloc);
  PyTypeObject *type = Py_TYPE (self);

  PyObject_GC_UnTrack (self);
  object_clear (self);
  dealloc (self);
  Py_DECREF (type);
}

static int
object_init (PyObject *self, PyObject *args, PyObject *keywords)
{
  return 0;
}

static PyGetSetDef object_getset[] = {
  { .name = "__dict__", .get = PyObject_GenericGetDict },
  { NULL },
};

static PyType_Spec object_spec = {
  .name = "mlattr._native.Object",
  .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
  .slots = (PyType_Slot[]){ { Py_tp_clear, object_clear },
                            { Py_tp_dealloc, object_dealloc },
                            { Py_tp_getset, object_getset },
                            { Py_tp_init, object_init },
                            { Py_tp_setattro, PyObject_GenericSetAttr },
                            { Py_tp_traverse, object_traverse },
                            { 0 } },
};

/* Objects that were made one after another get slots near each other, which the cache rewards. */
static guint
hash_address (gconstpointer object)
{
  return GPOINTER_TO_SIZE (object) / 64;
}

PyObject *
native_create_object_type (void)
{
  classes = g_hash_table_new (NULL, NULL);
  wrappers = g_hash_table_new (hash_address, NULL);
  return PyType_FromSpecWithBases (&object_spec, (PyObject *) &PyGObject_Type);
}

PyObject *
native_register (PyObject *module, PyObject *class)
{
  GType type = pyg_type_from_object (class);

  if (type == G_TYPE_INVALID)
    return NULL;

  g_hash_table_insert (classes, GSIZE_TO_POINTER (type), Py_NewRef (class));
  Py_RETURN_NONE;
}

/* Imports the module that defines the class of @object. Returns FALSE if that raised. */
static gboolean
load_class (gpointer object)
{
  if (!g_str_has_prefix (G_OBJECT_TYPE_NAME (object), "Mlattr"))
    return TRUE;

  g_autoptr (PyObject) module = PyImport_ImportModule ("mlattr._deferred");
  return module != NULL;
}

static PyTypeObject *
find_class (gpointer object)
{
  for (GType type = G_OBJECT_TYPE (object); type != G_TYPE_INVALID; type = g_type_parent (type))
    {
      PyTypeObject *class = g_hash_table_lookup (classes, GSIZE_TO_POINTER (type));
      if (class != NULL)
        return class;
    }
  return NULL;
}

PyObject *
native_wrap_object (gpointer object)
{
  PyTypeObject *class = g_hash_table_lookup (classes, GSIZE_TO_POINTER (G_OBJECT_TYPE (object)));

  if (class == NULL && !load_class (object))
    return NULL;
  if (class == NULL)
    class = find_class (object);

  gboolean is_unique = has_identity (object);
  PyObject *self = is_unique ? g_hash_table_lookup (wrappers, object) : NULL;

  if (class == NULL)
    return pygobject_new (object);

  /* A wrapper without references is waiting to be freed. */
  if (self != NULL && Py_REFCNT (self) > 0)
    return Py_NewRef (self);

  self = PyType_GenericAlloc (class, 0);
  if (self == NULL)
    return NULL;

  pygobject_get (self) = g_object_ref (object);
  if (is_unique)
    g_hash_table_insert (wrappers, object, self);
  return self;
}

static PyObject *
wrap_items (PyObject *items)
{
  PyObject *list = PySequence_List (items);

  for (Py_ssize_t i = 0; list != NULL && i < PyList_Size (list); i++)
    {
      PyObject *item = native_wrap (NULL, PyList_GetItem (list, i));

      if (item == NULL)
        Py_CLEAR (list);
      else
        PyList_SetItem (list, i, item);
    }
  return list;
}

static PyObject *
wrap_tuple (PyObject *tuple)
{
  g_autoptr (PyObject) list = wrap_items (tuple);

  return list != NULL ? PyList_AsTuple (list) : NULL;
}

PyObject *
native_wrap (PyObject *module, PyObject *value)
{
  if (PyList_Check (value))
    return wrap_items (value);
  if (PyTuple_Check (value))
    return wrap_tuple (value);

  gpointer object = native_peek (value, G_TYPE_OBJECT);
  if (object == NULL || find_class (object) == Py_TYPE (value))
    return Py_NewRef (value);
  return native_wrap_object (object);
}

gpointer
native_peek (PyObject *value, GType type)
{
  if (!PyObject_TypeCheck (value, &PyGObject_Type))
    return NULL;

  GObject *object = pygobject_get (value);
  return G_TYPE_CHECK_INSTANCE_TYPE (object, type) ? object : NULL;
}
