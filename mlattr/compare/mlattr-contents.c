/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-contents-private.h>

#include <mlattr/analysis/mlattr-digest-private.h>
#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/ir/mlattr-schema-private.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-opaque.h>

#define PARAMETER_PREFIX "parameter.named<"

struct _MlattrContentsReader
{
  MlattrDigests digests; /* first, so that substitute() can cast it to the reader */
  MlattrDigests type_digests;
  GHashTable *distinct_numbers; /* an id → 1 + how many others were seen before it */

  const MlattrProgram *program;
  /* In these two caches, `form` is 0 until an item has been read. */
  MlattrContents *entries;
  MlattrContents *operations;
  GHashTable *contents_by_text; /* for opaque operations, by digest_text() */

  MlattrTextFile *text; /* NULL for bytecode */
  MlattrDecoder decoder;
  MlattrDecoder plain;
};

/* Digests of values */

static gboolean
is_parameter (gpointer attribute, MlattrSpan body)
{
  const char *dialect = mlattr_string_attr_get_value (mlattr_part (attribute, 1), NULL);
  gsize length = strlen (PARAMETER_PREFIX);

  return MLATTR_IS_SHAPED_TYPE (mlattr_part (attribute, 0))
         && (g_str_equal (dialect, "flow") || g_str_equal (dialect, "stream"))
         && mlattr_span_length (body) > length && memcmp (body.start, PARAMETER_PREFIX, length) == 0
         && memchr (body.start + length, '<', mlattr_span_length (body) - length) == NULL;
}

static guint64
digest_tensor (MlattrContentsReader *self, gpointer type)
{
  return mlattr_digest_add (MLATTR_TOKEN_LITERAL, mlattr_digest_value (&self->type_digests, type));
}

/* The body of a dialect's attribute may have tensor literals in it. */
static guint64
digest_opaque (MlattrContentsReader *self, gpointer attribute)
{
  gsize size;
  const char *done = g_bytes_get_data (mlattr_fields (attribute)->bytes, &size) ?: "";
  MlattrLexer lexer = { .p = done, .end = done + size };
  guint64 digest = digest_tensor (self, mlattr_part (attribute, 0));

  if (is_parameter (attribute, (MlattrSpan){ lexer.p, lexer.end }))
    return digest;

  digest =
      mlattr_digest_add (digest, mlattr_digest_value (&self->digests, mlattr_part (attribute, 1)));
  for (const char *at; (at = mlattr_lexer_mark (&lexer)) < lexer.end;)
    {
      if (*at == '"')
        lexer.p = mlattr_skip_string (at, lexer.end);
      else if (at != done && mlattr_skip_literal (&lexer))
        {
          digest = mlattr_digest_add_text (digest, done, at - done);
          done = lexer.p;
        }
      else if (mlattr_span_length (mlattr_lexer_read_word (&lexer)) == 0)
        lexer.p++;
    }
  return mlattr_digest_add_text (digest, done, lexer.end - done);
}

/* Each file numbers its distinct attributes in its own way. */
static guint64
digest_distinct (MlattrContentsReader *self, gpointer attribute)
{
  gpointer id = GSIZE_TO_POINTER (mlattr_number (attribute, 0));

  if (!g_hash_table_contains (self->distinct_numbers, id))
    g_hash_table_insert (self->distinct_numbers, id,
                         GUINT_TO_POINTER (g_hash_table_size (self->distinct_numbers) + 1));
  return mlattr_digest_add (mlattr_digest_value (&self->digests, mlattr_part (attribute, 0)),
                            GPOINTER_TO_UINT (g_hash_table_lookup (self->distinct_numbers, id)));
}

static guint64
substitute (MlattrDigests *digests, gpointer value)
{
  MlattrContentsReader *self = (MlattrContentsReader *) digests;

  /* Bytecode does not list a tensor inside a type as a constant, so the data of such a tensor is
   * part of the digest. */
  if (MLATTR_IS_TYPE (value))
    return mlattr_digest_value (&self->type_digests, value);
  if (MLATTR_IS_ELEMENTS_ATTR (value))
    return digest_tensor (self, mlattr_elements_attr_get_shaped_type (value));
  if (MLATTR_IS_OPAQUE_ATTR (value) && !mlattr_fields (value)->is_encoded)
    return digest_opaque (self, value);
  return MLATTR_IS_DISTINCT_ATTR (value) ? digest_distinct (self, value) : 0;
}

static gboolean
is_default_item (gpointer item)
{
  if (MLATTR_IS_DICTIONARY_ATTR (item))
    return mlattr_dictionary_attr_get_n_entries (item) == 0;
  return MLATTR_IS_INTEGER_ATTR (item) && mlattr_integer_attr_get_value (item, NULL) == -1;
}

/* Custom syntax leaves these lists out of a function's signature if all their items are
 * defaults. */
static gboolean
is_default_list (MlattrStringAttr *name, gpointer value)
{
  static const char *const lists[] = { "arg_attrs", "res_attrs", "tied_operands", NULL };

  if (!MLATTR_IS_ARRAY_ATTR (value)
      || !g_strv_contains (lists, mlattr_string_attr_get_value (name, NULL) ?: ""))
    return FALSE;

  for (gsize i = 0; i < mlattr_fields (value)->n_parts; i++)
    if (!is_default_item (mlattr_part (value, i)))
      return FALSE;
  return TRUE;
}

/* Returns a new reference to the name that MLIR has used since release 17. */
static MlattrStringAttr *
dup_current_name (MlattrStringAttr *name)
{
  const char *text = mlattr_string_attr_get_value (name, NULL);

  if (g_strcmp0 (text, "operand_segment_sizes") == 0)
    return mlattr_string_attr_new (MLATTR_SEGMENT_SIZES);
  if (g_strcmp0 (text, "result_segment_sizes") == 0)
    return mlattr_string_attr_new (MLATTR_RESULT_SEGMENT_SIZES);
  return g_object_ref (name);
}

static guint64
digest_attribute (MlattrContentsReader *self, MlattrStringAttr *name, gpointer value)
{
  if (value == NULL || is_default_list (name, value))
    return 0;

  g_autoptr (MlattrStringAttr) current = dup_current_name (name);
  return mlattr_digest_add (mlattr_digest_value (&self->digests, current),
                            mlattr_digest_value (&self->digests, value));
}

/* The digest of a dictionary is the sum over its entries, so it does not matter whether an
 * attribute is among the properties or not. */
static guint64
digest_entry (MlattrContentsReader *self, gpointer value)
{
  guint64 sum = 0;
  gsize count;

  if (!MLATTR_IS_DICTIONARY_ATTR (value))
    return mlattr_digest_value (&self->digests, value);

  MlattrStringAttr **names = mlattr_dictionary_attr_get_names (value, &count);
  MlattrAttribute **values = mlattr_dictionary_attr_get_values (value, &count);
  for (gsize i = 0; i < count; i++)
    sum += digest_attribute (self, names[i], values[i]);
  return sum;
}

/* SSA names and block labels count only by their kind, since operands and successors are compared
 * through the graph. */
static guint64
digest_token (MlattrContentsReader *self, const MlattrToken *token)
{
  if (token->value != NULL)
    return mlattr_digest_value (&self->digests, token->value);
  if (token->kind == MLATTR_TOKEN_OTHER)
    return mlattr_digest_add_data (0, token->text.start, mlattr_span_length (token->text));
  return token->kind;
}

/* Reading */

MlattrContentsReader *
mlattr_contents_reader_new (const MlattrProgram *program, gboolean keeps_vhlo)
{
  MlattrContentsReader *self = g_new0 (MlattrContentsReader, 1);

  self->digests.substitute = substitute;
  self->distinct_numbers = g_hash_table_new (NULL, NULL);
  self->contents_by_text = g_hash_table_new (NULL, NULL);
  self->program = program;
  self->entries = g_new0 (MlattrContents, program->file->n_entries);
  self->operations = g_new0 (MlattrContents, program->operations->len);
  if (program->file->klass->is_text)
    {
      self->text = mlattr_text_file_share_without_data (mlattr_program_get_text_file (program));
      return self;
    }

  mlattr_decoder_init (&self->decoder, &mlattr_program_get_bytecode_file (program)->container);
  mlattr_decoder_init (&self->plain, self->decoder.container);
  self->decoder.plain = keeps_vhlo ? &self->plain : NULL;
  return self;
}

void
mlattr_contents_reader_free (MlattrContentsReader *self)
{
  mlattr_digests_clear (&self->digests);
  mlattr_digests_clear (&self->type_digests);
  g_hash_table_unref (self->distinct_numbers);
  g_hash_table_unref (self->contents_by_text);
  g_free (self->entries);
  g_free (self->operations);
  if (self->text != NULL)
    mlattr_program_file_unref (&self->text->file);
  else
    {
      mlattr_decoder_clear (&self->decoder);
      mlattr_decoder_clear (&self->plain);
    }
  g_free (self);
}

/* A decoder that keeps VHLO returns values that can only be printed, so they are printed and parsed
 * again. */
static gpointer
parse_printed (gpointer value, GError **error)
{
  g_auto (MlattrSink) sink = { 0 };
  g_auto (MlattrPrinter) printer = { .sink = &sink, .elides = TRUE };

  mlattr_print (&printer, value);

  g_autofree char *text = mlattr_sink_steal_string (&sink, error);
  if (text == NULL)
    return NULL;
  return mlattr_parse_whole (text, strlen (text),
                             MLATTR_IS_TYPE (value) ? mlattr_parse_type : mlattr_parse_attribute,
                             error);
}

/* Returns NULL without an error for an entry that is absent. */
static gpointer
decode (MlattrContentsReader *self, guint entry, GType class, GError **error)
{
  if (entry == MLATTR_NO_INDEX)
    return NULL;
  if (self->text != NULL)
    return self->text->file.klass->read (&self->text->file, entry, class, error);

  g_autoptr (GObject) value = mlattr_bytecode_file_decode (
      mlattr_program_get_bytecode_file (self->program), &self->decoder, entry, class, error);
  if (value != NULL && self->decoder.plain != NULL && !mlattr_fields (value)->is_encoded)
    return parse_printed (value, error);
  return g_steal_pointer (&value);
}

/* An entry that cannot be decoded is digested by its index. */
static MlattrContents
read_entry (MlattrContentsReader *self, guint entry, GType class)
{
  if (entry == MLATTR_NO_INDEX)
    return (MlattrContents){ .form = MLATTR_FORM_ATTRIBUTES };

  MlattrContents *contents = &self->entries[entry];
  if (contents->form != 0)
    return *contents;

  g_autoptr (GError) failure = NULL;
  g_autoptr (GObject) value = decode (self, entry, class, &failure);
  contents->form = MLATTR_FORM_ATTRIBUTES;
  contents->digest = failure == NULL ? digest_entry (self, value) : mlattr_digest_add (0, entry);
  contents->is_unread = failure != NULL || (value != NULL && mlattr_fields (value)->is_encoded);
  return *contents;
}

/* Tells whether the token at @index is a dictionary of the operation's own attributes, whose place
 * does not matter. That is the last dictionary, one right after the name, and one in `<…>`. */
static gboolean
has_own_attributes (GArray *tokens, guint index)
{
  const MlattrToken *all = (const MlattrToken *) tokens->data;
  guint next = index + 1;

  if (all[index].kind != MLATTR_TOKEN_ATTRIBUTES)
    return FALSE;

  while (next < tokens->len && all[next].kind != MLATTR_TOKEN_ATTRIBUTES)
    next++;
  return next == tokens->len || index == 0 || mlattr_span_is (all[index - 1].text, "<");
}

static MlattrContents
read_tokens (MlattrContentsReader *self, guint operation)
{
  g_autoptr (GArray) tokens = mlattr_list_tokens (self->program, self->text, operation);
  gboolean is_generic = *mlattr_text_file_get_operation (self->text, operation)->name.start == '"';
  MlattrContents contents = {
    .form = is_generic ? MLATTR_FORM_GENERIC_TOKENS : MLATTR_FORM_CUSTOM_TOKENS,
  };
  guint64 attributes = 0;

  for (guint i = 0; i < tokens->len; i++)
    {
      const MlattrToken *token = &g_array_index (tokens, MlattrToken, i);

      if (has_own_attributes (tokens, i))
        attributes += digest_entry (self, token->value);
      else
        contents.digest = mlattr_digest_add (contents.digest, digest_token (self, token));
    }
  contents.digest += attributes;
  return contents;
}

/* Returns a digest of the text of an operation that has no regions. Its operands and its location
 * are left out. */
static guint64
digest_text (MlattrContentsReader *self, guint operation)
{
  const MlattrTextFile *file = mlattr_program_get_text_file (self->program);
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);
  const MlattrOperationText *text = mlattr_text_file_get_operation (file, operation);
  MlattrSpan rest = { text->name.start, text->end };
  guint64 digest = text->chunk;

  if (data->location != MLATTR_NO_INDEX
      && mlattr_text_file_get_entry (file, data->location)->text.end == rest.end)
    rest.end = mlattr_text_file_get_entry (file, data->location)->text.start;

  for (guint i = 0; i < data->n_operands; i++)
    {
      MlattrSpan use = g_array_index (file->uses, MlattrSpan, data->first_operand + i);

      if (use.start < rest.start || use.end > rest.end)
        break;
      digest = mlattr_digest_add_data (digest, rest.start, use.start - rest.start);
      rest.start = use.end;
    }
  return mlattr_digest_add_data (digest, rest.start, mlattr_span_length (rest));
}

/* A model repeats the text of most of its operations exactly, so each distinct text is parsed only
 * once. */
static MlattrContents
read_opaque (MlattrContentsReader *self, guint operation)
{
  guint n_constants;

  mlattr_program_file_list_constants (self->program->file, operation, &n_constants);
  if (n_constants > 0
      || mlattr_program_get_operation (self->program, operation)->first_region != MLATTR_NO_INDEX)
    return read_tokens (self, operation);

  gpointer key = GSIZE_TO_POINTER (digest_text (self, operation));
  const MlattrContents *known = g_hash_table_lookup (self->contents_by_text, key);
  if (known != NULL)
    return *known;

  g_hash_table_insert (self->contents_by_text, key, &self->operations[operation]);
  return read_tokens (self, operation);
}

static MlattrContents
read_properties (MlattrContentsReader *self, guint entry)
{
  const MlattrBytecodeFile *file =
      self->text == NULL ? mlattr_program_get_bytecode_file (self->program) : NULL;

  if (file == NULL || entry == MLATTR_NO_INDEX
      || mlattr_bytecode_file_get_readability (file, entry) == MLATTR_READABILITY_CERTAIN)
    return read_entry (self, entry, MLATTR_TYPE_ATTRIBUTE);

  MlattrRange blob = mlattr_bytecode_file_get_blob (file, entry);
  return (MlattrContents){ mlattr_digest_add_data (0, blob.start, mlattr_range_get_size (blob)),
                           MLATTR_FORM_ATTRIBUTES, .is_unread = TRUE };
}

static MlattrContents
read_operation (MlattrContentsReader *self, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);
  gboolean is_text = self->text != NULL && mlattr_program_is_from_file (self->program, operation);

  if (is_text
      && mlattr_text_file_get_operation (self->text, operation)->syntax == MLATTR_SYNTAX_OPAQUE)
    return read_opaque (self, operation);

  MlattrContents contents = read_properties (self, data->properties);
  MlattrContents attributes = read_entry (self, data->attributes, MLATTR_TYPE_DICTIONARY_ATTR);
  contents.digest += attributes.digest;
  contents.is_unread |= attributes.is_unread;
  return is_text && contents.is_unread ? read_tokens (self, operation) : contents;
}

MlattrContents
mlattr_read_contents (MlattrContentsReader *self, guint operation)
{
  if (self->operations[operation].form == 0)
    self->operations[operation] = read_operation (self, operation);
  return self->operations[operation];
}

static guint
get_type_entry (MlattrContentsReader *self, guint value)
{
  return mlattr_program_get_value (self->program, value)->type;
}

MlattrContents
mlattr_read_type_contents (MlattrContentsReader *self, guint value)
{
  return read_entry (self, get_type_entry (self, value), MLATTR_TYPE_TYPE);
}

guint64
mlattr_digest_stray_text (MlattrContentsReader *self)
{
  guint64 digest = 0;

  if (self->text == NULL)
    return digest;

  const MlattrTextFile *file = mlattr_program_get_text_file (self->program);
  for (guint i = 0; i < file->stray_tokens->len; i++)
    {
      MlattrSpan token = g_array_index (file->stray_tokens, MlattrSpan, i);

      digest = mlattr_digest_add_data (digest, token.start, mlattr_span_length (token));
    }
  for (guint i = 0; i < file->aliases->len; i++)
    {
      const MlattrAliasText *alias = &g_array_index (file->aliases, MlattrAliasText, i);

      if (!mlattr_is_whole_alias (self->text, alias))
        digest = mlattr_digest_add_text (digest, alias->name.start,
                                         alias->extent.end - alias->name.start);
    }
  for (guint i = 0; i < file->type_checks->len; i++)
    {
      MlattrTypeCheck check = g_array_index (file->type_checks, MlattrTypeCheck, i);
      guint64 used = read_entry (self, check.used_type, MLATTR_TYPE_TYPE).digest;
      guint64 defined = read_entry (self, check.defined_type, MLATTR_TYPE_TYPE).digest;

      if (used != defined && defined != 0)
        digest = mlattr_digest_add (digest, used);
    }
  return digest;
}

/* Describing */

/* The description of a large value is cut short, so two different values may have equal ones. */
static char *
join_texts (const char *before, const char *after)
{
  if (g_str_equal (before, after))
    return g_strdup_printf ("%s changed", before);
  return g_strdup_printf ("%s became %s", before, after);
}

char *
mlattr_describe_value_change (gpointer before, gpointer after)
{
  g_autofree char *old_text = before != NULL ? mlattr_describe (before) : g_strdup ("nothing");
  g_autofree char *new_text = after != NULL ? mlattr_describe (after) : g_strdup ("nothing");

  return join_texts (old_text, new_text);
}

char *
mlattr_describe_type_change (MlattrContentsReader *a,
                             guint a_value,
                             MlattrContentsReader *b,
                             guint b_value)
{
  MlattrContents x = mlattr_read_type_contents (a, a_value);
  MlattrContents y = mlattr_read_type_contents (b, b_value);

  if (x.digest == y.digest || x.digest == 0 || y.digest == 0 || x.is_unread || y.is_unread)
    return NULL;

  g_autoptr (MlattrType) before = decode (a, get_type_entry (a, a_value), MLATTR_TYPE_TYPE, NULL);
  g_autoptr (MlattrType) after = decode (b, get_type_entry (b, b_value), MLATTR_TYPE_TYPE, NULL);
  return mlattr_describe_value_change (before, after);
}

static char *
describe_token (GArray *tokens, guint index)
{
  if (index == tokens->len)
    return g_strdup ("nothing");

  const MlattrToken *token = &g_array_index (tokens, MlattrToken, index);
  return token->value != NULL ? mlattr_describe (token->value)
                              : mlattr_quote (token->text.start, mlattr_span_length (token->text));
}

static char *
describe_token_change (MlattrContentsReader *a,
                       guint a_operation,
                       MlattrContentsReader *b,
                       guint b_operation)
{
  g_autoptr (GArray) x = mlattr_list_tokens (a->program, a->text, a_operation);
  g_autoptr (GArray) y = mlattr_list_tokens (b->program, b->text, b_operation);
  guint i = 0;

  while (i < MIN (x->len, y->len)
         && digest_token (a, &g_array_index (x, MlattrToken, i))
                == digest_token (b, &g_array_index (y, MlattrToken, i)))
    i++;

  g_autofree char *before = describe_token (x, i), *after = describe_token (y, i);
  return join_texts (before, after);
}

static void
add_attributes (GHashTable *all, gpointer dictionary)
{
  gsize count;

  if (!MLATTR_IS_DICTIONARY_ATTR (dictionary))
    return;

  MlattrStringAttr **names = mlattr_dictionary_attr_get_names (dictionary, &count);
  MlattrAttribute **values = mlattr_dictionary_attr_get_values (dictionary, &count);
  for (gsize i = 0; i < count; i++)
    g_hash_table_insert (all, dup_current_name (names[i]), g_object_ref (values[i]));
}

/* Returns a table from the name of each attribute that can be read, as a MlattrStringAttr, to its
 * value. */
static GHashTable *
list_attributes (MlattrContentsReader *self, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);
  GHashTable *all =
      g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, g_object_unref);

  if (mlattr_read_contents (self, operation).form == MLATTR_FORM_ATTRIBUTES)
    {
      g_autoptr (GObject) properties = decode (self, data->properties, MLATTR_TYPE_ATTRIBUTE, NULL);
      g_autoptr (GObject) attributes = decode (self, data->attributes, MLATTR_TYPE_ATTRIBUTE, NULL);

      add_attributes (all, properties);
      add_attributes (all, attributes);
      return all;
    }

  g_autoptr (GArray) tokens = mlattr_list_tokens (self->program, self->text, operation);
  for (guint i = 0; i < tokens->len; i++)
    if (g_array_index (tokens, MlattrToken, i).kind == MLATTR_TOKEN_ATTRIBUTES)
      add_attributes (all, g_array_index (tokens, MlattrToken, i).value);
  return all;
}

static char *
describe_attribute (MlattrStringAttr *name, gpointer before, gpointer after)
{
  gsize length;
  const char *text = (const char *) mlattr_string_attr_get_data (name, &length);
  g_autofree char *quoted = mlattr_quote (text, length);

  if (before == NULL || after == NULL)
    return g_strdup_printf ("the attribute %s was %s", quoted, after != NULL ? "added" : "removed");

  g_autofree char *change = mlattr_describe_value_change (before, after);
  return g_strdup_printf ("the attribute %s: %s", quoted, change);
}

static gboolean
has_dot (MlattrStringAttr *name)
{
  return strchr (mlattr_string_attr_get_value (name, NULL) ?: "", '.') != NULL;
}

char *
mlattr_describe_contents_change (MlattrContentsReader *a,
                                 guint a_operation,
                                 MlattrContentsReader *b,
                                 guint b_operation,
                                 gboolean have_same_form)
{
  MlattrContents x = mlattr_read_contents (a, a_operation);
  MlattrContents y = mlattr_read_contents (b, b_operation);

  if (x.digest == y.digest || x.is_unread || y.is_unread)
    return NULL;

  g_autoptr (GHashTable) old = list_attributes (a, a_operation);
  g_autoptr (GHashTable) new = list_attributes (b, b_operation);
  g_autoptr (GList) names =
      g_list_concat (g_hash_table_get_keys (old), g_hash_table_get_keys (new));
  for (const GList *l = names; l != NULL; l = l->next)
    {
      gpointer before = g_hash_table_lookup (old, l->data);
      gpointer after = g_hash_table_lookup (new, l->data);

      if ((have_same_form || (before != NULL && after != NULL && has_dot (l->data)))
          && digest_attribute (a, l->data, before) != digest_attribute (b, l->data, after))
        return describe_attribute (l->data, before, after);
    }

  if (!have_same_form)
    return NULL;
  return x.form == MLATTR_FORM_ATTRIBUTES ? g_strdup ("it has other properties")
                                          : describe_token_change (a, a_operation, b, b_operation);
}
