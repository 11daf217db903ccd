/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parse-operation-private.h>

/* The names of values and blocks. Either may be used before it is defined. */

/* A name keeps its binding when its region closes, for the next region that uses it. */
typedef struct
{
  MlattrValueName name;
  MlattrSsaValue *value; /* NULL while no open region has the name; owned until it is defined */
  gboolean is_defined;
} Binding;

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

#define BINDINGS_PER_PAGE 256

static Binding *
get_binding (MlattrOperationParser *self, guint index)
{
  return (Binding *) self->pages->pdata[index / BINDINGS_PER_PAGE] + index % BINDINGS_PER_PAGE;
}

void
mlattr_scope_init (MlattrOperationParser *self)
{
  self->values = g_hash_table_new (hash_value_name, equal_value_names);
  self->pages = g_ptr_array_new_with_free_func (g_free);
  self->definitions = g_ptr_array_new ();
}

void
mlattr_scope_clear (MlattrOperationParser *self)
{
  for (guint i = 0; i < g_hash_table_size (self->values); i++)
    if (!get_binding (self, i)->is_defined)
      g_clear_object (&get_binding (self, i)->value);
  g_clear_pointer (&self->values, g_hash_table_unref);
  g_clear_pointer (&self->pages, g_ptr_array_unref);
  g_clear_pointer (&self->definitions, g_ptr_array_unref);
}

static gboolean
refuse_name (MlattrOperationParser *self, MlattrSpan name, const char *complaint)
{
  g_autofree char *quoted = mlattr_quote (name.start, mlattr_span_length (name));

  return mlattr_lexer_fail (&self->parser.lexer, name.start, "%s %s", quoted, complaint);
}

static const MlattrSpan *
pick_earlier (const MlattrSpan *first, const MlattrSpan *other)
{
  return first == NULL || other->start < first->start ? other : first;
}

static gboolean
check_none_undefined (MlattrOperationParser *self, const MlattrSpan *first)
{
  return first == NULL || refuse_name (self, *first, "is used but not defined");
}

static gboolean
check_labels (MlattrOperationParser *self, GHashTable *labels)
{
  const MlattrSpan *first = NULL;
  gpointer label, block;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, labels);
  while (g_hash_table_iter_next (&iter, &label, &block))
    if (MLATTR_BLOCK (block)->region == NULL)
      first = pick_earlier (first, label);
  return check_none_undefined (self, first);
}

gboolean
mlattr_scope_check_complete (MlattrOperationParser *self)
{
  const MlattrSpan *first = NULL;

  for (guint i = 0; i < g_hash_table_size (self->values); i++)
    {
      const Binding *binding = get_binding (self, i);

      if (binding->value != NULL && !binding->is_defined)
        first = pick_earlier (first, &binding->name.name);
    }
  return check_none_undefined (self, first);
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
    {
      Binding *binding = self->definitions->pdata[i];

      *binding = (Binding){ .name = binding->name };
    }
  g_ptr_array_set_size (self->definitions, open->first_definition);
  open->region = NULL;
  return labels == NULL || check_labels (self, labels);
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

static Binding *
find_binding (MlattrOperationParser *self, MlattrValueName name, MlattrType *type)
{
  Binding *binding = g_hash_table_lookup (self->values, &name);

  if (binding == NULL)
    {
      guint index = g_hash_table_size (self->values);

      if (index % BINDINGS_PER_PAGE == 0)
        g_ptr_array_add (self->pages, g_new (Binding, BINDINGS_PER_PAGE));
      binding = get_binding (self, index);
      *binding = (Binding){ .name = name };
      g_hash_table_add (self->values, binding);
    }
  if (binding->value == NULL)
    {
      binding->name = name; /* the same text, at the place to blame */
      binding->value = g_object_new (MLATTR_TYPE_SSA_VALUE, NULL);
      binding->value->type = g_object_ref (type);
    }
  if (mlattr_equal (binding->value->type, type))
    return binding;

  g_autofree char *before = mlattr_describe (binding->value->type), *now = mlattr_describe (type);
  g_autofree char *complaint = g_strdup_printf ("has the type %s here and %s before", now, before);

  refuse_name (self, name.name, complaint);
  return NULL;
}

/* Returns a reference. The caller must give the value to the tree, which then keeps it alive. */
static MlattrSsaValue *
define_value (MlattrOperationParser *self, MlattrValueName name, MlattrType *type)
{
  Binding *binding = find_binding (self, name, type);

  if (binding == NULL
      || (binding->is_defined && !refuse_name (self, name.name, "is defined twice")))
    return NULL;

  binding->is_defined = TRUE;
  g_ptr_array_add (self->definitions, binding);
  return binding->value;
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
        g_autoptr (MlattrSsaValue) value =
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
      Binding *binding =
          find_binding (self, g_array_index (open->operands, MlattrValueName, i), operand_types[i]);

      if (binding == NULL)
        return FALSE;
      mlattr_list_add (&open->operation->operands, binding->value);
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
  g_autoptr (MlattrSsaValue) value =
      self->parser.lexer.error == NULL ? define_value (self, name, type) : NULL;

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
