/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>
#include <mlir-c/Dialect/Arith.h>
#include <mlir-c/Dialect/Func.h>
#include <mlir-c/Dialect/MemRef.h>
#include <mlir-c/IR.h>

/* MLIR's side of the benchmarks, through its C API. Python calls these with ctypes. */

MlirContext peer_new_context (void);
MlirOperation peer_load (MlirContext context, const char *path);
MlirAttribute peer_get_global (MlirOperation module, const char *name);
void peer_set_global (MlirOperation module, const char *name, const void *data, size_t size);
int peer_count_constants (MlirOperation module);
void peer_print (MlirAttribute attribute, const char *path);
void peer_save (MlirOperation module, const char *path);
void peer_make_types (MlirContext context, int count);

MlirContext
peer_new_context (void)
{
  MlirContext context = mlirContextCreate ();

  mlirDialectHandleLoadDialect (mlirGetDialectHandle__arith__ (), context);
  mlirDialectHandleLoadDialect (mlirGetDialectHandle__func__ (), context);
  mlirDialectHandleLoadDialect (mlirGetDialectHandle__memref__ (), context);
  return context;
}

MlirOperation
peer_load (MlirContext context, const char *path)
{
  return mlirModuleGetOperation (
      mlirModuleCreateParseFromFile (context, mlirStringRefCreateFromCString (path)));
}

static MlirOperation
find_symbol (MlirOperation module, const char *name)
{
  MlirSymbolTable table = mlirSymbolTableCreate (module);
  MlirOperation symbol = mlirSymbolTableLookup (table, mlirStringRefCreateFromCString (name));

  mlirSymbolTableDestroy (table);
  return symbol;
}

MlirAttribute
peer_get_global (MlirOperation module, const char *name)
{
  return mlirOperationGetAttributeByName (find_symbol (module, name),
                                          mlirStringRefCreateFromCString ("initial_value"));
}

void
peer_set_global (MlirOperation module, const char *name, const void *data, size_t size)
{
  MlirType type = mlirAttributeGetType (peer_get_global (module, name));

  mlirOperationSetAttributeByName (find_symbol (module, name),
                                   mlirStringRefCreateFromCString ("initial_value"),
                                   mlirDenseElementsAttrRawBufferGet (type, size, data));
}

static MlirWalkResult
count_constant (MlirOperation operation, void *count)
{
  *(int *) count += !mlirAttributeIsNull (
      mlirOperationGetAttributeByName (operation, mlirStringRefCreateFromCString ("value")));
  return MlirWalkResultAdvance;
}

int
peer_count_constants (MlirOperation module)
{
  int count = 0;

  mlirOperationWalk (module, count_constant, &count, MlirWalkPreOrder);
  return count;
}

void
peer_make_types (MlirContext context, int count)
{
  MlirType f32 = mlirF32TypeGet (context);

  for (int i = 0; i < count; i++)
    mlirRankedTensorTypeGet (2, (int64_t[]){ 2, 3 }, f32, mlirAttributeGetNull ());
}

static void
write_piece (MlirStringRef piece, void *file)
{
  fwrite (piece.data, 1, piece.length, file);
}

void
peer_print (MlirAttribute attribute, const char *path)
{
  FILE *file = fopen (path, "w");

  mlirAttributePrint (attribute, write_piece, file);
  fclose (file);
}

void
peer_save (MlirOperation module, const char *path)
{
  FILE *file = fopen (path, "w");

  mlirOperationWriteBytecode (module, write_piece, file);
  fclose (file);
}
