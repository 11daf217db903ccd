/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-patch-program-private.h>

/* An alias is kept if its name occurs in text that is kept. That rule needs no knowledge of any
 * syntax. */

enum
{
  WAS_USED = 1 << 0,
  IS_KEPT = 1 << 1,
};

static const MlattrAliasText *
get_alias (const MlattrTextFile *file, guint index)
{
  return &g_array_index (file->aliases, MlattrAliasText, index);
}

guint
mlattr_text_file_find_alias (const MlattrTextFile *self, const char *at)
{
  guint low = 0, high = self->aliases->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (get_alias (self, middle)->extent.end <= at)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
mark_alias (MlattrAliasUsage *self, guint alias, guint8 flag)
{
  if (alias == self->file->aliases->len || (self->flags[alias] & flag))
    return;

  self->flags[alias] |= flag;
  g_array_append_val (self->pending, alias);
}

static void
mark_named (MlattrAliasUsage *self, MlattrSpan text, guint chunk, guint8 flag)
{
  GHashTable *aliases = ((const MlattrChunk *) self->file->outline->chunks->pdata[chunk])->aliases;
  MlattrLexer lexer = { .p = text.start, .end = text.end };

  while ((lexer.p = mlattr_find_any (lexer.p, lexer.end, "\"#!/")) < lexer.end)
    {
      if (*lexer.p == '"')
        lexer.p = mlattr_skip_string (lexer.p, lexer.end);
      else if (*lexer.p == '/')
        lexer.p = lexer.end - lexer.p > 1 && lexer.p[1] == '/'
                      ? mlattr_find_any (lexer.p, lexer.end, "\n")
                      : lexer.p + 1;
      else
        {
          MlattrSpan name = mlattr_lexer_read_name (&lexer);
          const char *definition = g_hash_table_lookup (aliases, &name);

          if (definition != NULL)
            mark_alias (self, mlattr_text_file_find_alias (self->file, definition - 1), flag);
        }
    }
}

static void
mark_pending (MlattrAliasUsage *self, guint8 flag)
{
  for (guint i = 0; i < self->pending->len; i++)
    {
      const MlattrAliasText *alias =
          get_alias (self->file, g_array_index (self->pending, guint, i));

      mark_named (self, (MlattrSpan){ alias->name.end, alias->extent.end }, alias->chunk, flag);
    }
  g_array_set_size (self->pending, 0);
}

static void
keep_unused (MlattrAliasUsage *self)
{
  const char *covered = NULL;

  for (guint i = 0; i < self->file->operations->len; i++)
    {
      const MlattrOperationText *operation = mlattr_text_file_get_operation (self->file, i);

      if (operation->start < covered)
        continue;
      mark_named (self, (MlattrSpan){ operation->start, operation->end }, operation->chunk,
                  WAS_USED);
      covered = operation->end;
    }
  mark_pending (self, WAS_USED);

  for (guint i = 0; i < self->file->aliases->len; i++)
    if (!(self->flags[i] & WAS_USED))
      mark_alias (self, i, IS_KEPT);
  mark_pending (self, IS_KEPT);
}

void
mlattr_alias_usage_init (MlattrAliasUsage *self, const MlattrTextFile *file, gboolean keeps_unused)
{
  *self = (MlattrAliasUsage){
    .file = file,
    .flags = g_malloc0 (file->aliases->len),
    .pending = g_array_new (FALSE, FALSE, sizeof (guint)),
  };
  if (keeps_unused && file->aliases->len > 0)
    keep_unused (self);
}

void
mlattr_alias_usage_clear (MlattrAliasUsage *self)
{
  g_clear_pointer (&self->flags, g_free);
  g_clear_pointer (&self->pending, g_array_unref);
}

void
mlattr_alias_usage_keep (MlattrAliasUsage *self, MlattrSpan text, guint chunk)
{
  if (self->file->aliases->len == 0)
    return;

  mark_named (self, text, chunk, IS_KEPT);
  mark_pending (self, IS_KEPT);
}

gboolean
mlattr_alias_usage_is_kept (const MlattrAliasUsage *self, guint alias)
{
  return (self->flags[alias] & IS_KEPT) != 0;
}
