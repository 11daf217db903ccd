/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Numbers between Python's lists or small buffers and the library, without an object for each. */

#include "native-call.h"

/* Above this, the overhead of _arrays_in.py is small beside the copy, and that releases the GIL. */
#define LARGEST_SMALL_ARRAY ((gsize) 256 << 10)
#define ALIGNMENT 64
#define RUN_LENGTH 4096

/* A private copy of an array, in row-major order. */
typedef struct
{
  MlattrType *element_type;
  GBytes *data;
  gsize rank;
  gint64 shape[MLATTR_MAX_RANK];
} Array;

static void
array_clear (Array *self)
{
  g_clear_object (&self->element_type);
  g_clear_pointer (&self->data, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Array, array_clear)

static MlattrType *
new_integer_type (guint width, MlattrSignedness signedness)
{
  return MLATTR_TYPE (mlattr_integer_type_new (width, signedness, NULL));
}

/* Only floats and signed integers have bits that mean the same in a constant. */
static MlattrType *
new_element_type (char letter, gsize size)
{
  if (letter == 'e')
    return MLATTR_TYPE (mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F16));
  if (letter == 'f')
    return MLATTR_TYPE (mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F32));
  if (letter == 'd')
    return MLATTR_TYPE (mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F64));
  return strchr ("bhilq", letter) ? new_integer_type (8 * size, MLATTR_SIGNEDNESS_SIGNLESS) : NULL;
}

static gpointer
allocate (Array *self, gsize size)
{
  guint8 *start = g_malloc (size + ALIGNMENT);
  guint8 *data = start + -(guintptr) start % ALIGNMENT;

  self->data = g_bytes_new_with_free_func (data, size, g_free, start);
  return data;
}

/* A masked array and the library's own values know more than their buffers say. */
static gboolean
is_bare (PyObject *source)
{
  static PyObject *mask;

  if (mask == NULL)
    mask = PyUnicode_InternFromString ("mask");
  return PyObject_CheckBuffer (source) && !PyObject_TypeCheck (source, &PyGObject_Type)
         && mask != NULL && !PyObject_HasAttr (source, mask);
}

static gboolean
copy_buffer (Array *self, PyObject *source)
{
  Py_buffer buffer;

  if (PyObject_GetBuffer (source, &buffer, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0)
    return FALSE;

  if (buffer.format != NULL && strlen (buffer.format) == 1 && buffer.ndim <= MLATTR_MAX_RANK
      && buffer.len > 0 && (gsize) buffer.len <= LARGEST_SMALL_ARRAY)
    self->element_type = new_element_type (buffer.format[0], buffer.itemsize);
  if (self->element_type != NULL)
    {
      for (self->rank = 0; self->rank < (gsize) buffer.ndim; self->rank++)
        self->shape[self->rank] = buffer.shape[self->rank];
      memcpy (allocate (self, buffer.len), buffer.buf, buffer.len);
    }
  PyBuffer_Release (&buffer);
  return self->element_type != NULL;
}

typedef union
{
  gint64 integer;
  double real;
} Number;

/* Returns the place after the last number, or NULL if they are ragged or not all of @kind. */
static Number *
copy_numbers (Array *self, PyObject *value, gsize depth, PyTypeObject *kind, Number *next)
{
  if (depth == self->rank)
    {
      int is_unfit = !Py_IS_TYPE (value, kind);

      if (!is_unfit && kind == &PyFloat_Type)
        next->real = PyFloat_AsDouble (value);
      else if (!is_unfit)
        next->integer = PyLong_AsLongLongAndOverflow (value, &is_unfit);
      return is_unfit ? NULL : next + 1;
    }

  if (!native_is_list (value) || Py_SIZE (value) != self->shape[depth])
    return NULL;
  for (gint64 i = 0; next != NULL && i < self->shape[depth]; i++)
    next = copy_numbers (self, native_peek_item (value, i), depth + 1, kind, next);
  return next;
}

static gboolean
copy_lists (Array *self, PyObject *source)
{
  PyObject *first = source;
  gsize size = sizeof (Number);

  for (self->rank = 0; native_is_list (first); first = native_peek_item (first, 0))
    {
      size *= Py_SIZE (first);
      if (size == 0 || size > LARGEST_SMALL_ARRAY || self->rank == MLATTR_MAX_RANK)
        return FALSE;
      self->shape[self->rank++] = Py_SIZE (first);
    }
  if (!PyLong_CheckExact (first) && !PyFloat_CheckExact (first))
    return FALSE;

  self->element_type = new_element_type (PyFloat_CheckExact (first) ? 'd' : 'q', sizeof (Number));
  return copy_numbers (self, source, 0, Py_TYPE (first), allocate (self, size)) != NULL;
}

static gboolean
convert (Array *self, MlattrType *element_type)
{
  if (mlattr_immutable_equal ((gpointer) element_type, (gpointer) self->element_type))
    return TRUE;

  g_autoptr (MlattrView) given =
      mlattr_view_new_contiguous (self->data, self->element_type, self->shape, self->rank, NULL);
  g_autoptr (MlattrView) view =
      given != NULL ? mlattr_view_convert (given, element_type, NULL) : NULL;

  if (view == NULL)
    return FALSE;

  array_clear (self);
  self->element_type = g_object_ref (mlattr_view_get_element_type (view));
  self->data = mlattr_view_to_bytes (view, NULL);
  return self->data != NULL;
}

static gboolean
has_shape (Array *self, MlattrShapedType *type)
{
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  return rank == self->rank && (rank == 0 || !memcmp (shape, self->shape, rank * sizeof *shape));
}

/* @type is NULL, an element type, or if @is_flat is false a whole type. */
static gpointer
new_attribute (PyObject *source, MlattrType *type, gboolean is_flat)
{
  g_auto (Array) array = { NULL };
  MlattrShapedType *whole = !is_flat && MLATTR_IS_SHAPED_TYPE (type) ? (gpointer) type : NULL;

  if (!(is_bare (source) ? copy_buffer (&array, source) : copy_lists (&array, source)))
    return NULL;
  if (whole != NULL)
    return has_shape (&array, whole)
                   && convert (&array, mlattr_shaped_type_get_element_type (whole))
               ? mlattr_dense_elements_attr_new (whole, array.data, NULL)
               : NULL;
  if (type != NULL && !convert (&array, type))
    return NULL;
  if (is_flat)
    return array.rank == 1 ? mlattr_dense_array_attr_new (array.element_type, array.data, NULL)
                           : NULL;

  g_autoptr (MlattrRankedTensorType) tensor =
      mlattr_ranked_tensor_type_new (array.shape, array.rank, array.element_type, NULL, NULL);
  return tensor != NULL ? mlattr_dense_elements_attr_new ((gpointer) tensor, array.data, NULL)
                        : NULL;
}

/* Takes an array, a type or None, and whether to make a dense array rather than a tensor. Gives None
 * for any other array and for any failure: the general code takes those, and words the error. */
PyObject *
native_copy_small_array (PyObject *module, PyObject *const *args, Py_ssize_t n_args)
{
  if (n_args != 3)
    return PyErr_Format (PyExc_TypeError, "expected an array, a type and a truth value");

  g_auto (NativeCall) call;
  native_call_init (&call);

  MlattrType *type =
      args[1] != Py_None ? native_read_object (&call, args[1], MLATTR_TYPE_TYPE) : NULL;
  g_autoptr (GObject) attribute =
      !call.is_unusual ? new_attribute (args[0], type, args[2] == Py_True) : NULL;

  PyErr_Clear ();
  return native_make_object (attribute);
}

/* Makes a Python number of an element, which may be misaligned. */
typedef PyObject *(*NumberMaker) (const guint8 *element);

#define LOAD(Type, element) (*(Type *) memcpy (&(Type){ 0 }, element, sizeof (Type)))

static PyObject *
make_bool (const guint8 *element)
{
  return PyBool_FromLong (*element);
}

static PyObject *
make_signed (const guint8 *element)
{
  return PyLong_FromLongLong (LOAD (gint64, element));
}

static PyObject *
make_unsigned (const guint8 *element)
{
  return PyLong_FromUnsignedLongLong (LOAD (guint64, element));
}

static PyObject *
make_float (const guint8 *element)
{
  return PyFloat_FromDouble (LOAD (double, element));
}

static PyObject *
make_complex (const guint8 *element)
{
  return PyComplex_FromDoubles (LOAD (double, element), LOAD (double, element + sizeof (double)));
}

/* Returns NULL if no machine number holds the elements. */
static NumberMaker
choose_maker (MlattrType *type, const char **wide_type)
{
  if (MLATTR_IS_QUANTIZED_TYPE (type))
    type = (MlattrType *) mlattr_quantized_type_get_storage_type (MLATTR_QUANTIZED_TYPE (type));

  if (MLATTR_IS_COMPLEX_TYPE (type))
    {
      MlattrType *part = mlattr_complex_type_get_element_type (MLATTR_COMPLEX_TYPE (type));

      *wide_type = "complex<f64>";
      return MLATTR_IS_FLOAT_TYPE (part) ? make_complex : NULL;
    }
  *wide_type = MLATTR_IS_FLOAT_TYPE (type) ? "f64" : "i64";
  if (!MLATTR_IS_INTEGER_TYPE (type))
    return MLATTR_IS_FLOAT_TYPE (type) ? make_float : make_signed;

  guint width = mlattr_integer_type_get_width (MLATTR_INTEGER_TYPE (type));
  MlattrSignedness signedness = mlattr_integer_type_get_signedness (MLATTR_INTEGER_TYPE (type));

  if (width == 1 && signedness == MLATTR_SIGNEDNESS_SIGNLESS)
    {
      *wide_type = "i1";
      return make_bool;
    }
  if (width == 64 && signedness == MLATTR_SIGNEDNESS_UNSIGNED)
    {
      *wide_type = "ui64";
      return make_unsigned;
    }
  return width <= 64 ? make_signed : NULL;
}

/* Reads the elements of a view in order. It widens a run at a time, which stays in the cache. */
typedef struct
{
  MlattrView *view;
  NumberMaker make;
  MlattrType *wide_type;
  gsize wide_size;

  guint64 n_read;
  GBytes *run;
  const guint8 *next;
  const guint8 *end;
} Reader;

static gboolean
read_run (Reader *self)
{
  gint64 count = MIN (RUN_LENGTH, mlattr_view_get_n_elements (self->view) - self->n_read);
  gsize size;
  guint8 *copy = mlattr_view_copy_range (self->view, self->n_read, count, &size, NULL);
  g_autoptr (GBytes) data = g_bytes_new_take (copy, size);
  g_autoptr (MlattrView) run =
      mlattr_view_new_contiguous (data, mlattr_view_get_element_type (self->view), &count, 1, NULL);
  g_autoptr (MlattrView) wide =
      run != NULL ? mlattr_view_convert (run, self->wide_type, NULL) : NULL;

  g_clear_pointer (&self->run, g_bytes_unref);
  self->run = wide != NULL ? mlattr_view_to_bytes (wide, NULL) : NULL;
  if (self->run == NULL)
    return FALSE;

  self->n_read += count;
  self->next = g_bytes_get_data (self->run, &size);
  self->end = self->next + size;
  return TRUE;
}

static inline PyObject *
read_number (Reader *self)
{
  if (self->next == self->end && !read_run (self))
    return NULL;

  self->next += self->wide_size;
  return self->make (self->next - self->wide_size);
}

static PyObject *
read_lists (Reader *self, const gint64 *shape, gsize rank)
{
  PyObject *list = PyList_New (shape[0]);

  for (gint64 i = 0; list != NULL && i < shape[0]; i++)
    native_set_item (&list, i,
                     rank == 1 ? read_number (self) : read_lists (self, shape + 1, rank - 1));
  return list;
}

/* Gives a view's elements as nested lists, or None unless machine numbers hold them all. */
PyObject *
native_list_numbers (PyObject *module, PyObject *object)
{
  Reader reader = { NULL };
  const char *text;
  gsize rank;

  if (!native_to_view (object, &reader.view))
    return NULL;

  reader.make = choose_maker (mlattr_view_get_element_type (reader.view), &text);
  if (reader.make == NULL)
    Py_RETURN_NONE;

  g_autoptr (MlattrType) wide_type = reader.wide_type = mlattr_type_parse (text, NULL);
  reader.wide_size = mlattr_type_get_element_size (wide_type);

  const gint64 *shape = mlattr_view_get_shape (reader.view, &rank);
  PyObject *numbers = rank > 0 ? read_lists (&reader, shape, rank) : read_number (&reader);

  g_clear_pointer (&reader.run, g_bytes_unref);
  return numbers != NULL || PyErr_Occurred () ? numbers : Py_NewRef (Py_None);
}
