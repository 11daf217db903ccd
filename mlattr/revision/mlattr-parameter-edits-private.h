/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/source/mlattr-parameters-private.h>

/* Fails, saying what to do, if a constant has no data after @edit, which may be NULL. */
gboolean mlattr_source_check_has_data (MlattrSource *self,
                                       guint index,
                                       const MlattrEdit *edit,
                                       GError **error);

/* Decides which edited parameters keep their keys. */
void mlattr_revision_assign_parameter_keys (MlattrRevision *self);

/* Tells whether a constant is edited, and will be saved as a parameter. */
gboolean mlattr_revision_saves_parameter (MlattrRevision *self, guint index);

/* Prints the new reference of a parameter that does not keep its key. */
void mlattr_revision_print_parameter (MlattrRevision *self,
                                      guint index,
                                      gboolean with_type,
                                      MlattrPseudonyms *pseudonyms,
                                      MlattrPrinter *printer);
