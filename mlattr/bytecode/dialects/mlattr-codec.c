/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>

static const MlattrCodec builtin_codec = {
  .dialect = "builtin",
  .decode_type = mlattr_decode_builtin_type,
  .decode_attribute = mlattr_decode_builtin_attribute,
  .is_frozen = TRUE,
};

static const MlattrCodec *const codecs[] = {
  &builtin_codec,          &mlattr_vhlo_codec, &mlattr_sdy_codec,
  &mlattr_stablehlo_codec, &mlattr_chlo_codec, &mlattr_quant_codec,
};

const MlattrCodec *
mlattr_codec_find (const MlattrContainer *container, guint dialect)
{
  MlattrRange name = mlattr_container_get_string (
      container, mlattr_container_get_dialect (container, dialect)->name);

  for (gsize i = 0; i < G_N_ELEMENTS (codecs); i++)
    if (mlattr_range_is (name, codecs[i]->dialect))
      return codecs[i];
  return NULL;
}

MlattrRecordReference
mlattr_read_record_reference (const MlattrContainer *container,
                              MlattrCursor *cursor,
                              gboolean is_optional)
{
  const guint8 *start = cursor->p;
  guint64 field = mlattr_cursor_read (cursor);
  guint index = mlattr_cursor_check_index (cursor, is_optional ? field / 2 : field,
                                           container->attributes->len, "attribute");

  return (MlattrRecordReference){
    .reference = { .index = index, .at = { start, cursor->p } },
    .is_optional = is_optional,
  };
}

guint
mlattr_list_record_references (const MlattrContainer *container,
                               const MlattrEntry *entry,
                               MlattrRecordReference references[MLATTR_MAX_RECORD_REFERENCES])
{
  if (entry->format != MLATTR_ENTRY_FORMAT_VHLO && entry->format != MLATTR_ENTRY_FORMAT_FOREIGN)
    return 0;

  const MlattrCodec *codec = mlattr_codec_find (container, entry->dialect);
  if (codec == NULL || codec->list_references == NULL)
    return 0;

  g_autoptr (GError) damage = NULL;
  MlattrCursor cursor = mlattr_container_read (container, entry->data, &damage);
  guint64 code = mlattr_cursor_read (&cursor);
  guint count = codec->list_references (container, &cursor, code, references);
  return damage == NULL ? count : 0;
}
