/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-jax-export-private.h>

#include <mlattr/base/mlattr-limits.h>

/* These are fields of the table `Exported`. */
#define FIELD_FUNCTION_NAME 1
#define FIELD_ARGUMENT_TREE 2
#define FIELD_ARGUMENTS 3
#define FIELD_RESULT_TREE 4
#define FIELD_RESULTS 5
#define FIELD_MODULE 13
#define FIELD_GRADIENT 17
#define FIELD_DISTINCT_VALUES 19

/* These are fields of the table `PyTreeDef`, and the kind that a tuple has. */
#define FIELD_KIND 0
#define FIELD_CHILDREN 1
#define FIELD_KEYS 2
#define FIELD_CLASS_NAME 3
#define FIELD_CLASS_DATA 4
#define KIND_TUPLE 2

/* This is a field of the table `AbstractValue`. */
#define FIELD_SHAPE 1

typedef struct Schema Schema;

typedef struct
{
  enum
  {
    NUMBER,
    DATA, /* a string, or a vector of numbers */
    TABLE,
    LIST, /* a vector of tables, or without a schema of strings */
  } kind;
  const Schema *schema;
} Field;

struct Schema
{
  gsize n_fields;
  const Field *fields;
};

#define SCHEMA(...)                                                                                \
  {                                                                                                \
    G_N_ELEMENTS (((const Field[]){ __VA_ARGS__ })), (const Field[]) { __VA_ARGS__ }               \
  }

/* These schemas describe the tables of JAX 0.12 that can lie before the module. JAX puts those of
 * the fields 1 to 12 after it, where their contents do not matter, so they have a schema without
 * fields. */
static const Schema later_schema = { 0 };
static const Schema value_schema =
    SCHEMA ({ NUMBER }, { LIST }, { NUMBER }, { NUMBER }, { NUMBER });
static const Schema device_schema = SCHEMA ({ DATA }, { NUMBER }, { DATA });
static const Schema mesh_schema = SCHEMA ({ DATA }, { LIST }, { DATA }, { TABLE, &device_schema });
static const Schema axes_schema = SCHEMA ({ LIST });
static const Schema partition_schema = SCHEMA ({ LIST, &axes_schema }, { LIST }, { LIST });
static const Schema sharding_schema =
    SCHEMA ({ TABLE, &mesh_schema }, { TABLE, &partition_schema }, { DATA }, { NUMBER });
static const Field exported_fields[] = {
  [1] = { DATA },
  [2] = { TABLE, &later_schema },
  [3] = { LIST, &later_schema },
  [4] = { TABLE, &later_schema },
  [5] = { LIST, &later_schema },
  [7 ... 8] = { LIST, &later_schema },
  [9] = { LIST },
  [10 ... 12] = { LIST, &later_schema },
  [15] = { DATA },
  [FIELD_GRADIENT] = { TABLE, &later_schema },
  [19] = { LIST, &value_schema },
  [20] = { LIST, &mesh_schema },
  [21] = { LIST, &sharding_schema },
  [22 ... 26] = { DATA },
};
static const Schema exported_schema = { G_N_ELEMENTS (exported_fields), exported_fields };

/* What follows the module keeps its alignment if it moves by a multiple of this. */
#define ALIGNMENT 8

typedef struct
{
  const guint8 *data;
  gsize size;
  gsize table;
  gsize start; /* of the module, after its length */
  gsize length;
} Export;

/* Reads a number, or gives 0 if it lies beyond the file. */
static guint32
read_number (const Export *self, gsize position, gsize size)
{
  guint32 number = 0;

  if (position <= self->size && size <= self->size - position)
    memcpy (&number, self->data + position, size);
  return number;
}

static gsize
find_vtable (const Export *self, gsize table)
{
  return table - (gint32) read_number (self, table, 4);
}

static gsize
count_fields (const Export *self, gsize table)
{
  return (MAX (read_number (self, find_vtable (self, table), 2), 4) - 4) / 2;
}

/* Gives the position of a field, or 0 if it is absent. */
static gsize
find_field (const Export *self, gsize table, gsize field)
{
  gsize slot = find_vtable (self, table) + 4 + 2 * field;
  gsize offset = field < count_fields (self, table) ? read_number (self, slot, 2) : 0;

  return offset != 0 ? table + offset : 0;
}

static gsize
follow (const Export *self, gsize position)
{
  return position + read_number (self, position, 4);
}

/* Finds the module. The FlatBuffer has no magic number, so it is recognized by that of the
 * module. */
static gboolean
locate (Export *self, GBytes *file)
{
  self->data = g_bytes_get_data (file, &self->size);
  self->table = follow (self, 0);

  gsize field = find_field (self, self->table, FIELD_MODULE);
  if (field == 0 || follow (self, field) < field + 4)
    return FALSE;

  self->length = read_number (self, follow (self, field), 4);
  self->start = follow (self, field) + 4;
  return self->start + 4 <= self->size && memcmp (self->data + self->start, "ML\xEFR", 4) == 0;
}

gboolean
mlattr_is_jax_export (GBytes *file)
{
  Export export;

  return locate (&export, file);
}

GBytes *
mlattr_jax_export_get_module (GBytes *file, gsize *offset, GError **error)
{
  Export self;

  locate (&self, file);
  if (self.length > self.size - self.start)
    return mlattr_fail_null (error, DAMAGED,
                             "byte %zu: the file is cut: JAX's module should have %zu bytes",
                             self.start, self.length);

  *offset = self.start;
  return g_bytes_new_from_bytes (file, self.start, self.length);
}

gboolean
mlattr_jax_export_check_editable (GBytes *file, GError **error)
{
  Export self;

  locate (&self, file);
  if (find_field (&self, self.table, FIELD_GRADIENT) != 0)
    return mlattr_fail (error, UNSUPPORTED,
                        "the file also holds a gradient function, which has its own copy of the "
                        "weights: serialize it with vjp_order=0");
  return TRUE;
}

static void
store (guint8 *head, gsize position, guint32 number)
{
  memcpy (head + position, &number, sizeof number);
}

/* When the module changes its size, the offsets that point across it change too. This adjusts them
 * in `head`, a copy of the bytes before the module. */
typedef struct
{
  const Export *export;
  guint8 *head;
  gsize growth;        /* wraps around if the room shrinks */
  gsize n_visits_left; /* a damaged file could list one table again and again */
} Resizing;

static gboolean
is_after_module (const Export *self, gsize position)
{
  return position >= self->start + self->length;
}

static gboolean adjust_table (Resizing *self, gsize table, const Schema *schema);

static gboolean
adjust_field (Resizing *self, gsize position, Field field)
{
  const Export *export = self->export;
  gsize target = follow (export, position);

  if (position + 4 > export->start - 4 || self->n_visits_left-- == 0)
    return FALSE;

  if (is_after_module (export, target))
    {
      store (self->head, position, read_number (export, position, 4) + self->growth);
      return TRUE;
    }
  if (field.kind == TABLE)
    return adjust_table (self, target, field.schema);

  Field item = { field.schema != NULL ? TABLE : DATA, field.schema };
  for (gsize i = 0; field.kind == LIST && i < read_number (export, target, 4); i++)
    if (!adjust_field (self, target + 4 + 4 * i, item))
      return FALSE;
  return TRUE;
}

/* Adjusts the offsets in a table. Tables of one layout share a vtable, so that too may lie across
 * the module. Returns FALSE if the table has a field that mlattr does not know, since that might
 * point across it. */
static gboolean
adjust_table (Resizing *self, gsize table, const Schema *schema)
{
  const Export *export = self->export;

  if (table + 4 > export->start - 4)
    return FALSE;

  if (is_after_module (export, find_vtable (export, table)))
    store (self->head, table, read_number (export, table, 4) - self->growth);
  for (gsize i = 0; i < count_fields (export, table); i++)
    {
      gsize position = find_field (export, table, i);

      if (self->n_visits_left-- == 0 || (position != 0 && i >= schema->n_fields))
        return FALSE;
      if (position == 0)
        continue;
      if (schema->fields[i].kind != NUMBER && !adjust_field (self, position, schema->fields[i]))
        return FALSE;
    }
  return TRUE;
}

/* Gives a copy of the bytes before the module, adjusted for a module that has @room bytes. Gives
 * NULL if something unknown may point across the module. */
static guint8 *
resize_head (const Export *self, gsize room)
{
  g_autofree guint8 *head = g_memdup2 (self->data, self->start);
  Resizing resizing = { self, head, room - self->length, 4 * self->start };

  return adjust_table (&resizing, self->table, &exported_schema) ? g_steal_pointer (&head) : NULL;
}

static void
write_zeros (MlattrSink *sink, gsize size)
{
  for (gsize count; size > 0; size -= count)
    {
      count = MIN (size, MLATTR_SINK_CHUNK);
      memset (mlattr_sink_reserve (sink, count), 0, count);
      mlattr_sink_commit (sink, count);
    }
}

static void
write_tail (const Export *self, MlattrSink *sink)
{
  gsize end = self->start + self->length;

  mlattr_sink_write (sink, self->data + end, self->size - end);
}

/* Writes @head, the module in @room bytes where the old one was, and the rest of the file. */
static void
write_in_place (const Export *self, guint8 *head, GBytes *module, gsize room, MlattrSink *sink)
{
  gsize length;
  const guint8 *data = g_bytes_get_data (module, &length);

  store (head, self->start - 4, length);

  mlattr_sink_write (sink, head, self->start);
  mlattr_sink_write (sink, data, length);
  write_zeros (sink, room - length);
  write_tail (self, sink);
}

static void
write_at_end (const Export *self, guint8 *head, GBytes *module, MlattrSink *sink)
{
  gsize field = find_field (self, self->table, FIELD_MODULE), padding = -self->size % ALIGNMENT;
  guint32 length = g_bytes_get_size (module);

  store (head, field, self->size + padding - field);
  mlattr_sink_write (sink, head, self->start);
  write_zeros (sink, self->length);
  write_tail (self, sink);
  write_zeros (sink, padding);
  mlattr_sink_write (sink, &length, sizeof length);
  mlattr_sink_write (sink, g_bytes_get_data (module, NULL), length);
}

gboolean
mlattr_jax_export_write (GBytes *file, GBytes *module, MlattrSink *sink, GError **error)
{
  gsize length = g_bytes_get_size (module);
  Export self;

  locate (&self, file);

  gboolean is_last = self.start + self.length == self.size;
  gsize room = is_last ? length : length + (self.length - length) % ALIGNMENT;
  g_autofree guint8 *head = is_last ? NULL : resize_head (&self, room);

  if (head == NULL)
    {
      head = g_memdup2 (self.data, self.start);
      room = is_last ? length : self.length;
    }

  gsize size = length <= room ? self.size - self.length + room : self.size + ALIGNMENT + 4 + length;
  if (size > G_MAXINT32)
    return mlattr_fail (error, LIMIT, "the file would pass the 2 GiB that a FlatBuffer can have");

  if (length <= room)
    write_in_place (&self, head, module, room, sink);
  else
    write_at_end (&self, head, module, sink);
  return mlattr_sink_finish (sink, error);
}

/* Names */

typedef struct
{
  Export export;
  GByteArray *copy;
  MlattrPseudonyms *pseudonyms;
  gssize budget; /* a damaged file could list one table or string again and again */
} Renaming;

/* Gives the length of the string or vector that @position points to, and where its items are. */
static gsize
open_vector (Renaming *self, gsize position, gsize item_size, gsize *start)
{
  const Export *export = &self->export;
  gsize length = position != 0 ? read_number (export, follow (export, position), 4) : 0;

  *start = follow (export, position) + 4;
  if (*start > export->size || length > (export->size - *start) / item_size)
    return 0;

  self->budget -= length * item_size;
  return self->budget >= 0 ? length : 0;
}

/* The new string goes to the end of the file, since it may be longer. */
static void
replace_string (Renaming *self, gsize position, const char *text)
{
  static const guint8 zeros[4];
  guint32 length = strlen (text);
  gsize start, old_length = open_vector (self, position, 1, &start);

  if (old_length == 0)
    return;

  memset (self->copy->data + start, 0, old_length);
  g_byte_array_append (self->copy, zeros, -self->copy->len % 4);
  store (self->copy->data, position, self->copy->len - position);
  g_byte_array_append (self->copy, (const guint8 *) &length, sizeof length);
  g_byte_array_append (self->copy, (const guint8 *) text, length + 1);
}

static void
rename_tree (Renaming *self, gsize position, guint depth)
{
  const Export *export = &self->export;
  gsize table = follow (export, position), start;
  char key[16];

  if (position == 0 || depth > MLATTR_MAX_NESTING)
    return;

  /* JAX sorts keys, so the new ones are padded to one length, which keeps their order. */
  gsize n_keys = open_vector (self, find_field (export, table, FIELD_KEYS), 4, &start);
  int width = g_snprintf (key, sizeof key, "%zu", n_keys);
  for (gsize i = 0; i < n_keys; i++)
    {
      g_snprintf (key, sizeof key, "k%0*zu", width, i);
      replace_string (self, start + 4 * i, key);
    }

  /* An author's class becomes a tuple, which also loads without that class. */
  gsize kind = find_field (export, table, FIELD_KIND);
  if (kind != 0 && kind < export->size && find_field (export, table, FIELD_CLASS_NAME) != 0)
    self->copy->data[kind] = KIND_TUPLE;
  replace_string (self, find_field (export, table, FIELD_CLASS_NAME), "");
  replace_string (self, find_field (export, table, FIELD_CLASS_DATA), "");

  for (gsize i = 0, n = open_vector (self, find_field (export, table, FIELD_CHILDREN), 4, &start);
       i < n; i++)
    rename_tree (self, start + 4 * i, depth + 1);
}

/* A dimension is an expression such as `floordiv(2*batch, 3)`. */
static void
rename_dimension (Renaming *self, gsize position)
{
  gsize start, length = open_vector (self, position, 1, &start);
  const char *text = (const char *) self->export.data + MIN (start, self->export.size);
  g_autoptr (GString) renamed = g_string_new (NULL);
  gboolean has_changed = FALSE;

  for (gsize i = 0, end; i < length; i = end)
    {
      const char *pseudonym = NULL;

      for (end = i;
           end < length
           && (g_ascii_isalnum (text[end]) || text[end] == '_' || (guchar) text[end] >= 0x80);)
        end++;
      if (end > i && !g_ascii_isdigit (text[i]) && (end == length || text[end] != '('))
        pseudonym = mlattr_pseudonyms_get (self->pseudonyms, text + i, end - i);

      end = MAX (end, i + 1);
      has_changed |= pseudonym != NULL;
      g_string_append_len (renamed, pseudonym ?: text + i,
                           pseudonym != NULL ? -1 : (gssize) (end - i));
    }
  if (has_changed)
    replace_string (self, position, renamed->str);
}

static void
rename_dimensions (Renaming *self, gsize field)
{
  const Export *export = &self->export;
  gsize values, shape;
  gsize n_values = open_vector (self, find_field (export, export->table, field), 4, &values);

  for (gsize i = 0; i < n_values; i++)
    {
      gsize value = follow (export, values + 4 * i);
      gsize rank = open_vector (self, find_field (export, value, FIELD_SHAPE), 4, &shape);

      for (gsize j = 0; j < rank; j++)
        rename_dimension (self, shape + 4 * j);
    }
}

GBytes *
mlattr_jax_export_rename (GBytes *file, MlattrPseudonyms *pseudonyms)
{
  Renaming self = { .copy = g_byte_array_new (), .pseudonyms = pseudonyms };
  const Export *export = &self.export;

  locate (&self.export, file);
  self.budget = 2 * export->size;
  g_byte_array_append (self.copy, export->data, export->size);

  replace_string (&self, find_field (export, export->table, FIELD_FUNCTION_NAME), "main");
  rename_tree (&self, find_field (export, export->table, FIELD_ARGUMENT_TREE), 0);
  rename_tree (&self, find_field (export, export->table, FIELD_RESULT_TREE), 0);
  rename_dimensions (&self, FIELD_ARGUMENTS);
  rename_dimensions (&self, FIELD_RESULTS);
  rename_dimensions (&self, FIELD_DISTINCT_VALUES);

  /* Names in a damaged file may overlap the module, or what leads to it. */
  g_autoptr (GBytes) renamed = g_byte_array_free_to_bytes (self.copy);
  Export again;
  if (!locate (&again, renamed) || again.start != export->start || again.length != export->length)
    return NULL;
  return g_steal_pointer (&renamed);
}
