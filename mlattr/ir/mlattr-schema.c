/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-schema-private.h>

#include <string.h>

/* clang-format off */
#define REQUIRED(name) { name }
#define OPTIONAL(name) { name, TRUE }
#define TYPE(name) { name, FALSE, MLATTR_FIELD_TYPE }
#define SYM_NAME { "sym_name", FALSE, MLATTR_FIELD_STRING }
#define SYM_VISIBILITY { "sym_visibility", TRUE, MLATTR_FIELD_STRING }
#define SEGMENTS(n) { MLATTR_SEGMENT_SIZES, FALSE, MLATTR_FIELD_OPERAND_SEGMENTS, n }

static const MlattrSchema schemas[] = {
  { "builtin.module", { { "sym_name", TRUE, MLATTR_FIELD_STRING }, SYM_VISIBILITY } },
  { "func.func", { OPTIONAL ("arg_attrs"), TYPE ("function_type"), OPTIONAL ("no_inline"),
                   OPTIONAL ("res_attrs"), SYM_NAME, SYM_VISIBILITY } },
  { "func.func", { OPTIONAL ("arg_attrs"), TYPE ("function_type"), OPTIONAL ("res_attrs"),
                   SYM_NAME, SYM_VISIBILITY } },
  { "arith.constant", { REQUIRED ("value") } },
  { "memref.alloc", { OPTIONAL ("alignment"), SEGMENTS (2) } },
  { "memref.global", { OPTIONAL ("alignment"), OPTIONAL ("constant"), OPTIONAL ("initial_value"),
                       SYM_NAME, SYM_VISIBILITY, TYPE ("type") } },
  { "memref.get_global", { REQUIRED ("name") } },
  { "memref.subview", { SEGMENTS (4), REQUIRED ("static_offsets"), REQUIRED ("static_sizes"),
                        REQUIRED ("static_strides") } },
  { "ml_program.global", { OPTIONAL ("is_mutable"), SYM_NAME, SYM_VISIBILITY, TYPE ("type"),
                           OPTIONAL ("value") } },
  { "tosa.const", { REQUIRED ("value") }, 16, 19 },
  { "tosa.const", { REQUIRED ("values") }, 22, G_MAXUINT },
  { "llvm.mlir.constant", { REQUIRED ("value") } },
  { "llvm.mlir.global", { OPTIONAL ("addr_space"), OPTIONAL ("alignment"), OPTIONAL ("comdat"),
                          OPTIONAL ("constant"), OPTIONAL ("dbg_exprs"), OPTIONAL ("dso_local"),
                          OPTIONAL ("externally_initialized"), TYPE ("global_type"),
                          REQUIRED ("linkage"), OPTIONAL ("section"), SYM_NAME,
                          OPTIONAL ("target_specific_attrs"), OPTIONAL ("thread_local_"),
                          OPTIONAL ("unnamed_addr"), OPTIONAL ("value"),
                          OPTIONAL ("visibility_") } },
  { "llvm.mlir.global", { OPTIONAL ("addr_space"), OPTIONAL ("alignment"), OPTIONAL ("comdat"),
                          OPTIONAL ("constant"), OPTIONAL ("dbg_exprs"), OPTIONAL ("dso_local"),
                          TYPE ("global_type"), REQUIRED ("linkage"), OPTIONAL ("section"),
                          SYM_NAME, OPTIONAL ("thread_local_"), OPTIONAL ("unnamed_addr"),
                          OPTIONAL ("value"), OPTIONAL ("visibility_") } },
  { "stablehlo.constant", { REQUIRED ("value") } },
  { "vhlo.constant_v1", { REQUIRED ("value") } },
  { "vhlo.func_v1", { REQUIRED ("arg_attrs"), TYPE ("function_type"), REQUIRED ("res_attrs"),
                      SYM_NAME, REQUIRED ("sym_visibility") } },
};
/* clang-format on */

/* Add a dialect only with a test that proves it against MLIR. */
static const char *const proven_dialects[] = {
  "builtin.", "func.", "arith.",  "math.", "memref.",     "tensor.",
  "scf.",     "cf.",   "linalg.", "tosa.", "ml_program.",
};

const MlattrSchema *
mlattr_schema_find (const char *operation)
{
  for (gsize i = 0; i < G_N_ELEMENTS (schemas); i++)
    if (g_str_equal (schemas[i].operation, operation))
      return &schemas[i];
  return NULL;
}

const MlattrSchema *
mlattr_schema_next (const MlattrSchema *schema)
{
  const MlattrSchema *next = schema + 1;

  return next < schemas + G_N_ELEMENTS (schemas) && g_str_equal (next->operation, schema->operation)
             ? next
             : NULL;
}

gboolean
mlattr_schema_has_property (const char *operation, const char *name)
{
  for (const MlattrSchema *schema = mlattr_schema_find (operation); schema != NULL;
       schema = mlattr_schema_next (schema))
    for (const MlattrField *property = schema->fields; property->name != NULL; property++)
      if (g_str_equal (property->name, name))
        return TRUE;
  return FALSE;
}

gboolean
mlattr_properties_fit_dictionary (const char *operation)
{
  for (gsize i = 0; i < G_N_ELEMENTS (proven_dialects); i++)
    if (g_str_has_prefix (operation, proven_dialects[i]))
      return TRUE;
  return FALSE;
}
