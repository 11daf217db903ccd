/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parse-operation-private.h>

/* The names of values and blocks. Either may be used before it is defined. */

static guint
hash_value_name (gconstpointer data)
{
  const MlattrValueName *name = data;

  return mlattr_span_hash (&name->name) + name->number;
}

static gboolean
equal_value_names (gconstpointer a, gconstpointer b)
{
  const MlattrValueName *x = a, *y = b;

  return x->number == y->number && mlattr_span_equal (&x->name, &y->name);
}

void
mlattr_scope_init (MlattrOperationParser *self)
{
  self->values = g_hash_table_new_full (hash_value_name, equal_value_names, g_free, g_object_unref);
  self->definitions = g_array_new (FALSE, FALSE, sizeof (MlattrValueName));
}

void
mlattr_scope_clear (MlattrOperationParser *self)
{
  g_clear_pointer (&self->values, g_hash_table_unref);
  g_clear_pointer (&self->definitions, g_array_unref);
}

static gboolean
refuse_name (MlattrOperationParser *self, MlattrSpan name, const char *complaint)
{
  g_autofree char *quoted = mlattr_quote (name.start, mlattr_span_length (name));

  return mlattr_lexer_fail (&self->parser.lexer, name.start, "%s %s", quoted, complaint);
}

/* Fails at the first use of a key whose object @is_defined denies. Keys start with their span. */
static gboolean
check_defined (MlattrOperationParser *self,
               GHashTable *table,
               gboolean (*is_defined) (gpointer object))
{
  const MlattrSpan *first = NULL;
  gpointer key, object;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, table);
  while (g_hash_table_iter_next (&iter, &key, &object))
    if (!is_defined (object) && (first == NULL || ((MlattrSpan *) key)->start < first->start))
      first = key;
  return first == NULL || refuse_name (self, *first, "is used but not defined");
}

static gboolean
is_value_defined (gpointer value)
{
  return mlattr_ssa_value_get_block (value) != NULL;
}

static gboolean
is_block_defined (gpointer block)
{
  return MLATTR_BLOCK (block)->region != NULL;
}

gboolean
mlattr_scope_check_complete (MlattrOperationParser *self)
{
  return check_defined (self, self->values, is_value_defined);
}

void
mlattr_scope_open_region (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  open->region = mlattr_operation_add_region (open->operation, NULL);
  open->block = NULL;
  open->first_definition = self->definitions->len;
}

gboolean
mlattr_scope_close_region (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  g_autoptr (GHashTable) labels = g_steal_pointer (&open->labels);

  for (guint i = open->first_definition; i < self->definitions->len; i++)
    g_hash_table_remove (self->values, &g_array_index (self->definitions, MlattrValueName, i));
  g_array_set_size (self->definitions, open->first_definition);
  open->region = NULL;
  return labels == NULL || check_defined (self, labels, is_block_defined);
}

static gboolean
read_name (MlattrLexer *lexer, char sigil, const char *what, MlattrSpan *name)
{
  if (mlattr_lexer_peek (lexer) != sigil)
    return mlattr_lexer_expected (lexer, what);

  *name = mlattr_lexer_read_name (lexer);
  return mlattr_span_length (*name) > 1
         || mlattr_lexer_fail (lexer, name->end, "expected a name right after '%c'", sigil);
}

gboolean
mlattr_parse_value_name (MlattrOperationParser *self, MlattrValueName *name)
{
  name->number = 0;
  return read_name (&self->parser.lexer, '%', "a value such as '%0'", &name->name);
}

gboolean
mlattr_parse_operand (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  MlattrLexer *lexer = &self->parser.lexer;
  MlattrValueName name;

  if (!mlattr_parse_value_name (self, &name))
    return FALSE;
  if (lexer->p < lexer->end && *lexer->p == '#' && mlattr_lexer_accept (lexer, '#')
      && !mlattr_lexer_read_unsigned (lexer, G_MAXINT, "the number of a result", &name.number))
    return FALSE;

  g_array_append_val (open->operands, name);
  return TRUE;
}

gboolean
mlattr_parse_operands (MlattrOperationParser *self, MlattrOpenOperation *open, char closing)
{
  for (gboolean is_first = TRUE; mlattr_lexer_next_item (&self->parser.lexer, closing, is_first);
       is_first = FALSE)
    mlattr_parse_operand (self, open);
  return self->parser.lexer.error == NULL;
}

static MlattrSsaValue *
find_value (MlattrOperationParser *self, MlattrValueName name, MlattrType *type)
{
  MlattrSsaValue *value = g_hash_table_lookup (self->values, &name);

  if (value == NULL)
    {
      value = g_object_new (MLATTR_TYPE_SSA_VALUE, NULL);
      value->type = g_object_ref (type);
      g_hash_table_insert (self->values, g_memdup2 (&name, sizeof name), value);
    }
  if (mlattr_equal (value->type, type))
    return value;

  g_autofree char *before = mlattr_describe (value->type), *now = mlattr_describe (type);
  g_autofree char *complaint = g_strdup_printf ("has the type %s here and %s before", now, before);

  refuse_name (self, name.name, complaint);
  return NULL;
}

static MlattrSsaValue *
define_value (MlattrOperationParser *self, MlattrValueName name, MlattrType *type)
{
  MlattrSsaValue *value = find_value (self, name, type);

  if (value == NULL
      || (is_value_defined (value) && !refuse_name (self, name.name, "is defined twice")))
    return NULL;

  g_array_append_val (self->definitions, name);
  return value;
}

static gboolean
link_results (MlattrOperationParser *self,
              MlattrOpenOperation *open,
              MlattrType **types,
              gsize n_types)
{
  const MlattrValueName *groups = (const MlattrValueName *) open->results->data;
  guint64 n_named = 0;

  for (guint i = 0; i < open->results->len; i++)
    n_named += groups[i].number;
  if (n_named != 0 && n_named != n_types)
    return mlattr_lexer_fail (&self->parser.lexer, open->start,
                              "the operation has %zu results, and names for %" G_GUINT64_FORMAT,
                              n_types, n_named);

  for (gsize i = 0; n_named == 0 && i < n_types; i++)
    {
      g_autoptr (MlattrSsaValue) unnamed = g_object_new (MLATTR_TYPE_SSA_VALUE, NULL);
      mlattr_operation_add_result (open->operation, unnamed, types[i]);
    }
  for (guint i = 0; i < open->results->len; i++)
    for (guint64 number = 0; number < groups[i].number; number++, types++)
      {
        MlattrSsaValue *value =
            define_value (self, (MlattrValueName){ groups[i].name, number }, *types);

        if (value == NULL)
          return FALSE;
        mlattr_operation_add_result (open->operation, value, *types);
      }
  return TRUE;
}

gboolean
mlattr_scope_link (MlattrOperationParser *self,
                   MlattrOpenOperation *open,
                   MlattrType **operand_types,
                   gsize n_operands,
                   MlattrType **result_types,
                   gsize n_results)
{
  if (n_operands != open->operands->len)
    return mlattr_lexer_fail (&self->parser.lexer, open->start,
                              "the operation has %u operands, and types for %zu",
                              open->operands->len, n_operands);

  for (gsize i = 0; i < n_operands; i++)
    {
      MlattrSsaValue *value =
          find_value (self, g_array_index (open->operands, MlattrValueName, i), operand_types[i]);

      if (value == NULL)
        return FALSE;
      mlattr_list_add (&open->operation->operands, g_object_ref (value));
    }
  return link_results (self, open, result_types, n_results);
}

gboolean
mlattr_scope_add_argument (MlattrOperationParser *self,
                           MlattrBlock *block,
                           MlattrValueName name,
                           MlattrType *type)
{
  g_autoptr (MlattrLocation) location = mlattr_lexer_accept_token (&self->parser.lexer, "loc")
                                            ? mlattr_parse_location (&self->parser)
                                            : NULL;
  MlattrSsaValue *value = self->parser.lexer.error == NULL ? define_value (self, name, type) : NULL;

  if (value != NULL)
    mlattr_block_attach_argument (block, value, type, location);
  return value != NULL;
}

MlattrBlock *
mlattr_parse_label (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  MlattrSpan label;

  if (!read_name (&self->parser.lexer, '^', "a block such as '^bb1'", &label))
    return NULL;
  if (open->labels == NULL)
    open->labels =
        g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, g_object_unref);

  MlattrBlock *block = g_hash_table_lookup (open->labels, &label);
  if (block == NULL)
    g_hash_table_insert (open->labels, g_memdup2 (&label, sizeof label),
                         block = g_object_new (MLATTR_TYPE_BLOCK, NULL));
  return block;
}
