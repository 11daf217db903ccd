/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-print-operation-private.h>

/* The regions of an operation that the walk is in. */
typedef struct
{
  guint region;
  guint last_operation; /* of the block so far, counted from 1; 0 if it has none */
} Frame;

static MlattrSurveyedRegion *
get_region (MlattrOperationPrinter *self, const Frame *frame)
{
  return &g_array_index (self->regions, MlattrSurveyedRegion, frame->region);
}

static guint
add_location (MlattrOperationPrinter *self, gconstpointer location)
{
  if (location == NULL)
    return 0;

  guint alias = self->listing->klass->name_location (self->listing, self->aliases, location);
  self->has_locations |= alias != 0;
  return alias;
}

/* An operation's own dictionary cannot be an alias. */
static void
add_attributes (MlattrOperationPrinter *self, gpointer attributes)
{
  gsize n_entries;

  if (attributes == NULL)
    return;
  if (mlattr_kind (attributes) != MLATTR_KIND_DICTIONARY_ATTR)
    {
      mlattr_aliases_add_value (self->aliases, attributes);
      return;
    }

  MlattrAttribute **entries = mlattr_dictionary_attr_get_values (attributes, &n_entries);
  for (gsize i = 0; i < n_entries; i++)
    mlattr_aliases_add_value (self->aliases, entries[i]);
}

static void
add_definitions (MlattrOperationPrinter *self, MlattrNameKind name_kind, const char *suggestion)
{
  MlattrListing *listing = self->listing;

  for (guint i = 0; i < listing->definitions->len; i++)
    {
      const MlattrDefinition *definition =
          &g_array_index (listing->definitions, MlattrDefinition, i);

      mlattr_aliases_add_value (self->aliases, definition->type);
      *mlattr_get_surveyed_value (self, listing->first_value + i) = (MlattrSurveyedValue){
        .type = definition->type,
        .suggestion = suggestion,
        .location = add_location (self, definition->location),
        .name_kind = name_kind,
        .member = i,
      };
    }
}

static void
begin_region (MlattrOperationPrinter *self, Frame *frame, guint n_values)
{
  MlattrSurveyedRegion region = { .first_value = self->values->len, .n_values = n_values };

  frame->region = self->regions->len;
  g_array_append_val (self->regions, region);
  g_array_set_size (self->values, self->values->len + n_values);
}

static void
end_block (MlattrOperationPrinter *self, Frame *frame)
{
  if (frame->last_operation > 0)
    self->is_last->data[frame->last_operation - 1] = TRUE;
  frame->last_operation = 0;
}

static void
add_block (MlattrOperationPrinter *self, Frame *frame)
{
  MlattrSurveyedRegion *region = get_region (self, frame);
  gboolean is_entry = region->n_blocks++ == 0;

  if (is_entry)
    region->n_entry_arguments = self->listing->definitions->len;
  add_definitions (self, is_entry ? MLATTR_NAME_ARGUMENT : MLATTR_NAME_NUMBER, NULL);
}

static void
add_operation (MlattrOperationPrinter *self, Frame *frame)
{
  const MlattrListedOperation *operation = &self->listing->operation;
  guint n_results = self->listing->definitions->len;
  const char *suggestion = NULL;

  if (self->regions->len == 0)
    begin_region (self, frame, n_results);
  if (get_region (self, frame)->n_blocks == 1)
    get_region (self, frame)->entry_has_operations = TRUE;
  frame->last_operation = g_byte_array_append (self->is_last, &(guint8){ FALSE }, 1)->len;

  if (operation->value.type != NULL)
    mlattr_aliases_add_value (self->aliases, operation->value.type);
  add_attributes (self, operation->properties);
  add_attributes (self, operation->attributes);
  add_location (self, operation->location);

  if (n_results == 1 && !self->is_generic)
    suggestion = mlattr_suggest_name (self, operation);
  if (suggestion != NULL)
    add_definitions (self, MLATTR_NAME_SUGGESTED, suggestion);
  else
    add_definitions (self, n_results > 1 ? MLATTR_NAME_MEMBER : MLATTR_NAME_NUMBER, NULL);
}

void
mlattr_survey_listing (MlattrOperationPrinter *self)
{
  MlattrListing *listing = self->listing;
  g_autoptr (GArray) frames = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Frame)), 1);

  listing->klass->rewind (listing);
  for (MlattrVisit visit; (visit = listing->klass->next (listing)) != MLATTR_VISIT_DONE;)
    {
      Frame *frame = &g_array_index (frames, Frame, frames->len - 1);

      if (visit == MLATTR_VISIT_OPERATION)
        {
          add_operation (self, frame);
          if (listing->operation.n_regions > 0)
            g_array_set_size (frames, frames->len + 1);
          continue;
        }

      end_block (self, frame);
      if (visit == MLATTR_VISIT_REGION)
        begin_region (self, frame, listing->n_values);
      else if (visit == MLATTR_VISIT_BLOCK)
        add_block (self, frame);
      else
        g_array_set_size (frames, frames->len - 1);
    }
}
