// SPDX-License-Identifier: LGPL-2.1-or-later

void test_open () throws Error {
    var driver = new Driver (null);
    var bad = write_file ("<bad>&.mlirbc", read_bytes (copy_digits ()).get_data ()[:100]);

    driver.expect ("Look Inside a Model");
    driver.act ("open", bad);
    driver.expect ("Could Not Open “%s”".printf (bad.get_basename ()));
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

    ((Gtk.Button) driver.get_activity_part ("cancel_button")).clicked ();
    driver.wait_until_idle ();
    driver.expect ("Look Inside a Model");

    driver.window.load (copy_digits ());
    driver.window.close ();
    wait_until ("the window to close", () => !driver.is_open);
}

void test_changed_file_is_reloaded () throws Error {
    var file = write_file ("live.mlir",
                           "#a = dense<1> : tensor<2xi8>\n#b = dense<2> : tensor<2xi8>".data);
    var driver = new Driver (file);

    driver.select ("b");
    driver.expect ("2");
    write_file ("live.mlir", "#a = dense<1> : tensor<2xi8>\n#b = dense<77> : tensor<2xi8>".data);
    driver.expect ("77");

    // What cannot be opened leaves the old model in place.
    write_file ("live.mlir", read_bytes (copy_digits ()).get_data ()[:100]);
    driver.expect_part ("The file has changed, and could not be reloaded");
    driver.expect ("77");

    copy_digits ().move (file, OVERWRITE);
    driver.expect ("Bytecode · 4 constants");
    assert_false (((Gtk.InfoBar) driver["banner"]).revealed);
    driver.close ();
}

void test_reopening_looks_at_the_file () throws Error {
    var link = scratch_file ("link.mlir");

    // No event tells of a change behind a link.
    write_file ("target.mlir", "#a = dense<1> : tensor<2xi8>".data);
    link.make_symbolic_link ("target.mlir");
    var driver = new Driver (link);
    driver.select ("a");
    write_file ("target.mlir", "#a = dense<77> : tensor<2xi8>".data);
    assert_true (new Driver (link).window == driver.window);
    driver.expect ("77");
    driver.close ();
}

void test_changed_file_spares_the_edits () throws Error {
    var driver = open_and_edit (copy_digits ());

    write_file ("digits.mlirbc", "#theirs = dense<[1., 2.]> : tensor<2xf32>".data);
    driver.expect ("Another program has changed this file.");
    driver.act ("reload");
    driver.answer ("Discard Changes?", "close");
    driver.expect_figure ("Maximum", "9");

    driver.act ("reload");
    driver.answer ("Discard Changes?", "confirm");
    driver.expect_rows ("theirs");
    driver.close ();
}

void test_large_file_is_mapped_safely () throws Error {
    var text = @"#bias = $NEW_BIAS\n// $(string.nfill (17 << 20, 'x'))\n"
        + "#last = dense<[5., 6.]> : tensor<2xf32>";
    var file = write_file ("large.mlir", text.data);
    string maps;

    try {
        Mlattr.lease_file (file.get_path ());
    } catch (Error error) {
        Test.skip (error.message);
        return;
    }

    var driver = new Driver (file);
    driver.select ("bias");
    FileUtils.get_contents ("/proc/self/maps", out maps);
    assert_true (file.get_path () in maps);

    // The edit keeps the window from reloading, and the mapping would now end before `last`.
    driver.act ("replace", write_npy ("dense<3.0> : tensor<10xf32>"));
    driver.expect ("• large.mlir");
    FileStream.open (file.get_path (), "w");
    driver.expect ("Another program has changed this file.");
    driver.select ("last");
    driver.expect_figure ("Maximum", "6");
    driver.act ("save-as", scratch_file ("rescued.mlir"));
    driver.close ();
    assert_true (read_constant (scratch_file ("rescued.mlir"), "last")
                 .equal (parse ("dense<[5., 6.]> : tensor<2xf32>")));
}

void test_closing_frees_the_model () throws Error {
    var driver = new Driver (copy_digits ());

    driver.select ("fc1.weight");
    driver.expect_figure ("Zeros", "47");
    var constant = WeakRef (driver.rows.get_item (0));
    driver.close ();
    driver = null;
    wait_until ("the constant to be freed", () => constant.get () == null);
}

void add_files_cases () {
    add_case ("files/open", test_open);
    add_case ("files/drop", test_drop);
    add_case ("files/cancelled-load", test_cancelled_load);
    add_case ("files/changed-file-is-reloaded", test_changed_file_is_reloaded);
    add_case ("files/reopening-looks-at-the-file", test_reopening_looks_at_the_file);
    add_case ("files/changed-file-spares-the-edits", test_changed_file_spares_the_edits);
    add_case ("files/large-file-is-mapped-safely", test_large_file_is_mapped_safely);
    add_case ("files/closing-frees-the-model", test_closing_frees_the_model);
}
