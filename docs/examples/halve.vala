// SPDX-License-Identifier: LGPL-2.1-or-later
// Prints a slice of a weight, halves the weight and saves the model.
//
// usage: valac --pkg mlattr-1.0 halve.vala && ./halve digits.mlirbc halved.mlirbc

void halve (File input, File output) throws Error {
    var model = new Mlattr.Document.from_file (input, null);
    foreach (var constant in model) {
        print (@"$(constant.get_name ()): $(constant.get_value_type ())\n");
    }

    var weight = model.lookup ("fc2.weight").get_value ();
    var view = weight.get_view ();
    var slice = view.subview ({ 1, 0 }, { 1, 3 }, { 1, 2 });
    print ("%.4f %.4f %.4f\n", slice.get_double (0), slice.get_double (1), slice.get_double (2));

    var halved = new float[view.get_n_elements ()];
    for (var i = 0; i < halved.length; i++) {
        halved[i] = (float) view.get_double (i) * 0.5f;
    }
    var data = new Bytes ((uint8[]) halved);
    model.replace ("fc2.weight", new Mlattr.DenseElementsAttr (weight.get_shaped_type (), data));
    model.save (output, null);
}

int main (string[] args) {
    if (args.length != 3) {
        printerr ("usage: halve INPUT OUTPUT\n");
        return 2;
    }

    try {
        halve (File.new_for_path (args[1]), File.new_for_path (args[2]));
        return 0;
    } catch (Error error) {
        printerr ("%s\n", error.message);
        return 1;
    }
}
