/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-sides-private.h>

#include <mlattr/ir/mlattr-traits-private.h>

#define NONE MLATTR_NO_INDEX

/* Real artifacts have one or two in a row. */
#define MAX_CASTS 8

/* Finds lines in the order of the text, without counting from the top each time. */
typedef struct
{
  guint64 offset;
  guint64 line;
} LineCounter;

typedef struct
{
  MlattrPair pair;
  char *detail;
} Finding;

typedef struct
{
  MlattrSides *sides;
  gboolean trusts_unread; /* equal text means equal operations, even where it is not understood */
  guint n_unread;
  const char *unread_name;
  GArray *a_operands;
  GArray *b_operands;
  GArray *scratch;
} Judge;

static MlattrOrigin
look_through_casts (Judge *self, const MlattrSide *side, MlattrOrigin origin)
{
  for (guint n = 0; n < MAX_CASTS && origin.kind == MLATTR_DEFINED_AS_RESULT
                    && mlattr_side_is_artifact_cast (side, origin.statement);
       n++)
    {
      mlattr_script_list_operands (side->script, origin.statement, self->scratch);
      if (origin.position >= self->scratch->len)
        break;
      origin = g_array_index (self->scratch, MlattrOrigin, origin.position);
    }
  return origin;
}

/* Puts an origin in terms that both sides share: the first side's indices. All that is defined by an
 * operation without a partner is alike, since that operation is reported itself. */
static MlattrOrigin
translate (Judge *self, const MlattrSide *side, MlattrOrigin origin)
{
  if (origin.kind == MLATTR_DEFINED_NOWHERE || origin.statement == NONE
      || side->partners[origin.statement] == NONE)
    return (MlattrOrigin){ .statement = NONE };

  MlattrPair pair = { origin.statement, side->partners[origin.statement] };
  if (side == &self->sides->b)
    pair = (MlattrPair){ pair.b, pair.a };

  /* Custom syntax may name the arguments of several regions once, and in any order. */
  origin.statement = pair.a;
  if (origin.kind == MLATTR_DEFINED_AS_ARGUMENT
      && !mlattr_sides_are_spelled_alike (self->sides, pair)
      && !mlattr_is_function_name (
          mlattr_get_operation_summary (self->sides->a.program, pair.a)->name))
    origin.position = 0;
  return origin;
}

static void
list_operands (Judge *self, const MlattrSide *side, guint index, GArray *operands)
{
  mlattr_script_list_operands (side->script, index, operands);
  for (guint i = 0; i < operands->len; i++)
    {
      MlattrOrigin *origin = &g_array_index (operands, MlattrOrigin, i);

      *origin = translate (self, side, look_through_casts (self, side, *origin));
    }
}

static int
compare_origins (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (MlattrOrigin));
}

static void
make_set (GArray *array)
{
  MlattrOrigin *origins = (MlattrOrigin *) array->data;
  guint n_kept = 0;

  g_array_sort (array, compare_origins);
  for (guint i = 0; i < array->len; i++)
    if (i == 0 || compare_origins (&origins[i], &origins[n_kept - 1]) != 0)
      origins[n_kept++] = origins[i];
  g_array_set_size (array, n_kept);
}

static guint64
digest_successors (GArray *operands)
{
  guint64 digest = 0;

  for (guint i = 0; i < operands->len; i++)
    if (g_array_index (operands, MlattrOrigin, i).kind == MLATTR_DEFINED_AS_LABEL)
      digest = mlattr_digest_add (digest, g_array_index (operands, MlattrOrigin, i).position);
  return digest;
}

static gboolean
start_alike (GArray *a, GArray *b, guint count)
{
  if (a->len < count || b->len < count)
    return FALSE;
  return count == 0 || memcmp (a->data, b->data, count * sizeof (MlattrOrigin)) == 0;
}

static gboolean
have_equal_operands (Judge *self, MlattrPair pair)
{
  GArray *a = self->a_operands, *b = self->b_operands;

  list_operands (self, &self->sides->a, pair.a, a);
  list_operands (self, &self->sides->b, pair.b, b);
  if (digest_successors (a) != digest_successors (b))
    return FALSE;

  if (start_alike (a, b, MAX (a->len, b->len)))
    return TRUE;
  if (mlattr_sides_are_spelled_alike (self->sides, pair))
    return FALSE;

  /* Custom syntax may reorder and repeat operands, except for those that it starts with. */
  if (!start_alike (a, b, mlattr_sides_count_leading_operands (self->sides, pair)))
    return FALSE;

  make_set (a);
  make_set (b);
  return start_alike (a, b, MAX (a->len, b->len));
}

static gboolean
have_equal_places (MlattrSides *sides, MlattrPair pair)
{
  const MlattrStatement *a = mlattr_script_get_statement (sides->a.script, pair.a);
  const MlattrStatement *b = mlattr_script_get_statement (sides->b.script, pair.b);
  MlattrPair parents = { mlattr_get_operation_summary (sides->a.program, pair.a)->parent,
                         mlattr_get_operation_summary (sides->b.program, pair.b)->parent };

  if (parents.a == NONE || parents.b == NONE || !mlattr_sides_are_spelled_alike (sides, parents))
    return TRUE;
  return a->region == b->region && a->starts_block == b->starts_block;
}

static gboolean
have_equal_digests (MlattrSides *sides, MlattrPair pair)
{
  const MlattrStatement *a = mlattr_script_get_statement (sides->a.script, pair.a);
  const MlattrStatement *b = mlattr_script_get_statement (sides->b.script, pair.b);

  return a->syntax == b->syntax && a->attributes == b->attributes;
}

static char *
compare_wording (Judge *self, MlattrPair pair)
{
  MlattrSides *sides = self->sides;
  gboolean are_alike = mlattr_sides_are_spelled_alike (sides, pair), is_whole = TRUE;
  gboolean are_equal = are_alike && have_equal_digests (sides, pair);

  if (mlattr_script_get_statement (sides->a.script, pair.a)->has_unread_parts
      || mlattr_script_get_statement (sides->b.script, pair.b)->has_unread_parts)
    {
      if ((!are_equal || !self->trusts_unread) && self->n_unread++ == 0)
        self->unread_name = mlattr_get_operation_summary (sides->a.program, pair.a)->name;
      return NULL;
    }
  if (are_alike)
    return are_equal ? NULL : mlattr_sides_describe_rewording (sides, pair);

  char *contradiction = mlattr_sides_find_contradiction (sides, pair, &is_whole);
  sides->n_partly_compared += !is_whole;
  return contradiction;
}

static char *
compare_pair (Judge *self, MlattrPair pair)
{
  char *detail = compare_wording (self, pair);

  if (detail != NULL)
    return detail;
  if (!have_equal_operands (self, pair))
    return g_strdup ("it takes other operands");
  if (!have_equal_places (self->sides, pair))
    return g_strdup ("it is in another block");
  return NULL;
}

static guint64
find_line (LineCounter *self, const MlattrSide *side, guint64 offset)
{
  const char *text = g_bytes_get_data (side->source->bytes, NULL);
  const char *p = text + MIN (self->offset, offset), *end = text + MAX (self->offset, offset);

  for (; (p = memchr (p, '\n', end - p)) != NULL; p++)
    self->line += offset > self->offset ? 1 : -1;
  self->offset = offset;
  return self->line + 1;
}

static char *
describe_operation (const MlattrSide *side, guint index, LineCounter *lines)
{
  const MlattrOperationSummary *operation = mlattr_get_operation_summary (side->program, index);
  const char *location = mlattr_source_get_location_text (side->source, index);
  GString *text = g_string_new (operation->name);

  if (operation->symbol != NULL)
    g_string_append_printf (text, " @%s", operation->symbol);
  else if (operation->function != NONE)
    g_string_append_printf (
        text, " in @%s", mlattr_get_operation_summary (side->program, operation->function)->symbol);

  if (mlattr_source_is_text (side->source))
    g_string_append_printf (text, " (line %" G_GUINT64_FORMAT ")",
                            find_line (lines, side, operation->start));
  else if (location != NULL)
    g_string_append_printf (text, " (%s)", location);
  return g_string_free (text, FALSE);
}

/* What the first document has comes first, and each side is in its own order. */
static int
compare_findings (gconstpointer a, gconstpointer b)
{
  MlattrPair x = ((const Finding *) a)->pair, y = ((const Finding *) b)->pair;

  if (x.a != y.a)
    return x.a < y.a ? -1 : 1;
  return (x.b > y.b) - (x.b < y.b);
}

/* Takes the details. */
static void
report (MlattrSides *sides, GArray *findings)
{
  LineCounter a_lines = { 0 }, b_lines = { 0 };

  g_array_sort (findings, compare_findings);
  for (guint i = 0; i < findings->len; i++)
    {
      Finding finding = g_array_index (findings, Finding, i);
      MlattrChangeKind kind = MLATTR_CHANGE_KIND_ADDED;
      char *subject;

      if (finding.pair.a == NONE)
        subject = describe_operation (&sides->b, finding.pair.b, &b_lines);
      else
        {
          subject = describe_operation (&sides->a, finding.pair.a, &a_lines);
          kind = finding.pair.b == NONE ? MLATTR_CHANGE_KIND_REMOVED : MLATTR_CHANGE_KIND_CHANGED;
        }
      g_ptr_array_add (sides->changes, mlattr_change_new (kind, subject, finding.detail));
    }
}

static void
report_the_rest (Judge *self)
{
  MlattrSides *sides = self->sides;
  gboolean has_unread_parts =
      sides->a.script->has_unread_parts || sides->b.script->has_unread_parts;

  if (!have_equal_digests (sides, (MlattrPair){ NONE, NONE }))
    mlattr_sides_add_finding (sides, MLATTR_CHANGE_KIND_CHANGED, "the text outside all operations",
                              mlattr_sides_describe_rewording (sides, (MlattrPair){ NONE, NONE }));

  if (self->n_unread > 0 || (has_unread_parts && !self->trusts_unread))
    mlattr_sides_add_finding (
        sides, MLATTR_CHANGE_KIND_UNKNOWN, self->unread_name ?: "the program",
        g_strdup ("it has properties or values that mlattr cannot read; give layouts with "
                  "--layouts, compare text, or use --constants-only"));

  if (!mlattr_sides_have_equal_foreign_resources (sides))
    mlattr_sides_add_finding (sides, MLATTR_CHANGE_KIND_UNKNOWN, "the resources of other dialects",
                              g_strdup ("mlattr cannot read them, and they are not stored alike"));
}

gboolean
mlattr_sides_compare_operations (MlattrSides *self, GArray *pairs, GError **error)
{
  g_autoptr (GArray) findings = g_array_new (FALSE, FALSE, sizeof (Finding));
  g_autoptr (GArray) a_operands = g_array_new (FALSE, FALSE, sizeof (MlattrOrigin));
  g_autoptr (GArray) b_operands = g_array_new (FALSE, FALSE, sizeof (MlattrOrigin));
  g_autoptr (GArray) scratch = g_array_new (FALSE, FALSE, sizeof (MlattrOrigin));
  Judge judge = {
    .sides = self,
    .trusts_unread = self->a.script->has_unread_parts && mlattr_sides_have_equal_tables (self),
    .a_operands = a_operands,
    .b_operands = b_operands,
    .scratch = scratch,
  };

  self->n_operations = pairs->len;
  for (guint i = 0; i < pairs->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      Finding finding = { .pair = g_array_index (pairs, MlattrPair, i) };
      gboolean is_paired = finding.pair.a != NONE && finding.pair.b != NONE;

      if (is_paired)
        finding.detail = compare_pair (&judge, finding.pair);
      if (!is_paired || finding.detail != NULL)
        g_array_append_val (findings, finding);
    }

  report (self, findings);
  report_the_rest (&judge);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
