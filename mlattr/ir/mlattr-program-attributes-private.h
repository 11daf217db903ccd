/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>
#include <mlattr/values/types/mlattr-list-types.h>

/* These read what the attributes of an operation say. */

/* Merges properties and attributes, either of which may be NULL, into one dictionary. Fails if they
 * share a name. */
MlattrDictionaryAttr *mlattr_merge_attributes (MlattrAttribute *properties,
                                               MlattrDictionaryAttr *attributes,
                                               GError **error);

/* Finds @name among the attributes or the properties, or gives NULL. */
MlattrAttribute *mlattr_find_attribute (MlattrAttribute *properties,
                                        MlattrDictionaryAttr *attributes,
                                        const char *name);

/* Fails, naming the operation, if some of its attributes cannot be read. */
gboolean mlattr_program_check_readable (const MlattrProgram *self, guint operation, GError **error);

/* Gives the properties and the attributes, which the program owns and which may be NULL. They are
 * incomplete if the operation is opaque. */
gboolean mlattr_program_read_attributes (const MlattrProgram *self,
                                         guint operation,
                                         MlattrAttribute **properties,
                                         MlattrDictionaryAttr **attributes,
                                         GError **error);

/* Gives a new reference to all attributes, or fails. */
MlattrDictionaryAttr *
mlattr_program_dup_attributes (const MlattrProgram *self, guint operation, GError **error);

/* Finds an attribute or a property, or gives NULL if there is none that can be read. This decodes
 * the operation's tensors. */
gpointer
mlattr_program_find_attribute (const MlattrProgram *self, guint operation, const char *name);

/* Gives the name that a person reads or selects: `onnx.MatMul` for `torch.operator "onnx.MatMul"`,
 * and otherwise the operation's name. It needs no escaping, and the program owns it. */
const char *mlattr_program_get_operator (const MlattrProgram *self, guint operation);

/* Gives NULL unless the operation is a function whose builtin type can be read. */
MlattrFunctionType *mlattr_program_get_function_type (const MlattrProgram *self, guint operation);

/* Sets the operation's `symbol` from its attribute `sym_name`. */
void mlattr_program_update_symbol (MlattrProgram *self, guint operation);

/* Appends the escaped name of each symbol that the operation itself may name, as a new string. Of a
 * nested reference, each part counts. */
void
mlattr_program_list_symbol_uses (const MlattrProgram *self, guint operation, GPtrArray *symbols);

/* Appends the symbols that one attribute names. The attribute may be NULL. */
void mlattr_attribute_list_symbols (MlattrAttribute *self, GPtrArray *symbols);

/* Returns FALSE if the operation certainly names no symbol. This is quick, since it decodes
 * nothing. */
gboolean mlattr_program_may_name_symbols (const MlattrProgram *self, guint operation);
