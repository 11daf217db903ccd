/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/text/mlattr-text-source-private.h>

#include <mlattr/text/mlattr-parse-operation-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-stored-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* What only the opening of a file needs. The tables are those of the current chunk. */
typedef struct
{
  MlattrTextSource *self;
  MlattrParser parser;

  GHashTable *resources; /* a key with the type as its own → 1 + its site */
  GHashTable *groups;    /* key → guint */
  GHashTable *names; /* where one stands → its MlattrStringAttr or NULL, as many may share it */
} Opening;

static void
start_parser (MlattrParser *parser,
              MlattrTextSource *self,
              const MlattrLiteral *literal,
              const char *at)
{
  mlattr_parser_init (parser, g_bytes_get_data (self->source.bytes, NULL),
                      g_bytes_get_size (self->source.bytes));
  parser->chunk = self->outline.chunks->pdata[literal->chunk];
  parser->lexer.anchor = literal->text.start;
  parser->lexer.anchor_line = literal->line;
  parser->lexer.line_start = literal->line_start;
  parser->lexer.p = at;
}

/* A lexer for a look at part of the text, whose errors nobody sees. */
static MlattrLexer
peek_at (MlattrTextSource *self, const char *at)
{
  const char *text = g_bytes_get_data (self->source.bytes, NULL);

  return (
      MlattrLexer){ .p = at, .start = text, .end = text + g_bytes_get_size (self->source.bytes) };
}

static gpointer
keep (MlattrTextSource *self, gpointer object)
{
  if (object != NULL)
    g_ptr_array_add (self->kept, object);
  return object;
}

static MlattrShapedType *
read_type (Opening *opening, const MlattrLiteral *literal)
{
  MlattrLexer *lexer = &opening->parser.lexer;

  if (literal->type == NULL)
    return literal->is_closed ? mlattr_fail_null (&lexer->error, SYNTAX,
                                                  "expected ':' and a type after the literal")
                              : NULL;

  lexer->p = literal->type;
  MlattrShapedType *type = keep (opening->self, mlattr_parse_shaped_type (&opening->parser));
  if (type == NULL || !literal->is_in_global)
    return type;

  return keep (opening->self, mlattr_tensor_like (type, &lexer->error));
}

/* Judges by the first token, and by the length of hex data. */
static gboolean
describe_inline (MlattrLexer lexer, const MlattrLiteral *literal, MlattrSite *site, GError **error)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (site->type);
  gsize element_size = mlattr_type_get_element_size (element_type);
  char first = mlattr_lexer_peek (&lexer);
  gboolean is_splat = first != '[' && first != '>';

  if (mlattr_shaped_type_get_n_elements (site->type, error) < 0)
    return FALSE;

  if (literal->kind == MLATTR_LITERAL_SPARSE)
    {
      gsize rank = mlattr_shaped_type_get_rank (site->type), n_numbers = first != '>';

      for (const char *p = lexer.p; (p = memchr (p, ',', literal->text.end - p)) != NULL; p++)
        n_numbers++;
      site->size = n_numbers / (rank + 1) * (rank * sizeof (gint64) + element_size);
      return TRUE;
    }

  if (!mlattr_type_is_number (element_type))
    site->size = literal->text.end - 1 - literal->body;
  else if (first == '"')
    {
      /* Only a comment can put a quote after the one that closes the data. */
      MlattrSpan digits = { lexer.p + 1,
                            literal->text.end[-2] == '"' && literal->text.end - 2 > lexer.p
                                ? literal->text.end - 2
                                : mlattr_find_string_end (lexer.p, lexer.end) };
      guint8 first_byte = 0;

      if (!mlattr_strip_hex_prefix (&digits, error))
        return FALSE;
      if (mlattr_span_length (digits) == 2)
        first_byte = (g_ascii_xdigit_value (digits.start[0]) & 15) << 4
                     | (g_ascii_xdigit_value (digits.start[1]) & 15);
      if (!mlattr_measure_stored_data (site->type, mlattr_span_length (digits) / 2, first_byte,
                                       &is_splat, &site->size, error))
        return FALSE;
    }
  else if (is_splat)
    site->size = element_size;
  else if (!mlattr_shaped_type_get_data_size (site->type, &site->size, error))
    return FALSE;

  site->storage = is_splat ? MLATTR_STORAGE_SPLAT : MLATTR_STORAGE_INLINE;
  return TRUE;
}

static void
set_name (MlattrSite *site, MlattrStringAttr *name)
{
  gsize length = 0;
  const guint8 *text = name != NULL ? mlattr_string_attr_get_data (name, &length) : NULL;

  if (length == 0)
    return;

  site->name = (const char *) text;
  site->name_length = MIN (length, G_MAXUINT);
}

static MlattrStringAttr *
read_symbol (MlattrTextSource *self, const char *at)
{
  g_auto (MlattrLexer) lexer = peek_at (self, at);

  if (mlattr_lexer_peek (&lexer) == '"')
    return mlattr_lexer_read_string (&lexer);

  for (at = lexer.p;
       lexer.p < lexer.end && (mlattr_is_word_char (*lexer.p) || (guchar) *lexer.p >= 0x80);)
    lexer.p++;
  return mlattr_string_attr_new_from_data ((const guint8 *) at, lexer.p - at, NULL, NULL);
}

/* MLIR's printer makes up `%0`, `%cst` and `%cst_3`. */
static gboolean
is_made_up (MlattrSpan name)
{
  if (mlattr_span_is (name, "cst"))
    return TRUE;
  if (mlattr_span_length (name) > 4 && memcmp (name.start, "cst_", 4) == 0)
    name.start += 4;

  while (name.start < name.end && g_ascii_isdigit (*name.start))
    name.start++;
  return name.start == name.end;
}

/* The start of `"name"` or `"name"(…)` in a location, perhaps by way of an alias; or NULL. */
static const char *
find_location_name (MlattrTextSource *self, const MlattrChunk *chunk, const char *at)
{
  MlattrLexer lexer = peek_at (self, at);

  if (!mlattr_lexer_accept (&lexer, '('))
    return NULL;
  if (mlattr_lexer_peek (&lexer) == '#')
    {
      MlattrSpan alias = mlattr_lexer_read_name (&lexer);

      lexer.p = g_hash_table_lookup (chunk->aliases, &alias);
      if (lexer.p == NULL || !mlattr_lexer_accept_token (&lexer, "loc")
          || !mlattr_lexer_accept (&lexer, '('))
        return NULL;
    }
  return mlattr_lexer_peek (&lexer) == '"' ? lexer.p : NULL;
}

/* A string that a line number follows is a file's name instead. */
static MlattrStringAttr *
read_location_name (MlattrTextSource *self, const char *at)
{
  g_auto (MlattrLexer) lexer = peek_at (self, at);
  g_autoptr (MlattrStringAttr) name = mlattr_lexer_read_string (&lexer);

  return mlattr_lexer_peek (&lexer) != ':' ? g_steal_pointer (&name) : NULL;
}

static MlattrStringAttr *
read_once (Opening *opening,
           const char *at,
           MlattrStringAttr *(*read) (MlattrTextSource *self, const char *at))
{
  gpointer name = NULL;

  if (at != NULL && !g_hash_table_lookup_extended (opening->names, at, NULL, &name))
    g_hash_table_insert (opening->names, (gpointer) at,
                         name = keep (opening->self, read (opening->self, at)));
  return name;
}

static void
choose_name (Opening *opening,
             const MlattrLiteral *literal,
             MlattrStringAttr *key,
             MlattrSite *site)
{
  MlattrTextSource *self = opening->self;

  set_name (site, read_once (opening, literal->symbol, read_symbol));
  if (site->name == NULL && key != NULL)
    set_name (site, keep (self, g_object_ref (key)));
  if (site->name == NULL && literal->variable != NULL)
    {
      MlattrLexer lexer = peek_at (self, literal->variable);
      MlattrSpan name = mlattr_lexer_read_name (&lexer);

      name.start++;
      if (!is_made_up (name))
        {
          site->name = name.start;
          site->name_length = MIN (mlattr_span_length (name), G_MAXUINT);
        }
    }
  if (site->name == NULL && literal->location != NULL)
    set_name (site, read_once (opening,
                               find_location_name (self, opening->parser.chunk, literal->location),
                               read_location_name));
}

/* Returns the key, unless it is `__elided__` without a blob or cannot be read. */
static MlattrStringAttr *
describe_resource (Opening *opening, const MlattrLiteral *literal, MlattrSite *site)
{
  MlattrLexer *lexer = &opening->parser.lexer;
  guint alignment;
  gsize length;

  lexer->p = literal->body;
  g_autoptr (MlattrStringAttr) key = lexer->error == NULL ? mlattr_lexer_read_key (lexer) : NULL;
  if (key == NULL || !mlattr_check_plain_strings (&key, 1, FALSE, &lexer->error)
      || !mlattr_lexer_expect (lexer, '>'))
    return NULL;

  MlattrBlob *blob = g_hash_table_lookup (opening->parser.chunk->blobs_by_key, key);
  const guint8 *text = mlattr_string_attr_get_data (key, &length);

  if (blob != NULL)
    {
      site->storage = MLATTR_STORAGE_RESOURCE;
      if (mlattr_blob_measure (blob, &alignment, &site->size, &lexer->error))
        mlattr_check_resource_size (site->type, site->size, &lexer->error);
    }
  return blob != NULL || !mlattr_is_elided_key (text, length) ? g_steal_pointer (&key) : NULL;
}

/* Finds the site of an earlier use of the key with this type, or else makes room for a new one. */
static gboolean
is_repeat (Opening *opening,
           MlattrStringAttr *key,
           MlattrShapedType *type,
           guint *index,
           guint **group)
{
  MlattrStringAttr *typed_key = mlattr_string_attr_with_type (key, MLATTR_TYPE (type), NULL);
  gpointer known = typed_key != NULL ? g_hash_table_lookup (opening->resources, typed_key) : NULL;

  if (known != NULL)
    {
      *index = GPOINTER_TO_UINT (known) - 1;
      g_object_unref (typed_key);
      return TRUE;
    }

  if (typed_key != NULL)
    g_hash_table_insert (opening->resources, typed_key, GUINT_TO_POINTER (*index + 1));
  g_hash_table_add (opening->self->keys, g_object_ref (key));
  if ((*group = g_hash_table_lookup (opening->groups, key)) == NULL)
    g_hash_table_insert (opening->groups, g_object_ref (key), *group = g_new0 (guint, 1));
  return FALSE;
}

static void
add_literal (Opening *opening, guint position)
{
  static const MlattrStorage storages[] = {
    [MLATTR_LITERAL_DENSE] = MLATTR_STORAGE_INLINE,
    [MLATTR_LITERAL_SPARSE] = MLATTR_STORAGE_SPARSE,
    [MLATTR_LITERAL_RESOURCE] = MLATTR_STORAGE_NO_DATA,
  };
  MlattrTextSource *self = opening->self;
  const MlattrLiteral *literal = &g_array_index (self->outline.literals, MlattrLiteral, position);
  MlattrSite site = {
    .type = read_type (opening, literal),
    .offset = literal->text.start - (const char *) g_bytes_get_data (self->source.bytes, NULL),
    .ordinal = position,
    .item = position,
    .storage = storages[literal->kind],
  };
  g_autoptr (MlattrStringAttr) key =
      literal->kind == MLATTR_LITERAL_RESOURCE ? describe_resource (opening, literal, &site) : NULL;
  GError **fault = &opening->parser.lexer.error;
  guint *index = &self->site_of_literal[position], *group = NULL;
  gsize length = 0;
  const guint8 *key_text = key != NULL ? mlattr_string_attr_get_data (key, &length) : NULL;

  *index = self->source.sites->len;
  if (key != NULL && is_repeat (opening, key, site.type, index, &group))
    {
      g_clear_error (fault);
      return;
    }

  if (!literal->is_closed)
    self->unclosed_line = literal->line;
  if (*fault == NULL && !literal->is_closed)
    (void) mlattr_fail (fault, SYNTAX, "expected '>' to close the literal");
  if (*fault == NULL && literal->kind != MLATTR_LITERAL_RESOURCE)
    describe_inline (peek_at (self, literal->body), literal, &site, fault);
  if (*fault != NULL)
    g_hash_table_insert (self->faults, GUINT_TO_POINTER (*index), g_steal_pointer (fault));

  choose_name (opening, literal, mlattr_is_elided_key (key_text, length) ? NULL : key, &site);
  mlattr_source_add_site (&self->source, &site, group);
}

static void
add_chunk (MlattrTextSource *self, guint chunk_index, guint *position)
{
  const MlattrChunk *chunk = self->outline.chunks->pdata[chunk_index];
  GArray *literals = self->outline.literals;

  g_autoptr (GHashTable) resources =
      g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, g_free);
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  Opening opening = {
    self, { peek_at (self, chunk->text.start), chunk }, resources, groups, names
  };

  for (guint i = 0; i < chunk->blobs->len; i++)
    g_hash_table_add (self->keys, g_object_ref (((MlattrBlob *) chunk->blobs->pdata[i])->key));
  while (*position < literals->len
         && g_array_index (literals, MlattrLiteral, *position).chunk == chunk_index)
    add_literal (&opening, (*position)++);
  mlattr_parser_clear (&opening.parser);
}

static void
source_clear (MlattrSource *source)
{
  MlattrTextSource *self = (MlattrTextSource *) source;

  mlattr_outline_clear (&self->outline);
  g_free (self->site_of_literal);
  g_ptr_array_unref (self->kept);
  g_hash_table_unref (self->keys);
  g_hash_table_unref (self->faults);
}

static gboolean
source_check (MlattrSource *source, guint index, GError **error)
{
  MlattrTextSource *self = (MlattrTextSource *) source;
  GError *fault = g_hash_table_lookup (self->faults, GUINT_TO_POINTER (index));
  const MlattrLiteral *literal = mlattr_text_source_get_literal (self, index);
  g_auto (MlattrParser) parser = { 0 };

  if (fault == NULL)
    return TRUE;

  start_parser (&parser, self, literal, literal->body);
  parser.lexer.error = g_error_copy (fault);
  mlattr_lexer_place_error (&parser.lexer, literal->text.start);
  return mlattr_lexer_finish (&parser.lexer, error);
}

static MlattrElementsAttr *
source_decode (MlattrSource *source, guint index, GError **error)
{
  MlattrTextSource *self = (MlattrTextSource *) source;
  const MlattrLiteral *literal = mlattr_text_source_get_literal (self, index);
  g_auto (MlattrParser) parser = { 0 };

  if (!source_check (source, index, error))
    return NULL;

  start_parser (&parser, self, literal, literal->body);

  MlattrElementsAttr *value = mlattr_parse_elements_body (
      &parser, literal->kind, mlattr_source_get_site (source, index)->type);
  mlattr_lexer_finish (&parser.lexer, error);
  return value;
}

static guint64
source_get_line (MlattrSource *source, guint index)
{
  return mlattr_text_source_get_literal ((MlattrTextSource *) source, index)->line;
}

static MlattrOperation *
source_read_root (MlattrSource *source, GError **error)
{
  return mlattr_parse_operations (source->bytes, &((MlattrTextSource *) source)->outline, error);
}

static MlattrStringAttr *
read_key (MlattrTextSource *self, guint index)
{
  g_auto (MlattrLexer) lexer = peek_at (self, mlattr_text_source_get_literal (self, index)->body);

  return mlattr_lexer_read_key (&lexer);
}

MlattrBlob *
mlattr_text_source_find_blob (MlattrTextSource *self, guint index)
{
  const MlattrChunk *chunk =
      self->outline.chunks->pdata[mlattr_text_source_get_literal (self, index)->chunk];
  g_autoptr (MlattrStringAttr) key =
      mlattr_source_get_site (&self->source, index)->storage == MLATTR_STORAGE_RESOURCE
          ? read_key (self, index)
          : NULL;

  return key != NULL ? g_hash_table_lookup (chunk->blobs_by_key, key) : NULL;
}

static GBytes *
source_slice_stored (MlattrSource *source, guint index)
{
  MlattrBlob *blob = mlattr_text_source_find_blob ((MlattrTextSource *) source, index);
  MlattrSpan span = blob != NULL
                        ? blob->value
                        : mlattr_text_source_get_literal ((MlattrTextSource *) source, index)->text;

  return g_bytes_new_from_bytes (source->bytes,
                                 span.start - (const char *) g_bytes_get_data (source->bytes, NULL),
                                 mlattr_span_length (span));
}

static MlattrStringAttr *
source_dup_key (MlattrSource *source, guint index, guint *alignment)
{
  MlattrBlob *blob = mlattr_text_source_find_blob ((MlattrTextSource *) source, index);

  *alignment = 0;
  if (blob != NULL)
    mlattr_blob_measure (blob, alignment, &(guint64){ 0 }, NULL);
  return read_key ((MlattrTextSource *) source, index);
}

static gboolean
source_has_key (MlattrSource *source, MlattrStringAttr *key)
{
  return g_hash_table_contains (((MlattrTextSource *) source)->keys, key);
}

static gboolean
source_check_edit (MlattrSource *source, const MlattrEdit *edit, GError **error)
{
  guint64 line = ((MlattrTextSource *) source)->unclosed_line;

  return line == 0 || edit->storage != MLATTR_STORAGE_RESOURCE
         || mlattr_fail (error, SYNTAX,
                         "line %" G_GUINT64_FORMAT
                         ": a literal is not closed, and could swallow the data of a resource",
                         line);
}

MlattrSource *
mlattr_text_source_new (GBytes *bytes, GCancellable *cancellable, GError **error)
{
  static const MlattrSourceClass klass = {
    .format = MLATTR_FILE_FORMAT_TEXT,
    .clear = source_clear,
    .check = source_check,
    .decode = source_decode,
    .slice_stored = source_slice_stored,
    .get_line = source_get_line,
    .read_root = source_read_root,
    .dup_key = source_dup_key,
    .has_key = source_has_key,
    .check_edit = source_check_edit,
    .write = mlattr_text_source_write,
  };
  g_autoptr (MlattrSource) source = mlattr_source_new (&klass, sizeof (MlattrTextSource), bytes);
  MlattrTextSource *self = (MlattrTextSource *) source;

  self->kept = g_ptr_array_new_with_free_func (g_object_unref);
  self->keys = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
  self->faults = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_error_free);
  if (!mlattr_scan_text (&self->outline, bytes, cancellable, error))
    return NULL;

  self->site_of_literal = g_new (guint, self->outline.literals->len);
  for (guint chunk = 0, position = 0; chunk < self->outline.chunks->len; chunk++)
    add_chunk (self, chunk, &position);
  return g_steal_pointer (&source);
}
