/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-facts-private.h>

#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-memref-type.h>

#include <fnmatch.h>

/* In both tables a name is a glob, and the first row that matches counts. */

static const struct
{
  char name[28];
  MlattrFacts facts;
} operators[] = {
  { "*.load", MLATTR_FACT_ONLY_READS },
  { "*.print", MLATTR_FACT_ONLY_READS },
  { "*assert*", MLATTR_FACT_ONLY_READS },
  { "bufferization.to_tensor", MLATTR_FACT_ONLY_READS },
  { "check.*", MLATTR_FACT_ONLY_READS },
  { "hal.buffer_view.dim", MLATTR_FACT_ONLY_READS },
  { "hal.tensor.import", MLATTR_FACT_ONLY_READS },
  { "llvm.getelementptr", MLATTR_FACT_ONLY_READS },
  { "memref.*_shape", MLATTR_FACT_ONLY_READS },
  { "memref.*cast", MLATTR_FACT_ONLY_READS },
  { "memref.*view", MLATTR_FACT_ONLY_READS },
  { "memref.dim", MLATTR_FACT_ONLY_READS },
  { "memref.rank", MLATTR_FACT_ONLY_READS },
  { "torch.bind_symbolic_shape", MLATTR_FACT_ONLY_READS },
  { "torch.copy.to_vtensor", MLATTR_FACT_ONLY_READS },
  { "util.global.load.indirect", MLATTR_FACT_ONLY_READS },
  { "vector.transfer_read", MLATTR_FACT_ONLY_READS },

  { "ml_program.global_store*", MLATTR_FACT_WRITES },
  { "torch.aten._set_item.*", MLATTR_FACT_WRITES },
  { "torch.aten.add_.t", MLATTR_FACT_WRITES },
  { "torch.aten.append.*", MLATTR_FACT_WRITES },
  { "torch.aten.pop.*", MLATTR_FACT_WRITES },
  { "torch.prim.CallMethod", MLATTR_FACT_WRITES },

  { "flow.dispatch.workgroups", MLATTR_FACT_PURE_REGIONS },
  { "flow.executable", MLATTR_FACT_PURE_REGIONS },

  { "*hlo.infeed*", MLATTR_FACT_RANDOM },
  { "*hlo.recv*", MLATTR_FACT_RANDOM },
  { "*hlo.rng", MLATTR_FACT_RANDOM },
  { "onnx.Bernoulli", MLATTR_FACT_RANDOM },
  { "onnx.Multinomial", MLATTR_FACT_RANDOM },
  { "onnx.Random*", MLATTR_FACT_RANDOM },
  { "torch.aten.bernoulli*", MLATTR_FACT_RANDOM },
  { "torch.aten.exponential*", MLATTR_FACT_RANDOM },
  { "torch.aten.multinomial", MLATTR_FACT_RANDOM },
  { "torch.aten.normal*", MLATTR_FACT_RANDOM },
  { "torch.aten.rand*", MLATTR_FACT_RANDOM },
  { "torch.aten.uniform*", MLATTR_FACT_RANDOM },
  { "vhlo.rng_v?", MLATTR_FACT_RANDOM },
};

/* A dialect's type is looked up by its name, without its parameters. */
static const struct
{
  char name[20];
  MlattrValueKind kind;
} types[] = {
  { "torch.vtensor", MLATTR_VALUE_DATA },

  { "*.token*", MLATTR_VALUE_IMMUTABLE },     { "shape.*", MLATTR_VALUE_IMMUTABLE },
  { "torch.Device", MLATTR_VALUE_IMMUTABLE }, { "torch.bool", MLATTR_VALUE_IMMUTABLE },
  { "torch.float", MLATTR_VALUE_IMMUTABLE },  { "torch.int", MLATTR_VALUE_IMMUTABLE },
  { "torch.none", MLATTR_VALUE_IMMUTABLE },   { "torch.number", MLATTR_VALUE_IMMUTABLE },
  { "torch.str", MLATTR_VALUE_IMMUTABLE },

  { "*.array", MLATTR_VALUE_BUFFER },         { "*.buffer*", MLATTR_VALUE_BUFFER },
  { "*.lvalue", MLATTR_VALUE_BUFFER },        { "*.ptr", MLATTR_VALUE_BUFFER },
  { "*.ref", MLATTR_VALUE_BUFFER },           { "*.resource", MLATTR_VALUE_BUFFER },
  { "*memref*", MLATTR_VALUE_BUFFER },        { "torch.tensor", MLATTR_VALUE_BUFFER },
  { "util.list", MLATTR_VALUE_BUFFER },
};

static const char *const signature_attributes[] = {
  "iree.abi.model", "iree.abi.stub",     "iree.reflection", "input_names",
  "output_names",   "tf.entry_function", "tied_operands",
};

/* These attributes of an argument refer to a result by its position. */
static const char *const argument_attributes[] = { "iree.abi.output", "tf.aliasing_output" };

/* fnmatch() is used because the tables are searched often, and GPatternSpec would allocate each
 * time. */
static gboolean
matches (const char *glob, const char *name)
{
  return fnmatch (glob, name, 0) == 0;
}

MlattrFacts
mlattr_program_get_facts (const MlattrProgram *self, guint operation)
{
  const char *name = mlattr_program_get_operator (self, operation);

  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (matches (operators[i].name, name))
      return operators[i].facts;
  return 0;
}

MlattrValueKind
mlattr_classify_type (MlattrType *type)
{
  if (MLATTR_IS_MEMREF_TYPE (type) || MLATTR_IS_UNRANKED_MEMREF_TYPE (type))
    return MLATTR_VALUE_BUFFER;
  if (!MLATTR_IS_OPAQUE_TYPE (type))
    return type != NULL ? MLATTR_VALUE_DATA : MLATTR_VALUE_OTHER;
  if (mlattr_fields (type)->is_encoded)
    return MLATTR_VALUE_OTHER;

  gsize size;
  const char *body = g_bytes_get_data (mlattr_opaque_type_get_body ((gpointer) type), &size);
  g_autoptr (GString) name = g_string_new (mlattr_opaque_type_get_dialect ((gpointer) type));
  g_string_append_c (name, '.');
  for (gsize i = 0; i < size && (g_ascii_isalnum (body[i]) || body[i] == '_'); i++)
    g_string_append_c (name, body[i]);

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (matches (types[i].name, name->str))
      return types[i].kind;
  return MLATTR_VALUE_OTHER;
}

static MlattrDictionaryAttr *
remove_argument_attributes (MlattrDictionaryAttr *dictionary, GError **error)
{
  g_auto (MlattrEntries) entries = mlattr_entries_new ();

  mlattr_entries_add_all (&entries, dictionary);
  for (gsize i = 0; i < G_N_ELEMENTS (argument_attributes); i++)
    mlattr_entries_remove (&entries, argument_attributes[i]);
  return mlattr_entries_to_dictionary (&entries, error);
}

gboolean
mlattr_program_drop_signature_attributes (MlattrProgram *self, guint function, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (signature_attributes); i++)
    if (mlattr_program_find_attribute (self, function, signature_attributes[i]) != NULL
        && !mlattr_program_set_attribute (self, function, signature_attributes[i], NULL, error))
      return FALSE;

  gpointer old = mlattr_program_find_attribute (self, function, "arg_attrs");
  g_autoptr (GPtrArray) dictionaries = g_ptr_array_new_with_free_func (g_object_unref);
  if (!MLATTR_IS_ARRAY_ATTR (old))
    return TRUE;

  for (gsize i = 0; i < mlattr_fields (old)->n_parts; i++)
    {
      gpointer each = mlattr_part (old, i);

      each = MLATTR_IS_DICTIONARY_ATTR (each) ? remove_argument_attributes (each, error)
                                              : g_object_ref (each);
      if (each == NULL)
        return FALSE;
      g_ptr_array_add (dictionaries, each);
    }

  g_autoptr (MlattrArrayAttr) list =
      mlattr_array_attr_new ((MlattrAttribute **) dictionaries->pdata, dictionaries->len, error);
  return list != NULL
         && (mlattr_equal (list, old)
             || mlattr_program_set_attribute (self, function, "arg_attrs", list, error));
}
