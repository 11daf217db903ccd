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
