/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The binary wheel is built against glibc 2.17 on x86-64, which has no names for these features of
 * Linux. Each file of that build includes this header first. */

#pragma once

#define O_TMPFILE 020200000
#define gettid() ((int) syscall (186))
#define copy_file_range(...) syscall (326, __VA_ARGS__)
