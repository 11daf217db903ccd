/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#define MLATTR_INSIDE

#include <mlattr/mlattr-enums.h>
#include <mlattr/mlattr-version.h>

#include <mlattr/base/mlattr-error.h>
#include <mlattr/base/mlattr-file.h>
#include <mlattr/base/mlattr-lease.h>
#include <mlattr/base/mlattr-limits.h>
#include <mlattr/base/mlattr-macros.h>
#include <mlattr/base/mlattr-path.h>
#include <mlattr/base/mlattr-progress.h>
#include <mlattr/base/mlattr-save-stream.h>

#include <mlattr/numeric/mlattr-float-format.h>

#include <mlattr/values/affine/mlattr-affine-algebra.h>
#include <mlattr/values/affine/mlattr-affine-expr.h>
#include <mlattr/values/attributes/mlattr-attribute.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-dense-array-attr.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/attributes/mlattr-elements-attr.h>
#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/attributes/mlattr-location.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/attributes/mlattr-sparse-attr.h>
#include <mlattr/values/attributes/mlattr-string-attrs.h>
#include <mlattr/values/mlattr-element-text.h>
#include <mlattr/values/mlattr-immutable.h>
#include <mlattr/values/mlattr-layout.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/mlattr-subview.h>
#include <mlattr/values/mlattr-view-data.h>
#include <mlattr/values/mlattr-view-quantize.h>
#include <mlattr/values/mlattr-view.h>
#include <mlattr/values/types/mlattr-list-types.h>
#include <mlattr/values/types/mlattr-memref-type.h>
#include <mlattr/values/types/mlattr-quantized-type.h>
#include <mlattr/values/types/mlattr-scalar-types.h>
#include <mlattr/values/types/mlattr-shaped-type.h>
#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-type.h>

#include <mlattr/analysis/mlattr-difference.h>
#include <mlattr/analysis/mlattr-distribution.h>
#include <mlattr/analysis/mlattr-overview.h>
#include <mlattr/analysis/mlattr-sheet.h>
#include <mlattr/analysis/mlattr-statistics.h>
#include <mlattr/analysis/mlattr-subtract.h>

#include <mlattr/ir/mlattr-block.h>
#include <mlattr/ir/mlattr-builder.h>
#include <mlattr/ir/mlattr-layouts.h>
#include <mlattr/ir/mlattr-operation-edit.h>
#include <mlattr/ir/mlattr-operation.h>

#include <mlattr/text/mlattr-operation-text.h>
#include <mlattr/text/mlattr-text.h>

#include <mlattr/bytecode/mlattr-bytecode.h>

#include <mlattr/weights/mlattr-name-map.h>
#include <mlattr/weights/mlattr-npy.h>
#include <mlattr/weights/mlattr-weights.h>

#include <mlattr/source/mlattr-storage.h>

#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/document/mlattr-constant-quantization.h>
#include <mlattr/document/mlattr-constant.h>
#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/document/mlattr-document-parameters.h>
#include <mlattr/document/mlattr-document-print.h>
#include <mlattr/document/mlattr-document.h>
#include <mlattr/document/mlattr-info.h>
#include <mlattr/document/mlattr-layer.h>
#include <mlattr/document/mlattr-program-text.h>

#include <mlattr/edit/mlattr-batch.h>
#include <mlattr/edit/mlattr-document-edit.h>

#include <mlattr/transfer/mlattr-document-weights.h>
#include <mlattr/transfer/mlattr-extraction.h>
#include <mlattr/transfer/mlattr-flaws.h>
#include <mlattr/transfer/mlattr-save-weights.h>

#include <mlattr/compare/mlattr-change.h>
#include <mlattr/compare/mlattr-comparison.h>

#include <mlattr/transform/mlattr-cut.h>
#include <mlattr/transform/mlattr-expose.h>
#include <mlattr/transform/mlattr-freeze.h>
#include <mlattr/transform/mlattr-lift.h>
#include <mlattr/transform/mlattr-listing.h>
#include <mlattr/transform/mlattr-reduce.h>

#undef MLATTR_INSIDE
