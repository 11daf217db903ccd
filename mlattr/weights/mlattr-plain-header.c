/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-plain-header-private.h>

#define MOST_DIGITS 18 /* so many cannot overflow a gint64 */
#define QUOTED_METADATA_KEY "\"" MLATTR_METADATA_KEY "\""

typedef struct
{
  const char *p;
  const char *end;
  char dtype[16];
} Scanner;

static void
skip_spaces (Scanner *self)
{
  while (self->p < self->end && *self->p == ' ')
    self->p++;
}

static inline gboolean
accept (Scanner *self, const char *token)
{
  gsize length = strlen (token);

  skip_spaces (self);
  if ((gsize) (self->end - self->p) < length || memcmp (self->p, token, length) != 0)
    return FALSE;

  self->p += length;
  return TRUE;
}

/* Reads a string of printable ASCII without escapes. */
static gboolean
read_string (Scanner *self, const char **start, gsize *length)
{
  if (!accept (self, "\""))
    return FALSE;

  const char *p = *start = self->p;
  while (p < self->end && g_ascii_isprint (*p) && *p != '"' && *p != '\\')
    p++;
  if (p == self->end || *p != '"')
    return FALSE;

  *length = p - *start;
  self->p = p + 1;
  return TRUE;
}

static gboolean
read_size (Scanner *self, gint64 *size)
{
  skip_spaces (self);

  const char *start = self->p;
  for (*size = 0; self->p < self->end && g_ascii_isdigit (*self->p); self->p++)
    {
      if (self->p - start == MOST_DIGITS || (self->p > start && *start == '0'))
        return FALSE;
      *size = *size * 10 + (*self->p - '0');
    }
  return self->p > start;
}

static gboolean
read_sizes (Scanner *self, gint64 *sizes, gsize most, gsize *count)
{
  if (!accept (self, ":") || !accept (self, "["))
    return FALSE;

  for (*count = 0; !accept (self, "]"); ++*count)
    if (*count == most || (*count > 0 && !accept (self, ",")) || !read_size (self, &sizes[*count]))
      return FALSE;
  return TRUE;
}

static gboolean
read_dtype (Scanner *self)
{
  const char *dtype;
  gsize length;

  if (!accept (self, ":") || !read_string (self, &dtype, &length) || length >= sizeof self->dtype)
    return FALSE;

  memcpy (self->dtype, dtype, length);
  self->dtype[length] = '\0';
  return TRUE;
}

static gboolean
read_entry (Scanner *self, MlattrHeaderEntry *entry)
{
  if (!accept (self, "{") || !accept (self, "\"dtype\"") || !read_dtype (self))
    return FALSE;
  if (!accept (self, ",") || !accept (self, "\"shape\"")
      || !read_sizes (self, entry->shape, G_N_ELEMENTS (entry->shape), &entry->rank))
    return FALSE;
  if (!accept (self, ",") || !accept (self, "\"data_offsets\"")
      || !read_sizes (self, entry->offsets, G_N_ELEMENTS (entry->offsets), &entry->n_offsets))
    return FALSE;
  return accept (self, "}");
}

static gboolean
read_metadata (Scanner *self, MlattrWeights *weights)
{
  json_error_t stop;

  if (!accept (self, ":"))
    return FALSE;

  g_autoptr (json_t) metadata = json_loadb (self->p, self->end - self->p,
                                            JSON_REJECT_DUPLICATES | JSON_DISABLE_EOF_CHECK, &stop);
  if (metadata == NULL)
    return FALSE;

  mlattr_weights_read_metadata (weights, metadata);
  self->p += stop.position;
  return accept (self, ",");
}

gboolean
mlattr_scan_plain_header (const char *text,
                          gsize length,
                          MlattrWeights *weights,
                          MlattrHeaderFunc visit,
                          gpointer data)
{
  Scanner self = { .p = text, .end = text + length };
  MlattrHeaderEntry entry = { .dtype = self.dtype };

  if (!accept (&self, "{"))
    return FALSE;
  if (accept (&self, QUOTED_METADATA_KEY) && !read_metadata (&self, weights))
    return FALSE;

  do
    {
      if (accept (&self, QUOTED_METADATA_KEY)
          || !read_string (&self, &entry.name, &entry.name_length))
        return FALSE;
      if (!accept (&self, ":") || !read_entry (&self, &entry) || !visit (&entry, data))
        return FALSE;
    }
  while (accept (&self, ","));

  if (!accept (&self, "}"))
    return FALSE;

  skip_spaces (&self);
  return self.p == self.end;
}
