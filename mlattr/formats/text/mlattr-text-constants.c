/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-source-private.h>

#include <mlattr/formats/text/mlattr-literal-size-private.h>
#include <mlattr/formats/text/mlattr-text-names-private.h>
#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/source/mlattr-keys-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/text/mlattr-text.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/mlattr-resource-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

/* This file makes a constant of each literal. The uses of one resource or parameter make a single
 * constant if they have the same type and chunk, and no symbol names them. */

typedef struct
{
  MlattrTextSource *source;
  GHashTable *seen_names;
  GHashTable *groups_by_blob; /* MlattrBlob → guint */
  GHashTable *groups_by_key;  /* the same for each key without a blob */

  /* These belong to the current chunk. */
  MlattrParser parser;
  GHashTable *records_by_key; /* a key, typed with the tensor's type → 1 + its constant */
} ConstantFinder;

static gpointer
keep (ConstantFinder *self, gpointer object)
{
  if (object != NULL)
    g_ptr_array_add (self->source->kept, object);
  return object;
}

/* The initial value of a global has a tensor type of the same shape. */
static MlattrShapedType *
parse_type_of_global (MlattrParser *parser)
{
  MlattrLexer *lexer = &parser->lexer;
  g_autoptr (MlattrType) type = mlattr_parse_type (parser);

  if (type == NULL)
    return NULL;
  if (MLATTR_IS_SHAPED_TYPE (type))
    return mlattr_tensor_like (MLATTR_SHAPED_TYPE (type), &lexer->error);

  /* A dialect's type may have a shape too, as in `!emitc.array<2x3xf32>`. */
  g_autofree char *text = mlattr_type_to_string (type);
  const char *shape = MLATTR_IS_OPAQUE_TYPE (type) ? strchr (text, '<') : NULL;
  if (shape == NULL)
    {
      mlattr_refuse (type, "is not a shaped type", &lexer->error);
      return NULL;
    }

  g_autofree char *tensor = g_strconcat ("tensor", shape, NULL);
  return mlattr_parse_whole (tensor, strlen (tensor), mlattr_parse_type, &lexer->error);
}

static MlattrShapedType *
read_type (ConstantFinder *self, const MlattrLiteral *literal)
{
  MlattrLexer *lexer = &self->parser.lexer;

  if (literal->type == NULL && !literal->is_closed)
    return NULL;
  if (literal->type == NULL)
    return mlattr_fail_null (&lexer->error, SYNTAX, "expected ':' and a type after the literal");

  lexer->p = literal->type;
  if (literal->is_in_global)
    return keep (self, parse_type_of_global (&self->parser));
  return keep (self, mlattr_parse_shaped_type (&self->parser));
}

static MlattrStringAttr *
read_key (ConstantFinder *self, const MlattrLiteral *literal)
{
  MlattrLexer *lexer = &self->parser.lexer;

  if (lexer->error != NULL)
    return NULL;

  lexer->p = literal->body;

  g_autoptr (MlattrStringAttr) key = mlattr_lexer_read_key (lexer);
  if (key == NULL || !mlattr_check_plain_strings (&key, 1, FALSE, &lexer->error)
      || !mlattr_lexer_expect (lexer, '>'))
    return NULL;
  return keep (self, g_steal_pointer (&key));
}

static guint *
find_group (GHashTable *groups, gpointer key)
{
  guint *group = g_hash_table_lookup (groups, key);

  if (group == NULL)
    {
      group = g_new0 (guint, 1);
      g_hash_table_insert (groups, key, group);
    }
  return group;
}

/* Fills in @record for a resource. Returns the group of the constants that share its blob or key,
 * or NULL if it has neither. */
static guint *
describe_resource (ConstantFinder *self, MlattrStringAttr *key, MlattrConstantRecord *record)
{
  GError **fault = &self->parser.lexer.error;
  MlattrBlob *blob = mlattr_chunk_find_blob (self->parser.chunk, key);
  gsize length;
  const guint8 *text = mlattr_string_attr_get_data (key, &length);

  g_hash_table_add (self->source->keys, g_object_ref (key));
  record->has_key = length > 0 && !mlattr_is_elided_key (text, length);
  if (record->has_key)
    mlattr_offer_string (&record->name, MLATTR_NAMED_BY_KEY, key);
  if (blob == NULL)
    return record->has_key ? find_group (self->groups_by_key, key) : NULL;

  record->storage = MLATTR_STORAGE_RESOURCE;
  record->is_key_ambiguous = blob->is_key_ambiguous;
  if (mlattr_blob_measure (blob, &(guint){ 0 }, &record->size, fault))
    mlattr_check_resource_size (record->type, record->size, fault);
  return find_group (self->groups_by_blob, blob);
}

/* A resource that cannot be read still needs its key and its blob. */
static guint *
find_group_of_damaged (ConstantFinder *self, const MlattrLiteral *literal)
{
  MlattrStringAttr *key = keep (self, mlattr_text_source_read_key (self->source, literal));

  if (key == NULL)
    return NULL;

  MlattrBlob *blob = mlattr_chunk_find_blob (self->parser.chunk, key);

  g_hash_table_add (self->source->keys, g_object_ref (key));
  if (blob == NULL)
    return find_group (self->groups_by_key, key);
  return find_group (self->groups_by_blob, blob);
}

/* Returns the constant of an earlier use of the key with this type. If there is none, it remembers
 * and returns the index that the next constant will get. */
static guint
find_record_by_key (ConstantFinder *self, MlattrStringAttr *key, MlattrShapedType *type)
{
  guint next = self->source->source.records->len;
  g_autoptr (MlattrStringAttr) typed = mlattr_string_attr_with_type (key, MLATTR_TYPE (type), NULL);

  if (typed == NULL)
    return next;

  guint known = GPOINTER_TO_UINT (g_hash_table_lookup (self->records_by_key, typed));
  if (known != 0)
    return known - 1;

  g_hash_table_insert (self->records_by_key, g_steal_pointer (&typed), GUINT_TO_POINTER (next + 1));
  return next;
}

static guint
add_parameter (ConstantFinder *self, guint position)
{
  MlattrTextSource *source = self->source;
  const MlattrLiteral *literal = &g_array_index (source->outline.literals, MlattrLiteral, position);
  GError **fault = &self->parser.lexer.error;
  g_auto (MlattrParameterName) reference = { 0 };
  MlattrConstantRecord record = {
    .type = read_type (self, literal),
    .offset = literal->text.start - self->parser.lexer.start,
    .item = position,
    .storage = MLATTR_STORAGE_PARAMETER,
  };
  guint index = source->source.records->len;

  if (record.type != NULL && mlattr_parse_parameter_name (&self->parser, literal, &reference)
      && mlattr_shaped_type_get_n_elements (record.type, fault) >= 0)
    mlattr_offer_string (&record.name, MLATTR_NAMED_BY_KEY, reference.key);
  mlattr_text_source_offer_names (source, literal, self->seen_names, &record.name);

  /* Generated names such as `const_7` do not count parameters, so a parameter needs this
   * fallback. */
  mlattr_offer_name (&record.name, MLATTR_NAMED_BY_LOCATION, "parameter", strlen ("parameter"));
  if (*fault != NULL)
    {
      g_hash_table_insert (source->faults, GUINT_TO_POINTER (index), g_steal_pointer (fault));
      return mlattr_source_add_record (&source->source, &record, NULL);
    }

  if (record.name.origin == MLATTR_NAMED_BY_KEY)
    {
      g_autoptr (MlattrStringAttr) text = mlattr_string_attr_new_from_data (
          (const guint8 *) literal->text.start, mlattr_span_length (literal->text), NULL, NULL);
      guint earlier = find_record_by_key (self, text, record.type);

      if (earlier < index)
        return earlier;
    }

  mlattr_tensor_bytes_measure (record.type, &record.size, NULL);
  mlattr_source_add_record (&source->source, &record, NULL);
  mlattr_source_add_parameter (&source->source, index, &reference);
  return index;
}

static guint
add_placeholder (ConstantFinder *self, guint position)
{
  MlattrTextSource *source = self->source;
  const MlattrLiteral *literal = &g_array_index (source->outline.literals, MlattrLiteral, position);
  GError **fault = &self->parser.lexer.error;
  MlattrConstantRecord record = {
    .type = read_type (self, literal),
    .offset = literal->text.start - self->parser.lexer.start,
    .item = position,
    .storage = MLATTR_STORAGE_NO_DATA,
    .is_placeholder = TRUE,
  };

  mlattr_text_source_offer_names (source, literal, self->seen_names, &record.name);
  mlattr_offer_name (&record.name, MLATTR_NAMED_BY_LOCATION, "placeholder", strlen ("placeholder"));
  if (record.type != NULL)
    mlattr_shaped_type_get_n_elements (record.type, fault);
  if (*fault != NULL)
    g_hash_table_insert (source->faults, GUINT_TO_POINTER (source->source.records->len),
                         g_steal_pointer (fault));
  return mlattr_source_add_record (&source->source, &record, NULL);
}

/* Returns the index of the literal's constant. */
static guint
add_literal (ConstantFinder *self, guint position)
{
  static const MlattrStorage storages[] = {
    [MLATTR_LITERAL_DENSE] = MLATTR_STORAGE_INLINE,
    [MLATTR_LITERAL_SPARSE] = MLATTR_STORAGE_SPARSE,
    [MLATTR_LITERAL_RESOURCE] = MLATTR_STORAGE_NO_DATA,
  };
  MlattrTextSource *source = self->source;
  const MlattrLiteral *literal = &g_array_index (source->outline.literals, MlattrLiteral, position);
  GError **fault = &self->parser.lexer.error;
  MlattrConstantRecord record = {
    .type = read_type (self, literal),
    .offset = literal->text.start - self->parser.lexer.start,
    .item = position,
    .storage = storages[literal->kind],
  };
  gboolean is_resource = literal->kind == MLATTR_LITERAL_RESOURCE;
  MlattrStringAttr *key = is_resource && record.type != NULL ? read_key (self, literal) : NULL;
  guint *group = key != NULL ? describe_resource (self, key, &record) : NULL;
  guint index = source->source.records->len;

  mlattr_text_source_offer_names (source, literal, self->seen_names, &record.name);
  if (group != NULL && record.name.origin != MLATTR_NAMED_BY_SYMBOL)
    index = find_record_by_key (self, key, record.type);
  if (index < source->source.records->len)
    {
      g_clear_error (fault);
      return index;
    }

  if (is_resource && key == NULL)
    group = find_group_of_damaged (self, literal);
  if (!literal->is_closed)
    source->unclosed_line = literal->line;
  if (*fault == NULL && !literal->is_closed)
    (void) mlattr_fail (fault, SYNTAX, "expected '>' to close the literal");
  if (*fault == NULL && !is_resource)
    mlattr_measure_literal (literal, &record, fault);
  if (*fault != NULL)
    g_hash_table_insert (source->faults, GUINT_TO_POINTER (index), g_steal_pointer (fault));
  return mlattr_source_add_record (&source->source, &record, group);
}

static void
add_chunk (ConstantFinder *self, guint chunk_index, guint *position)
{
  MlattrTextSource *source = self->source;
  const MlattrChunk *chunk = source->outline.chunks->pdata[chunk_index];
  GArray *literals = source->outline.literals;

  self->parser = (MlattrParser){
    .lexer = mlattr_text_source_peek_at (source, chunk->text.start),
    .chunk = chunk,
  };
  for (guint i = 0; i < chunk->blobs->len; i++)
    g_hash_table_add (source->keys, g_object_ref (((MlattrBlob *) chunk->blobs->pdata[i])->key));
  for (; *position < literals->len; ++*position)
    {
      const MlattrLiteral *literal = &g_array_index (literals, MlattrLiteral, *position);

      if (literal->chunk != chunk_index)
        break;
      if (literal->kind == MLATTR_LITERAL_PARAMETER)
        source->record_of_literal[*position] = add_parameter (self, *position);
      else if (literal->kind == MLATTR_LITERAL_PLACEHOLDER)
        source->record_of_literal[*position] = add_placeholder (self, *position);
      else
        source->record_of_literal[*position] = add_literal (self, *position);
    }
  g_hash_table_remove_all (self->records_by_key);
  mlattr_parser_clear (&self->parser);
}

void
mlattr_text_source_find_constants (MlattrTextSource *source)
{
  g_autoptr (GHashTable) seen_names = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) groups_by_blob = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) groups_by_key =
      g_hash_table_new_full (mlattr_hash, mlattr_equal, NULL, g_free);
  g_autoptr (GHashTable) records_by_key =
      g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
  ConstantFinder self = {
    .source = source,
    .seen_names = seen_names,
    .groups_by_blob = groups_by_blob,
    .groups_by_key = groups_by_key,
    .records_by_key = records_by_key,
  };
  guint position = 0;

  source->record_of_literal = g_new (guint, source->outline.literals->len);
  for (guint chunk = 0; chunk < source->outline.chunks->len; chunk++)
    add_chunk (&self, chunk, &position);
}
