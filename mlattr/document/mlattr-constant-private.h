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

/* Makes a constant that nobody holds stand for another, unless someone could tell. */
gboolean mlattr_constant_reuse (MlattrConstant *self, guint index);

/* The value of a constant, as edited. */
MlattrElementsAttr *mlattr_read_constant (MlattrJournal *journal, guint index, GError **error);

/* Emits `notify` for what an edit may change. */
void mlattr_constant_notify_edit (MlattrConstant *self);
