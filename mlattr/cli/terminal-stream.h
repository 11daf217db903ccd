/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>

/* Passes text on to a terminal, with its control characters spelled as in `\1B`. */
GOutputStream *terminal_stream_new (GOutputStream *terminal);
