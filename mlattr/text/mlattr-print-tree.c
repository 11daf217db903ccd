/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-operation-text.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/text/mlattr-listing-private.h>

/**
 * SECTION:mlattr-operation-text
 * @title: Operations as text
 * @short_description: Parse and print the operations of an .mlir file
 *
 * Text is MLIR's generic form, which any release reads, and the custom forms of a few common
 * operations. Aliases, locations and the resource section are read and written.
 */

typedef struct
{
  MlattrListing listing;
  MlattrOperation *root;
  MlattrTreeIter iter;
  GHashTable *numbers; /* MlattrSsaValue → its number; the first walk fills it */
} TreeListing;

static void
number_values (TreeListing *self, GPtrArray *values)
{
  for (guint i = 0; i < mlattr_list_length (values); i++)
    if (!g_hash_table_contains (self->numbers, values->pdata[i]))
      g_hash_table_insert (self->numbers, values->pdata[i],
                           GUINT_TO_POINTER (g_hash_table_size (self->numbers)));
  self->listing.n_values = mlattr_list_length (values);
}

static guint
get_number (TreeListing *self, MlattrSsaValue *value)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, value));
}

static void
list_definitions (TreeListing *self, GPtrArray *values)
{
  g_array_set_size (self->listing.definitions, 0);
  for (guint i = 0; i < mlattr_list_length (values); i++)
    {
      MlattrSsaValue *value = values->pdata[i];
      MlattrDefinition definition = { .type = value->type, .location = value->location };

      if (i == 0)
        self->listing.first_value = get_number (self, value);
      g_array_append_val (self->listing.definitions, definition);
    }
}

static void
describe_operation (TreeListing *self, MlattrOperation *operation)
{
  MlattrListing *listing = &self->listing;

  listing->operation = (MlattrListedOperation){
    .name = operation->name,
    .properties = operation->properties,
    .attributes = operation->attributes,
    .location = operation->location,
    .n_regions = mlattr_list_length (operation->regions),
  };
  list_definitions (self, operation->results);

  g_array_set_size (listing->operands, mlattr_list_length (operation->operands));
  for (guint i = 0; i < listing->operands->len; i++)
    g_array_index (listing->operands, guint, i) = get_number (self, operation->operands->pdata[i]);

  g_array_set_size (listing->successors, mlattr_list_length (operation->successors));
  for (guint i = 0; i < listing->successors->len; i++)
    g_array_index (listing->successors, guint, i) =
        MLATTR_BLOCK (operation->successors->pdata[i])->position;
}

static void
tree_rewind (MlattrListing *listing)
{
  TreeListing *self = (TreeListing *) listing;

  mlattr_tree_iter_clear (&self->iter);
  mlattr_tree_iter_init (&self->iter, self->root);
  number_values (self, self->root->results);
}

static MlattrVisit
tree_next (MlattrListing *listing)
{
  TreeListing *self = (TreeListing *) listing;
  MlattrTreeIter *iter = &self->iter;
  MlattrVisit visit;

  do
    visit = mlattr_tree_iter_next (iter);
  while (visit == MLATTR_VISIT_REGION_END
         || (visit == MLATTR_VISIT_OPERATION_END && iter->operation->regions == NULL));

  if (visit == MLATTR_VISIT_OPERATION)
    describe_operation (self, iter->operation);
  else if (visit == MLATTR_VISIT_BLOCK)
    list_definitions (self, iter->block->arguments);
  else if (visit == MLATTR_VISIT_REGION)
    {
      g_autoptr (GPtrArray) values = mlattr_region_list_values (iter->region);

      number_values (self, values);
    }
  return visit;
}

static guint
tree_name_location (MlattrListing *listing, MlattrAliases *aliases, gconstpointer location)
{
  return mlattr_aliases_add_location (aliases, (MlattrLocation *) location);
}

gboolean
mlattr_print_tree (MlattrOperation *root,
                   const MlattrPrintOptions *options,
                   MlattrSink *sink,
                   GError **error)
{
  static const MlattrListingClass tree_class = {
    .rewind = tree_rewind,
    .next = tree_next,
    .name_location = tree_name_location,
  };

  if (!mlattr_operation_check_portable (root, error))
    return FALSE;

  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  TreeListing self = { .root = root, .numbers = numbers };

  mlattr_listing_init (&self.listing, &tree_class);
  gboolean is_printed = mlattr_print_listing (&self.listing, options, sink, error);
  mlattr_listing_clear (&self.listing);
  mlattr_tree_iter_clear (&self.iter);
  return is_printed;
}

/**
 * mlattr_operation_print:
 * @self: a #MlattrOperation
 * @stream: where to write; it stays open
 * @generic: whether to use the generic form even where mlattr knows a custom one
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes the operation and all in it as an MLIR file. This is refused, naming the operation, if any
 * is opaque or uses a value from outside.
 *
 * Returns: whether all was written
 */
gboolean
mlattr_operation_print (MlattrOperation *self,
                        GOutputStream *stream,
                        gboolean generic,
                        GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_auto (MlattrSink) sink = { .stream = stream, .cancellable = cancellable };
  MlattrPrintOptions options = { .is_generic = generic };

  if (!mlattr_stream_check_suffix (stream, MLATTR_CONTENT_TEXT, error))
    return FALSE;

  mlattr_stream_add_source (stream, self);
  return mlattr_print_tree (self, &options, &sink, error);
}

/**
 * mlattr_operation_to_text:
 * @self: a #MlattrOperation
 * @generic: whether to use the generic form even where mlattr knows a custom one
 * @error: return location for a #GError
 *
 * Gets what mlattr_operation_print() would write.
 *
 * Returns: (transfer full): the text
 */
char *
mlattr_operation_to_text (MlattrOperation *self, gboolean generic, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  g_auto (MlattrSink) sink = { 0 };
  MlattrPrintOptions options = { .is_generic = generic };

  return mlattr_print_tree (self, &options, &sink, error) ? mlattr_sink_steal_string (&sink, error)
                                                          : NULL;
}
