/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

/* Fails if writing these constants to @filename would take the place of this model's weights with
 * fewer of them, or with what is left after a strip. Any other file may be overwritten. */
gboolean mlattr_document_check_overwrite (MlattrDocument *self,
                                          const char *const *names,
                                          const char *filename,
                                          GError **error);
