/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-private.h>

#include <mlattr/values/mlattr-immutable-private.h>

#include <xxhash.h>

/* Saving may reorder constants, so their hashes are added up. It may also keep a replaced entry as
 * a constant without an owner, so those count only in a file that has no others. */
char *
mlattr_document_dup_fingerprint (MlattrDocument *self)
{
  guint64 sums[2] = { 0, 0 };

  for (guint i = 0; i < self->source->sites->len; i++)
    {
      const MlattrSite *site = mlattr_source_get_site (self->source, i);
      g_autofree char *name = mlattr_names_dup (&self->names, i),
                      *type = site->type != NULL ? mlattr_describe (site->type) : g_strdup ("");

      sums[site->is_unowned] +=
          XXH3_64bits_withSeed (type, strlen (type), XXH3_64bits (name, strlen (name)));
    }
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x", sums[0] != 0 ? sums[0] : sums[1]);
}
