/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/formats/text/mlattr-text-source-private.h>

/* Tells @pseudonyms of each string in the text and its role. If the text is one attribute, @role is
 * that of the attribute. Fails for a path without quotes. */
gboolean mlattr_text_source_note_strings (MlattrTextSource *self,
                                          MlattrStringRole role,
                                          MlattrPseudonyms *pseudonyms,
                                          GError **error);

/* This is called for each name and float that an anonymous file must spell as @text instead. */
typedef void (*MlattrReplaceTextFunc) (gpointer data, MlattrSpan span, const char *text);

void mlattr_text_source_anonymize (MlattrTextSource *self,
                                   MlattrPseudonyms *pseudonyms,
                                   MlattrReplaceTextFunc func,
                                   gpointer data);
