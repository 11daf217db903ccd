/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-sides-private.h>

#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-tensor-types.h>

/* The most parts of an operation's attributes that are searched for a type or a name. */
#define MAX_SEARCHED 10000

/* The texts of large values are cut short, and what differs may be past that. */
static char *
join_texts (const char *before, const char *after)
{
  if (g_str_equal (before, after))
    return g_strdup_printf ("%s changed", before);
  return g_strdup_printf ("%s became %s", before, after);
}

char *
mlattr_describe_becoming (gpointer before, gpointer after)
{
  g_autofree char *old_text = before != NULL ? mlattr_describe (before) : g_strdup ("nothing");
  g_autofree char *new_text = after != NULL ? mlattr_describe (after) : g_strdup ("nothing");

  return join_texts (old_text, new_text);
}

static char *
describe_attribute (MlattrStringAttr *name, gpointer before, gpointer after)
{
  gsize length;
  const char *text = (const char *) mlattr_string_attr_get_data (name, &length);
  g_autofree char *quoted = mlattr_quote (text, length);

  if (before == NULL || after == NULL)
    return g_strdup_printf ("the attribute %s was %s", quoted, after != NULL ? "added" : "removed");

  g_autofree char *change = mlattr_describe_becoming (before, after);
  return g_strdup_printf ("the attribute %s: %s", quoted, change);
}

static gboolean
are_equal (MlattrSides *self, gpointer a, gpointer b)
{
  return mlattr_digest_value (&self->digests, a) == mlattr_digest_value (&self->digests, b);
}

/* The name of an attribute that @a has, and that @b lacks or has another value for. */
static MlattrStringAttr *
find_other_attribute (MlattrSides *self, const MlattrWording *a, const MlattrWording *b)
{
  gpointer name, value;
  GHashTableIter iter;

  for (g_hash_table_iter_init (&iter, a->attributes);
       g_hash_table_iter_next (&iter, &name, &value);)
    if (!are_equal (self, value, g_hash_table_lookup (b->attributes, name)))
      return name;
  return NULL;
}

static char *
describe_term (const MlattrWording *wording, guint index)
{
  if (index == wording->terms->len)
    return g_strdup ("nothing");
  return mlattr_term_describe (&g_array_index (wording->terms, MlattrTerm, index));
}

char *
mlattr_sides_describe_rewording (MlattrSides *self, MlattrPair pair)
{
  g_auto (MlattrWording) a = mlattr_script_read_wording (self->a.script, pair.a);
  g_auto (MlattrWording) b = mlattr_script_read_wording (self->b.script, pair.b);
  MlattrStringAttr *name =
      find_other_attribute (self, &a, &b) ?: find_other_attribute (self, &b, &a);
  guint i = 0;

  if (name != NULL)
    return describe_attribute (name, g_hash_table_lookup (a.attributes, name),
                               g_hash_table_lookup (b.attributes, name));

  while (i < MIN (a.terms->len, b.terms->len)
         && mlattr_term_digest (&g_array_index (a.terms, MlattrTerm, i), &self->digests)
                == mlattr_term_digest (&g_array_index (b.terms, MlattrTerm, i), &self->digests))
    i++;
  if (i == a.terms->len && i == b.terms->len)
    return g_strdup ("it has other regions");

  g_autofree char *before = describe_term (&a, i), *after = describe_term (&b, i);
  return join_texts (before, after);
}

/* The rest is for two spellings of an operation. Only what every dialect spells alike can be held
 * against the other side: entries of a dictionary, the number of a constant, types and symbols. */

/* Custom syntax may have another form for a dialect's own attributes. */
static gboolean
is_builtin (gpointer value)
{
  if (MLATTR_IS_ARRAY_ATTR (value))
    return mlattr_fields (value)->n_parts == 0 || is_builtin (mlattr_part (value, 0));
  return mlattr_kind (value) != MLATTR_KIND_OPAQUE_ATTR;
}

static char *
compare_entries (MlattrSides *self, const MlattrWording *a, const MlattrWording *b, guint *n_equal)
{
  gpointer name, before;
  GHashTableIter iter;

  for (g_hash_table_iter_init (&iter, a->attributes);
       g_hash_table_iter_next (&iter, &name, &before);)
    {
      gpointer after = g_hash_table_lookup (b->attributes, name);

      if (are_equal (self, before, after))
        ++*n_equal;
      else if (after != NULL && mlattr_kind (before) == mlattr_kind (after) && is_builtin (before)
               && is_builtin (after))
        return describe_attribute (name, before, after);
    }
  return NULL;
}

/* What a constant holds: its attribute `value`, or the first value that custom syntax spells. */
static gpointer
find_number (const MlattrWording *wording, gboolean is_generic)
{
  g_autoptr (MlattrStringAttr) name = mlattr_string_attr_new ("value");
  gpointer value = is_generic ? g_hash_table_lookup (wording->attributes, name) : NULL;

  for (guint i = 0; !is_generic && value == NULL && i < wording->terms->len; i++)
    value = g_array_index (wording->terms, MlattrTerm, i).value;
  return MLATTR_IS_INTEGER_ATTR (value) || MLATTR_IS_FLOAT_ATTR (value) ? value : NULL;
}

typedef struct
{
  MlattrDigests *digests;
  GHashTable *found; /* digests */
  guint budget;
} Mentions;

static gboolean
is_telling_type (gpointer value)
{
  return MLATTR_IS_RANKED_TENSOR_TYPE (value) || MLATTR_IS_MEMREF_TYPE (value)
         || MLATTR_IS_OPAQUE_TYPE (value);
}

static void
add_mentions (Mentions *self, gpointer value)
{
  if (value == NULL || self->budget == 0)
    return;

  self->budget--;
  if (is_telling_type (value) || MLATTR_IS_STRING_ATTR (value))
    g_hash_table_add (self->found, GSIZE_TO_POINTER (mlattr_digest_value (self->digests, value)));
  else
    for (gsize i = 0; i < mlattr_fields (value)->n_parts && self->budget > 0; i++)
      add_mentions (self, mlattr_part (value, i));
}

/* TRUE also for a term that is of no kind that add_mentions() notes. */
static gboolean
is_mentioned (Mentions *self, gpointer value)
{
  if (MLATTR_IS_SYMBOL_REF_ATTR (value))
    value = mlattr_part (value, 0);
  else if (!is_telling_type (value))
    return TRUE;
  return g_hash_table_contains (self->found,
                                GSIZE_TO_POINTER (mlattr_digest_value (self->digests, value)));
}

/* A type or a symbol among the terms of @part that is nowhere in @whole, or NULL. */
static gpointer
find_unmentioned (MlattrSides *self, const MlattrWording *part, const MlattrWording *whole)
{
  g_autoptr (GHashTable) found = g_hash_table_new (NULL, NULL);
  Mentions mentions = { &self->digests, found, .budget = MAX_SEARCHED + whole->terms->len };
  GHashTableIter iter;
  gpointer value;

  for (guint i = 0; i < whole->terms->len; i++)
    add_mentions (&mentions, g_array_index (whole->terms, MlattrTerm, i).value);
  for (g_hash_table_iter_init (&iter, whole->attributes);
       g_hash_table_iter_next (&iter, NULL, &value);)
    add_mentions (&mentions, value);

  if (mentions.budget == 0)
    return NULL;

  /* What stands in `<…>` is the inside of a dialect's attribute or type. */
  guint depth = 0;
  for (guint i = 0; i < part->terms->len; i++)
    {
      const MlattrTerm *term = &g_array_index (part->terms, MlattrTerm, i);

      depth += mlattr_term_is (term, "<");
      depth -= depth > 0 && mlattr_term_is (term, ">");
      if (depth == 0 && !is_mentioned (&mentions, term->value))
        return term->value;
    }
  return NULL;
}

guint
mlattr_sides_count_leading_operands (MlattrSides *self, MlattrPair pair)
{
  gboolean is_a_generic = mlattr_script_get_statement (self->a.script, pair.a)->is_generic;
  const MlattrSide *side = is_a_generic ? &self->b : &self->a;
  guint index = is_a_generic ? pair.b : pair.a, count = 0;
  g_auto (MlattrWording) wording = mlattr_script_read_wording (side->script, index);

  /* The first names of an operation with a region may be its arguments. */
  if (mlattr_script_get_statement (side->script, index)->has_regions)
    return 0;

  for (guint i = 0; i < wording.terms->len; i++)
    {
      const MlattrTerm *term = &g_array_index (wording.terms, MlattrTerm, i);

      if (term->kind == MLATTR_TERM_NAME)
        count++;
      else if (count > 0 && !mlattr_term_is (term, ","))
        break;
    }
  return count > 1 ? count : 0;
}

/* The tensor of a constant is compared with the other constants. */
static guint
count_telling_attributes (const MlattrWording *wording, const MlattrOperationSummary *operation)
{
  GHashTableIter iter;
  gpointer value;
  guint count = 0;

  for (g_hash_table_iter_init (&iter, wording->attributes);
       g_hash_table_iter_next (&iter, NULL, &value);)
    count += operation->has_operands || !MLATTR_IS_ELEMENTS_ATTR (value);
  return count;
}

char *
mlattr_sides_find_contradiction (MlattrSides *self, MlattrPair pair, gboolean *is_whole)
{
  const MlattrOperationSummary *first = mlattr_get_operation_summary (self->a.program, pair.a);
  const MlattrOperationSummary *second = mlattr_get_operation_summary (self->b.program, pair.b);
  gboolean is_a_generic = mlattr_script_get_statement (self->a.script, pair.a)->is_generic;
  gboolean is_b_generic = mlattr_script_get_statement (self->b.script, pair.b)->is_generic;
  g_auto (MlattrWording) a = mlattr_script_read_wording (self->a.script, pair.a);
  g_auto (MlattrWording) b = mlattr_script_read_wording (self->b.script, pair.b);
  gpointer before = find_number (&a, is_a_generic), after = find_number (&b, is_b_generic);
  guint n_equal = 0;

  if (first->symbol != NULL && second->symbol != NULL)
    {
      if (!g_str_equal (first->symbol, second->symbol))
        return g_strdup_printf ("@%s became @%s", first->symbol, second->symbol);
      n_equal++;
    }

  if (before != NULL && after != NULL && !first->has_operands
      && are_equal (self, mlattr_attribute_get_value_type (before),
                    mlattr_attribute_get_value_type (after)))
    {
      if (!are_equal (self, before, after))
        return mlattr_describe_becoming (before, after);
      n_equal++;
    }

  char *detail =
      g_str_equal (first->name, second->name) ? compare_entries (self, &a, &b, &n_equal) : NULL;
  if (detail != NULL)
    return detail;

  *is_whole =
      n_equal >= MAX (count_telling_attributes (&a, first), count_telling_attributes (&b, second));

  /* VHLO as text has types and strings of its own. */
  const MlattrSide *generic = is_b_generic ? &self->b : &self->a;
  if (generic->has_vhlo && mlattr_source_is_text (generic->source))
    return NULL;

  /* A dialect's own function type holds the others as text. */
  if (g_str_equal (first->name, "llvm.func"))
    return NULL;

  gpointer lone = is_b_generic ? find_unmentioned (self, &a, &b) : find_unmentioned (self, &b, &a);
  g_autofree char *text = lone != NULL ? mlattr_describe (lone) : NULL;
  if (lone == NULL)
    return NULL;
  return g_strdup_printf (is_b_generic ? "it no longer has %s" : "it now has %s", text);
}
