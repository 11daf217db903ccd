/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-print-operation-private.h>

#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/mlattr-opaque-private.h>

/* Locations, maps and sets get aliases as in MLIR. So does any large value that is used again and
 * again, which keeps the text in proportion to the bytecode that it came from. */

#define LARGE_SIZE 1024

/* An alias makes the users of a tensor one constant, so a tensor gets one only if it has more uses
 * than this. */
#define MAX_TENSOR_COPIES 8

/* An item is a value, or a location that the view prints itself. */
typedef struct
{
  gpointer value;
  const char *text; /* what the printer writes for the value, once that is known */
  guint handle;
  guint location; /* the number of its alias if it is a location, or else 0 */
  guint n_uses;
} Item;

struct _MlattrAliases
{
  GArray *items;         /* each after its parts */
  GHashTable *positions; /* value → 1 + the index of its item */
  guint n_locations;
  GStringChunk *texts;
  MlattrResourceList resources;
};

MlattrAliases *
mlattr_aliases_new (gboolean shares_values)
{
  MlattrAliases *self = g_new0 (MlattrAliases, 1);

  self->items = g_array_new (FALSE, FALSE, sizeof (Item));
  self->positions =
      shares_values ? g_hash_table_new (NULL, NULL) : g_hash_table_new (mlattr_hash, mlattr_equal);
  self->texts = g_string_chunk_new (4096);
  mlattr_resource_list_init (&self->resources);
  return self;
}

void
mlattr_aliases_free (MlattrAliases *self)
{
  g_array_unref (self->items);
  g_hash_table_unref (self->positions);
  g_string_chunk_free (self->texts);
  mlattr_resource_list_clear (&self->resources);
  g_free (self);
}

MlattrResourceList *
mlattr_aliases_get_resources (MlattrAliases *self)
{
  return &self->resources;
}

static Item *
find_item (MlattrAliases *self, gpointer value)
{
  guint position = GPOINTER_TO_UINT (g_hash_table_lookup (self->positions, value));

  return position > 0 ? &g_array_index (self->items, Item, position - 1) : NULL;
}

/* Tells whether the printer would look for an alias of the part. */
static gboolean
is_printed_whole (gpointer value, gsize index)
{
  gpointer part = mlattr_part (value, index);

  if (part == NULL || MLATTR_IS_AFFINE_EXPR (part))
    return FALSE;
  if (MLATTR_IS_ELEMENTS_ATTR (value))
    return MLATTR_IS_TYPE (part);
  return !MLATTR_IS_STRING_ATTR (part) || MLATTR_IS_ARRAY_ATTR (value);
}

void
mlattr_aliases_add_value (MlattrAliases *self, gpointer value)
{
  Item *known = find_item (self, value);

  if (known != NULL)
    {
      known->n_uses = MIN (known->n_uses, MAX_TENSOR_COPIES) + 1;
      return;
    }

  for (gsize i = 0; i < mlattr_fields (value)->n_parts; i++)
    if (is_printed_whole (value, i))
      mlattr_aliases_add_value (self, mlattr_part (value, i));

  Item item = { .value = value, .n_uses = 1 };
  if (MLATTR_IS_LOCATION (value) && !MLATTR_IS_UNKNOWN_LOC (value))
    item.location = ++self->n_locations;

  g_array_append_val (self->items, item);
  g_hash_table_insert (self->positions, value, GUINT_TO_POINTER (self->items->len));
  mlattr_resource_list_add (&self->resources, value);
}

guint
mlattr_aliases_add_location (MlattrAliases *self, MlattrLocation *location)
{
  const Item *item = find_item (self, location);

  if (item != NULL)
    return item->location;

  mlattr_aliases_add_value (self, location);
  return g_array_index (self->items, Item, self->items->len - 1).location;
}

guint
mlattr_aliases_add_view_location (MlattrAliases *self, guint handle)
{
  Item item = { .handle = handle, .location = ++self->n_locations };

  g_array_append_val (self->items, item);
  return item.location;
}

void
mlattr_print_location_alias (MlattrPrinter *printer, guint number)
{
  if (number == 0)
    {
      mlattr_print_text (printer, "unknown");
      return;
    }

  mlattr_print_text (printer, "#loc");
  if (number > 1)
    mlattr_sink_write_unsigned (printer->sink, number - 1);
}

typedef enum
{
  ALIAS_MAP,
  ALIAS_SET,
  ALIAS_TYPE,
  ALIAS_ATTRIBUTE,
  ALIAS_NONE,
} AliasKind;

/* VHLO's tensors are templates around a builtin one. */
static gboolean
is_tensor (gpointer value)
{
  if (mlattr_kind (value) == MLATTR_KIND_OPAQUE_ATTR && mlattr_fields (value)->n_numbers == 1)
    value = mlattr_part (value, MLATTR_FIRST_TEMPLATE_PART);
  return MLATTR_IS_ELEMENTS_ATTR (value);
}

static AliasKind
choose_alias (gpointer value, guint n_uses)
{
  if (mlattr_kind (value) == MLATTR_KIND_AFFINE_MAP_ATTR)
    return ALIAS_MAP;
  if (mlattr_kind (value) == MLATTR_KIND_INTEGER_SET_ATTR)
    return ALIAS_SET;
  if (MLATTR_IMMUTABLE (value)->expanded_size < LARGE_SIZE
      || MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (value)
      || n_uses <= (is_tensor (value) ? MAX_TENSOR_COPIES : 1))
    return ALIAS_NONE;
  return MLATTR_IS_TYPE (value) ? ALIAS_TYPE : ALIAS_ATTRIBUTE;
}

gboolean
mlattr_aliases_substitute (MlattrAliases *self, MlattrPrinter *printer, gpointer value)
{
  const Item *item = find_item (self, value);

  if (item == NULL || (item->text == NULL && item->location == 0))
    return FALSE;

  if (item->text != NULL)
    mlattr_print_text (printer, item->text);
  else
    mlattr_print_location_alias (printer, item->location);
  return TRUE;
}

static void
define_location (MlattrOperationPrinter *self, const Item *item)
{
  mlattr_print_location_alias (&self->printer, item->location);
  mlattr_print_text (&self->printer, " = loc(");
  if (item->value != NULL)
    mlattr_print_bare_location (&self->printer, item->value);
  else
    self->view->print_location (self->view, &self->printer, item->handle);
  mlattr_print_text (&self->printer, ")\n");
}

static void
define_value (MlattrAliases *aliases,
              MlattrOperationPrinter *self,
              Item *item,
              AliasKind kind,
              guint number)
{
  static const char *const stems[] = { "#map", "#set", "!type", "#attr" };
  char name[32];

  g_snprintf (name, sizeof name, "%s%.0u", stems[kind], number);
  mlattr_print_text (&self->printer, name);
  mlattr_print_text (&self->printer, " = ");
  mlattr_print_definition (&self->printer, item->value);
  mlattr_print_text (&self->printer, "\n");
  item->text = g_string_chunk_insert (aliases->texts, name);
}

/* Most of a program's text is the same few types and flags, which are quicker to copy than to
 * print. `n_uses` counts a type only where a value is defined, so every type is taken to be printed
 * several times. */
static gboolean
is_worth_remembering (const Item *item)
{
  if (MLATTR_IMMUTABLE (item->value)->expanded_size >= LARGE_SIZE)
    return FALSE;
  if (mlattr_kind (item->value) == MLATTR_KIND_OPAQUE_ATTR)
    return item->n_uses > 1;
  return MLATTR_IS_TYPE (item->value);
}

static void
remember_text (MlattrAliases *aliases, MlattrOperationPrinter *self, Item *item)
{
  MlattrSink *file = self->printer.sink;
  g_auto (MlattrSink) sink = { 0 };

  self->printer.sink = &sink;
  mlattr_print_definition (&self->printer, item->value);
  self->printer.sink = file;

  if (!mlattr_sink_has_failed (&sink))
    item->text =
        g_string_chunk_insert_len (aliases->texts, (const char *) sink.buffer, sink.length);
}

void
mlattr_print_aliases (MlattrAliases *aliases, MlattrOperationPrinter *self)
{
  guint counts[ALIAS_NONE] = { 0 };

  for (guint i = 0; i < aliases->items->len && !mlattr_printer_is_done (&self->printer); i++)
    {
      Item *item = &g_array_index (aliases->items, Item, i);

      if (item->location != 0)
        {
          define_location (self, item);
          continue;
        }

      AliasKind kind = choose_alias (item->value, item->n_uses);
      if (kind != ALIAS_NONE)
        define_value (aliases, self, item, kind, counts[kind]++);
      else if (is_worth_remembering (item))
        remember_text (aliases, self, item);
    }
}
