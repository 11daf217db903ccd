/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arguments and results of the direct calls. The readers take a part of what _arguments.py takes,
 * and give it the same meaning. */

#include "native-call.h"

static gpointer
give_up (NativeCall *call)
{
  PyErr_Clear ();
  call->is_unusual = TRUE;
  return NULL;
}

/* Takes @object, which is NULL after a failure. */
static PyObject *
hold (NativeCall *call, PyObject *object)
{
  return object != NULL ? (call->held[call->n_held++] = object) : give_up (call);
}

gboolean
native_read_boolean (NativeCall *call, PyObject *value)
{
  call->is_unusual |= !PyBool_Check (value);
  return value == Py_True;
}

gint64
native_read_integer (NativeCall *call, PyObject *value, gint64 least, gint64 most)
{
  int is_unfit = !PyLong_CheckExact (value) && !PyLong_Check (value);
  gint64 number = is_unfit ? 0 : PyLong_AsLongLongAndOverflow (value, &is_unfit);

  call->is_unusual |= is_unfit || number < least || number > most;
  return number;
}

gint64
native_read_extent (NativeCall *call, PyObject *value)
{
  if (value == Py_None)
    return MLATTR_DYNAMIC;
  return native_read_integer (call, value, MLATTR_DYNAMIC + 1, G_MAXINT64);
}

int
native_read_enum (NativeCall *call, PyObject *value, GType type)
{
  int number = (int) native_read_integer (call, value, G_MININT, G_MAXINT);
  g_autoptr (GEnumClass) members = g_type_class_ref (type);

  call->is_unusual |= g_enum_get_value (members, number) == NULL;
  return number;
}

double
native_read_double (NativeCall *call, PyObject *value)
{
  const gint64 largest_exact = (gint64) 1 << DBL_MANT_DIG;

  if (PyFloat_CheckExact (value))
    return PyFloat_AsDouble (value);
  return (double) native_read_integer (call, value, -largest_exact, largest_exact);
}

gpointer
native_read_data (NativeCall *call, PyObject *value, gsize *count)
{
  const char *data = NULL;

  if (PyUnicode_CheckExact (value))
    data = PyUnicode_AsUTF8AndSize (value, (Py_ssize_t *) count);
  else if (PyBytes_CheckExact (value))
    PyBytes_AsStringAndSize (value, (char **) &data, (Py_ssize_t *) count);
  return data != NULL ? (gpointer) data : give_up (call);
}

const char *
native_read_text (NativeCall *call, PyObject *value)
{
  gsize length;
  const char *text = PyUnicode_CheckExact (value) ? native_read_data (call, value, &length) : NULL;

  return text != NULL && strlen (text) == length ? text : give_up (call);
}

GBytes *
native_read_bytes (NativeCall *call, PyObject *value)
{
  return pyg_boxed_check (value, G_TYPE_BYTES) ? pyg_boxed_get (value, GBytes) : give_up (call);
}

/* Returns the wrapper of the type or the string attribute that a str stands for. */
static PyObject *
convert_text (NativeCall *call, PyObject *value, GType type)
{
  const char *text = native_read_text (call, value);
  g_autoptr (GObject) object = NULL;

  if (text != NULL && type == MLATTR_TYPE_STRING_ATTR)
    object = G_OBJECT (mlattr_string_attr_new (text));
  else if (text != NULL && g_type_is_a (type, MLATTR_TYPE_TYPE))
    object = (GObject *) mlattr_type_parse (text, NULL);
  return object != NULL ? native_wrap_object (object) : give_up (call);
}

gpointer
native_read_object (NativeCall *call, PyObject *value, GType type)
{
  if (PyUnicode_CheckExact (value))
    value = hold (call, convert_text (call, value, type));

  gpointer object = value != NULL ? native_peek (value, type) : NULL;
  return object != NULL ? object : give_up (call);
}

/* Gives room for as many items as @value has, of 8 bytes each, or NULL if it is no list. */
static gpointer
start_array (NativeCall *call, PyObject *value, gsize *count)
{
  if (!native_is_list (value))
    return give_up (call);

  *count = Py_SIZE (value);
  if (*count <= G_N_ELEMENTS (call->room) - call->room_used)
    {
      call->room_used += *count;
      return call->room + call->room_used - *count;
    }

  PyObject *room = hold (call, PyBytes_FromStringAndSize (NULL, Py_SIZE (value) * 8));
  return room != NULL ? PyBytes_AsString (room) : NULL;
}

gpointer
native_read_booleans (NativeCall *call, PyObject *value, gsize *count)
{
  gboolean *items = start_array (call, value, count);

  for (gsize i = 0; items != NULL && i < *count; i++)
    items[i] = native_read_boolean (call, native_peek_item (value, i));
  return items;
}

gpointer
native_read_integers (NativeCall *call, PyObject *value, gsize *count)
{
  gint64 *items = start_array (call, value, count);

  for (gsize i = 0; items != NULL && i < *count; i++)
    items[i] = native_read_integer (call, native_peek_item (value, i), G_MININT64, G_MAXINT64);
  return items;
}

gpointer
native_read_extents (NativeCall *call, PyObject *value, gsize *count)
{
  gint64 *items = start_array (call, value, count);

  for (gsize i = 0; items != NULL && i < *count; i++)
    items[i] = native_read_extent (call, native_peek_item (value, i));
  return items;
}

gpointer
native_read_objects (NativeCall *call, PyObject *value, GType type, gsize *count)
{
  /* A copy keeps the objects alive, whatever other threads do to the list during the call. */
  PyObject *list = native_is_list (value) ? hold (call, PySequence_List (value)) : give_up (call);
  gpointer *items = list != NULL ? start_array (call, list, count) : NULL;

  for (gsize i = 0; items != NULL && i < *count; i++)
    {
      PyObject *item = native_peek_item (list, i);

      if (PyUnicode_CheckExact (item))
        {
          item = convert_text (call, item, type);
          if (item == NULL)
            return NULL;
          PyList_SetItem (list, (Py_ssize_t) i, item);
        }
      items[i] = native_read_object (call, item, type);
    }
  return items;
}

PyObject *
native_call_general (PyObject *general,
                     PyObject *self,
                     PyObject *const *args,
                     Py_ssize_t n_args,
                     PyObject *keywords)
{
  Py_ssize_t first = self != NULL;
  g_autoptr (PyObject) tuple = PyTuple_New (first + n_args);
  g_autoptr (PyObject) dictionary = PyDict_New ();

  if (tuple == NULL || dictionary == NULL)
    return NULL;

  for (Py_ssize_t i = 0; i < first + n_args; i++)
    PyTuple_SetItem (tuple, i, Py_NewRef (i < first ? self : args[i - first]));
  for (Py_ssize_t i = 0; keywords != NULL && i < PyTuple_Size (keywords); i++)
    if (PyDict_SetItem (dictionary, PyTuple_GetItem (keywords, i), args[n_args + i]) < 0)
      return NULL;
  return PyObject_Call (general, tuple, dictionary);
}

PyObject *
native_raise (GError *error)
{
  g_autoptr (GError) owned = error;
  g_autoptr (PyObject) module = PyImport_ImportModule ("mlattr._errors");
  g_autoptr (PyObject) exception =
      module != NULL ? PyObject_CallMethod (module, "make_error", "ssi", owned->message,
                                            g_quark_to_string (owned->domain), owned->code)
                     : NULL;

  if (exception != NULL)
    PyErr_SetObject ((PyObject *) Py_TYPE (exception), exception);
  return NULL;
}

PyObject *
native_make_enum (GType type, int value)
{
  return pyg_enum_from_gtype (type, value);
}

PyObject *
native_make_text (const char *text)
{
  return text != NULL ? PyUnicode_FromString (text) : Py_NewRef (Py_None);
}

PyObject *
native_make_texts (char **texts)
{
  gsize count = texts != NULL ? g_strv_length (texts) : 0;

  return NATIVE_MAKE_LIST (char *, texts, count, native_make_text (items[i]));
}

PyObject *
native_make_bytes (GBytes *bytes)
{
  return bytes != NULL ? pyg_boxed_new (G_TYPE_BYTES, g_bytes_ref (bytes), FALSE, TRUE)
                       : Py_NewRef (Py_None);
}

PyObject *
native_make_object (gpointer object)
{
  return object != NULL ? native_wrap_object (object) : Py_NewRef (Py_None);
}

PyObject *
native_make_pointer_array (GPtrArray *objects)
{
  if (objects == NULL)
    return PyList_New (0);
  return NATIVE_MAKE_LIST (gpointer, objects->pdata, objects->len, native_make_object (items[i]));
}

PyObject *
native_take_objects (gpointer *objects, gsize count)
{
  PyObject *wrappers = NATIVE_MAKE_LIST (gpointer, objects, count, native_make_object (items[i]));

  for (gsize i = 0; i < count; i++)
    g_clear_object (&objects[i]);
  return wrappers;
}

static int
compare_path (const void *path, const void *function)
{
  return strcmp (path, ((const NativeFunction *) function)->path);
}

/* Decorates a function of _c.py, and gives its direct version in its place. */
PyObject *
native_direct (PyObject *module, PyObject *general)
{
  g_autoptr (PyObject) name = PyObject_GetAttrString (general, "__qualname__");
  const char *path = name != NULL ? PyUnicode_AsUTF8AndSize (name, NULL) : NULL;

  if (path == NULL)
    return NULL;

  NativeFunction *function =
      bsearch (path, native_functions, native_n_functions, sizeof *function, compare_path);
  if (function == NULL)
    return PyErr_Format (PyExc_ImportError, "the extension lacks %s", path);

  *function->general = Py_NewRef (general);
  return function->is_method ? PyDescr_NewMethod (&PyGObject_Type, &function->definition)
                             : PyCFunction_New (&function->definition, NULL);
}
