/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The binary wheel has PyGObject as mlattr._gi, but compiled code asks for it as gi. bundle.py
 * makes the wheel's extension modules call this function in place of Python's. */

#include <stdio.h>
#include <string.h>

void *PyImport_ImportModule (const char *name);

void *
private_PyImport_ImportModule (const char *name)
{
  char moved[256];

  if (strcmp (name, "gi") != 0 && strncmp (name, "gi.", 3) != 0)
    return PyImport_ImportModule (name);

  snprintf (moved, sizeof moved, "mlattr._%s", name);
  return PyImport_ImportModule (moved);
}
