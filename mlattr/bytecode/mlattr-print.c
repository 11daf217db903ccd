/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-print-private.h>

#include <mlattr/bytecode/mlattr-properties-private.h>
#include <mlattr/bytecode/mlattr-tree-reader-private.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-tensor-types.h>

#define TRY_ELIDING "; --elide shows the rest"

/* Of a tensor and its type. A larger one may deserve an alias, which only a value can have. */
#define MAX_BARE_SIZE 768

/* The regions of one operation. */
typedef struct
{
  guint scope_start;  /* in `visible`: the value that an operand 0 means */
  guint region_start; /* in `visible` */
  guint next_value;
  guint end_value;
  guint n_blocks;
} Frame;

/* Many operations share a blob of properties. This is all that its reading depends on. */
typedef struct
{
  guint blob;
  guint name;
  guint n_operands;
  guint n_results;
} PropertiesKey;

typedef struct
{
  MlattrListing listing;
  gboolean is_lenient;
  gboolean omits_locations;
  MlattrDecoder decoder;
  MlattrWalker walker;
  MlattrLocationTable locations;

  MlattrStringAttr **names; /* of operations, made on first need */
  MlattrType **types;       /* borrowed from the decoder, to spare a search */
  GHashTable *properties;   /* PropertiesKey → attribute or NULL */

  GArray *frames;
  GArray *visible; /* the numbers of the values of the open regions */
  guint n_values;  /* in all regions so far */
  guint n_top_operations;
} BytecodeListing;

static Frame *
get_frame (BytecodeListing *self)
{
  return &g_array_index (self->frames, Frame, self->frames->len - 1);
}

static void
refuse (BytecodeListing *self, const char *obstacle)
{
  GError **error = &self->listing.error;

  if (self->is_lenient || *error != NULL)
    return;

  g_autofree char *name =
      mlattr_quote (mlattr_string_attr_get_value (self->listing.operation.name, NULL), -1);
  (void) mlattr_fail (error, UNSUPPORTED,
                      "operation %s: cannot be written faithfully: %s" TRY_ELIDING, name, obstacle);
}

static gpointer
check_readable (BytecodeListing *self, gpointer value)
{
  if (value != NULL && mlattr_fields (value)->is_encoded)
    refuse (self, MLATTR_ENCODED_VALUES);
  return value;
}

static gpointer
get_entry (BytecodeListing *self, guint index, GType class)
{
  return check_readable (self,
                         mlattr_decoder_get (&self->decoder, &self->walker.cursor, index, class));
}

static MlattrType *
get_type (BytecodeListing *self, guint index)
{
  if (self->types[index] == NULL)
    self->types[index] = get_entry (self, index, MLATTR_TYPE_TYPE);
  return self->types[index];
}

static MlattrStringAttr *
get_name (BytecodeListing *self, guint index)
{
  MlattrCursor *cursor = &self->walker.cursor;

  if (self->names[index] != NULL)
    return self->names[index];

  self->names[index] = mlattr_container_dup_operation_name (self->decoder.container, index);
  self->listing.operation.name = self->names[index];
  if (!mlattr_cursor_check (cursor,
                            mlattr_check_operation_name (self->names[index], cursor->error)))
    return NULL;

  if (mlattr_has_unknown_version (self->decoder.container, index))
    refuse (self, MLATTR_DIALECT_VERSION);
  return self->names[index];
}

static guint
hash_key (gconstpointer data)
{
  const PropertiesKey *key = data;

  return ((key->blob * 8191 + key->name) * 8191 + key->n_operands) * 8191 + key->n_results;
}

static gboolean
equal_keys (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (PropertiesKey)) == 0;
}

/* No parser takes this for the properties of an operation that it knows. */
static MlattrAttribute *
make_unread_mark (MlattrRange blob)
{
  GString *text = g_string_new (MLATTR_UNREAD_MARK);

  for (const guint8 *p = blob.start; p < blob.end; p++)
    g_string_append_printf (text, "%02X", *p);

  g_autoptr (GBytes) body = g_string_free_to_bytes (g_string_append (text, "\">"));
  return MLATTR_ATTRIBUTE (mlattr_opaque_attr_new ("mlattr", body, NULL, NULL));
}

/* Any other entry is left to the decoder, which has more to say about a damaged one too. */
static gboolean
read_bare_tensor (BytecodeListing *self, guint attribute, MlattrBareTensor *tensor)
{
  const MlattrContainer *container = self->decoder.container;
  const MlattrEntry *entry = mlattr_container_get_attribute (container, attribute);
  guint64 type_index, size, whole_size;
  MlattrEncoding encoding;
  MlattrRange rest;

  if (entry->flavor != MLATTR_FLAVOR_BUILTIN
      || mlattr_entry_get_code (entry, &rest) != MLATTR_CODE_DENSE)
    return FALSE;
  if (!mlattr_range_take_varint (&rest, &type_index) || type_index >= container->types->len
      || !mlattr_range_take_varint (&rest, &size) || size != mlattr_range_get_size (rest))
    return FALSE;

  gpointer type = get_type (self, type_index);
  if (!MLATTR_IS_RANKED_TENSOR_TYPE (type)
      || size + MLATTR_IMMUTABLE (type)->expanded_size > MAX_BARE_SIZE)
    return FALSE;

  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  if (!mlattr_type_is_number (element_type)
      || !mlattr_type_get_encoding (element_type, &encoding, NULL) || encoding.width % 8 != 0
      || !mlattr_shaped_type_get_data_size (type, &whole_size, NULL))
    return FALSE;
  if (whole_size == 0 || (size != whole_size && size != mlattr_encoding_get_size (&encoding)))
    return FALSE;

  *tensor = (MlattrBareTensor){ .type = type, .data = rest.start, .size = size };
  return TRUE;
}

static gboolean
read_bare_value (BytecodeListing *self, const MlattrProperties *properties)
{
  const MlattrProperty *only = &properties->values[0];

  if (properties->n_values != 1 || only->reference.at.start == NULL
      || g_strcmp0 (only->name, "value") != 0)
    return FALSE;
  return read_bare_tensor (self, only->reference.index, &self->listing.operation.value);
}

static void
read_properties (BytecodeListing *self, const MlattrOperationRecord *record)
{
  const MlattrContainer *container = self->decoder.container;
  PropertiesKey key = {
    .blob = record->properties.index,
    .name = record->name,
    .n_operands = record->operands.count,
    .n_results = record->result_types.count,
  };
  MlattrProperties properties;
  gpointer value;

  if (g_hash_table_lookup_extended (self->properties, &key, NULL, &value))
    {
      self->listing.operation.properties = value;
      return;
    }

  gboolean is_read = mlattr_read_properties (container, record, &properties);
  if (!is_read || !properties.is_certain)
    {
      refuse (self, is_read ? MLATTR_UNCERTAIN_PROPERTIES : MLATTR_UNNAMED_PROPERTIES);
      value = make_unread_mark (g_array_index (container->properties, MlattrRange, key.blob));
    }
  else if (record->dictionary.at.start == NULL && read_bare_value (self, &properties))
    return;
  else
    value = check_readable (
        self, mlattr_decode_properties (&self->decoder, &self->walker.cursor, &properties));

  self->listing.operation.properties = value;
  g_hash_table_insert (self->properties, g_memdup2 (&key, sizeof key), value);
}

/* Makes room for the next @count definitions of the region. */
static MlattrDefinition *
define_values (BytecodeListing *self, guint count)
{
  Frame *frame = get_frame (self);

  if (count > frame->end_value - frame->next_value)
    mlattr_cursor_set_error (&self->walker.cursor, "a region defines more values than it claims");

  self->listing.first_value = frame->next_value;
  frame->next_value += count;
  return (MlattrDefinition *) g_array_set_size (self->listing.definitions, count)->data;
}

static void
read_links (BytecodeListing *self, const MlattrOperationRecord *record)
{
  MlattrListing *listing = &self->listing;
  const Frame *frame = get_frame (self);

  MlattrCursor list = mlattr_walker_read_list (&self->walker, record->operands);
  g_array_set_size (listing->operands, record->operands.count);
  for (guint i = 0; i < record->operands.count; i++)
    {
      guint position =
          mlattr_cursor_read_index (&list, self->visible->len - frame->scope_start, "value");

      if (!mlattr_cursor_is_ok (&list))
        return;
      g_array_index (listing->operands, guint, i) =
          g_array_index (self->visible, guint, frame->scope_start + position);
    }

  list = mlattr_walker_read_list (&self->walker, record->successors);
  g_array_set_size (listing->successors, record->successors.count);
  for (guint i = 0; i < record->successors.count; i++)
    {
      guint position = mlattr_cursor_read_index (&list, frame->n_blocks, "block");

      if (position == 0)
        mlattr_cursor_set_error (&list, "an operation branches to the entry of its region");
      g_array_index (listing->successors, guint, i) = position;
    }

  list = mlattr_walker_read_list (&self->walker, record->result_types);
  MlattrDefinition *results = define_values (self, record->result_types.count);
  for (guint i = 0; i < record->result_types.count && mlattr_cursor_is_ok (&list); i++)
    results[i] = (MlattrDefinition){ .type = get_type (self, mlattr_cursor_read (&list)) };
}

static void
read_operation (BytecodeListing *self)
{
  const MlattrOperationRecord *record = &self->walker.operation;
  MlattrListedOperation *operation = &self->listing.operation;

  *operation = (MlattrListedOperation){
    .name = get_name (self, record->name),
    .location = mlattr_container_get_attribute (self->decoder.container, record->location),
    .n_regions = record->n_regions,
  };
  if (record->properties.at.start != NULL)
    read_properties (self, record);
  if (record->dictionary.at.start != NULL)
    operation->attributes = get_entry (self, record->dictionary.index, MLATTR_TYPE_DICTIONARY_ATTR);
  read_links (self, record);

  if (self->frames->len == 1)
    {
      self->n_top_operations++;
      if (mlattr_has_foreign_resources (self->decoder.container))
        refuse (self, MLATTR_FOREIGN_RESOURCES);
    }
  if (record->n_regions == 0)
    return;

  Frame frame = {
    .scope_start = record->is_isolated ? self->visible->len : get_frame (self)->scope_start,
    .region_start = self->visible->len,
  };
  g_array_append_val (self->frames, frame);
}

static void
read_block (BytecodeListing *self)
{
  const MlattrContainer *container = self->decoder.container;
  MlattrCursor list = mlattr_walker_read_list (&self->walker, self->walker.arguments);
  MlattrDefinition *arguments = define_values (self, self->walker.arguments.count);

  for (guint i = 0; i < self->walker.arguments.count && mlattr_cursor_is_ok (&list); i++)
    {
      guint type, location;
      gboolean has_location = mlattr_read_argument (container, &list, &type, &location);

      arguments[i] = (MlattrDefinition){ .type = get_type (self, type) };
      if (has_location)
        arguments[i].location = mlattr_container_get_attribute (container, location);
    }
}

static void
end_region (BytecodeListing *self)
{
  const Frame *frame = get_frame (self);

  if (frame->next_value != frame->end_value)
    mlattr_cursor_set_error (&self->walker.cursor, "a region defines fewer values than it claims");
  g_array_set_size (self->visible, frame->region_start);
}

static void
begin_region (BytecodeListing *self)
{
  Frame *frame = get_frame (self);

  end_region (self);
  if (self->walker.n_values > G_MAXINT - self->n_values)
    mlattr_cursor_set_error (&self->walker.cursor, "the file has more than %d values", G_MAXINT);
  if (!mlattr_cursor_is_ok (&self->walker.cursor))
    return;

  self->listing.n_values = self->walker.n_values;
  frame->n_blocks = self->walker.n_blocks;
  frame->next_value = self->n_values;
  frame->end_value = self->n_values + self->walker.n_values;

  g_array_set_size (self->visible, frame->region_start + self->walker.n_values);
  for (guint i = frame->region_start; i < self->visible->len; i++)
    g_array_index (self->visible, guint, i) = self->n_values++;
}

static MlattrVisit
take_step (BytecodeListing *self)
{
  switch (mlattr_walker_next (&self->walker))
    {
    case MLATTR_STEP_OPERATION:
      read_operation (self);
      return MLATTR_VISIT_OPERATION;
    case MLATTR_STEP_REGION:
      begin_region (self);
      return MLATTR_VISIT_REGION;
    case MLATTR_STEP_BLOCK:
      read_block (self);
      return MLATTR_VISIT_BLOCK;
    case MLATTR_STEP_REGIONS_END:
      end_region (self);
      g_array_set_size (self->frames, self->frames->len - 1);
      return MLATTR_VISIT_OPERATION_END;
    case MLATTR_STEP_DONE:
      break;
    }

  if (self->n_top_operations != 1)
    mlattr_cursor_set_error (&self->walker.cursor, "expected one operation at the top of the file");
  return MLATTR_VISIT_DONE;
}

static MlattrVisit
bytecode_next (MlattrListing *listing)
{
  MlattrVisit visit = take_step ((BytecodeListing *) listing);

  return listing->error == NULL ? visit : MLATTR_VISIT_DONE;
}

static void
bytecode_rewind (MlattrListing *listing)
{
  BytecodeListing *self = (BytecodeListing *) listing;

  mlattr_walker_clear (&self->walker);
  mlattr_walker_init (&self->walker, self->decoder.container, &listing->error);
  self->n_values = 0;
  self->n_top_operations = 0;
  take_step (self); /* the block around the top operation */
}

static guint
bytecode_name_location (MlattrListing *listing, MlattrAliases *aliases, gconstpointer location)
{
  BytecodeListing *self = (BytecodeListing *) listing;

  if (self->omits_locations)
    return 0;

  guint attribute =
      (const MlattrEntry *) location - mlattr_container_get_attribute (self->decoder.container, 0);
  guint alias = mlattr_location_table_name (&self->locations, aliases, attribute);

  if (self->locations.is_encoded)
    refuse (self, MLATTR_ENCODED_VALUES);
  return alias;
}

static void
bytecode_print_location (MlattrListing *listing, MlattrPrinter *printer, guint handle)
{
  mlattr_location_table_print (&((BytecodeListing *) listing)->locations, printer, handle);
}

static void
bytecode_listing_clear (BytecodeListing *self)
{
  for (guint i = 0; i < self->decoder.container->operation_names->len; i++)
    g_clear_object (&self->names[i]);
  g_free (self->names);
  g_free (self->types);
  g_free (self->locations.aliases);
  g_hash_table_unref (self->properties);
  g_array_unref (self->frames);
  g_array_unref (self->visible);
  mlattr_walker_clear (&self->walker);
  mlattr_decoder_clear (&self->decoder);
  mlattr_listing_clear (&self->listing);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BytecodeListing, bytecode_listing_clear)

gboolean
mlattr_print_bytecode (MlattrDecoder *decoder,
                       const MlattrPrintOptions *options,
                       MlattrSink *sink,
                       GError **error)
{
  static const MlattrListingClass bytecode_class = {
    .shares_values = TRUE,
    .rewind = bytecode_rewind,
    .next = bytecode_next,
    .name_location = bytecode_name_location,
    .print_location = bytecode_print_location,
  };
  const MlattrContainer *container = decoder->container;
  g_auto (BytecodeListing) self = {
    .is_lenient = options->elides,
    .omits_locations = options->omits_locations,
    .locations = {
      .decoder = &self.decoder,
      .cursor = &self.walker.cursor,
      .aliases = g_new0 (guint, container->attributes->len),
    },
    .names = g_new0 (MlattrStringAttr *, container->operation_names->len),
    .types = g_new0 (MlattrType *, container->types->len),
    .properties = g_hash_table_new_full (hash_key, equal_keys, g_free, mlattr_unref_if_set),
    .frames = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Frame)), 1),
    .visible = g_array_new (FALSE, FALSE, sizeof (guint)),
  };

  mlattr_listing_init (&self.listing, &bytecode_class);
  mlattr_decoder_init (&self.decoder, container);
  self.decoder.plain = options->translates_vhlo ? NULL : decoder;
  return mlattr_print_listing (&self.listing, options, sink, error);
}
