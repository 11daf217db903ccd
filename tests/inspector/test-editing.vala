// SPDX-License-Identifier: LGPL-2.1-or-later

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

void add_editing_cases () {
    add_case ("editing/export", test_export);
    add_case ("editing/export-names-what-is-left-out", test_export_names_what_is_left_out);
    add_case ("editing/cancelled-export-keeps-the-target", test_cancelled_export_keeps_the_target);
    add_case ("editing/replace-and-save", test_replace_and_save);
    add_case ("editing/refused-replacement", test_refused_replacement);
    add_case ("editing/close-asks", test_close_asks);
    add_case ("editing/failed-save-keeps-the-edits", test_failed_save_keeps_the_edits);
    add_case ("editing/save-notices-other-writers", test_save_notices_other_writers);
}
