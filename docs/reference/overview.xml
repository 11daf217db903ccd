<?xml version="1.0"?>
<!DOCTYPE chapter PUBLIC "-//OASIS//DTD DocBook XML V4.3//EN"
  "http://www.oasis-open.org/docbook/xml/4.3/docbookx.dtd">
<chapter id="overview">
  <title>Overview</title>

  <para>
    mlattr has MLIR's builtin types and attributes, and reads and replaces the tensor constants in
    an MLIR file of any dialect. Include <filename>mlattr/mlattr.h</filename>, and build with
    <code>pkg-config --cflags --libs mlattr-1.0</code>. Python, JavaScript and Vala get the same API
    through GObject introspection. Each example is the body of a function that takes a
    <code>GError **error</code>, and returns %FALSE if it fails.
  </para>

  <simplesect>
    <title>Where to start</title>
    <itemizedlist>
      <listitem><para>
        To open a model, call mlattr_document_new_from_file(). A #MlattrDocument is a list of
        #MlattrConstant. mlattr_document_replace() changes one, and mlattr_document_save() writes
        the file again with every other byte kept.
      </para></listitem>
      <listitem><para>
        To read a tensor, get its #MlattrElementsAttr from mlattr_constant_get_value(), and a
        #MlattrView of that from mlattr_elements_attr_get_view(). Views slice and transpose without
        a copy.
      </para></listitem>
      <listitem><para>
        To make a #MlattrType or a #MlattrAttribute, call the constructor of its class, or
        mlattr_type_parse() or mlattr_attribute_parse().
      </para></listitem>
      <listitem><para>
        To work out a layout, call mlattr_memref_type_get_strided_layout() or
        mlattr_memref_type_subview().
      </para></listitem>
      <listitem><para>
        To write a new file, use a #MlattrBuilder and mlattr_operation_save().
      </para></listitem>
    </itemizedlist>
  </simplesect>

  <simplesect>
    <title>Values</title>
    <para>
      Types, attributes and affine expressions derive from #MlattrImmutable. They never change, any
      thread may use them, and mlattr_immutable_equal() compares them by structure. There is no
      context: data is freed with its last reference. %MLATTR_DYNAMIC stands for MLIR's
      <literal>?</literal> in sizes, strides and offsets.
    </para>
  </simplesect>

  <simplesect>
    <title>Tensor data</title>
    <para>
      Tensor data is a #GBytes, row-major and little-endian. An element takes whole bytes, as many
      as mlattr_type_get_element_size() says, and a splat is stored once. Data from a file may be
      misaligned: mlattr_view_copy() gives aligned data.
    </para>
    <para>
      No value changes silently. mlattr_view_convert() rounds floats to the nearest, and fails on an
      integer that does not fit, a fraction that would be cut or a float beyond the range.
    </para>
  </simplesect>

  <simplesect>
    <title>Errors</title>
    <para>
      Whatever a file or a script can get wrong, an index included, is a #GError that names the
      cause. Its domain is %MLATTR_DATA_ERROR, or %G_IO_ERROR for input and output. A %NULL or an
      object of the wrong class is a mistake in the program, and logs a critical.
    </para>
  </simplesect>
</chapter>
