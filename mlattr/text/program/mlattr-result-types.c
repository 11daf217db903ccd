/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-reader-private.h>

#include <mlattr/ir/mlattr-table-private.h>

/* The result types of a skimmed operation are those after its last `->`, `to` or `into`. Failing
 * that, they are those of `outs`, and failing that, those after its last `:`. The table here says
 * where that rule is known to hold, and has the exceptions. */

typedef enum
{
  TRAILING,    /* the rule above */
  ARROW,       /* like TRAILING, but with operands the types after a `:` are theirs */
  UNAMBIGUOUS, /* like TRAILING, but several types after a `:` must all be the same */
  FIRST,       /* the first type after the `:` */
  BEFORE_FROM, /* like FIRST, but only if `from` follows the type */
  FIXED,       /* always `type` */
  ELEMENT,     /* the element type of the one after the `:` */
  BOOL,        /* the shape of the type after the `:`, with i1 elements */
  WHOLE,       /* the type after the `:`, even if that has an arrow in it */
} TypePosition;

struct _MlattrResultRule
{
  char name[32]; /* one that ends in a dot stands for all that start with it */
  TypePosition position;
  char type[20];
};

/* The first row that matches counts. */
static const MlattrResultRule rules[] = {
  { "affine.apply", FIXED, "index" },
  { "affine.load", ELEMENT },
  { "affine.max", FIXED, "index" },
  { "affine.min", FIXED, "index" },
  { "affine.vector_load", TRAILING },
  { "arith.cmpf", BOOL },
  { "arith.cmpi", BOOL },
  { "arith.", TRAILING },
  { "bufferization.alloc_tensor", TRAILING },
  { "chlo.", TRAILING },
  { "complex.abs", ELEMENT },
  { "complex.angle", ELEMENT },
  { "complex.eq", FIXED, "i1" },
  { "complex.im", ELEMENT },
  { "complex.neq", FIXED, "i1" },
  { "complex.powi", FIRST },
  { "complex.re", ELEMENT },
  { "complex.", TRAILING },
  { "flow.dispatch.tie_shape", TRAILING },
  { "flow.tensor.clone", TRAILING },
  { "flow.tensor.load", ELEMENT },
  { "flow.tensor.splat", TRAILING },
  { "flow.tensor.store", TRAILING },
  { "flow.tensor.tie_shape", TRAILING },
  { "func.constant", WHOLE },
  { "hal.buffer_view.dim", FIXED, "index" },
  { "index.bool.constant", FIXED, "i1" },
  { "index.casts", TRAILING },
  { "index.castu", TRAILING },
  { "index.cmp", FIXED, "i1" },
  { "index.", FIXED, "index" },
  { "linalg.index", TRAILING },
  { "llvm.fcmp", BOOL },
  { "llvm.icmp", BOOL },
  { "math.fpowi", FIRST },
  { "math.isfinite", BOOL },
  { "math.isinf", BOOL },
  { "math.isnan", BOOL },
  { "math.isnormal", BOOL },
  { "math.", TRAILING },
  { "memref.alloc", TRAILING },
  { "memref.alloca", TRAILING },
  { "memref.dim", FIXED, "index" },
  { "memref.load", ELEMENT },
  { "memref.rank", FIXED, "index" },
  { "mhlo.", TRAILING },
  { "sdy.", UNAMBIGUOUS },
  { "stablehlo.", TRAILING },
  { "stream.cmd.parameter.", FIXED, "!stream.timepoint" },
  { "stream.file.read", FIXED, "!stream.timepoint" },
  { "stream.file.write", FIXED, "!stream.timepoint" },
  { "stream.parameter.", FIXED, "!stream.timepoint" },
  { "tensor.dim", FIXED, "index" },
  { "tensor.extract", ELEMENT },
  { "tensor.rank", FIXED, "index" },
  { "tensor.", TRAILING },
  { "tensor_ext.rotate", FIRST },
  { "tfl.", UNAMBIGUOUS },
  { "torch.constant.bool", FIXED, "!torch.bool" },
  { "torch.constant.device", FIXED, "!torch.Device" },
  { "torch.constant.float", FIXED, "!torch.float" },
  { "torch.constant.int", FIXED, "!torch.int" },
  { "torch.constant.none", FIXED, "!torch.none" },
  { "torch.constant.number", FIXED, "!torch.number" },
  { "torch.constant.str", FIXED, "!torch.str" },
  { "torch.copy.to_tensor", TRAILING },
  { "torch.copy.to_vtensor", TRAILING },
  { "torch_c.from_f64", FIXED, "!torch.float" },
  { "torch_c.from_i1", FIXED, "!torch.bool" },
  { "torch_c.from_i64", FIXED, "!torch.int" },
  { "torch_c.to_f64", FIXED, "f64" },
  { "torch_c.to_i1", FIXED, "i1" },
  { "torch_c.to_i64", FIXED, "i64" },
  { "util.optimization_barrier", TRAILING },
  { "vector.create_mask", TRAILING },
  { "vector.extract", BEFORE_FROM },
  { "vector.fma", TRAILING },
  { "vector.load", TRAILING },
  { "vector.transfer_read", TRAILING },
  { "vector.transfer_write", TRAILING },
  { "vm.cmp.", FIXED, "i32" },
  { "vm.", ARROW },
};

const MlattrResultRule *
mlattr_find_result_rule (const char *name)
{
  static const MlattrResultRule unambiguous = { .position = UNAMBIGUOUS },
                                arrow = { .position = ARROW };

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    if (g_str_has_suffix (rules[i].name, ".") ? g_str_has_prefix (name, rules[i].name)
                                              : g_str_equal (name, rules[i].name))
      return &rules[i];

  /* Operations on buffers and hardware often end in the type of an operand. So in a dialect that
   * mlattr knows, a type after a `:` is trusted only if a row says so. */
  return mlattr_table_classify_dialect_of (name) == MLATTR_DIALECT_UNKNOWN ? &unambiguous : &arrow;
}

/* IREE has a result's dynamic sizes after its type, as in `tensor<?xf32>{%size}`. */
static void
skip_sizes (MlattrLexer *lexer)
{
  if (lexer->end - lexer->p > 1 && memcmp (lexer->p, "{%", 2) == 0)
    lexer->p = MIN (mlattr_find_any (lexer->p, lexer->end, "}\n") + 1, lexer->end);
}

/* IREE names the operand whose storage a result takes over, as in `%target as tensor<4xf32>`. */
static void
skip_tied_operand (MlattrLexer *lexer)
{
  MlattrLexer ahead = *lexer;

  if (mlattr_lexer_peek (&ahead) != '%')
    return;

  mlattr_lexer_read_name (&ahead);
  if (mlattr_lexer_accept_token (&ahead, "as"))
    lexer->p = ahead.p;
}

/* Tells whether a list of types ends here. Most words after a list, such as the `in` of `T in U`,
 * show that it is not that of the results. */
static gboolean
is_at_end_of_list (MlattrReader *self, MlattrLexer ahead)
{
  if (mlattr_lexer_mark (&ahead) >= self->token_end || !mlattr_is_word_start (*ahead.p))
    return TRUE;

  MlattrSpan word = mlattr_lexer_read_word (&ahead);
  return mlattr_span_is (word, "loc") || mlattr_span_is (word, "attributes")
         || mlattr_span_is (word, "cond") || mlattr_span_is (word, "from")
         || mlattr_span_is (word, "reducer");
}

/* Appends the span of each type of a list, which may be in parentheses. Leaves @types empty unless
 * all of it can be read. */
static void
list_types (MlattrReader *self, const char *start, gboolean may_be_function, GArray *types)
{
  MlattrLexer lexer = self->lexer;

  lexer.p = start;
  lexer.end = self->token_end;

  gboolean is_bracketed = !may_be_function && mlattr_lexer_accept (&lexer, '(');
  do
    {
      skip_tied_operand (&lexer);

      MlattrSpan type = mlattr_reader_measure_type (self, &lexer);
      if (type.start == type.end)
        {
          g_array_set_size (types, 0);
          return;
        }
      g_array_append_val (types, type);
      skip_sizes (&lexer);
    }
  while (mlattr_lexer_accept (&lexer, ','));

  if (is_bracketed ? !mlattr_lexer_accept (&lexer, ')') : !is_at_end_of_list (self, lexer))
    g_array_set_size (types, 0);
}

static void
set_result_type (MlattrReader *self, guint index, MlattrEntryKind kind, MlattrSpan text)
{
  guint first = mlattr_reader_get_operation (self)->first_result;

  mlattr_program_get_value (self->program, first + index)->type =
      mlattr_reader_intern_entry (self, kind, text);
}

/* Gives which of the types after a `:` is that of the only result, or MLATTR_NO_INDEX. */
static guint
choose_type (MlattrReader *self, TypePosition position, const MlattrSpan *types, guint n_types)
{
  MlattrLexer ahead = self->lexer;

  ahead.p = types[0].end;
  if (position == BEFORE_FROM && !mlattr_lexer_accept_token (&ahead, "from"))
    return MLATTR_NO_INDEX;
  for (guint i = 1; position == UNAMBIGUOUS && i < n_types; i++)
    if (!mlattr_span_equal (&types[0], &types[i]))
      return MLATTR_NO_INDEX;
  return position == FIRST ? 0 : n_types - 1;
}

void
mlattr_reader_set_result_types (MlattrReader *self, const MlattrResultRule *rule)
{
  const MlattrStatement *statement = &self->statement;
  const MlattrOperationData *operation = mlattr_reader_get_operation (self);
  guint n_results = operation->n_results;
  gboolean follows_colon = rule->position == ELEMENT || rule->position == BOOL
                           || rule->position == WHOLE
                           || (statement->after_arrow == NULL && statement->after_outs == NULL);
  const char *start = follows_colon ? statement->after_colon
                                    : statement->after_arrow ?: statement->after_outs;

  if (rule->position == FIXED && n_results == 1)
    set_result_type (self, 0, MLATTR_ENTRY_FIXED_TYPE, mlattr_span_from_string (rule->type));
  if (rule->position == FIXED || start == NULL
      || (rule->position == ARROW && follows_colon && operation->n_operands > 0))
    return;

  g_array_set_size (self->types, 0);
  list_types (self, start, follows_colon, self->types);

  const MlattrSpan *types = (const MlattrSpan *) self->types->data;
  guint n_types = self->types->len;
  if (n_results != 1)
    {
      /* With several results, the types after a `:` could just as well be those of the operands. */
      if (n_types != n_results
          || (rule->position == UNAMBIGUOUS && follows_colon && operation->n_operands > 0))
        return;
      for (guint i = 0; i < n_results; i++)
        set_result_type (self, i, MLATTR_ENTRY_TYPE, types[i]);
      return;
    }

  guint index =
      follows_colon && n_types > 0 ? choose_type (self, rule->position, types, n_types) : 0;
  if (index < n_types)
    set_result_type (self, 0,
                     rule->position == ELEMENT ? MLATTR_ENTRY_ELEMENT_TYPE
                     : rule->position == BOOL  ? MLATTR_ENTRY_BOOL_TYPE
                                               : MLATTR_ENTRY_TYPE,
                     types[index]);
}

/* A call has as many results as its type says, whether or not the text names them. */
static void
count_call_results (MlattrReader *self)
{
  guint id = self->statement.operation;
  guint n_named = mlattr_program_get_operation (self->program, id)->n_results;

  g_array_set_size (self->types, 0);
  if (self->statement.after_arrow != NULL)
    list_types (self, self->statement.after_arrow, FALSE, self->types);

  guint count = self->types->len;
  if (n_named == 0 && count > 0)
    mlattr_program_link_results (self->program, id, mlattr_reader_add_values (self, count), count);
  else if (n_named != count)
    mlattr_reader_note_fault (self, mlattr_text_file_get_operation (self->file, id)->start,
                              "the operation has %u results, and names for %u", count, n_named);
}

void
mlattr_reader_set_operand_types (MlattrReader *self)
{
  const MlattrStatement *statement = &self->statement;
  gboolean is_return =
      mlattr_program_has_trait (self->program, statement->operation, MLATTR_TRAIT_RETURN);
  gboolean is_subview =
      mlattr_program_is_named (self->program, statement->operation, "memref.subview");
  gboolean is_call =
      mlattr_program_has_trait (self->program, statement->operation, MLATTR_TRAIT_CALL);
  MlattrLexer lexer = self->lexer;

  lexer.p = statement->after_colon ?: self->token_end;
  lexer.end = self->token_end;
  if (is_call)
    {
      count_call_results (self);
      mlattr_lexer_accept (&lexer, '(');
    }
  for (guint i = statement->first_value_token; i < self->value_tokens->len; i++)
    {
      MlattrValueToken *token = mlattr_reader_get_value_token (self, i);

      if (token->is_argument)
        continue;

      if (is_return || is_call || (is_subview && i == statement->first_value_token))
        {
          MlattrSpan type = mlattr_reader_measure_type (self, &lexer);

          if (type.start < type.end)
            token->type = mlattr_reader_intern_entry (self, MLATTR_ENTRY_TYPE, type);
          mlattr_lexer_accept (&lexer, ',');
        }
      else
        token->type = mlattr_reader_intern_entry (self, MLATTR_ENTRY_FIXED_TYPE,
                                                  mlattr_span_from_string ("index"));
    }
}
