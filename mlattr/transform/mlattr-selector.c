/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-selector-private.h>

#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/text/mlattr-location-text-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>

typedef enum
{
  SELECTOR_RANGE,
  SELECTOR_SSA_NAME,
  SELECTOR_GLOB,
} SelectorKind;

typedef struct
{
  SelectorKind kind;
  const char *text;
  /* Only the ids from `first` to `last` are tried, so that a long list of ids takes little time. */
  guint64 first;
  guint64 last;
  GPatternSpec *glob;
  GHashTable *location_matches; /* by entry, because many operations share a location */
} Selector;

static void
selector_clear (Selector *self)
{
  g_clear_pointer (&self->glob, g_pattern_spec_free);
  g_clear_pointer (&self->location_matches, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Selector, selector_clear)

/* Returns the rest of the text after `op12`, or NULL if it starts otherwise. */
static const char *
parse_id (const char *text, guint64 *id)
{
  char *end;

  if (!g_str_has_prefix (text, "op") || !g_ascii_isdigit (text[2]))
    return NULL;
  *id = g_ascii_strtoull (text + 2, &end, 10);
  return end;
}

static Selector
parse_selector (const char *text)
{
  Selector self = { .kind = text[0] == '%' ? SELECTOR_SSA_NAME : SELECTOR_RANGE, .text = text };
  const char *rest = parse_id (text, &self.first);

  self.last = self.first;
  if (rest != NULL && g_str_has_prefix (rest, ".."))
    rest = parse_id (rest + 2, &self.last);
  if (rest != NULL && *rest == '\0')
    return self;

  self.first = 0;
  self.last = G_MAXUINT64;
  if (self.kind == SELECTOR_SSA_NAME)
    return self;

  g_autofree char *valid = g_utf8_make_valid (text, -1);
  self.kind = SELECTOR_GLOB;
  self.glob = g_pattern_spec_new (valid);
  self.location_matches = g_hash_table_new (NULL, NULL);
  return self;
}

static gboolean
defines_name (const MlattrProgram *program, guint operation, const char *name)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  if (!mlattr_program_is_from_file (program, operation) || !program->file->klass->is_text)
    return FALSE;

  for (guint i = 0; i < data->n_results; i++)
    if (mlattr_span_is (mlattr_text_file_get_value (mlattr_program_get_text_file (program),
                                                    data->first_result + i)
                            ->name,
                        name))
      return TRUE;
  return FALSE;
}

static gboolean
matches_location (Selector *self, const MlattrProgram *program, guint entry)
{
  gpointer matches;

  if (g_hash_table_lookup_extended (self->location_matches, GUINT_TO_POINTER (entry), NULL,
                                    &matches))
    return GPOINTER_TO_INT (matches);

  g_autoptr (GString) summary = g_string_new (NULL);
  g_autoptr (GString) escaped = g_string_new (NULL);
  mlattr_summarize_location (mlattr_program_read_location (program, entry), summary);
  mlattr_append_escaped (escaped, summary->str, summary->len);
  matches =
      GINT_TO_POINTER (escaped->len > 0 && g_pattern_spec_match_string (self->glob, escaped->str));
  g_hash_table_insert (self->location_matches, GUINT_TO_POINTER (entry), matches);
  return GPOINTER_TO_INT (matches);
}

static gboolean
selector_matches (Selector *self, const MlattrProgram *program, guint operation)
{
  if (self->kind == SELECTOR_RANGE)
    return TRUE;
  if (self->kind == SELECTOR_SSA_NAME)
    return defines_name (program, operation, self->text);
  return g_pattern_spec_match_string (self->glob, mlattr_program_get_name (program, operation))
         || g_pattern_spec_match_string (self->glob,
                                         mlattr_program_get_operator (program, operation))
         || matches_location (self, program,
                              mlattr_program_get_operation (program, operation)->location);
}

static gboolean
refuse_selector (const Selector *self,
                 const MlattrProgram *program,
                 const char *function,
                 GError **error)
{
  g_autofree char *quoted = mlattr_quote (self->text, -1);
  g_autofree char *scope = function != NULL ? mlattr_quote (function, -1) : NULL;
  gboolean has_names = program->file != NULL && program->file->klass->is_text;
  const char *hint = "";

  if (self->kind == SELECTOR_SSA_NAME && !has_names)
    hint = ": only text has names for values";
  else if (self->kind == SELECTOR_GLOB
           && !(self->text[0] == '*' && g_str_has_suffix (self->text, "*")))
    hint = "; to match a part of a name or location, put * around it";
  return mlattr_fail (error, NOT_FOUND, "no operation%s%s matches %s%s",
                      scope != NULL ? " in " : "", scope != NULL ? scope : "", quoted, hint);
}

static gboolean
is_function_named (const MlattrProgram *program, guint operation, const char *name)
{
  return mlattr_program_has_trait (program, operation, MLATTR_TRAIT_FUNCTION)
         && g_strcmp0 (mlattr_program_get_operation (program, operation)->symbol,
                       name + (name[0] == '@'))
                == 0;
}

/* The module that is implied around a text has no number, so it is left out. */
static GArray *
list_candidates (const MlattrProgram *program, const char *function, GError **error)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint));
  guint function_depth = MLATTR_NO_INDEX;

  for (MlattrWalk walk = mlattr_walk_new (program, program->root);
       mlattr_walk_next_operation (&walk);)
    {
      if (function != NULL && walk.depth <= function_depth)
        function_depth =
            is_function_named (program, walk.operation, function) ? walk.depth : MLATTR_NO_INDEX;
      if ((function == NULL || function_depth != MLATTR_NO_INDEX)
          && (walk.depth > 0 || mlattr_program_is_from_file (program, walk.operation)))
        g_array_append_val (ids, walk.operation);
    }
  if (function == NULL || ids->len > 0)
    return g_steal_pointer (&ids);

  g_autofree char *quoted = mlattr_quote (function, -1);
  return mlattr_fail_null (error, NOT_FOUND, "there is no function %s", quoted);
}

GArray *
mlattr_select_operations (const MlattrProgram *program,
                          const char *const *selectors,
                          const char *function,
                          GError **error)
{
  g_autoptr (GArray) candidates = list_candidates (program, function, error);

  if (candidates == NULL || selectors == NULL || *selectors == NULL)
    return g_steal_pointer (&candidates);

  guint *ids = (guint *) candidates->data, n_selected = 0;
  g_autofree guint8 *is_selected = g_malloc0 (program->operations->len);
  g_autofree guint8 *is_candidate = g_malloc0 (program->operations->len);
  for (guint i = 0; i < candidates->len; i++)
    is_candidate[ids[i]] = TRUE;

  for (; *selectors != NULL; selectors++)
    {
      g_auto (Selector) selector = parse_selector (*selectors);
      gboolean is_found = FALSE;

      for (guint64 id = selector.first; id <= selector.last && id < program->operations->len; id++)
        if (is_candidate[id] && selector_matches (&selector, program, id))
          is_selected[id] = is_found = TRUE;
      if (!is_found)
        {
          refuse_selector (&selector, program, function, error);
          return NULL;
        }
    }

  for (guint i = 0; i < candidates->len; i++)
    if (is_selected[ids[i]])
      ids[n_selected++] = ids[i];
  return g_array_set_size (g_steal_pointer (&candidates), n_selected);
}

guint
mlattr_get_enclosing_function (const MlattrProgram *program, guint operation)
{
  do
    operation = mlattr_program_get_parent (program, operation);
  while (operation != MLATTR_NO_INDEX
         && !mlattr_program_has_trait (program, operation, MLATTR_TRAIT_FUNCTION));
  return operation;
}
