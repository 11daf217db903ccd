/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-tokens-private.h>

#include <mlattr/formats/text/mlattr-text-debug-info-private.h>
#include <mlattr/numeric/mlattr-float-format-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* A context says how to interpret the next value, or all that is inside a pair of brackets. */
typedef struct
{
  char bracket;
  MlattrSpan operation;
  MlattrStringRole role;
  gboolean has_key; /* the role is that of a named attribute, and not that of the operation */
  gboolean is_affine;
  gboolean is_in_dialect;
  gboolean is_in_resources;
  gboolean has_resource_key;
  MlattrFloatPlace place;
  MlattrFloatFormat format;
} Context;

typedef struct
{
  MlattrLexer lexer;
  const MlattrChunk *chunk;
  GArray *skipped; /* SkippedSpan, in the order of the file */
  guint next_skipped;
  GArray *brackets; /* the Context of the whole text, and then that of each open bracket */
  Context next;     /* of the value that comes next */
  MlattrSpan key;   /* the last token, if it could be the key before an `=` */
  MlattrTextTokenFunc func;
  gpointer data;
} Finder;

static Context *
get_innermost (Finder *self)
{
  return &g_array_index (self->brackets, Context, self->brackets->len - 1);
}

static void
end_value (Finder *self)
{
  self->next = *get_innermost (self);
}

static MlattrSpan
get_rest (Finder *self)
{
  return (MlattrSpan){ self->lexer.p, self->lexer.end };
}

static char
peek (Finder *self)
{
  MlattrLexer ahead = self->lexer;

  return mlattr_lexer_peek (&ahead);
}

static MlattrStringRole
get_role (Finder *self, MlattrSpan attribute)
{
  return mlattr_get_string_role (self->next.operation.start,
                                 mlattr_span_length (self->next.operation), attribute.start,
                                 mlattr_span_length (attribute));
}

static void
report (Finder *self, MlattrTextTokenKind kind, MlattrSpan span, MlattrStringRole role)
{
  self->func (&(MlattrTextToken){ .kind = kind, .span = span, .role = role }, self->data);
}

static void
set_operation (Finder *self, MlattrSpan name)
{
  if (!get_innermost (self)->has_key && !get_innermost (self)->is_in_dialect)
    self->next.operation = get_innermost (self)->operation = name;
}

static MlattrSpan
read_quoted (Finder *self)
{
  const char *quote = self->lexer.p;

  self->lexer.p = mlattr_skip_string (quote, self->lexer.end);
  return (MlattrSpan){ quote + 1, mlattr_find_string_end (quote, self->lexer.end) };
}

static void
report_quoted (Finder *self, MlattrSpan text, MlattrStringRole role)
{
  self->func (
      &(MlattrTextToken){
          .kind = MLATTR_TEXT_TOKEN_STRING, .span = text, .role = role, .is_quoted = TRUE },
      self->data);
}

static void
read_string (Finder *self, MlattrSpan previous)
{
  MlattrSpan text = read_quoted (self);
  gboolean has_dot = mlattr_span_contains (text, '.');
  MlattrStringRole role = self->next.role;

  /* In `torch.operator "onnx.Add"(%x)` the string is not the name of the operation. */
  gboolean follows_operation =
      previous.end == self->next.operation.end && previous.end + strlen (" \"") == text.start;

  if (!self->next.has_key)
    role = get_role (self, (MlattrSpan){ text.start, text.start });

  /* VHLO spells the key of a dictionary as `#vhlo.string_v1<"key"> =`. */
  if (mlattr_span_has_prefix (get_rest (self), "> = #vhlo."))
    role = MLATTR_STRING_KEYWORD;
  else if (peek (self) == '=' && role != MLATTR_STRING_NAME)
    role = MLATTR_STRING_UNKNOWN;
  else if (has_dot && peek (self) == '(' && !follows_operation)
    {
      set_operation (self, text);
      role = MLATTR_STRING_KEYWORD;
    }

  report_quoted (self, text, role);
  self->key = text;
  end_value (self);
}

/* Reads a symbol or the key of a resource. */
static void
read_identifier (Finder *self, MlattrStringRole role)
{
  MlattrLexer *lexer = &self->lexer;
  const char *start = mlattr_lexer_mark (lexer);

  if (lexer->p < lexer->end && *lexer->p == '"')
    {
      report_quoted (self, read_quoted (self), role);
      return;
    }

  while (lexer->p < lexer->end && mlattr_is_symbol_char (*lexer->p))
    lexer->p++;
  report (self, MLATTR_TEXT_TOKEN_STRING, (MlattrSpan){ start, lexer->p }, role);
}

static void
read_symbol (Finder *self)
{
  self->lexer.p++;
  read_identifier (self, self->next.has_key
                             ? MLATTR_STRING_NAME
                             : get_role (self, mlattr_span_from_string ("sym_name")));
  end_value (self);
}

static void
read_name (Finder *self)
{
  MlattrSpan name = mlattr_lexer_read_name (&self->lexer);
  gboolean is_alias = g_hash_table_contains (self->chunk->aliases, &name);

  if (*name.start == '%' || *name.start == '^' || (is_alias && peek (self) != '<'))
    {
      report (self, MLATTR_TEXT_TOKEN_VARIABLE, (MlattrSpan){ name.start + 1, name.end }, 0);
      if (is_alias && peek (self) == '=' && self->brackets->len == 1)
        set_operation (self, name);
      end_value (self);
      return;
    }

  if (peek (self) != '<')
    {
      end_value (self);
      return;
    }

  if (get_role (self, name) == MLATTR_STRING_NAME)
    self->next.role = MLATTR_STRING_NAME;
  if (mlattr_span_has_prefix (name, "!quant") || mlattr_span_has_prefix (name, "!vhlo.quant"))
    self->next.place = MLATTR_FLOAT_SCALE;
  self->next.has_key = self->next.is_in_dialect = TRUE;
}

/* Leaves @format as it is unless a float type comes next. */
static gboolean
read_format (MlattrLexer *ahead, MlattrFloatFormat *format)
{
  MlattrSpan word = mlattr_lexer_read_word (ahead);

  return mlattr_float_format_from_name (word.start, mlattr_span_length (word), format);
}

/* Tells whether `:line:column` comes next. */
static gboolean
is_before_position (Finder *self)
{
  const char *p = self->lexer.p, *end = self->lexer.end;

  for (guint i = 0; i < 2; i++)
    {
      if (end - p < 2 || p[0] != ':' || !g_ascii_isdigit (p[1]))
        return FALSE;
      for (p++; p < end && g_ascii_isdigit (*p);)
        p++;
    }
  return !self->next.is_in_dialect;
}

static gboolean
is_affine_operator (MlattrSpan word)
{
  return mlattr_span_is (word, "mod") || mlattr_span_is (word, "floordiv")
         || mlattr_span_is (word, "ceildiv");
}

static gboolean
may_be_operation (MlattrSpan word)
{
  return mlattr_span_contains (word, '.') || mlattr_span_is (word, "call")
         || mlattr_span_is (word, "module") || mlattr_span_is (word, "return");
}

static void
read_word (Finder *self)
{
  MlattrSpan word = mlattr_lexer_read_word (&self->lexer);
  MlattrLexer ahead = self->lexer;

  if (is_before_position (self))
    report (self, MLATTR_TEXT_TOKEN_PATH, word, 0);
  if (self->next.is_affine && !is_affine_operator (word))
    report (self, MLATTR_TEXT_TOKEN_VARIABLE, word, 0);

  if (peek (self) != '=' && may_be_operation (word))
    set_operation (self, word);

  self->key = word;
  if (mlattr_lexer_accept (&ahead, '<') && !mlattr_lexer_accept (&ahead, '='))
    {
      self->next.is_affine = mlattr_span_has_prefix (word, "affine_");
      self->next.has_resource_key = mlattr_span_is (word, "dense_resource");
      if (mlattr_span_is (word, "array") && read_format (&ahead, &self->next.format))
        self->next.place = MLATTR_FLOAT_IN_ARRAY;
      return;
    }

  /* This is the key of a resource that is not builtin. */
  if (self->next.is_in_resources && mlattr_lexer_accept (&ahead, ':')
      && mlattr_lexer_peek (&ahead) != '{')
    report (self, MLATTR_TEXT_TOKEN_STRING, word, MLATTR_STRING_EXTERNAL);

  end_value (self);
}

static const char *
skip_digits (const char *p, const char *end)
{
  while (p < end && g_ascii_isdigit (*p))
    p++;
  return p;
}

static const char *
skip_fraction (const char *point, const char *end)
{
  const char *p = skip_digits (point + 1, end);

  if (end - p < 2 || g_ascii_tolower (*p) != 'e')
    return p;

  const char *exponent = p + 1 + (p[1] == '+' || p[1] == '-');
  return skip_digits (exponent, end) > exponent ? skip_digits (exponent, end) : p;
}

static void
read_number (Finder *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrTextToken token = { .kind = MLATTR_TEXT_TOKEN_FLOAT,
                            .span.start = lexer->p,
                            .place = self->next.place,
                            .format = self->next.format };
  guint base;

  mlattr_lexer_read_digits (lexer, &base);

  gboolean is_float = base == 10 && lexer->p < lexer->end && *lexer->p == '.';
  if (is_float)
    lexer->p = skip_fraction (lexer->p, lexer->end);
  token.span.end = lexer->p;

  MlattrLexer ahead = *lexer;
  gboolean has_type = mlattr_lexer_accept (&ahead, ':') && read_format (&ahead, &token.format);
  if (is_float
      || (base == 16
          && (has_type || token.place != MLATTR_FLOAT_SCALAR
              || mlattr_span_is (self->next.operation, "torch.constant.float"))))
    self->func (&token, self->data);
  end_value (self);
}

static void
open_bracket (Finder *self, char bracket)
{
  gboolean has_resource_key = self->next.has_resource_key;

  self->next.bracket = bracket;
  self->next.has_resource_key = FALSE;
  if (bracket == '{' && mlattr_span_has_prefix (get_rest (self), "-#"))
    self->next.is_in_resources = self->next.has_key = TRUE;
  g_array_append_val (self->brackets, self->next);
  if (has_resource_key)
    read_identifier (self, MLATTR_STRING_NAME);
}

/* `<` and `>` may also compare, so they need not pair up. */
static void
close_bracket (Finder *self, char bracket)
{
  while (bracket != '>' && get_innermost (self)->bracket == '<')
    self->brackets->len--;
  if (self->brackets->len > 1 && (bracket != '>' || get_innermost (self)->bracket == '<'))
    self->brackets->len--;
  end_value (self);
}

static void
read_equals (Finder *self, MlattrSpan key)
{
  end_value (self);
  if (key.start == NULL)
    return;

  if (self->next.role != MLATTR_STRING_NAME)
    self->next.role = get_role (self, key);
  self->next.has_key = TRUE;
}

/* Tells whether the slash that was read starts `/folder/`. */
static gboolean
starts_path (Finder *self)
{
  MlattrLexer ahead = self->lexer;
  MlattrSpan folder = mlattr_lexer_read_word (&ahead);

  return folder.start == self->lexer.p && folder.start < folder.end && folder.end < ahead.end
         && *folder.end == '/';
}

static void
read_punctuation (Finder *self, MlattrSpan key)
{
  const char *p = self->lexer.p++;

  switch (*p)
    {
    case '(':
    case '[':
    case '{':
    case '<':
      open_bracket (self, *p);
      break;
    case '>':
      if (p > self->chunk->text.start && p[-1] == '-')
        break;
      if (is_before_position (self))
        report (self, MLATTR_TEXT_TOKEN_PATH, (MlattrSpan){ p, p }, 0);
      if (key.end == p - 1)
        self->key = key;
      G_GNUC_FALLTHROUGH;
    case ')':
    case ']':
    case '}':
      close_bracket (self, *p);
      break;
    case ',':
      end_value (self);
      break;
    case '=':
      read_equals (self, key);
      break;
    case '/':
      if (starts_path (self))
        report (self, MLATTR_TEXT_TOKEN_PATH, (MlattrSpan){ p, p }, 0);
      break;
    default:
      break;
    }
}

static void
read_token (Finder *self)
{
  MlattrSpan key = self->key;
  char c = *self->lexer.p;

  self->key = (MlattrSpan){ NULL };
  if (c == '"')
    read_string (self, key);
  else if (c == '@')
    read_symbol (self);
  else if (c == '%' || c == '^' || c == '#' || c == '!')
    read_name (self);
  else if (mlattr_is_word_start (c))
    read_word (self);
  else if (g_ascii_isdigit (c))
    read_number (self);
  else
    read_punctuation (self, key);
}

/* The search jumps over a skipped span. Of a blob, it still reports the key. */
typedef struct
{
  MlattrSpan span; /* first, for the functions on arrays of spans */
  gboolean is_blob;
} SkippedSpan;

static gboolean
skip_span (Finder *self)
{
  if (self->next_skipped == self->skipped->len)
    return FALSE;

  const SkippedSpan *skipped = &g_array_index (self->skipped, SkippedSpan, self->next_skipped);
  if (skipped->span.start > self->lexer.p)
    return FALSE;

  self->next_skipped++;
  if (skipped->is_blob && skipped->span.start == self->lexer.p)
    read_identifier (self, MLATTR_STRING_NAME);
  self->lexer.p = CLAMP (skipped->span.end, self->lexer.p, self->lexer.end);
  end_value (self);
  return TRUE;
}

static GArray *
list_skipped_spans (MlattrTextSource *source)
{
  GArray *skipped = g_array_new (FALSE, FALSE, sizeof (SkippedSpan));
  g_autoptr (GArray) debug_spans = mlattr_text_source_list_debug_info (source);
  const MlattrOutline *outline = &source->outline;

  for (guint i = 0; i < debug_spans->len; i++)
    g_array_append_val (skipped,
                        ((SkippedSpan){ g_array_index (debug_spans, MlattrDebugSpan, i).span }));

  for (guint i = 0; i < outline->literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (outline->literals, MlattrLiteral, i);
      MlattrShapedType *type =
          mlattr_source_get_record (&source->source, source->record_of_literal[i])->type;

      if ((literal->kind == MLATTR_LITERAL_DENSE || literal->kind == MLATTR_LITERAL_SPARSE)
          && type != NULL && mlattr_type_is_number (mlattr_shaped_type_get_element_type (type)))
        g_array_append_val (skipped, ((SkippedSpan){ literal->text }));
    }

  for (guint i = 0; i < outline->chunks->len; i++)
    {
      GPtrArray *blobs = ((MlattrChunk *) outline->chunks->pdata[i])->blobs;

      for (guint j = 0; j < blobs->len; j++)
        {
          const MlattrBlob *blob = blobs->pdata[j];

          g_array_append_val (skipped,
                              ((SkippedSpan){ { blob->start, blob->value.end + 1 }, TRUE }));
        }
    }
  mlattr_spans_sort (skipped);
  return skipped;
}

void
mlattr_text_source_foreach_token (MlattrTextSource *source,
                                  MlattrStringRole role,
                                  MlattrTextTokenFunc func,
                                  gpointer data)
{
  g_autoptr (GArray) skipped = list_skipped_spans (source);
  g_autoptr (GArray) brackets = g_array_new (FALSE, FALSE, sizeof (Context));
  Finder self = { .skipped = skipped, .brackets = brackets, .func = func, .data = data };

  for (guint i = 0; i < source->outline.chunks->len; i++)
    {
      self.chunk = source->outline.chunks->pdata[i];
      self.lexer = (MlattrLexer){ .p = self.chunk->text.start, .end = self.chunk->text.end };
      self.next = (Context){ .operation = { self.lexer.p, self.lexer.p },
                             .role = role,
                             .has_key = role != MLATTR_STRING_UNKNOWN,
                             .format = MLATTR_FLOAT_FORMAT_F64 };
      g_array_set_size (brackets, 0);
      g_array_append_val (brackets, self.next);

      while (self.lexer.p < self.lexer.end)
        {
          if (skip_span (&self))
            continue;
          if (g_ascii_isspace (*self.lexer.p))
            self.lexer.p++;
          else
            read_token (&self);
        }
    }
}
