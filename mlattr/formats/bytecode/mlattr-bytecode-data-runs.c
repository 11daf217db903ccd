/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/bytecode/mlattr-container-attributes-private.h>
#include <mlattr/formats/mlattr-data-runs-private.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/text/mlattr-printer-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* In text, this many numbers make a run of about 1 KiB. */
#define MIN_NUMBERS 128

static gboolean
refuse (MlattrBytecodeSource *self, const char *what, MlattrRange range, GError **error)
{
  g_autofree char *place =
      g_strdup_printf ("byte %td, %s", range.start - self->container.file, what);

  return mlattr_refuse_data_run (place, error);
}

static gboolean
is_long (MlattrRange range)
{
  return mlattr_range_get_size (range) >= MLATTR_MIN_DATA_RUN;
}

static gboolean
text_has_run (MlattrRange text)
{
  return mlattr_find_data_run ((MlattrSpan){ (const char *) text.start, (const char *) text.end })
         != NULL;
}

/* Checks a string in its printed form, so that text and bytecode get the same answer. */
static gboolean
string_has_run (MlattrRange string)
{
  g_auto (MlattrSink) text = { 0 };
  g_auto (MlattrPrinter) printer = { .sink = &text };

  if (3 * mlattr_range_get_size (string) < MLATTR_MIN_DATA_RUN)
    return FALSE;

  mlattr_print_quoted (&printer, string.start, mlattr_range_get_size (string));
  return text_has_run ((MlattrRange){ text.buffer, text.buffer + text.length });
}

/* Counts the numbers in an array and in the arrays inside it, up to MIN_NUMBERS. @counts has 1 +
 * the answer for each array that was seen, so shared and circular ones cost no more than their
 * size. */
static guint
count_numbers (const MlattrContainer *container, guint entry, guint8 *counts, guint depth)
{
  MlattrContainerAttrIter iter;
  MlattrRange fields;
  guint64 code = mlattr_entry_get_code (mlattr_container_get_attribute (container, entry), &fields);
  guint count = 0;

  if (code == MLATTR_CODE_FLOAT || code == MLATTR_CODE_INTEGER)
    return 1;
  if (code == MLATTR_CODE_DENSE_ARRAY)
    return MIN (mlattr_range_get_size (fields) / sizeof (guint64), MIN_NUMBERS);
  if (counts[entry] != 0)
    return counts[entry] - 1;
  if (depth > MLATTR_MAX_NESTING || !mlattr_container_attr_iter_init (&iter, container, entry)
      || iter.is_dictionary)
    return 0;

  counts[entry] = 1;
  while (count < MIN_NUMBERS && mlattr_container_attr_iter_next (&iter))
    count += count_numbers (container, iter.link.reference.index, counts, depth + 1);

  count = MIN (count, MIN_NUMBERS);
  counts[entry] = 1 + count;
  return count;
}

static gboolean
attribute_has_run (MlattrBytecodeSource *self, guint index, guint8 *counts)
{
  const MlattrEntry *entry = mlattr_container_get_attribute (&self->container, index);
  MlattrSource *text = mlattr_bytecode_source_get_text (self, index);
  MlattrRange fields;

  if (text != NULL)
    return mlattr_text_source_find_data_run ((MlattrTextSource *) text, NULL, 0) != NULL;
  if (entry->format == MLATTR_ENTRY_FORMAT_TEXT)
    return text_has_run (entry->data);
  if (mlattr_is_opaque_entry (&self->container, entry, FALSE)
      || mlattr_entry_get_code (entry, &fields) == MLATTR_CODE_DENSE_ARRAY)
    return is_long (entry->data);
  return count_numbers (&self->container, index, counts, 0) == MIN_NUMBERS;
}

static gboolean
check_entries (MlattrBytecodeSource *self, GError **error)
{
  const MlattrContainer *container = &self->container;
  g_autofree guint8 *counts = g_malloc0 (container->attributes->len);

  for (guint i = 0; i < container->attributes->len; i++)
    if (attribute_has_run (self, i, counts))
      return refuse (self, "an attribute", mlattr_container_get_attribute (container, i)->data,
                     error);

  for (guint i = 0; i < container->types->len; i++)
    {
      const MlattrEntry *type = &g_array_index (container->types, MlattrEntry, i);

      if ((type->format == MLATTR_ENTRY_FORMAT_TEXT && text_has_run (type->data))
          || (is_long (type->data) && mlattr_is_opaque_entry (container, type, TRUE)))
        return refuse (self, "a type", type->data, error);
    }

  for (guint i = 0; i < container->properties->len; i++)
    if (is_long (g_array_index (container->properties, MlattrRange, i)))
      return refuse (self, "an operation's properties",
                     g_array_index (container->properties, MlattrRange, i), error);
  return TRUE;
}

static gboolean
check_resources (MlattrBytecodeSource *self, GError **error)
{
  const MlattrContainer *container = &self->container;

  for (guint i = 0; i < container->resources->len; i++)
    {
      MlattrRange data = mlattr_container_get_resource (container, i)->data;

      if (is_long (data) && !mlattr_is_builtin_resource (container, i))
        return refuse (self, "a dialect's own resource", data, error);
    }
  return TRUE;
}

/* The rule for weights cannot be applied to a constant that cannot be read, so a large one is
 * refused here. */
static gboolean
check_unreadable (MlattrRevision *revision, GError **error)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) revision->source;

  for (guint i = 0; i < self->source.records->len; i++)
    {
      const MlattrConstantRecord *record = mlattr_source_get_record (&self->source, i);

      if (revision->edits[i] != NULL || self->kinds[record->item] == MLATTR_TENSOR_TEXT)
        continue;
      if (record->type != NULL && !self->is_damaged[record->item]
          && (mlattr_type_is_number (mlattr_shaped_type_get_element_type (record->type))
              || self->kinds[record->item] == MLATTR_TENSOR_STRINGS))
        continue;

      g_autoptr (GBytes) stored = self->source.klass->slice_stored (&self->source, i);
      gsize size;
      const guint8 *data = g_bytes_get_data (stored, &size);
      if (size >= MLATTR_MIN_DATA_RUN)
        return refuse (self, "a constant that cannot be read", (MlattrRange){ data, data + size },
                       error);
    }
  return TRUE;
}

static gboolean
check_strings (MlattrRevision *revision, GError **error)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) revision->source;
  MlattrPseudonyms *pseudonyms = mlattr_revision_get_pseudonyms (revision);

  for (guint i = 0; i < self->container.strings->len; i++)
    {
      MlattrRange string = mlattr_container_get_string (&self->container, i);

      if (string_has_run (string)
          && (pseudonyms == NULL
              || mlattr_pseudonyms_get (pseudonyms, string.start, mlattr_range_get_size (string))
                     == NULL))
        return refuse (self, "a string", string, error);
    }
  return TRUE;
}

gboolean
mlattr_bytecode_source_check_data_runs (MlattrRevision *revision, GError **error)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) revision->source;

  return check_entries (self, error) && check_resources (self, error)
         && check_unreadable (revision, error) && check_strings (revision, error);
}
