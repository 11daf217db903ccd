/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-opaque-references-private.h>

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>

void
mlattr_spread_through_container_attrs (const MlattrContainer *container, guint8 *flags)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint));
  MlattrContainerAttrIter iter;

  for (guint i = 0; i < container->attributes->len; i++)
    if (flags[i])
      g_array_append_val (pending, i);

  for (guint i = 0; i < pending->len; i++)
    {
      if (!mlattr_container_attr_iter_init (&iter, container, g_array_index (pending, guint, i)))
        continue;

      while (mlattr_container_attr_iter_next (&iter))
        {
          if (!flags[iter.link.reference.index])
            g_array_append_val (pending, iter.link.reference.index);
          flags[iter.link.reference.index] = TRUE;
        }
    }
}

/* Marks the attribute whose index stands at @at. */
static void
mark_at (const MlattrContainer *container, guint8 *flags, const guint8 *at, const guint8 *end)
{
  guint64 index;

  if (mlattr_decode_varint (at, end, &index) > 0 && index < container->attributes->len)
    flags[index] = TRUE;
}

static const guint8 *
find_last_number (MlattrRange rest)
{
  guint64 number;
  gsize length;

  while ((length = mlattr_decode_varint (rest.start, rest.end, &number)) > 0
         && rest.start + length < rest.end)
    rest.start += length;
  return rest.start;
}

guint8 *
mlattr_find_certain_references (const MlattrContainer *container)
{
  guint8 *flags = g_malloc0 (container->attributes->len + 1);
  MlattrRange fields;

  for (guint i = 0; i < container->attributes->len; i++)
    {
      guint64 code = mlattr_entry_get_code (mlattr_container_get_attribute (container, i), &fields);

      if (code == MLATTR_CODE_DISTINCT || code == MLATTR_CODE_FUSED_LOC_WITH_METADATA)
        mark_at (container, flags, find_last_number (fields), fields.end);
    }

  for (guint i = 0; i < container->types->len; i++)
    {
      const MlattrEntry *type = &g_array_index (container->types, MlattrEntry, i);
      guint64 code;
      gsize length = mlattr_decode_varint (type->data.start, type->data.end, &code);

      if (type->format == MLATTR_ENTRY_FORMAT_VHLO)
        code = mlattr_translate_vhlo_code (code, TRUE);
      else if (type->format != MLATTR_ENTRY_FORMAT_BUILTIN)
        continue;

      if (mlattr_type_code_has_attribute (code))
        mark_at (container, flags, type->data.start + length, type->data.end);
    }

  mlattr_spread_through_container_attrs (container, flags);
  return flags;
}

/* Flags each item that opaque bytes may refer to. An index may start at any byte, and may be stored
 * as an optional one (2i + 1). */
static void
mark_anywhere (guint8 *flags, guint n_flags, MlattrRange bytes)
{
  guint64 number;

  for (; bytes.start < bytes.end; bytes.start++)
    {
      if (mlattr_decode_varint (bytes.start, bytes.end, &number) == 0)
        continue;

      if (number < n_flags)
        flags[number] = TRUE;
      if (number % 2 == 1 && number / 2 < n_flags)
        flags[number / 2] = TRUE;
    }
}

gboolean
mlattr_is_opaque_entry (const MlattrContainer *container,
                        const MlattrEntry *entry,
                        gboolean is_type)
{
  guint64 code;

  mlattr_decode_varint (entry->data.start, entry->data.end, &code);
  switch (entry->format)
    {
    case MLATTR_ENTRY_FORMAT_TEXT:
      return FALSE;
    case MLATTR_ENTRY_FORMAT_BUILTIN:
      return is_type ? code > MLATTR_CODE_TOKEN_TYPE && code != MLATTR_CODE_MXI8_TYPE
                     : code >= MLATTR_N_ATTRIBUTE_CODES;
    case MLATTR_ENTRY_FORMAT_VHLO:
      return is_type ? code >= MLATTR_VHLO_N_TYPE_CODES && code != MLATTR_VHLO_F8E5M3FNU_TYPE
                     : code >= MLATTR_VHLO_N_ATTRIBUTE_CODES;
    case MLATTR_ENTRY_FORMAT_FOREIGN:
      return mlattr_codec_find (container, entry->dialect) == NULL;
    }
  g_assert_not_reached ();
}

static void
mark_from_entries (const MlattrContainer *container, guint8 *flags, guint n_flags)
{
  GArray *tables[] = { container->attributes, container->types };

  for (gsize t = 0; t < G_N_ELEMENTS (tables); t++)
    for (guint i = 0; i < tables[t]->len; i++)
      {
        const MlattrEntry *entry = &g_array_index (tables[t], MlattrEntry, i);

        if (mlattr_is_opaque_entry (container, entry, tables[t] == container->types))
          mark_anywhere (flags, n_flags, entry->data);
      }
}

guint8 *
mlattr_find_possible_strings (const MlattrContainer *container)
{
  guint8 *flags = g_malloc0 (container->strings->len);

  mark_from_entries (container, flags, container->strings->len);
  return flags;
}

void
mlattr_mark_opaque_references (const MlattrContainer *container,
                               GArray *opaque_operations,
                               guint8 *flags)
{
  g_autofree guint8 *is_searched = g_malloc0 (container->properties->len);

  mark_from_entries (container, flags, container->attributes->len);

  for (guint i = 0; i < opaque_operations->len; i++)
    {
      guint blob = g_array_index (opaque_operations, MlattrOpaqueOperation, i).properties;

      if (!is_searched[blob])
        mark_anywhere (flags, container->attributes->len,
                       g_array_index (container->properties, MlattrRange, blob));
      is_searched[blob] = TRUE;
    }

  mlattr_spread_through_container_attrs (container, flags);
}

guint8 *
mlattr_find_possible_references (const MlattrContainer *container, GArray *opaque_operations)
{
  guint8 *flags = mlattr_find_certain_references (container);

  mlattr_mark_opaque_references (container, opaque_operations, flags);
  return flags;
}
