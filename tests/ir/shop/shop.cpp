// Makes shop.td a plugin for mlir-opt.
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

#include "dialect-decls.inc"
#include "dialect-defs.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"

void shop::Shop::initialize() { addOperations<WeightsOp, SplitOp, TuneOp, EndOp>(); }

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "shop", "1",
          [](mlir::DialectRegistry *registry) { registry->insert<shop::Shop>(); }};
}
