/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-string-roles-private.h>

#include <mlattr/ir/mlattr-traits-private.h>

#include <string.h>

/* The first row that matches counts. A pattern may start or end with `*`. */
static const struct
{
  char operation[20];
  char attribute[20];
  MlattrStringRole role;
} rows[] = {
  { "*", "sym_visibility", MLATTR_STRING_KEYWORD },
  { "*", "iterator_types", MLATTR_STRING_KEYWORD },
  { "torch.operator", "name", MLATTR_STRING_KEYWORD },
  { "torch.operator", "", MLATTR_STRING_KEYWORD },

  { "*.composite*", "name", MLATTR_STRING_EXTERNAL },
  { "*.custom_call", "sym_name", MLATTR_STRING_EXTERNAL },
  { "transform.*", "*name", MLATTR_STRING_EXTERNAL },
  { "vm.import", "sym_name", MLATTR_STRING_EXTERNAL },
  { "vm.export", "*name", MLATTR_STRING_EXTERNAL },
  { "*", "call_target_name", MLATTR_STRING_EXTERNAL },
  { "*", "device_name", MLATTR_STRING_EXTERNAL },
  { "*", "domain_name", MLATTR_STRING_EXTERNAL },
  { "*", "function_name", MLATTR_STRING_EXTERNAL },
  { "*", "kernel_name", MLATTR_STRING_EXTERNAL },
  { "*", "operator_name", MLATTR_STRING_EXTERNAL },
  { "*", "*device", MLATTR_STRING_EXTERNAL },

  { "*.parameter.*", "*", MLATTR_STRING_NAME },
  { "io_parameters.*", "*", MLATTR_STRING_NAME },
  { "*.assert", "*", MLATTR_STRING_NAME },
  { "*.check_ok", "*", MLATTR_STRING_NAME },
  { "*.print", "*", MLATTR_STRING_NAME },
  { "*.trace", "*", MLATTR_STRING_NAME },
  { "*.tensor.export", "", MLATTR_STRING_NAME },
  { "*.tensor.import", "", MLATTR_STRING_NAME },
  { "torch.attr", "", MLATTR_STRING_NAME },
  { "torch.method", "", MLATTR_STRING_NAME },
  { "torch.prim.*", "", MLATTR_STRING_NAME },
  { "torch.slot", "", MLATTR_STRING_NAME },
  { "torch.symbolic_int", "", MLATTR_STRING_NAME },
  { "*", "*.parameter.named", MLATTR_STRING_NAME },
  { "*", "#llvm.di_*", MLATTR_STRING_NAME },
  { "*", "!llvm.struct", MLATTR_STRING_NAME },
  { "*", "!torch.nn.Module", MLATTR_STRING_NAME },
  { "*", "*.producer_version", MLATTR_STRING_NAME },
  { "*", "jax.global_constant", MLATTR_STRING_NAME },
};

/* An attribute whose name ends in one of these words holds names, or text for people. */
static const char *const name_words[] = {
  "author",     "comment", "declaration", "description", "doc",   "file",     "filename",
  "identifier", "info",    "inputs",      "label",       "layer", "location", "message",
  "metadata",   "msg",     "name",        "names",       "note",  "outputs",  "path",
  "paths",      "postfix", "schema",      "tag",         "trace", NULL,
};

static gboolean
matches (const char *pattern, const char *text, gsize length)
{
  gboolean is_open_before = *pattern == '*';
  const char *word = pattern + is_open_before;
  gsize size = strcspn (word, "*");

  if (size == 0 || size > length)
    return size == 0 && (is_open_before || length == 0);
  if (word[size] == '*')
    return memmem (text, is_open_before ? length : size, word, size) != NULL;
  return (is_open_before || size == length) && memcmp (text + length - size, word, size) == 0;
}

static gboolean
is_among (const char *const *words, const char *text, gsize length)
{
  for (; *words != NULL; words++)
    if (matches (*words, text, length))
      return TRUE;
  return FALSE;
}

MlattrStringRole
mlattr_get_string_role (const char *operation,
                        gsize operation_length,
                        const char *attribute,
                        gsize attribute_length)
{
  gsize start = attribute_length;

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    if (matches (rows[i].attribute, attribute, attribute_length)
        && matches (rows[i].operation, operation, operation_length))
      return rows[i].role;

  while (start > 0 && g_ascii_isalnum (attribute[start - 1]))
    start--;
  if (attribute_length > 0 && is_among (name_words, attribute + start, attribute_length - start))
    return MLATTR_STRING_NAME;
  if (matches ("vhlo.*", operation, operation_length)
      && is_among (mlattr_vhlo_symbol_attributes, attribute, attribute_length))
    return MLATTR_STRING_NAME;
  return MLATTR_STRING_UNKNOWN;
}

gboolean
mlattr_has_path (const char *text, gsize length)
{
  gboolean has_slash = FALSE, is_one_word = TRUE;

  for (gsize i = 0; i < length; i++)
    {
      gboolean is_slash =
          (text[i] == '/' || text[i] == '\\') && i + 1 < length && g_ascii_isalpha (text[i + 1]);

      if (is_slash && (i == 0 || strchr (" \n\"'(=:~", text[i - 1]) != NULL))
        return TRUE;
      has_slash |= is_slash;
      is_one_word &= g_ascii_isalnum (text[i]) || strchr ("/\\._-:;", text[i]) != NULL
                     || (guchar) text[i] >= 0x80;
    }
  return (has_slash && is_one_word) || matches ("*.py", text, length)
         || matches ("*.py:*", text, length);
}
