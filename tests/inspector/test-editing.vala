// SPDX-License-Identifier: LGPL-2.1-or-later

void test_export () throws Error {
    var file = copy_digits ();
    var driver = new Driver (file);

    driver.select ("fc2.weight");
    driver.act ("export-npy", scratch_file ("one.npy"));
    driver.expect ("Exported “one.npy”");
    assert_cmpstr (Driver.picker.suggestion, EQ, "fc2.weight.npy");
    assert_holds (new Mlattr.View.from_npy (read_bytes (scratch_file ("one.npy"))),
                  read_constant (file, "fc2.weight"));

    driver.act ("export-safetensors", scratch_file ("one.safetensors"));
    driver.expect ("Exported “one.safetensors”");
    assert_cmpstr (Driver.picker.suggestion, EQ, "fc2.weight.safetensors");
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

void test_export_goes_past_damage () throws Error {
    var driver = new Driver (write_file ("two.mlir", """
        #a = dense<[1, 2]> : tensor<2xi8>
        #b = dense<"0x01ZZ"> : tensor<2xi8>""".data));
    var all = scratch_file ("all.safetensors");

    driver.act ("export-all", all);
    var body = driver.answer ("Exported 1 constant; left out what is damaged", "close");
    assert_true ("line 3" in body);
    driver.close ();
    assert_cmpuint (new Mlattr.Weights.from_file (all).get_n_tensors (), EQ, 1);
}

void test_cancelled_export_keeps_the_target () throws Error {
    var driver = new Driver (copy_digits ());
    var target = write_file ("precious.npy", "precious".data);
    var button = (Gtk.Button) driver.get_activity_part ("cancel_button");

    // Any later, and the export might win the race.
    driver.get_activity_part ("progress").notify["text"].connect (() => button.clicked ());
    driver.select ("fc1.bias");
    driver.act ("export-npy", target);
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

    driver.select ("fc1.weight");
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
    driver.answer ("File Has Changed", "confirm");
    driver.close ();
    assert_has_new_bias (file);
}

void test_no_suffix_lies () throws Error {
    var driver = new Driver (copy_digits ());

    driver.select ("fc2.bias");
    driver.act ("export-npy", scratch_file ("named.safetensors"));
    driver.expect ("Exported “named.safetensors”");
    assert_true (Mlattr.is_safetensors (read_bytes (scratch_file ("named.safetensors"))));

    driver.act ("export-npy", scratch_file ("bias.csv"));
    assert_true (".npy or .safetensors or .irpa" in driver.answer ("Could Not Export", "close"));
    driver.act ("export-all", scratch_file ("all.npy"));
    assert_true (".safetensors" in driver.answer ("Could Not Export", "close"));
    driver.act ("save-as", scratch_file ("text.mlir"));
    assert_true ("bytecode" in driver.answer ("Could Not Save", "close"));
    driver.close ();

    foreach (var name in new string[] { "bias.csv", "all.npy", "text.mlir" }) {
        assert_false (scratch_file (name).query_exists ());
    }
}

void test_export_asks_before_losing_weights () throws Error {
    var driver = new Driver (copy_digits ());
    var all = scratch_file ("all.safetensors");

    driver.act ("export-all", all);
    driver.select ("fc2.bias");
    driver.act ("export-safetensors", all);
    driver.answer ("Overwrite Weights?", "close");
    assert_cmpuint (new Mlattr.Weights.from_file (all).get_n_tensors (), EQ, 4);

    driver.act ("export-safetensors", all);
    driver.answer ("Overwrite Weights?", "confirm");
    driver.expect ("Exported “all.safetensors”");
    driver.close ();
    assert_cmpuint (new Mlattr.Weights.from_file (all).get_n_tensors (), EQ, 1);
}

bool shows_edit_mark (Driver driver) {
    return find_widget (driver["list_view"], (widget) => {
        return widget.get_id () == "edit_mark" && widget.get_mapped ();
    }) != null;
}

void test_undo () throws Error {
    var file = copy_digits ();
    var driver = open_and_edit (file);

    driver.expect_figure ("Maximum", "9");
    assert_true (shows_edit_mark (driver));

    driver.type_keys ("ctrl+z");
    driver.expect ("digits.mlirbc");
    wait_until ("the old values", () => !shows_text (driver.wait_for_control ("Maximum"), "9"));
    assert_false (shows_edit_mark (driver));
    assert_false (driver.window.get_action_enabled ("undo"));

    driver.type_keys ("ctrl+shift+z");
    driver.expect_figure ("Maximum", "9");
    driver.act ("save");
    driver.close ();
    assert_has_new_bias (file);
}

void test_replace_from_checkpoint () throws Error {
    var file = copy_digits ();
    var checkpoint = scratch_file ("checkpoint.safetensors");
    var driver = open_and_edit (file);

    driver.act ("export-all", checkpoint);
    driver.act ("undo");
    driver.act ("replace-all", checkpoint);
    driver.expect ("Replaced 4 of 4 weights");
    driver.expect_figure ("Maximum", "9");
    driver.act ("save");
    driver.close ();
    assert_has_new_bias (file);

    driver = new Driver (copy_network ());
    driver.act ("replace-all", checkpoint);
    assert_true ("different model" in driver.answer ("Could Not Replace Weights", "close"));
    driver.close ();
}

void add_editing_cases () {
    add_case ("editing/export", test_export);
    add_case ("editing/export-names-what-is-left-out", test_export_names_what_is_left_out);
    add_case ("editing/export-goes-past-damage", test_export_goes_past_damage);
    add_case ("editing/cancelled-export-keeps-the-target", test_cancelled_export_keeps_the_target);
    add_case ("editing/replace-and-save", test_replace_and_save);
    add_case ("editing/refused-replacement", test_refused_replacement);
    add_case ("editing/close-asks", test_close_asks);
    add_case ("editing/failed-save-keeps-the-edits", test_failed_save_keeps_the_edits);
    add_case ("editing/save-notices-other-writers", test_save_notices_other_writers);
    add_case ("editing/no-suffix-lies", test_no_suffix_lies);
    add_case ("editing/export-asks-before-losing-weights", test_export_asks_before_losing_weights);
    add_case ("editing/undo", test_undo);
    add_case ("editing/replace-from-checkpoint", test_replace_from_checkpoint);
}
