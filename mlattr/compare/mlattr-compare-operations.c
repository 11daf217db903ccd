/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-comparer-private.h>

#include <mlattr/ir/mlattr-program-attributes-private.h>

#define NONE MLATTR_NO_INDEX

typedef struct
{
  /* Findings are sorted by this operation of the first file. For an added operation, it is the one
   * that follows. */
  guint sort_position;
  guint a;
  guint b;
  char *detail;
} Finding;

typedef struct
{
  MlattrComparer *comparer;
  const MlattrProgram *a;
  const MlattrProgram *b;

  /* These are the first operation with a part that mlattr cannot read, and the first in which the
   * bytes of such a part differ. */
  guint first_unread;
  guint first_unequal_unread;
} OperationComparer;

/* Comparing one pair */

static void
note_unread (OperationComparer *self, guint operation, MlattrContents a, MlattrContents b)
{
  if (!a.is_unread && !b.is_unread)
    return;

  self->first_unread = MIN (self->first_unread, operation);
  if (a.digest != b.digest)
    self->first_unequal_unread = MIN (self->first_unequal_unread, operation);
}

static char *
compare_types (OperationComparer *self, guint operation, guint a, guint b)
{
  MlattrContentsReader *a_reader = self->comparer->a.reader, *b_reader = self->comparer->b.reader;

  note_unread (self, operation, mlattr_read_type_contents (a_reader, a),
               mlattr_read_type_contents (b_reader, b));
  return mlattr_describe_type_change (a_reader, a, b_reader, b);
}

static char *
compare_results (OperationComparer *self, MlattrOperationPair pair, gboolean have_same_form)
{
  const MlattrOperationData *a = mlattr_program_get_operation (self->a, pair.a);
  const MlattrOperationData *b = mlattr_program_get_operation (self->b, pair.b);
  gboolean has_tokens =
      mlattr_read_contents (self->comparer->a.reader, pair.a).form != MLATTR_FORM_ATTRIBUTES;
  char *detail = NULL;

  /* Custom syntax need not name its results. */
  if (a->n_results != b->n_results
      && (MIN (a->n_results, b->n_results) > 0 || (have_same_form && !has_tokens)))
    return g_strdup ("it has other results");
  if (have_same_form && has_tokens)
    return NULL;

  for (guint i = 0; i < MIN (a->n_results, b->n_results) && detail == NULL; i++)
    detail = compare_types (self, pair.a, a->first_result + i, b->first_result + i);
  return detail;
}

static guint
count_blocks (const MlattrProgram *program, guint region)
{
  return region != NONE ? mlattr_program_get_region (program, region)->n_blocks : NONE;
}

static char *
compare_arguments (OperationComparer *self, guint operation, guint block, gboolean has_types)
{
  guint partner = self->comparer->a.block_partners[block];
  char *detail = NULL;

  if (partner == NONE)
    return g_strdup ("a block of it has other arguments");

  guint other = mlattr_program_get_block (self->b, partner)->first_argument;
  MLATTR_FOR_EACH_ARGUMENT (argument, self->a, block)
    if (has_types && detail == NULL)
      detail = compare_types (self, operation, argument, other++);
  return detail;
}

static char *
compare_regions (OperationComparer *self, MlattrOperationPair pair, gboolean has_types)
{
  guint i = mlattr_program_get_operation (self->a, pair.a)->first_region;
  guint j = mlattr_program_get_operation (self->b, pair.b)->first_region;
  char *detail = NULL;

  for (; (i != NONE || j != NONE) && detail == NULL;
       i = mlattr_program_get_region (self->a, i)->next,
       j = mlattr_program_get_region (self->b, j)->next)
    {
      if (count_blocks (self->a, i) != count_blocks (self->b, j))
        return g_strdup (i == NONE || j == NONE ? "it has other regions" : "it has other blocks");

      MLATTR_FOR_EACH_BLOCK (block, self->a, i)
        detail = detail ?: compare_arguments (self, pair.a, block, has_types);
    }
  return detail;
}

/* Returns a number for the operand at @index that is the same in both files. The indices after the
 * operands are those of the successors. The number is 0 if the value or block has no partner; that
 * is reported on its own, so 0 agrees with anything. */
static guint64
identify_use (MlattrComparedFile *file, guint operation, guint index)
{
  guint n_operands = mlattr_program_get_operation (file->program, operation)->n_operands;

  if (index < n_operands)
    return mlattr_compared_file_identify_value (
        file, mlattr_program_get_operand (file->program, operation, index));

  guint block = mlattr_program_get_successor (file->program, operation, index - n_operands);
  if (file->block_partners[block] == NONE)
    return 0;
  return 1 + (guint64) (file == &file->comparer->a ? block : file->block_partners[block]);
}

static guint
count_uses (const MlattrProgram *program, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  return data->n_operands + data->n_successors;
}

static gboolean
have_equal_uses (OperationComparer *self, MlattrOperationPair pair)
{
  if (count_uses (self->a, pair.a) != count_uses (self->b, pair.b))
    return FALSE;

  for (guint i = 0; i < count_uses (self->a, pair.a); i++)
    {
      guint64 a = identify_use (&self->comparer->a, pair.a, i);
      guint64 b = identify_use (&self->comparer->b, pair.b, i);

      if (a != b && a != 0 && b != 0)
        return FALSE;
    }
  return TRUE;
}

/* Returns a digest of the set of an operation's uses, or 0 if one has no partner. */
static guint64
digest_set_of_uses (MlattrComparedFile *file, guint operation)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  guint64 sum = 1;

  for (guint i = 0; i < count_uses (file->program, operation); i++)
    {
      guint64 use = identify_use (file, operation, i);

      if (use == 0)
        return 0;
      if (g_hash_table_add (seen, GSIZE_TO_POINTER (use)))
        sum += mlattr_digest_add (0, use);
    }
  return sum;
}

/* Custom syntax may reorder and repeat operands. */
static gboolean
have_equal_sets_of_uses (OperationComparer *self, MlattrOperationPair pair)
{
  guint64 a = digest_set_of_uses (&self->comparer->a, pair.a);
  guint64 b = digest_set_of_uses (&self->comparer->b, pair.b);

  return a == b || a == 0 || b == 0;
}

/* A fragment of a program may use a value that it does not define. The type of such a value is only
 * written at its uses, so it is compared here. */
static char *
compare_undefined_operands (OperationComparer *self, MlattrOperationPair pair)
{
  guint count = MIN (mlattr_program_get_operation (self->a, pair.a)->n_operands,
                     mlattr_program_get_operation (self->b, pair.b)->n_operands);
  char *detail = NULL;

  for (guint i = 0; i < count && detail == NULL; i++)
    {
      guint value = mlattr_program_get_operand (self->a, pair.a, i);
      const MlattrValueData *data = mlattr_program_get_value (self->a, value);

      if (data->operation == NONE && data->block == NONE)
        detail =
            compare_types (self, pair.a, value, mlattr_program_get_operand (self->b, pair.b, i));
    }
  return detail;
}

static char *
compare_positions (OperationComparer *self, MlattrOperationPair pair)
{
  guint block = mlattr_program_get_operation (self->a, pair.a)->block;
  guint partner = block != NONE ? self->comparer->a.block_partners[block] : NONE;

  if (partner != NONE && partner != mlattr_program_get_operation (self->b, pair.b)->block)
    return g_strdup ("it is in another block");
  return pair.has_moved ? g_strdup ("it has moved") : NULL;
}

static char *
compare_contents (OperationComparer *self, MlattrOperationPair pair, gboolean have_same_form)
{
  MlattrContentsReader *a = self->comparer->a.reader, *b = self->comparer->b.reader;

  note_unread (self, pair.a, mlattr_read_contents (a, pair.a), mlattr_read_contents (b, pair.b));
  return mlattr_describe_contents_change (a, pair.a, b, pair.b, have_same_form);
}

static char *
compare_in_full (OperationComparer *self, MlattrOperationPair pair)
{
  char *detail = compare_contents (self, pair, TRUE) ?: compare_results (self, pair, TRUE);

  if (detail == NULL && !have_equal_uses (self, pair))
    return g_strdup ("it takes other operands");
  return detail ?: compare_undefined_operands (self, pair) ?: compare_regions (self, pair, TRUE);
}

static char *
compare_texts (const char *sigil, const char *before, const char *after)
{
  if (before == NULL || after == NULL || g_str_equal (before, after))
    return NULL;
  return g_strdup_printf ("%s%s became %s%s", sigil, before, sigil, after);
}

/* Returns the operator of an operation such as `torch.operator`, or NULL for an ordinary one. */
static const char *
find_operator (const MlattrProgram *program, guint operation)
{
  const char *name = mlattr_program_get_operator (program, operation);

  return mlattr_program_is_named (program, operation, name) ? NULL : name;
}

/* Compares only the parts that are written alike in custom syntax, the generic form and VHLO. */
static char *
compare_in_part (OperationComparer *self, MlattrOperationPair pair)
{
  /* The names differ if only one file is VHLO, whose attributes and types cannot be compared with
   * others. */
  gboolean have_same_name =
      mlattr_program_is_named (self->b, pair.b, mlattr_program_get_name (self->a, pair.a));
  char *detail =
      compare_texts ("@", mlattr_program_get_operation (self->a, pair.a)->symbol,
                     mlattr_program_get_operation (self->b, pair.b)->symbol)
          ?: compare_texts ("", find_operator (self->a, pair.a), find_operator (self->b, pair.b));

  if (detail == NULL && have_same_name)
    detail = compare_contents (self, pair, FALSE) ?: compare_results (self, pair, FALSE);
  if (detail == NULL && mlattr_program_has_trait (self->a, pair.a, MLATTR_TRAIT_FUNCTION))
    return compare_regions (self, pair, have_same_name);
  if (detail == NULL && !have_equal_sets_of_uses (self, pair))
    return g_strdup ("it takes other operands");
  return detail;
}

/* Returns a description of a difference that is certain, or NULL. */
static char *
compare_pair (OperationComparer *self, MlattrOperationPair pair)
{
  gboolean is_in_full =
      !pair.is_uncertain && mlattr_comparer_have_same_form (self->comparer, pair.a, pair.b);

  self->comparer->n_partly_compared += !is_in_full;
  if (pair.is_uncertain)
    return NULL;
  return (is_in_full ? compare_in_full : compare_in_part) (self, pair)
             ?: compare_positions (self, pair);
}

/* Reporting */

/* A locator finds the function and the line of each operation without searching from the top of the
 * file. */
typedef struct
{
  const char **functions; /* for each operation: the nearest symbol around it, or NULL */
  gsize offset;           /* of the operation whose line was found last */
  guint64 line;
} Locator;

static Locator
locator_new (const MlattrProgram *program)
{
  Locator self = { g_new0 (const char *, program->operations->len) };

  for (guint i = 0; i < program->file->n_operations; i++)
    {
      guint parent = mlattr_program_get_parent (program, i);

      if (parent != NONE)
        self.functions[i] =
            mlattr_program_get_operation (program, parent)->symbol ?: self.functions[parent];
    }
  return self;
}

static guint64
find_line (Locator *self, const MlattrProgram *program, guint operation)
{
  const MlattrTextFile *file = mlattr_program_get_text_file (program);
  const char *text = g_bytes_get_data (file->bytes, NULL);
  gsize offset = mlattr_text_file_get_operation (file, operation)->start - text;
  const char *p = text + MIN (self->offset, offset), *end = text + MAX (self->offset, offset);

  for (; (p = memchr (p, '\n', end - p)) != NULL; p++)
    self->line += offset > self->offset ? 1 : -1;
  self->offset = offset;
  return self->line + 1;
}

static char *
describe_operation (const MlattrComparedFile *file, guint operation, Locator *locator)
{
  const MlattrProgram *program = file->program;
  const char *symbol = mlattr_program_get_operation (program, operation)->symbol;
  GString *text = g_string_new (mlattr_program_get_operator (program, operation));

  if (symbol != NULL)
    g_string_append_printf (text, " @%s", symbol);
  else if (locator->functions[operation] != NULL)
    g_string_append_printf (text, " in @%s", locator->functions[operation]);

  if (!mlattr_program_is_from_file (program, operation))
    return g_string_free (text, FALSE);

  if (mlattr_source_is_text (file->source))
    g_string_append_printf (text, " (line %" G_GUINT64_FORMAT ")",
                            find_line (locator, program, operation));
  else if (mlattr_source_get_location_text (file->source, operation) != NULL)
    g_string_append_printf (text, " (%s)",
                            mlattr_source_get_location_text (file->source, operation));
  return g_string_free (text, FALSE);
}

static int
compare_findings (gconstpointer a, gconstpointer b)
{
  const Finding *x = a, *y = b;

  if (x->sort_position != y->sort_position)
    return x->sort_position < y->sort_position ? -1 : 1;
  if (x->a != y->a)
    return x->a == NONE ? -1 : 1;
  return (x->b > y->b) - (x->b < y->b);
}

/* An operation that only holds an added or removed constant is not reported a second time. */
static gboolean
is_reported_as_constant (const MlattrComparedFile *file, guint operation)
{
  guint record = mlattr_compared_file_find_only_constant (file, operation);

  return record != NONE && file->is_unpaired[record];
}

/* Returns, for each operation of the second file, the partner of the first paired operation at or
 * after it. An added operation is reported just before that partner. */
static guint *
list_sort_positions (const MlattrComparedFile *b)
{
  guint *sort_positions = g_new (guint, b->program->operations->len), next = NONE;

  for (guint i = b->program->operations->len; i-- > 0;)
    {
      if (b->partners[i] != NONE && i != b->program->root)
        next = b->partners[i];
      sort_positions[i] = next;
    }
  return sort_positions;
}

/* Sorts the findings and turns them into changes, which take ownership of their details. */
static void
report (MlattrComparer *comparer, GArray *findings)
{
  Locator a = locator_new (comparer->a.program), b = locator_new (comparer->b.program);

  g_array_sort (findings, compare_findings);
  for (guint i = 0; i < findings->len; i++)
    {
      Finding finding = g_array_index (findings, Finding, i);
      MlattrChangeKind kind = finding.a == NONE   ? MLATTR_CHANGE_KIND_ADDED
                              : finding.b == NONE ? MLATTR_CHANGE_KIND_REMOVED
                                                  : MLATTR_CHANGE_KIND_CHANGED;
      char *subject = finding.a == NONE ? describe_operation (&comparer->b, finding.b, &b)
                                        : describe_operation (&comparer->a, finding.a, &a);
      MlattrChange *change = mlattr_change_new (kind, subject, finding.detail);

      if (finding.a != NONE && mlattr_program_is_from_file (comparer->a.program, finding.a))
        change->operation_id = (int) finding.a;
      g_ptr_array_add (comparer->changes, change);
    }
  g_free (a.functions);
  g_free (b.functions);
}

static void
add_unknown (MlattrComparer *comparer, const char *subject, const char *detail)
{
  g_ptr_array_add (comparer->changes, mlattr_change_new (MLATTR_CHANGE_KIND_UNKNOWN,
                                                         g_strdup (subject), g_strdup (detail)));
}

static void
report_unknown (OperationComparer *self)
{
  MlattrComparer *comparer = self->comparer;
  guint unread = self->first_unequal_unread;

  if (unread == NONE && self->first_unread != NONE && !mlattr_comparer_have_equal_tables (comparer))
    unread = self->first_unread;
  if (unread != NONE)
    add_unknown (comparer, mlattr_program_get_operator (self->a, unread),
                 "it has properties or values that mlattr cannot read; give layouts with "
                 "--layouts, compare text, or use --constants-only");

  if (mlattr_digest_stray_text (comparer->a.reader)
      != mlattr_digest_stray_text (comparer->b.reader))
    add_unknown (comparer, "the program", "it has text that is not valid MLIR, and that differs");
  if (!mlattr_comparer_have_equal_foreign_resources (comparer))
    add_unknown (comparer, "the resources of other dialects",
                 "mlattr cannot read them, and they are not stored alike");
}

/* Returns the error that stopped bytecode from being read to its end, or NULL. Text is always read
 * to its end. */
static const GError *
find_damage (const MlattrProgram *program)
{
  return program->file->klass->is_text ? NULL : program->file->error;
}

gboolean
mlattr_comparer_compare_operations (MlattrComparer *comparer, GArray *pairs, GError **error)
{
  OperationComparer self = { comparer, comparer->a.program, comparer->b.program, NONE, NONE };
  const GError *damage = find_damage (self.a) ?: find_damage (self.b);

  if (damage != NULL)
    {
      add_unknown (comparer, "the program", damage->message);
      return TRUE;
    }

  g_autoptr (GArray) findings = g_array_new (FALSE, FALSE, sizeof (Finding));
  g_autofree guint *sort_positions = list_sort_positions (&comparer->b);
  for (guint i = 0; i < pairs->len && !g_cancellable_is_cancelled (comparer->cancellable); i++)
    {
      MlattrOperationPair pair = g_array_index (pairs, MlattrOperationPair, i);
      Finding finding = { pair.a != NONE ? pair.a : sort_positions[pair.b], pair.a, pair.b };
      gboolean differs;

      if (pair.a != NONE && pair.b != NONE)
        {
          differs = (finding.detail = compare_pair (&self, pair)) != NULL;
          comparer->n_operations += mlattr_program_is_from_file (self.a, pair.a)
                                    && mlattr_program_is_from_file (self.b, pair.b);
        }
      else
        {
          differs = !pair.is_uncertain
                    && !is_reported_as_constant (pair.a != NONE ? &comparer->a : &comparer->b,
                                                 MIN (pair.a, pair.b));
          comparer->n_operations += !pair.is_uncertain;
        }
      if (differs)
        g_array_append_val (findings, finding);
    }

  report (comparer, findings);
  report_unknown (&self);
  return !g_cancellable_set_error_if_cancelled (comparer->cancellable, error);
}
