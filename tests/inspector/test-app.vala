// SPDX-License-Identifier: LGPL-2.1-or-later

using Inspector;

const uint32 NAN_GREEN = 0x33d17a;
const uint32 INFINITY_YELLOW = 0xf6d32d;

File scratch;

File scratch_file (string name) {
    return scratch.get_child (name);
}

void remove_scratch () throws Error {
    var folder = Dir.open (scratch.get_path ());
    for (var name = folder.read_name (); name != null; name = folder.read_name ()) {
        scratch_file (name).delete ();
    }
    scratch.delete ();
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

void test_browse () throws Error {
    var file = copy_digits ();
    var driver = new Driver (file);

    driver.expect ("Bytecode · 4 constants");
    driver.expect_rows ("fc1.weight fc1.bias fc2.weight fc2.bias");
    driver.expect ("memref<64x32xf32, strided<[32, 1]>>");
    driver.expect_figure ("Minimum", "-1.111");
    driver.expect_figure ("Zeros", "47");

    var weight = read_constant (file, "fc1.weight");
    driver.hover (0.51, 0.26);
    driver.expect ("[16, 16] = " + Mlattr.format_element (weight.get_element (16 * 32 + 16)));
    driver.press (Gdk.Key.Down);
    driver.expect ("[17, 16] = " + Mlattr.format_element (weight.get_element (17 * 32 + 16)));

    driver.sort ("size");
    driver.expect_rows ("fc1.weight fc2.weight fc1.bias fc2.bias");
    driver.sort ("name");
    driver.expect_rows ("fc1.bias fc1.weight fc2.bias fc2.weight");
    driver.search ("BIAS");
    driver.expect_rows ("fc1.bias fc2.bias");
    driver.select ("fc2.bias");
    driver.expect ("inline · 40 bytes · 10 elements");
    driver.expect ("memref<10xf32, strided<[1]>>");

    driver.search ("nothing");
    driver.expect ("No Results Found");
    driver.search ("");
    wait_until ("the selection to return", () => driver.rows.is_selected (2));

    driver.search ("2.w");
    Signal.emit_by_name (driver["search_entry"], "activate");
    driver.expect ("memref<32x10xf32, strided<[10, 1]>>");
    driver.close ();
}

void test_slices () throws Error {
    var driver = new Driver (copy_kinds ());

    driver.expect ("memref<2x3xi8, strided<[3, 1]>>");
    ((Gtk.SpinButton) driver.get_control ("Axis 0")).spin (STEP_FORWARD, 1);
    driver.expect ("memref<2x3xi8, strided<[3, 1], offset: 6>>");
    driver.hover (0.5, 0.75);
    driver.expect ("[1, 1, 1] = 10");

    ((Gtk.DropDown) driver.get_control ("Rows")).selected = 2;
    driver.expect ("memref<3x2xi8, strided<[1, 3], offset: 6>>");
    ((Gtk.DropDown) driver.get_control ("Columns")).selected = 0;
    driver.expect ("memref<3x2xi8, strided<[1, 6]>>");

    driver.act ("find-peak");
    driver.expect ("[1, 1, 2] = -11");
    driver.expect ("memref<3x2xi8, strided<[1, 6], offset: 3>>");
    driver.close ();
}

void test_broken_values () throws Error {
    var driver = new Driver (copy_kinds ());

    driver.select ("broken");
    driver.expect_figure ("NaNs", "1");
    driver.expect_figure ("Infinities", "1");
    assert_cmpint (driver.count_pixels (NAN_GREEN), GT, 1000);
    assert_cmpint (driver.count_pixels (INFINITY_YELLOW), GT, 1000);

    var darkest_blue = driver.count_pixels (0x123f80);
    assert_cmpint (darkest_blue, GT, 1000);
    Adw.StyleManager.get_default ().color_scheme = FORCE_DARK;
    assert_cmpint (driver.count_pixels (0xb0d3fa), EQ, darkest_blue);
    Adw.StyleManager.get_default ().color_scheme = FORCE_LIGHT;

    // One NaN among 10^13 elements, in another slice than the first.
    driver.select ("vast");
    driver.expect ("Each cell shows the peak of 3907 × 3907 elements.");
    assert_cmpint (driver.count_pixels (NAN_GREEN), EQ, 0);
    driver.act ("find-peak");
    driver.expect ("[7, 999999, 5] = nan");
    assert_cmpint (driver.count_pixels (NAN_GREEN), GT, 10);
    driver.close ();
}

void test_other_pages () throws Error {
    var driver = new Driver (copy_kinds ());

    driver.select ("splat");
    driver.expect ("0.25");
    driver.expect ("Every element has this value");
    driver.select ("scalar");
    driver.expect ("1.5-2j");
    driver.select ("empty");
    driver.expect ("No Elements");

    driver.select ("words");
    driver.expect ("[0, 0] = \"<b>bold\"");
    driver.expect ("[1, 0] = \"\\FF\"");
    assert_false (driver.window.get_action_enabled ("export"));
    assert_false (driver.window.get_action_enabled ("replace"));

    driver.select ("layer10");
    driver.expect ("Could Not Read Constant");

    driver.select ("layer2");
    driver.expect ("No Data");
    assert_false (driver.window.get_action_enabled ("export"));
    assert_true (driver.window.get_action_enabled ("replace"));

    driver.search ("layer");
    driver.sort ("name");
    driver.expect_rows ("layer2 layer10");
    driver.close ();
}

void test_names_stay_text () throws Error {
    var driver = new Driver (copy_kinds ());

    driver.select ("../<i>&");
    driver.act ("export", scratch_file ("<b>.npy"));
    driver.expect ("Exported “<b>.npy”");
    assert_cmpstr (Driver.picker.suggestion, EQ, "_.__i__.npy");
    driver.close ();
}

void test_export () throws Error {
    var file = copy_digits ();
    var driver = new Driver (file);

    driver.select ("fc2.weight");
    driver.act ("export", scratch_file ("one.npy"));
    driver.expect ("Exported “one.npy”");
    assert_cmpstr (Driver.picker.suggestion, EQ, "fc2.weight.npy");
    assert_holds (new Mlattr.View.from_npy (read_bytes (scratch_file ("one.npy"))),
                  read_constant (file, "fc2.weight"));

    driver.act ("export", scratch_file ("one.safetensors"));
    driver.expect ("Exported “one.safetensors”");
    var one = new Mlattr.Weights.from_safetensors (read_bytes (scratch_file ("one.safetensors")));
    assert_cmpstr (string.joinv (" ", one.list_names ()), EQ, "fc2.weight");

    driver.act ("export-all", scratch_file ("all.safetensors"));
    driver.expect ("Exported 4 constants");
    assert_cmpstr (Driver.picker.suggestion, EQ, "digits.safetensors");
    var all = new Mlattr.Weights.from_safetensors (read_bytes (scratch_file ("all.safetensors")));
    assert_cmpint (all.list_names ().length, EQ, 4);
    foreach (var name in all.list_names ()) {
        assert_holds (all.get_view (name), read_constant (file, name));
    }
    driver.close ();
}

void test_export_names_what_is_left_out () throws Error {
    var driver = new Driver (write_file ("two.mlir", """
        #a = dense<[1, 2]> : tensor<2xi8>
        #b = dense_resource<b> : tensor<2xi8>""".data));

    driver.act ("export-all", scratch_file ("all.safetensors"));
    driver.expect ("Exported 1 constant; left out 1 without numbers");
    driver.close ();
}

void test_cancelled_export_keeps_the_target () throws Error {
    var driver = new Driver (copy_digits ());
    var target = write_file ("precious.npy", "precious".data);
    var button = (Gtk.Button) driver["cancel_button"];

    // Any later, and the export might win the race.
    driver["progress"].notify["text"].connect (() => button.clicked ());
    driver.act ("export", target);
    driver.close ();
    assert_cmpmem (read_bytes (target).get_data (), "precious".data);
}

void test_replace_and_save () throws Error {
    var file = copy_digits ();
    var original = read_bytes (file);
    var weight = read_constant (file, "fc2.weight");
    var driver = open_and_edit (file);

    driver.expect_figure ("Maximum", "9");
    assert_true (driver.rows.is_selected (3));
    assert_cmpint (read_bytes (file).compare (original), EQ, 0);

    driver.act ("save");
    driver.expect ("Saved “digits.mlirbc”");
    driver.expect ("digits.mlirbc");
    assert_has_new_bias (file);
    assert_true (read_constant (file, "fc2.weight").equal (weight));

    driver.act ("save-as", scratch_file ("copy.mlirbc"));
    driver.expect ("copy.mlirbc");
    assert_cmpint (read_bytes (scratch_file ("copy.mlirbc")).compare (read_bytes (file)), EQ, 0);
    driver.close ();
}

void test_refused_replacement () throws Error {
    var driver = new Driver (copy_digits ());

    driver.act ("replace", write_npy ("dense<1.0> : tensor<3xf32>"));
    assert_true ("64x32" in driver.answer ("Could Not Replace Constant", "close"));
    driver.act ("replace", write_file ("text.npy", "no array at all".data));
    assert_true ("not a .npy file" in driver.answer ("Could Not Replace Constant", "close"));
    driver.act ("replace", null);
    driver.close ();
}

void test_close_asks () throws Error {
    var file = copy_digits ();
    var original = read_bytes (file);
    var driver = open_and_edit (file);

    Driver.app.activate_action ("quit", null);
    driver.answer ("Save Changes?", "close");
    driver.wait_until_idle ();
    assert_true (driver.is_open);

    driver.window.close ();
    driver.answer ("Save Changes?", "discard");
    wait_until ("the window to close", () => !driver.is_open);
    assert_cmpint (read_bytes (file).compare (original), EQ, 0);

    driver = open_and_edit (file);
    driver.window.close ();
    driver.answer ("Save Changes?", "save");
    wait_until ("the window to close", () => !driver.is_open);
    assert_has_new_bias (file);
}

void test_failed_save_keeps_the_edits () throws Error {
    var folder = scratch_file ("doomed");
    var file = folder.get_child ("digits.mlirbc");

    folder.make_directory ();
    copy_digits ().move (file, NONE);
    var driver = open_and_edit (file);
    file.delete ();
    folder.delete ();

    driver.window.close ();
    driver.answer ("Save Changes?", "save");
    driver.answer ("Could Not Save", "close");
    driver.act ("save-as", scratch_file ("rescued.mlirbc"));
    driver.close ();
    assert_has_new_bias (scratch_file ("rescued.mlirbc"));
}

void test_save_notices_other_writers () throws Error {
    var file = copy_digits ();
    var driver = open_and_edit (file);

    write_file ("digits.mlirbc", "theirs".data);
    file.set_attribute_uint64 (FileAttribute.TIME_MODIFIED, 1, NONE);
    driver.act ("save");
    driver.answer ("File Has Changed", "close");
    driver.wait_until_idle ();
    assert_cmpmem (read_bytes (file).get_data (), "theirs".data);

    driver.act ("save");
    driver.answer ("File Has Changed", "overwrite");
    driver.close ();
    assert_has_new_bias (file);
}

void test_open () throws Error {
    var driver = new Driver (null);
    var bad = write_file ("<bad>&.mlirbc", read_bytes (copy_digits ()).get_data ()[:100]);

    driver.expect ("Look Inside a Model");
    driver.act ("open", bad);
    driver.expect ("Could Not Open File");
    try {
        new Mlattr.Document.from_file (bad);
        assert_not_reached ();
    } catch (Mlattr.DataError error) {
        driver.expect (error.message);
    }

    driver.act ("open", write_file ("none.mlir", "module {}".data));
    driver.expect ("No Constants");

    // A window keeps its file, and a file keeps its window.
    driver.act ("open", copy_digits ());
    wait_until ("a second window", () => Driver.app.get_windows ().length () == 2);
    var second = new Driver (scratch_file ("digits.mlirbc"));
    assert_cmpuint (Driver.app.get_windows ().length (), EQ, 2);
    second.expect ("Bytecode · 4 constants");
    driver.expect ("none.mlir");
    second.close ();
    driver.close ();
}

void test_drop () throws Error {
    var driver = new Driver (null);
    var files = new SList<File> ();
    var value = Value (typeof (Gdk.FileList));
    bool accepted;

    files.append (copy_digits ());
    value.set_boxed (files);
    Signal.emit_by_name (driver.get_controller ("toasts", typeof (Gtk.DropTarget)), "drop",
                         &value, 0.0, 0.0, out accepted);
    assert_true (accepted);
    driver.expect ("Bytecode · 4 constants");
    driver.close ();
}

void test_cancelled_load () throws Error {
    var driver = new Driver (copy_digits ());

    ((Gtk.Button) driver["cancel_button"]).clicked ();
    driver.wait_until_idle ();
    driver.expect ("Look Inside a Model");

    driver.window.load (copy_digits ());
    driver.window.close ();
    wait_until ("the window to close", () => !driver.is_open);
}

void test_narrow () throws Error {
    new Inspector.Window (Driver.app).default_width = 360;
    var driver = new Driver (copy_kinds ());

    wait_until ("the list alone", () => {
        return driver["sidebar"].get_mapped () && !driver["constant_page"].get_mapped ();
    });

    driver.select ("vast");
    driver.expect_figure ("NaNs", "1");
    wait_until ("the page alone", () => !driver["sidebar"].get_mapped ());
    assert_cmpint (driver["constant_page"].get_width (), LE, 360);

    assert_true (driver["back_button"].get_mapped ());
    driver.act ("back");
    wait_until ("the list", () => driver["sidebar"].get_mapped ());
    driver.close ();
}

void test_many_constants () throws Error {
    var text = new StringBuilder ();
    for (var i = 100000; i > 0; i--) {
        text.append (@"#w$i = dense<$i> : tensor<2xi32>\n");
    }

    var driver = new Driver (write_file ("many.mlir", text.data));
    driver.expect ("100000");
    driver.sort ("name");
    wait_until ("the sort", () => driver.rows.is_selected (99999) && driver.get_name (9) == "w10");
    driver.expect ("w1");
    driver.search ("w9999");
    driver.expect_rows ("w9999 w99990 w99991 w99992 w99993 w99994 "
                        + "w99995 w99996 w99997 w99998 w99999");
    driver.close ();
}

void test_closing_frees_the_model () throws Error {
    var driver = new Driver (copy_digits ());

    driver.expect_figure ("Zeros", "47");
    var constant = WeakRef (driver.rows.get_item (0));
    driver.close ();
    driver = null;
    wait_until ("the constant to be freed", () => constant.get () == null);
}

void test_help () throws Error {
    var driver = new Driver (null);

    driver.act ("show-help-overlay");
    wait_until ("the shortcuts", () => shows_text (driver.window.get_help_overlay (), "Find Peak"));
    driver.window.get_help_overlay ().close ();
    driver.close ();
}

[CCode (has_target = false)]
delegate void Case () throws Error;

void add_case (string name, Case run) {
    Test.add_data_func ("/app/" + name, () => {
        try {
            scratch = File.new_for_path (DirUtils.make_tmp ("mlattr-inspector-XXXXXX"));
            run ();
            remove_scratch ();
            assert_cmpuint (Driver.app.get_windows ().length (), EQ, 0);
        } catch (Error failure) {
            error ("%s", failure.message);
        }
    });
}

int main (string[] args) {
    // No GPU, and nothing of the desktop that runs the tests.
    Environment.set_variable ("GDK_BACKEND", "x11", true);
    Environment.set_variable ("GSK_RENDERER", "cairo", true);
    Environment.set_variable ("GTK_A11Y", "none", true);
    Environment.set_variable ("GSETTINGS_BACKEND", "memory", true);
    Environment.set_variable ("GIO_USE_VFS", "local", true);
    Environment.set_variable ("ADW_DISABLE_PORTAL", "1", true);
    Environment.set_variable ("LC_ALL", "C.UTF-8", true);

    // This also makes every warning and critical fatal.
    Test.init (ref args);

    Driver.picker = new ScriptedPicker ();
    Driver.app = new Inspector.Application () { picker = Driver.picker };
    try {
        Driver.app.register ();
    } catch (Error failure) {
        error ("%s", failure.message);
    }
    Gtk.Settings.get_default ().gtk_enable_animations = false;
    Adw.StyleManager.get_default ().color_scheme = FORCE_LIGHT;

    add_case ("browse", test_browse);
    add_case ("slices", test_slices);
    add_case ("broken-values", test_broken_values);
    add_case ("other-pages", test_other_pages);
    add_case ("names-stay-text", test_names_stay_text);
    add_case ("export", test_export);
    add_case ("export-names-what-is-left-out", test_export_names_what_is_left_out);
    add_case ("cancelled-export-keeps-the-target", test_cancelled_export_keeps_the_target);
    add_case ("replace-and-save", test_replace_and_save);
    add_case ("refused-replacement", test_refused_replacement);
    add_case ("close-asks", test_close_asks);
    add_case ("failed-save-keeps-the-edits", test_failed_save_keeps_the_edits);
    add_case ("save-notices-other-writers", test_save_notices_other_writers);
    add_case ("open", test_open);
    add_case ("drop", test_drop);
    add_case ("cancelled-load", test_cancelled_load);
    add_case ("narrow", test_narrow);
    add_case ("many-constants", test_many_constants);
    add_case ("closing-frees-the-model", test_closing_frees_the_model);
    add_case ("help", test_help);
    return Test.run ();
}
