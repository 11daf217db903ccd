// SPDX-License-Identifier: LGPL-2.1-or-later

void test_browse () throws Error {
    var file = copy_digits ();
    var driver = new Driver (file);

    driver.expect ("Bytecode · 4 constants");
    driver.expect_rows ("fc1.weight fc1.bias fc2.weight fc2.bias");
    driver.select ("fc1.weight");
    driver.expect_figure ("Zeros", "47");

    driver.sort ("size");
    driver.expect_rows ("fc1.weight fc2.weight fc1.bias fc2.bias");
    driver.sort ("name");
    driver.expect_rows ("fc1.bias fc1.weight fc2.bias fc2.weight");
    driver.search ("BIAS");
    driver.expect_rows ("fc1.bias fc2.bias");
    driver.select ("fc2.bias");
    driver.expect ("inline · 40 bytes · 10 elements");

    driver.search ("nothing");
    driver.expect ("No Results Found");
    driver.search ("");
    wait_until ("the selection to return", () => driver.rows.is_selected (2));

    driver.search ("2.w");
    Signal.emit_by_name (driver["search_entry"], "activate");
    driver.expect ("inline · 1.2\u00a0KiB · 320 elements");
    driver.close ();
}

void test_first_click_keeps_the_focus () throws Error {
    var driver = new Driver (copy_digits ());

    driver.expect_rows ("fc1.weight fc1.bias fc2.weight fc2.bias");
    driver.click_text ("fc1.bias");
    driver.expect ("inline · 128 bytes · 32 elements");
    assert_true (driver.window.get_focus ().is_ancestor (driver["list_view"]));
    driver.type_keys ("Down");
    driver.expect ("inline · 1.2\u00a0KiB · 320 elements");

    // So does the first after a search, which turns to the sidebar.
    driver.act ("search");
    driver.click_text ("fc2.bias");
    driver.expect ("inline · 40 bytes · 10 elements");
    wait_for_frames (driver.window);
    assert_true (driver.window.get_focus ().is_ancestor (driver["list_view"]));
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
    assert_false (driver.window.get_action_enabled ("export-npy"));
    assert_false (driver.window.get_action_enabled ("replace"));

    driver.select ("layer10");
    driver.expect ("Could Not Read Constant");

    driver.select ("layer2");
    driver.expect ("No Data");
    assert_false (driver.window.get_action_enabled ("export-npy"));
    assert_true (driver.window.get_action_enabled ("replace"));

    driver.search ("layer");
    driver.sort ("name");
    driver.expect_rows ("layer2 layer10");
    driver.close ();
}

void test_names_stay_text () throws Error {
    var driver = new Driver (copy_kinds ());

    driver.select ("../<i>&");
    driver.act ("export-npy", scratch_file ("<b>.npy"));
    driver.expect ("Exported “<b>.npy”");
    assert_cmpstr (Driver.picker.suggestion, EQ, "_.__i__.npy");
    driver.close ();
}

void test_many_constants () throws Error {
    var text = new StringBuilder ();
    for (var i = 100000; i > 0; i--) {
        text.append (@"#w$i = dense<$i> : tensor<2xi32>\n");
    }

    var driver = new Driver (write_file ("many.mlir", text.data));
    driver.select ("w100000");
    driver.expect ("100000");
    driver.sort ("name");
    wait_until ("the sort", () => driver.rows.is_selected (99999) && driver.get_name (9) == "w10");
    driver.expect ("w1");
    driver.search ("w9999");
    driver.expect_rows ("w9999 w99990 w99991 w99992 w99993 w99994 "
                        + "w99995 w99996 w99997 w99998 w99999");
    driver.close ();
}

void add_list_cases () {
    add_case ("list/browse", test_browse);
    add_case ("list/first-click-keeps-the-focus", test_first_click_keeps_the_focus);
    add_case ("list/other-pages", test_other_pages);
    add_case ("list/names-stay-text", test_names_stay_text);
    add_case ("list/many-constants", test_many_constants);
}
