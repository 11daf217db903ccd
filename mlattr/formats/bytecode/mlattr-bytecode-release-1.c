/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

#include <mlattr/source/mlattr-release-1-private.h>

static const char *const known_operations[] = {
  "arith.constant",
  "builtin.module",
  "func.func",
  "llvm.mlir.constant",
  "llvm.mlir.global",
  "memref.global",
  "ml_program.global",
  "stablehlo.constant",
  "tosa.const",
  "vhlo.constant_v1",
  NULL,
};

static gboolean
is_literal (const MlattrEntry *entry)
{
  const char *text = (const char *) entry->data.start;

  if (entry->format != MLATTR_ENTRY_FORMAT_TEXT)
    return TRUE;
  return mlattr_range_get_size (entry->data) > strlen ("sparse<")
         && (strncmp (text, "dense<", 6) == 0 || strncmp (text, "sparse<", 7) == 0);
}

/* Tells whether version 0.1 stripped this entry, which it did for all its users at once. It marked
 * such an entry by writing the length with one byte more than needed. */
static gboolean
was_stripped (const MlattrEntry *entry)
{
  MlattrRange fields;
  guint64 type, length;

  if (mlattr_entry_get_code (entry, &fields) != MLATTR_CODE_DENSE)
    return FALSE;

  fields.start += mlattr_decode_varint (fields.start, fields.end, &type);
  gsize n_length_bytes = mlattr_decode_varint (fields.start, fields.end, &length);
  return n_length_bytes == mlattr_measure_varint (length) + 1;
}

static gboolean
was_seen (const MlattrInventory *inventory,
          const MlattrTensorPath *use,
          guint name,
          gboolean is_known)
{
  const MlattrContainer *container = inventory->container;
  guint dialect = mlattr_container_get_operation_name (container, name)->dialect;
  gboolean is_property = g_array_index (inventory->links, MlattrLink, use->first_link).is_properties
                         && mlattr_container_get_operation_name (container, name)->is_registered;

  if (use->is_nested || !is_literal (mlattr_container_get_attribute (container, use->entry)))
    return FALSE;
  if (mlattr_container_get_dialect (container, dialect)->format == MLATTR_ENTRY_FORMAT_VHLO)
    return is_known;
  return is_known || !is_property;
}

/* Lists the constants that version 0.1 found in operations, and returns the number of uses that it
 * saw. @numbers gets the first constant of each entry. */
static guint
list_owned (MlattrRelease1 *self, MlattrBytecodeSource *source, guint *numbers)
{
  g_autoptr (GError) unexpected = NULL; /* the file was walked when it was opened */
  g_auto (MlattrWalker) walker;
  g_auto (MlattrInventory) inventory;
  const MlattrTensorUse *tensor_use = (const MlattrTensorUse *) source->tensor_uses->data;
  guint n_seen = 0;

  mlattr_walker_init (&walker, &source->container, &unexpected);
  mlattr_inventory_init (&inventory, &source->container, source->kinds);
  while (mlattr_inventory_next (&inventory, &walker))
    {
      if (inventory.uses->len == 0)
        continue;

      g_autoptr (MlattrStringAttr) name =
          mlattr_container_dup_operation_name (&source->container, walker.operation.name);
      gboolean is_known =
          g_strv_contains (known_operations, mlattr_string_attr_get_value (name, NULL) ?: "");
      MlattrRange symbol =
          is_known || !inventory.is_symbol_a_property ? inventory.symbol : (MlattrRange){ NULL };

      for (guint i = 0; i < inventory.uses->len; i++, tensor_use++)
        {
          MlattrRelease1Constant constant = { .ordinal = n_seen,
                                              .record = tensor_use->first_record,
                                              .has_type = TRUE };

          if (!was_seen (&inventory, mlattr_inventory_get_use (&inventory, i),
                         walker.operation.name, is_known))
            continue;

          n_seen++;
          if (source->kinds[tensor_use->entry] == MLATTR_TENSOR_RESOURCE
              && numbers[tensor_use->entry] != 0)
            continue;

          constant.chosen = mlattr_bytecode_source_choose_name (source, tensor_use->entry, symbol,
                                                                walker.operation.location);
          guint number = mlattr_release_1_add_constant (self, constant);
          if (numbers[tensor_use->entry] == 0)
            numbers[tensor_use->entry] = number;
        }
    }
  return n_seen;
}

void
mlattr_bytecode_source_list_release_1 (MlattrSource *base, MlattrRelease1 *self)
{
  MlattrBytecodeSource *source = (MlattrBytecodeSource *) base;
  const MlattrContainer *container = &source->container;
  guint n_records = source->source.records->len, parts[2];
  g_autofree guint *numbers = g_new0 (guint, container->attributes->len);
  g_autofree guint *first_records = g_new0 (guint, container->attributes->len); /* plus 1 */
  guint n_seen = list_owned (self, source, numbers);

  for (guint i = n_records; i-- > 0;)
    first_records[mlattr_source_get_record (&source->source, i)->item] = i + 1;
  for (guint i = 0; i < container->attributes->len; i++)
    if (mlattr_get_sparse_parts (container, i, parts))
      first_records[parts[0]] = first_records[parts[1]] = 0;

  for (guint i = 0; i < container->attributes->len; i++)
    if (numbers[i] == 0 && first_records[i] != 0
        && is_literal (mlattr_container_get_attribute (container, i)))
      numbers[i] = mlattr_release_1_add_constant (
          self, (MlattrRelease1Constant){ .chosen = mlattr_bytecode_source_choose_name (
                                              source, i, (MlattrRange){ NULL }, MLATTR_NO_INDEX),
                                          .ordinal = n_seen + i,
                                          .record = first_records[i] - 1,
                                          .is_unowned = TRUE,
                                          .has_type = TRUE });

  for (guint i = 0; i < n_records; i++)
    {
      guint entry = mlattr_source_get_record (&source->source, i)->item;

      if (numbers[entry] == 0 || mlattr_bytecode_source_get_record (source, i)->literal > 0)
        continue;
      if (mlattr_release_1_get_constant (self, numbers[entry])->is_unowned
          || source->kinds[entry] == MLATTR_TENSOR_RESOURCE
          || was_stripped (mlattr_container_get_attribute (container, entry)))
        {
          mlattr_release_1_set_number (self, i, numbers[entry]);
          self->reached_all_users[i] = TRUE;
        }
    }
}
