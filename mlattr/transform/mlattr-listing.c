/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-listing-private.h>

#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/transform/mlattr-selector-private.h>

/**
 * SECTION:mlattr-listing
 * @title: MlattrListing
 * @short_description: The program for people
 *
 * A listing has the lines of `mlattr ops`: one for each operation, but none for what only spells a
 * constant, a list or a cast. Those show in the operands of their users.
 *
 * A line is made when it is asked for, so a list view can show any program. An operation's *id* is
 * its number in the file, as in `op12`, and a line's *position* is its number in the listing.
 *
 * All text here is UTF-8 without control characters. A listing and its lines are for one thread at
 * a time.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrDocument) model = mlattr_document_new_from_mapped_file ("model.mlirbc", error);
 * if (model == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrListing) listing =
 *     mlattr_document_list_operations (model, NULL, NULL, MLATTR_LISTING_DEFAULT, error);
 * if (listing == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrListingLine) line = mlattr_listing_get_line (listing, 0, error);
 * if (line == NULL)
 *   return FALSE;
 *
 * g_autofree char *text = mlattr_listing_line_to_string (line);
 * g_print ("%s\n", text); // prints op0   builtin.module @digits
 * ]|
 */

struct _MlattrListingClass
{
  GObjectClass parent_class;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_TYPE_WITH_CODE (MlattrListing,
                         mlattr_listing,
                         G_TYPE_OBJECT,
                         G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static GType
get_item_type (GListModel *model)
{
  return MLATTR_TYPE_LISTING_LINE;
}

static guint
get_n_items (GListModel *model)
{
  return MLATTR_LISTING (model)->ids->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return mlattr_listing_get_line (MLATTR_LISTING (model), position, NULL);
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
mlattr_listing_finalize (GObject *object)
{
  MlattrListing *self = MLATTR_LISTING (object);

  g_clear_object (&self->document);
  g_array_unref (self->ids);
  g_free (self->notation);
  g_free (self->places);
  g_free (self->argument_numbers);
  g_hash_table_unref (self->type_texts);
  G_OBJECT_CLASS (mlattr_listing_parent_class)->finalize (object);
}

static void
mlattr_listing_class_init (MlattrListingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_listing_finalize;
}

static void
mlattr_listing_init (MlattrListing *self)
{
  self->ids = g_array_new (FALSE, FALSE, sizeof (guint));
  self->type_texts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

static void
number_arguments (MlattrListing *self, guint operation)
{
  guint number = 0;

  MLATTR_FOR_EACH_REGION (region, self->program, operation)
    MLATTR_FOR_EACH_BLOCK (block, self->program, region)
      MLATTR_FOR_EACH_ARGUMENT (argument, self->program, block)
        self->argument_numbers[argument] = number++;
}

static void
find_places (MlattrListing *self)
{
  const MlattrProgram *program = self->program;
  guint last = program->root;

  for (MlattrWalk walk = mlattr_walk_new (program, program->root); mlattr_walk_next (&walk);)
    {
      MlattrListingPlace *place = &self->places[walk.operation];

      if (walk.visit == MLATTR_VISIT_OPERATION_END)
        place->last = last;
      if (walk.visit != MLATTR_VISIT_OPERATION)
        continue;

      guint parent = mlattr_program_get_parent (program, walk.operation);
      place->function = MLATTR_NO_INDEX;
      place->last = last = walk.operation;
      number_arguments (self, walk.operation);
      if (!mlattr_program_is_from_file (program, parent))
        continue;

      place->depth = self->places[parent].depth + 1;
      place->function = mlattr_program_has_trait (program, parent, MLATTR_TRAIT_FUNCTION)
                            ? parent
                            : self->places[parent].function;
    }
}

static void
choose_lines (MlattrListing *self, GArray *selected)
{
  for (guint i = 0; i < selected->len; i++)
    if (self->notation[g_array_index (selected, guint, i)].kind == MLATTR_NOTATION_NONE)
      g_array_append_val (self->ids, g_array_index (selected, guint, i));
  if (self->ids->len == 0)
    g_array_append_vals (self->ids, selected->data, selected->len);

  for (guint i = 0; i < self->ids->len; i++)
    self->places[g_array_index (self->ids, guint, i)].has_line = TRUE;
  for (guint id = 0, n_lines = 0; id < self->program->operations->len; id++)
    {
      self->places[id].n_before = n_lines;
      n_lines += self->places[id].has_line;
    }
}

/**
 * mlattr_document_list_operations:
 * @self: a #MlattrDocument
 * @selectors: (array zero-terminated=1) (nullable): the operations to list, or %NULL for all
 * @function: (nullable): the name of the only function to look in
 * @flags: what to list
 * @error: return location for a #GError
 *
 * Lists the program as `mlattr ops` does. A selector is `op12`, a range such as `op12..op40`, an SSA
 * name such as `%37` in text, or a glob that matches an operation's name or location. Constants,
 * lists and casts get lines only if nothing else is selected.
 *
 * Returns: (transfer full): the listing, or %NULL if a selector matches nothing
 *
 * Since: 0.3
 */
MlattrListing *
mlattr_document_list_operations (MlattrDocument *self,
                                 const char *const *selectors,
                                 const char *function,
                                 MlattrListingFlags flags,
                                 GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  const MlattrProgram *program = mlattr_source_get_program (self->source);
  g_autoptr (GArray) selected = mlattr_select_operations (program, selectors, function, error);
  if (selected == NULL)
    return NULL;

  MlattrListing *listing = g_object_new (MLATTR_TYPE_LISTING, NULL);
  listing->document = g_object_ref (self);
  listing->program = program;
  listing->flags = flags;
  listing->notation = mlattr_find_notation (program);
  listing->places = g_new0 (MlattrListingPlace, program->operations->len);
  listing->argument_numbers = g_new0 (guint, program->values->len);
  for (guint id = 0; flags & MLATTR_LISTING_ALL && id < program->operations->len; id++)
    listing->notation[id].kind = MLATTR_NOTATION_NONE;

  find_places (listing);
  choose_lines (listing, selected);
  return listing;
}

MlattrListing *
mlattr_listing_new_placeholder (void)
{
  g_autoptr (MlattrDocument) empty = g_object_new (MLATTR_TYPE_DOCUMENT, NULL);

  return mlattr_document_list_operations (empty, NULL, NULL, MLATTR_LISTING_DEFAULT, NULL);
}

/**
 * mlattr_listing_get_n_lines:
 * @self: a #MlattrListing
 *
 * Counts the lines.
 *
 * Returns: their number
 *
 * Since: 0.3
 */
guint
mlattr_listing_get_n_lines (MlattrListing *self)
{
  g_return_val_if_fail (MLATTR_IS_LISTING (self), 0);

  return self->ids->len;
}

/**
 * mlattr_listing_get_line:
 * @self: a #MlattrListing
 * @position: the line's number, from 0
 * @error: return location for a #GError
 *
 * Gets a line. Each call makes a new object.
 *
 * Returns: (transfer full): the line, or %NULL if there are not so many
 *
 * Since: 0.3
 */
MlattrListingLine *
mlattr_listing_get_line (MlattrListing *self, guint position, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_LISTING (self), NULL);

  if (!mlattr_check_index (position, self->ids->len, "lines", error))
    return NULL;
  return mlattr_listing_line_new (self, g_array_index (self->ids, guint, position));
}

/**
 * mlattr_listing_find_operation:
 * @self: a #MlattrListing
 * @id: an operation's id
 *
 * Finds the line of an operation.
 *
 * Returns: its position, or -1 if the operation has no line here
 *
 * Since: 0.3
 */
int
mlattr_listing_find_operation (MlattrListing *self, guint id)
{
  g_return_val_if_fail (MLATTR_IS_LISTING (self), -1);

  if (self->ids->len == 0 || id >= self->program->operations->len || !self->places[id].has_line)
    return -1;
  return self->places[id].n_before;
}

/**
 * mlattr_listing_list_functions:
 * @self: a #MlattrListing
 * @n_positions: (out): how many there are
 *
 * Finds the lines on which functions start.
 *
 * Returns: (transfer full) (array length=n_positions): their positions
 *
 * Since: 0.3
 */
guint *
mlattr_listing_list_functions (MlattrListing *self, gsize *n_positions)
{
  g_return_val_if_fail (MLATTR_IS_LISTING (self), NULL);

  g_autoptr (GArray) positions = g_array_sized_new (FALSE, FALSE, sizeof (guint), 1);
  for (guint i = 0; i < self->ids->len; i++)
    if (mlattr_program_has_trait (self->program, g_array_index (self->ids, guint, i),
                                  MLATTR_TRAIT_FUNCTION))
      g_array_append_val (positions, i);
  return g_array_steal (positions, n_positions);
}
