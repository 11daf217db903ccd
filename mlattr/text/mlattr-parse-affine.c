/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parser-private.h>

#include <mlattr/values/attributes/mlattr-layout-attrs.h>

/* A scope has the names that a map or set declares. If `names` is NULL, they are `d0…` and
 * `s0…`. */
typedef struct
{
  MlattrParser *parser;
  MlattrLexer *lexer;
  GHashTable *names; /* MlattrSpan → MlattrAffineExpr */
  guint n_dimensions;
  guint n_symbols;
} Scope;

static void
scope_clear (Scope *self)
{
  g_clear_pointer (&self->names, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scope, scope_clear)

static MlattrAffineExpr *parse_sum (Scope *self);

/* Takes ownership of both operands. Either may be NULL after a failure. */
static MlattrAffineExpr *
combine (Scope *self,
         const char *at,
         MlattrAffineKind kind,
         MlattrAffineExpr *left,
         MlattrAffineExpr *right)
{
  g_autoptr (MlattrAffineExpr) a = left, b = right;

  return a != NULL && b != NULL ? mlattr_lexer_check_value (
             self->lexer, at, mlattr_affine_expr_new_binary (kind, a, b, &self->lexer->error))
                                : NULL;
}

static MlattrAffineExpr *
negate (Scope *self, const char *at, MlattrAffineExpr *operand)
{
  return combine (self, at, MLATTR_AFFINE_KIND_MUL, operand,
                  mlattr_affine_expr_new_constant (-1, NULL));
}

static MlattrAffineExpr *
look_up (Scope *self, MlattrSpan name)
{
  MlattrAffineExpr *declared =
      self->names != NULL ? g_hash_table_lookup (self->names, &name) : NULL;
  g_autofree char *word = g_strndup (name.start, mlattr_span_length (name));
  guint64 position;

  if (declared != NULL)
    return g_object_ref (declared);
  if (self->names == NULL && (word[0] == 'd' || word[0] == 's')
      && g_ascii_string_to_unsigned (word + 1, 10, 0, G_MAXUINT, &position, NULL))
    return word[0] == 'd' ? mlattr_affine_expr_new_dimension (position)
                          : mlattr_affine_expr_new_symbol (position);

  self->lexer->p = name.start;
  mlattr_lexer_set_expected (self->lexer, "a declared dimension or symbol, a number or '('");
  return NULL;
}

static MlattrAffineExpr *
parse_operand (Scope *self)
{
  MlattrLexer *lexer = self->lexer;
  const char *at = mlattr_lexer_mark (lexer);
  g_autoptr (MlattrAffineExpr) operand = NULL;
  guint64 value;

  if (g_ascii_isdigit (mlattr_lexer_peek (lexer)))
    return mlattr_lexer_read_unsigned (lexer, G_MAXINT64, "a constant", &value)
               ? mlattr_affine_expr_new_constant (value, NULL)
               : NULL;
  if (!mlattr_lexer_accept (lexer, '-') && !mlattr_lexer_accept (lexer, '('))
    return look_up (self, mlattr_lexer_read_word (lexer));
  if (!mlattr_parser_enter (self->parser))
    return NULL;

  operand = *at == '-' ? negate (self, at, parse_operand (self)) : parse_sum (self);
  self->parser->depth--;
  return operand != NULL && (*at == '-' || mlattr_lexer_expect (lexer, ')'))
             ? g_steal_pointer (&operand)
             : NULL;
}

static MlattrAffineExpr *
parse_product (Scope *self)
{
  MlattrAffineExpr *product = parse_operand (self);

  while (product != NULL)
    {
      const char *at = mlattr_lexer_mark (self->lexer);
      MlattrAffineKind kind;

      if (mlattr_lexer_accept (self->lexer, '*'))
        kind = MLATTR_AFFINE_KIND_MUL;
      else if (mlattr_lexer_accept_token (self->lexer, "mod"))
        kind = MLATTR_AFFINE_KIND_MOD;
      else if (mlattr_lexer_accept_token (self->lexer, "floordiv"))
        kind = MLATTR_AFFINE_KIND_FLOOR_DIV;
      else if (mlattr_lexer_accept_token (self->lexer, "ceildiv"))
        kind = MLATTR_AFFINE_KIND_CEIL_DIV;
      else
        break;
      product = combine (self, at, kind, product, parse_operand (self));
    }
  return product;
}

static MlattrAffineExpr *
parse_sum (Scope *self)
{
  MlattrAffineExpr *sum = parse_product (self);

  while (sum != NULL
         && (mlattr_lexer_accept (self->lexer, '+') || mlattr_lexer_accept (self->lexer, '-')))
    {
      const char *at = self->lexer->p - 1;
      MlattrAffineExpr *term = parse_product (self);

      sum = combine (self, at, MLATTR_AFFINE_KIND_ADD, sum,
                     *at == '-' ? negate (self, at, term) : term);
    }
  return sum;
}

gpointer
mlattr_parse_affine_expr (MlattrParser *self)
{
  return parse_sum (&(Scope){ self, &self->lexer });
}

static gboolean
declare (Scope *self, char closing, guint *count, MlattrAffineExpr *(*make) (guint))
{
  while (mlattr_lexer_next_item (self->lexer, closing, *count == 0))
    {
      MlattrSpan name = mlattr_lexer_read_word (self->lexer);

      if (name.start == name.end
          || !g_hash_table_insert (self->names, g_memdup2 (&name, sizeof name), make ((*count)++)))
        {
          self->lexer->p = name.start;
          return mlattr_lexer_expected (self->lexer, "a new name");
        }
    }
  return self->lexer->error == NULL;
}

/* Parses `<(dimensions)[symbols] separator (`. */
static gboolean
parse_heading (Scope *self, const char *separator)
{
  MlattrLexer *lexer = self->lexer;

  self->names = g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, g_object_unref);
  return mlattr_lexer_expect (lexer, '<') && mlattr_lexer_expect (lexer, '(')
         && declare (self, ')', &self->n_dimensions, mlattr_affine_expr_new_dimension)
         && (!mlattr_lexer_accept (lexer, '[')
             || declare (self, ']', &self->n_symbols, mlattr_affine_expr_new_symbol))
         && mlattr_lexer_expect_token (lexer, separator) && mlattr_lexer_expect (lexer, '(');
}

gpointer
mlattr_parse_affine_map (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = lexer->p;
  g_auto (Scope) scope = { self, lexer };
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (g_object_unref);
  MlattrAffineExpr *result;

  parse_heading (&scope, "->");
  while (mlattr_lexer_next_item (lexer, ')', results->len == 0)
         && (result = parse_sum (&scope)) != NULL)
    g_ptr_array_add (results, result);

  if (lexer->error != NULL || !mlattr_lexer_expect (lexer, '>'))
    return NULL;
  return mlattr_lexer_check_value (lexer, at,
                                   mlattr_affine_map_attr_new (scope.n_dimensions, scope.n_symbols,
                                                               (MlattrAffineExpr **) results->pdata,
                                                               results->len, &lexer->error));
}

/* Reads `a >= b`, `a == b` or `b <= a` as `a - b`. */
static MlattrAffineExpr *
parse_constraint (Scope *self, gboolean *is_equality)
{
  g_autoptr (MlattrAffineExpr) left = parse_sum (self);
  const char *at = mlattr_lexer_mark (self->lexer);

  if (left == NULL
      || (!mlattr_lexer_accept_token (self->lexer, ">=")
          && !mlattr_lexer_accept_token (self->lexer, "<=")
          && !mlattr_lexer_accept_token (self->lexer, "==")
          && !mlattr_lexer_expected (self->lexer, "'>=', '<=' or '=='")))
    return NULL;

  g_autoptr (MlattrAffineExpr) right = parse_sum (self);
  if (right == NULL)
    return NULL;

  MlattrAffineExpr *larger = *at == '<' ? right : left, *smaller = *at == '<' ? left : right;
  *is_equality = *at == '=';
  if (mlattr_affine_expr_get_kind (smaller) == MLATTR_AFFINE_KIND_CONSTANT
      && mlattr_affine_expr_get_value (smaller) == 0)
    return g_object_ref (larger);
  return combine (self, at, MLATTR_AFFINE_KIND_ADD, g_object_ref (larger),
                  negate (self, at, g_object_ref (smaller)));
}

gpointer
mlattr_parse_affine_set (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = lexer->p;
  g_auto (Scope) scope = { self, lexer };
  g_autoptr (GPtrArray) constraints = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GArray) equalities = g_array_new (FALSE, FALSE, sizeof (gboolean));
  MlattrAffineExpr *constraint;
  gboolean is_equality;

  parse_heading (&scope, ":");
  while (mlattr_lexer_next_item (lexer, ')', constraints->len == 0)
         && (constraint = parse_constraint (&scope, &is_equality)) != NULL)
    {
      g_ptr_array_add (constraints, constraint);
      g_array_append_val (equalities, is_equality);
    }

  if (lexer->error != NULL || !mlattr_lexer_expect (lexer, '>'))
    return NULL;
  return mlattr_lexer_check_value (
      lexer, at,
      mlattr_integer_set_attr_new (scope.n_dimensions, scope.n_symbols,
                                   (MlattrAffineExpr **) constraints->pdata, constraints->len,
                                   (gboolean *) equalities->data, equalities->len, &lexer->error));
}
