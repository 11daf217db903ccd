// SPDX-License-Identifier: LGPL-2.1-or-later

File scratch;

File scratch_file (string name) {
    return scratch.get_child (name);
}

void remove_tree (File file) {
    try {
        if (file.query_file_type (NOFOLLOW_SYMLINKS) == DIRECTORY) {
            var folder = Dir.open (file.get_path ());
            for (var name = folder.read_name (); name != null; name = folder.read_name ()) {
                remove_tree (file.get_child (name));
            }
        }
        file.delete ();
    } catch (Error failure) {
        error ("%s", failure.message);
    }
}

File write_file (string name, uint8[] contents) throws Error {
    FileUtils.set_data (scratch_file (name).get_path (), contents);
    return scratch_file (name);
}

Bytes read_bytes (File file) throws Error {
    return Mlattr.read_file (file);
}

File copy_source (string path) throws Error {
    var source = File.new_for_path (Test.build_filename (DIST, path));
    return write_file (source.get_basename (), read_bytes (source).get_data ());
}

File copy_digits () throws Error {
    return copy_source ("../docs/examples/digits.mlirbc");
}

File copy_network () throws Error {
    return copy_source ("inspector/network.mlir");
}

File copy_kinds () throws Error {
    return copy_source ("inspector/kinds.mlir");
}

Mlattr.ElementsAttr parse (string text) throws Error {
    return (Mlattr.ElementsAttr) Mlattr.Attribute.parse (text);
}

File write_npy (string text) throws Error {
    var stream = new MemoryOutputStream.resizable ();
    parse (text).get_view ().write_npy (stream);
    stream.close ();
    return write_file ("array.npy", stream.steal_as_bytes ().get_data ());
}

Mlattr.ElementsAttr read_constant (File file, string name) throws Error {
    return new Mlattr.Document.from_file (file).lookup (name).get_value ();
}

void assert_holds (Mlattr.View view, Mlattr.ElementsAttr value) throws Error {
    assert_true (new Mlattr.DenseElementsAttr.from_view (view, null).equal (value));
}

const string NEW_BIAS = "dense<[0., 1., 2., 3., 4., 5., 6., 7., 8., 9.]> : tensor<10xf32>";

void assert_has_new_bias (File file) throws Error {
    assert_true (read_constant (file, "fc2.bias").equal (parse (NEW_BIAS)));
}

/** Opens the digits model and replaces its last bias, from doubles. */
Driver open_and_edit (File file) throws Error {
    var driver = new Driver (file);

    driver.select ("fc2.bias");
    driver.act ("replace", write_npy (NEW_BIAS.replace ("f32", "f64")));
    driver.expect ("• digits.mlirbc");
    driver.wait_until_idle ();
    return driver;
}

/** Opens a model of the one constant `w`, which has f32 elements. */
Driver open_floats (string shape, float[] elements) throws Error {
    var text = new StringBuilder ("#w = dense<\"0x");

    for (var i = 0; i < elements.length * sizeof (float); i++) {
        text.append_printf ("%02X", ((uint8*) elements)[i]);
    }
    text.append (@"\"> : tensor<$(shape)xf32>");

    var driver = new Driver (write_file ("floats.mlir", text.data));
    driver.select ("w");
    return driver;
}
