/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-release-1-private.h>

#include <mlattr/values/mlattr-immutable-private.h>

#include <xxhash.h>

/* Version 0.1 saw a tensor only if it was a whole attribute, and knew the properties of few
 * operations. It made one constant of each resource, and of each entry whose owner it missed. */

MlattrRelease1Constant *
mlattr_release_1_get_constant (MlattrRelease1 *self, guint number)
{
  return &g_array_index (self->constants, MlattrRelease1Constant, number - 1);
}

void
mlattr_release_1_set_number (MlattrRelease1 *self, guint record, guint number)
{
  if (self->numbers[record] == 0)
    self->numbers[record] = number;
}

guint
mlattr_release_1_add_constant (MlattrRelease1 *self, MlattrRelease1Constant constant)
{
  g_array_append_val (self->constants, constant);
  mlattr_release_1_set_number (self, constant.record, self->constants->len);
  return self->constants->len;
}

/* Version 0.1 gave out the chosen names first, so a generated name got the suffix in a conflict. */
static void
name_constants (MlattrRelease1 *self, gboolean are_generated)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint i = 0; i < self->constants->len; i++)
    {
      MlattrRelease1Constant *constant = mlattr_release_1_get_constant (self, i + 1);

      if ((constant->chosen.origin == MLATTR_NAMED_BY_NOTHING) != are_generated)
        continue;

      if (are_generated)
        g_string_printf (name, "const_%u", constant->ordinal);
      else
        mlattr_format_chosen_name (name, &constant->chosen);
      mlattr_name_table_make_unique (&self->names, NULL, name);
      constant->name = mlattr_name_table_add (&self->names, name->str, i);
    }
}

MlattrRelease1 *
mlattr_release_1_new (MlattrSource *source)
{
  MlattrRelease1 *self = g_new0 (MlattrRelease1, 1);

  self->source = source;
  self->constants = g_array_new (FALSE, FALSE, sizeof (MlattrRelease1Constant));
  self->numbers = g_new0 (guint, source->records->len);
  self->reached_all_users = g_malloc0 (source->records->len);
  mlattr_name_table_init (&self->names);

  if (source->klass->list_release_1 != NULL)
    source->klass->list_release_1 (source, self);

  name_constants (self, FALSE);
  name_constants (self, TRUE);
  return self;
}

void
mlattr_release_1_free (MlattrRelease1 *self)
{
  mlattr_name_table_clear (&self->names);
  g_array_unref (self->constants);
  g_free (self->numbers);
  g_free (self->reached_all_users);
  g_free (self);
}

const char *
mlattr_release_1_get_name_from (MlattrRelease1 *self, guint record, const char *chosen)
{
  g_autoptr (GString) stem = g_string_new (NULL);

  if (self->numbers[record] == 0)
    return NULL;

  const MlattrRelease1Constant *constant =
      mlattr_release_1_get_constant (self, self->numbers[record]);
  mlattr_format_chosen_name (stem, &constant->chosen);
  return constant->record == record && g_str_equal (stem->str, chosen) ? constant->name : NULL;
}

const char *
mlattr_release_1_get_tensor_name (MlattrRelease1 *self, guint record)
{
  return self->numbers[record] != 0
             ? mlattr_release_1_get_constant (self, self->numbers[record])->name
             : NULL;
}

/* The fingerprint is a sum of hashes of names and types. Constants without an owner count only if
 * there are no others. */
char *
mlattr_release_1_dup_fingerprint (MlattrRelease1 *self)
{
  guint64 sums[2] = { 0, 0 };

  for (guint i = 0; i < self->constants->len; i++)
    {
      const MlattrRelease1Constant *constant = mlattr_release_1_get_constant (self, i + 1);
      MlattrShapedType *type = mlattr_source_get_record (self->source, constant->record)->type;
      g_autofree char *text =
          type != NULL && constant->has_type ? mlattr_describe (type) : g_strdup ("");
      guint64 seed = XXH3_64bits (constant->name, strlen (constant->name));

      sums[constant->is_unowned] += XXH3_64bits_withSeed (text, strlen (text), seed);
    }
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x", sums[0] != 0 ? sums[0] : sums[1]);
}
