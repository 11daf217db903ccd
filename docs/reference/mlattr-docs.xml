<?xml version="1.0"?>
<!DOCTYPE book PUBLIC "-//OASIS//DTD DocBook XML V4.3//EN"
  "http://www.oasis-open.org/docbook/xml/4.3/docbookx.dtd" [
  <!ENTITY % local.common.attrib "xmlns:xi CDATA #FIXED 'http://www.w3.org/2003/XInclude'">
]>
<book id="index">
  <bookinfo>
    <title>mlattr Reference Manual</title>
    <releaseinfo>MLIR types, attributes and model weights without LLVM</releaseinfo>
  </bookinfo>

  <xi:include href="xml/overview.xml"/>

  <chapter id="hierarchy">
    <title>Class hierarchy</title>
    <xi:include href="xml/tree_index.sgml"/>
  </chapter>

  <chapter id="types">
    <title>Types</title>
    <xi:include href="xml/mlattr-type.xml"/>
    <xi:include href="xml/mlattr-scalar-types.xml"/>
    <xi:include href="xml/mlattr-list-types.xml"/>
    <xi:include href="xml/mlattr-quantized-type.xml"/>
    <xi:include href="xml/mlattr-shaped-type.xml"/>
    <xi:include href="xml/mlattr-tensor-types.xml"/>
    <xi:include href="xml/mlattr-memref-type.xml"/>
    <xi:include href="xml/mlattr-float-format.xml"/>
  </chapter>

  <chapter id="layouts">
    <title>Layouts</title>
    <xi:include href="xml/mlattr-layout.xml"/>
    <xi:include href="xml/mlattr-subview.xml"/>
    <xi:include href="xml/mlattr-layout-attrs.xml"/>
    <xi:include href="xml/mlattr-affine-expr.xml"/>
    <xi:include href="xml/mlattr-affine-algebra.xml"/>
  </chapter>

  <chapter id="attributes">
    <title>Attributes</title>
    <xi:include href="xml/mlattr-attribute.xml"/>
    <xi:include href="xml/mlattr-number-attrs.xml"/>
    <xi:include href="xml/mlattr-string-attrs.xml"/>
    <xi:include href="xml/mlattr-simple-attrs.xml"/>
    <xi:include href="xml/mlattr-container-attrs.xml"/>
    <xi:include href="xml/mlattr-dense-array-attr.xml"/>
    <xi:include href="xml/mlattr-location.xml"/>
    <xi:include href="xml/mlattr-opaque.xml"/>
  </chapter>

  <chapter id="tensor-data">
    <title>Tensor data</title>
    <xi:include href="xml/mlattr-elements-attr.xml"/>
    <xi:include href="xml/mlattr-dense-attrs.xml"/>
    <xi:include href="xml/mlattr-sparse-attr.xml"/>
    <xi:include href="xml/mlattr-view.xml"/>
    <xi:include href="xml/mlattr-view-data.xml"/>
    <xi:include href="xml/mlattr-view-quantize.xml"/>
    <xi:include href="xml/mlattr-statistics.xml"/>
    <xi:include href="xml/mlattr-distribution.xml"/>
    <xi:include href="xml/mlattr-sheet.xml"/>
    <xi:include href="xml/mlattr-subtract.xml"/>
    <xi:include href="xml/mlattr-difference.xml"/>
    <xi:include href="xml/mlattr-overview.xml"/>
    <xi:include href="xml/mlattr-element-text.xml"/>
  </chapter>

  <chapter id="documents">
    <title>Documents</title>
    <xi:include href="xml/mlattr-document.xml"/>
    <xi:include href="xml/mlattr-constant.xml"/>
    <xi:include href="xml/mlattr-storage.xml"/>
    <xi:include href="xml/mlattr-flaws.xml"/>
    <xi:include href="xml/mlattr-layer.xml"/>
    <xi:include href="xml/mlattr-program-text.xml"/>
    <xi:include href="xml/mlattr-constant-context.xml"/>
    <xi:include href="xml/mlattr-constant-quantization.xml"/>
    <xi:include href="xml/mlattr-document-io.xml"/>
    <xi:include href="xml/mlattr-document-print.xml"/>
    <xi:include href="xml/mlattr-info.xml"/>
    <xi:include href="xml/mlattr-listing.xml"/>
    <xi:include href="xml/mlattr-cut.xml"/>
    <xi:include href="xml/mlattr-reduce.xml"/>
    <xi:include href="xml/mlattr-expose.xml"/>
    <xi:include href="xml/mlattr-lift.xml"/>
    <xi:include href="xml/mlattr-freeze.xml"/>
    <xi:include href="xml/mlattr-comparison.xml"/>
    <xi:include href="xml/mlattr-change.xml"/>
    <xi:include href="xml/mlattr-document-edit.xml"/>
    <xi:include href="xml/mlattr-batch.xml"/>
    <xi:include href="xml/mlattr-document-weights.xml"/>
    <xi:include href="xml/mlattr-extraction.xml"/>
    <xi:include href="xml/mlattr-save-weights.xml"/>
    <xi:include href="xml/mlattr-weights.xml"/>
    <xi:include href="xml/mlattr-name-map.xml"/>
    <xi:include href="xml/mlattr-document-parameters.xml"/>
    <xi:include href="xml/mlattr-npy.xml"/>
  </chapter>

  <chapter id="operations">
    <title>Operations</title>
    <xi:include href="xml/mlattr-operation.xml"/>
    <xi:include href="xml/mlattr-block.xml"/>
    <xi:include href="xml/mlattr-operation-edit.xml"/>
    <xi:include href="xml/mlattr-builder.xml"/>
    <xi:include href="xml/mlattr-layouts.xml"/>
  </chapter>

  <chapter id="text-and-bytecode">
    <title>Text and bytecode</title>
    <xi:include href="xml/mlattr-text.xml"/>
    <xi:include href="xml/mlattr-operation-text.xml"/>
    <xi:include href="xml/mlattr-bytecode.xml"/>
  </chapter>

  <chapter id="foundations">
    <title>Foundations</title>
    <xi:include href="xml/mlattr-immutable.xml"/>
    <xi:include href="xml/mlattr-error.xml"/>
    <xi:include href="xml/mlattr-limits.xml"/>
    <xi:include href="xml/mlattr-progress.xml"/>
    <xi:include href="xml/mlattr-file.xml"/>
    <xi:include href="xml/mlattr-path.xml"/>
    <xi:include href="xml/mlattr-lease.xml"/>
    <xi:include href="xml/mlattr-save-stream.xml"/>
    <xi:include href="xml/mlattr-version.xml"/>
  </chapter>

  <!-- gtk-doc writes no page for an index that has a role, though it links to one. -->
  <index id="api-index-full">
    <title>Index</title>
    <xi:include href="xml/api-index-full.xml"/>
  </index>

  <index id="api-index-0-2">
    <title>New in 0.2</title>
    <xi:include href="xml/api-index-0.2.xml"/>
  </index>

  <index id="api-index-0-3">
    <title>New in 0.3</title>
    <xi:include href="xml/api-index-0.3.xml"/>
  </index>

  <index id="api-index-deprecated">
    <title>Deprecated symbols</title>
    <xi:include href="xml/api-index-deprecated.xml"/>
  </index>

  <xi:include href="xml/annotation-glossary.xml"/>
</book>
