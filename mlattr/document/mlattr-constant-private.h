/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-constant.h>
#include <mlattr/revision/mlattr-journal-private.h>

struct _MlattrConstant
{
  GObject parent_instance;
  MlattrJournal *journal; /* NULL if a script made the constant without a document */
  guint index;
  char *name; /* made on first need */
};

MlattrConstant *mlattr_constant_new (MlattrJournal *journal, guint index);

/* Turns a constant that no caller holds into the one at @index. Returns FALSE if a caller could
 * notice, as through a signal handler. */
gboolean mlattr_constant_reuse (MlattrConstant *self, guint index);

/* Returns the value of a constant, with its latest edit. */
MlattrElementsAttr *mlattr_read_constant (MlattrJournal *journal, guint index, GError **error);

/* Emits `notify` for what an edit may change. */
void mlattr_constant_notify_edit (MlattrConstant *self);
