/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/source/mlattr-parameters-private.h>

/* Fails, saying what to do, if a constant as @edit leaves it has no data. @edit may be NULL. */
gboolean mlattr_source_check_has_data (MlattrSource *self,
                                       guint index,
                                       const MlattrEdit *edit,
                                       GError **error);

/* Decides which edited parameters keep their keys. */
void mlattr_revision_settle_parameters (MlattrRevision *self);

/* Whether an edited constant is saved as a reference. */
gboolean mlattr_revision_saves_parameter (MlattrRevision *self, guint index);

/* Writes the reference of one that does not keep its key. */
void mlattr_revision_print_parameter (MlattrRevision *self,
                                      guint index,
                                      gboolean with_type,
                                      MlattrPseudonyms *pseudonyms,
                                      MlattrPrinter *printer);
