/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/formats/text/mlattr-text-source-private.h>

/* Notes the strings of a text that is an attribute or a type. Fails for a path without quotes. */
gboolean mlattr_text_source_note_strings (MlattrTextSource *self,
                                          MlattrStringRole role,
                                          MlattrPseudonyms *pseudonyms,
                                          GError **error);

/* This is told of each name and float that an anonymous text spells otherwise. */
typedef void (*MlattrRespellFunc) (gpointer data, MlattrSpan span, const char *text);

void mlattr_text_source_respell (MlattrTextSource *self,
                                 MlattrPseudonyms *pseudonyms,
                                 MlattrRespellFunc func,
                                 gpointer data);
