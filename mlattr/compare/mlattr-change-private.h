/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/compare/mlattr-change.h>

struct _MlattrChange
{
  GObject parent_instance;

  MlattrChangeKind kind;
  char *subject;
  char *detail;
  MlattrConstant *before;
  MlattrConstant *after;
  int operation_id;
  guint64 n_different;
  double largest_error;
  double relative_error;
};

/* Takes ownership of @subject and @detail. */
MlattrChange *mlattr_change_new (MlattrChangeKind kind, char *subject, char *detail);
