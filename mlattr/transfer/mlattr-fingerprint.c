/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-fingerprint-private.h>

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/revision/mlattr-quantized-values-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-quantized-type-private.h>

static guint64
mix_range (guint64 hash, MlattrRange range)
{
  return mlattr_mix (hash, range.start, mlattr_range_get_size (range));
}

/* Gives the MlattrConstantReference of each slot. Its operation is MLATTR_NO_INDEX if there is
 * none. */
static GArray *
list_references (MlattrSource *source, guint version)
{
  GArray *references = g_array_copy (mlattr_source_get_program (source)->file->constants);
  MlattrConstantReference outside = { .operation = MLATTR_NO_INDEX };
  guint n_kept = 0;

  for (; outside.record < source->records->len && !mlattr_source_is_bytecode (source);
       outside.record++)
    if (mlattr_source_get_owner (source, outside.record) == NULL)
      g_array_append_val (references, outside);

  for (guint i = 0; i < references->len; i++)
    {
      MlattrConstantReference reference = g_array_index (references, MlattrConstantReference, i);

      if (version >= 3 || !mlattr_source_get_record (source, reference.record)->is_placeholder)
        g_array_index (references, MlattrConstantReference, n_kept++) = reference;
    }
  return g_array_set_size (references, n_kept);
}

GArray *
mlattr_list_slots (MlattrSource *source, guint version)
{
  g_autoptr (GArray) references = list_references (source, version);
  GArray *slots = g_array_sized_new (FALSE, FALSE, sizeof (guint), references->len);

  for (guint i = 0; i < references->len; i++)
    g_array_append_val (slots, g_array_index (references, MlattrConstantReference, i).record);
  return slots;
}

/* The hash covers only what stays the same when mlattr learns to read more of a dialect's types. */
static guint64
mix_type (guint64 hash, MlattrShapedType *type)
{
  MlattrEncoding encoding = { 0 };
  gsize rank = 0;

  if (type == NULL)
    return mlattr_mix_text (hash, "?");

  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  g_autofree char *element = NULL;
  if (mlattr_type_is_number (element_type)
      && mlattr_type_get_encoding (element_type, &encoding, NULL))
    element = mlattr_describe (element_type);
  return mlattr_mix_text (mlattr_mix (hash, shape, rank * sizeof *shape), element);
}

char *
mlattr_dup_fingerprint (MlattrSource *source, guint version)
{
  MlattrProgram *program = mlattr_source_get_program (source);
  g_autoptr (GArray) references = list_references (source, version);
  guint64 hash = 0;

  for (guint i = 0; i < references->len; i++)
    {
      const MlattrConstantReference *reference =
          &g_array_index (references, MlattrConstantReference, i);

      hash = mix_type (hash, mlattr_source_get_record (source, reference->record)->type);
      if (reference->operation == MLATTR_NO_INDEX)
        continue;

      hash = mlattr_mix_text (hash, mlattr_program_get_name (program, reference->operation));

      /* Custom syntax seldom spells the name of an operation's only tensor. */
      if ((i > 0 && reference[-1].operation == reference->operation)
          || (i + 1 < references->len && reference[1].operation == reference->operation))
        hash = mlattr_mix_text (hash, reference->attribute);
    }
  return mlattr_hash_to_string (hash);
}

char *
mlattr_dup_scales_fingerprint (MlattrSource *source, guint index)
{
  MlattrType *type = mlattr_source_get_quant_type (source, index);

  if (type == NULL)
    return NULL;

  /* The prefix lets a version that can read the type tell that the hash is of its spelling. */
  if (MLATTR_IS_OPAQUE_TYPE (type))
    {
      gsize size;
      gconstpointer body =
          g_bytes_get_data (mlattr_opaque_type_get_body (MLATTR_OPAQUE_TYPE (type)), &size);

      return g_strdup_printf ("opaque-%016" G_GINT64_MODIFIER "x", mlattr_mix (0, body, size));
    }

  MlattrQuantization parts = mlattr_quantized_type_get_parts (MLATTR_QUANTIZED_TYPE (type));
  guint64 hash = mlattr_mix_number (0, parts.storage.is_signed);
  hash = mlattr_mix (hash, parts.axes, parts.n_axes * sizeof *parts.axes);
  hash = mlattr_mix (hash, parts.block_sizes, parts.n_axes * sizeof *parts.block_sizes);
  hash = mlattr_mix (hash, parts.scales, parts.n_scales * sizeof *parts.scales);
  hash = mlattr_mix (hash, parts.zero_points, parts.n_scales * sizeof *parts.zero_points);
  return mlattr_hash_to_string (hash);
}

static guint64
mix_list (guint64 hash, MlattrWalker *walker, MlattrIndexList list)
{
  MlattrCursor cursor = mlattr_walker_read_list (walker, list);

  for (guint i = 0; i < list.count; i++)
    mlattr_cursor_read (&cursor);
  return list.count > 0 ? mlattr_mix (hash, list.start, cursor.p - list.start) : hash;
}

/* Edits only append types and properties, so the counts say how many of them the original file
 * had. */
static char *
hash_bytecode (const MlattrContainer *container, guint n_types, guint n_properties)
{
  g_autoptr (GError) impossible = NULL; /* the file was walked when it was opened */
  g_auto (MlattrWalker) walker;
  guint64 hash = 0;

  for (guint i = 0; i < n_types; i++)
    hash = mix_range (hash, g_array_index (container->types, MlattrEntry, i).data);
  for (guint i = 0; i < n_properties; i++)
    hash = mix_range (hash, g_array_index (container->properties, MlattrRange, i));

  mlattr_walker_init (&walker, container, &impossible);
  for (MlattrStep step; (step = mlattr_walker_next (&walker)) != MLATTR_STEP_DONE;)
    {
      if (step != MLATTR_STEP_OPERATION)
        continue;

      guint name = mlattr_container_get_operation_name (container, walker.operation.name)->name;
      hash = mix_range (hash, mlattr_container_get_string (container, name));
      hash = mlattr_mix_number (hash, walker.operation.location);
      hash = mix_list (hash, &walker, walker.operation.result_types);
      hash = mix_list (hash, &walker, walker.operation.operands);
    }
  return g_strdup_printf ("%u-%u-%016" G_GINT64_MODIFIER "x", n_types, n_properties, hash);
}

char *
mlattr_dup_bytecode_hash (MlattrSource *source)
{
  if (!mlattr_source_is_bytecode (source))
    return NULL;

  const MlattrContainer *container = &((MlattrBytecodeSource *) source)->container;
  return hash_bytecode (container, container->types->len, container->properties->len);
}

gboolean
mlattr_matches_bytecode_hash (MlattrSource *source, const char *hash)
{
  if (hash == NULL || !mlattr_source_is_bytecode (source))
    return FALSE;

  const MlattrContainer *container = &((MlattrBytecodeSource *) source)->container;
  g_auto (GStrv) parts = g_strsplit (hash, "-", 3);
  guint64 n_types, n_properties;
  if (g_strv_length (parts) != 3
      || !g_ascii_string_to_unsigned (parts[0], 10, 0, container->types->len, &n_types, NULL)
      || !g_ascii_string_to_unsigned (parts[1], 10, 0, container->properties->len, &n_properties,
                                      NULL))
    return FALSE;

  g_autofree char *own = hash_bytecode (container, n_types, n_properties);
  return g_str_equal (own, hash);
}
