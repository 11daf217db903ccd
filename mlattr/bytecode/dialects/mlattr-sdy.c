/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>

#include <mlattr/bytecode/dialects/mlattr-spelling-private.h>
#include <mlattr/values/mlattr-opaque.h>

/* Shardy, in which JAX says how tensors are spread over devices. */

enum
{
  AXIS_REF = 4,
  DIMENSION_SHARDING = 5,
  SHARDING = 6,
  DIMENSION_MAPPING = 8,
  SHARDING_RULE = 10,
  UNREDUCED_SHARDING = 15,
  SHARDING_WITH_REDUCTION = 17,
};

static const char *const formats[] = {
  [0] = "manual_axes{%A}",
  [1] = "mesh_axis%s=%i",
  [2] = "mesh<[%N]%(, device_ids=[%I]%)>",
  [3] = "sub_axis_info(%i)%i",
  [7] = "sharding_per_value<[%N]>",
  [9] = "tensor_mapping[%N]",
  [11] = "axis_ref_list{%N}",
  [12] = "list_of_axis_ref_lists[%N]",
  [13] = "all_to_all_param{%N}: %i->%i",
  [14] = "all_to_all_param_list[%N]",
  [16] = "sharding_per_value<[%N]>",
};

static void
spell_axis_ref (MlattrSpelling *spelling)
{
  gboolean has_sub_axis;

  mlattr_spell (spelling, "axis_ref%s");

  guint64 index = mlattr_cursor_read_flagged (spelling->cursor, &has_sub_axis);
  if (!has_sub_axis)
    return;

  mlattr_spell (spelling, ":");
  mlattr_spell_nested (
      spelling,
      mlattr_decoder_get (spelling->decoder, spelling->cursor, index, MLATTR_TYPE_ATTRIBUTE),
      FALSE);
}

static void
spell_dimension_sharding (MlattrSpelling *spelling)
{
  gboolean has_axes = !mlattr_skip_if_zero (spelling->cursor), has_priority;

  mlattr_spell (spelling, has_axes ? "dimension_sharding{%N" : "dimension_sharding{");
  if (mlattr_cursor_read_byte (spelling->cursor) == 0) /* it is open */
    mlattr_spell (spelling, has_axes ? ", ?" : "?");
  mlattr_spell (spelling, "}");

  guint64 priority = mlattr_cursor_read_flagged (spelling->cursor, &has_priority);
  if (has_priority)
    {
      mlattr_spell (spelling, "p");
      mlattr_sink_write_unsigned (&spelling->text, priority);
    }
}

/* The reduction comes after the axes in the entry, and before them in the text. */
static void
spell_unreduced_axes (MlattrSpelling *spelling)
{
  static const char *const reductions[] = { "", "max", "min" }; /* a sum goes unsaid */
  MlattrCursor ahead = *spelling->cursor;
  guint n_axes = mlattr_cursor_read_count (&ahead);

  for (guint i = 0; i < n_axes; i++)
    mlattr_cursor_read (&ahead);

  guint64 reduction = mlattr_cursor_read_signed (&ahead);
  if (reduction >= G_N_ELEMENTS (reductions))
    mlattr_cursor_set_error (spelling->cursor, "a reduction is unknown");
  else if (!mlattr_skip_if_zero (spelling->cursor))
    {
      mlattr_spell (spelling, ", unreduced=");
      mlattr_spell (spelling, reductions[reduction]);
      mlattr_spell (spelling, "{%N}");
    }
  mlattr_spell (spelling, "%_");
}

static void
spell_sharding (MlattrSpelling *spelling, guint64 code)
{
  gpointer mesh = mlattr_decoder_read (spelling->decoder, spelling->cursor, MLATTR_TYPE_ATTRIBUTE);

  mlattr_spell (spelling, "sharding<");
  if (MLATTR_IS_SYMBOL_REF_ATTR (mesh))
    mlattr_spell_value (spelling, mesh);
  else
    mlattr_spell_nested (spelling, mesh, TRUE);

  mlattr_spell (spelling, ", [%N]%(, replicated={%N}%)");
  if (code == UNREDUCED_SHARDING)
    mlattr_spell (spelling, "%(, unreduced={%N}%)");
  else if (code == SHARDING_WITH_REDUCTION)
    spell_unreduced_axes (spelling);
  mlattr_spell (spelling, ">");
}

/* Factors are called i to z, and then z_1, z_2 and so on. */
static void
spell_factor (MlattrSpelling *spelling, gint64 factor)
{
  const gint64 last_letter = 'z' - 'i';

  if (factor < 0)
    mlattr_cursor_set_error (spelling->cursor, "a factor is negative");
  else if (factor <= last_letter)
    mlattr_sink_write_byte (&spelling->text, 'i' + factor);
  else
    {
      mlattr_spell (spelling, "z_");
      mlattr_sink_write_signed (&spelling->text, factor - last_letter);
    }
}

static void
spell_factors (MlattrSpelling *spelling, const char *separator)
{
  guint count = mlattr_cursor_read_count (spelling->cursor);

  for (guint i = 0; i < count; i++)
    {
      mlattr_spell (spelling, i > 0 ? separator : "");
      spell_factor (spelling, mlattr_cursor_read_signed (spelling->cursor));
    }
}

static void
spell_sharding_rule (MlattrSpelling *spelling)
{
  static const char *const groups[] = { " reduction={", " need_replication={", " permutation={",
                                        " blocked_propagation={" };
  MlattrCursor *cursor = spelling->cursor;

  /* The sizes come first in the entry, and after the mappings in the text. */
  guint n_factors = mlattr_cursor_read_count (cursor);
  MlattrCursor sizes = *cursor;
  for (guint i = 0; i < n_factors; i++)
    mlattr_cursor_read (cursor);

  mlattr_spell (spelling, "op_sharding_rule<(%N)->(%N)");
  for (guint i = 0; i < n_factors; i++)
    {
      mlattr_spell (spelling, i > 0 ? ", " : " {");
      spell_factor (spelling, i);
      mlattr_spell (spelling, "=");
      mlattr_sink_write_signed (&spelling->text, mlattr_cursor_read_signed (&sizes));
    }
  mlattr_spell (spelling, n_factors > 0 ? "}" : "");

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    {
      if (mlattr_skip_if_zero (cursor))
        continue;

      mlattr_spell (spelling, groups[i]);
      spell_factors (spelling, ", ");
      mlattr_spell (spelling, "}");
    }
  mlattr_spell (spelling, mlattr_cursor_read_byte (cursor) != 0 ? ", custom>" : ">");
}

static gpointer
decode_attribute (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  g_auto (MlattrSpelling) spelling;

  mlattr_spelling_init (&spelling, decoder, cursor, "sdy");
  switch (code)
    {
    case AXIS_REF:
      spell_axis_ref (&spelling);
      break;
    case DIMENSION_SHARDING:
      spell_dimension_sharding (&spelling);
      break;
    case SHARDING:
    case UNREDUCED_SHARDING:
    case SHARDING_WITH_REDUCTION:
      spell_sharding (&spelling, code);
      break;
    case DIMENSION_MAPPING:
      mlattr_spell (&spelling, "dim_mapping ");
      spell_factors (&spelling, "");
      break;
    case SHARDING_RULE:
      spell_sharding_rule (&spelling);
      break;
    default:
      return mlattr_spelling_follow (&spelling, MLATTR_FIND_FORMAT (formats, code),
                                     MLATTR_TYPE_OPAQUE_ATTR);
    }
  return mlattr_spelling_finish (&spelling, MLATTR_TYPE_OPAQUE_ATTR);
}

const MlattrCodec mlattr_sdy_codec = {
  .dialect = "sdy",
  .decode_attribute = decode_attribute,
};
