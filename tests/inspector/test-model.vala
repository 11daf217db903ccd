// SPDX-License-Identifier: LGPL-2.1-or-later

/** The name that the library gives the constant at a position in the file. */
string name_at (File file, uint position) throws Error {
    return new Mlattr.Document.from_file (file)[position].name;
}

void test_overview () throws Error {
    var driver = new Driver (copy_network ());

    driver.expect_list ("facts", "Format|Text|Dialects|stablehlo, func|"
                                 + "Weights|3|Their Elements|12|Their Size|42 bytes");
    driver.expect_list ("functions", "Functions|main|(tensor<1x2xf32>) -> tensor<3xf16>");
    driver.expect_part ("stablehlo.constant|5|");
    driver.expect_part ("net/Dense_0|2 weights · 36 bytes|net/Norm_1|1 weight · 6 bytes");
    var bar = find_widget (driver["parts"], (widget) => widget is Gtk.LevelBar);
    assert_cmpfloat_with_epsilon (((Gtk.LevelBar) bar).value, 36.0 / 42, 1e-9);

    driver.activate_row ("parts", "net/Norm_1");
    wait_until ("the layer's weight alone", () => driver.rows.get_n_items () == 1);

    ((Gtk.DropDown) driver["parts_kind"]).selected = 1;
    driver.expect_part ("stablehlo.dot|1 weight · 24 bytes|stablehlo.add|1 weight · 12 bytes");
    ((Gtk.DropDown) driver["parts_kind"]).selected = 2;
    driver.expect_part ("f32|2 weights · 36 bytes|f16|1 weight · 6 bytes");
    driver.close ();
}

void test_groups_list_their_members () throws Error {
    var driver = new Driver (write_file ("groups.mlir", """
        memref.global @h.1.w : memref<2xf16> = dense<[1., 2.]>
        memref.global @h.10.w : memref<2xbf16> = dense<[1., 2.]>
        memref.global @h.10.b : memref<2xf16> = dense<[1., 2.]>""".data));

    driver.activate_row ("parts", "h.1");
    driver.expect_rows ("h.1.w");
    ((Gtk.DropDown) driver["parts_kind"]).selected = 1;
    driver.activate_row ("parts", "f16");
    driver.expect_rows ("h.1.w h.10.b");
    driver.search ("f16 .w");
    driver.expect_rows ("h.1.w h.10.w");
    driver.close ();
}

void test_elided_weights () throws Error {
    var driver = new Driver (write_file ("elided.mlir", """
        %shape = arith.constant dense<[8, 8]> : tensor<2xindex>
        %w = arith.constant dense_resource<__elided__> : tensor<64xf32>
        %0 = tensor.reshape %w(%shape) : (tensor<64xf32>, tensor<2xindex>) -> tensor<8x8xf32>
        "x.use"(%0) : (tensor<8x8xf32>) -> ()""".data));

    driver.expect_part ("Their Size|no data");
    driver.expect_part ("x.use|1 weight · no data");
    driver.expect ("1 constant has no data to check. "
                   + "The rest have no NaNs or infinities, and none is all zero.");
    driver.close ();
}

void test_flaws () throws Error {
    var file = copy_network ();
    var driver = new Driver (file);
    string nan = name_at (file, 2), infinite = name_at (file, 3), zero = name_at (file, 4);

    driver.expect_list ("flaws", @"$nan|net/Dense_0/add|NaN|$infinite|net/Norm_1/<mul>|Infinity|"
                                 + @"$zero|net/relu|All zero");

    // The list hides a splat, until it is asked for.
    driver.activate_row ("flaws", zero);
    driver.expect ("Every element has this value");
    wait_until ("its row", () => driver.rows.is_selected (4));

    driver.click_text ("Overview");
    driver.activate_row ("flaws", nan);
    driver.expect_figure ("NaNs", "1");
    driver.act ("replace", write_npy ("dense<[[1., 2., 3.]]> : tensor<1x3xf32>"));
    driver.expect_figure ("NaNs", "0");
    driver.click_text ("Overview");
    driver.expect ("2 constants deserve a look.");
    driver.act ("undo");
    driver.expect ("3 constants deserve a look.");
    driver.close ();

    driver = new Driver (copy_digits ());
    driver.expect ("No NaNs, no infinities, and nothing that is all zero.");
    driver.close ();
}

void test_check_can_be_cancelled () throws Error {
    var driver = new Driver (copy_network ());
    var bar = driver["check_bar"];
    var progress = (Gtk.ProgressBar) find_widget (bar, (widget) => widget is Gtk.ProgressBar);
    var button = (Gtk.Button) find_widget (bar, (widget) => widget is Gtk.Button);

    progress.notify["text"].connect (() => Idle.add (() => {
        button.clicked ();
        return Source.REMOVE;
    }, Priority.HIGH));
    driver.expect ("The values were not checked.");
    assert_cmpstr (progress.text, EQ, "Checking Values");
    driver.close ();
}

void test_weights_come_first () throws Error {
    var file = copy_network ();
    var driver = new Driver (file);
    string[] names = {};

    for (var i = 0; i < 5; i++) {
        names += name_at (file, i);
    }
    driver.expect_rows (@"$(names[1]) $(names[2]) $(names[3])");
    wait_until ("a location",
                () => @"$(names[1])|net/Dense_0/dot|" in read_text (driver["list_view"]));
    driver.click_text ("Show Structure (2)");
    driver.expect_rows (@"$(names[1]) $(names[2]) $(names[3]) $(names[0]) $(names[4])");
    driver.click_text ("Show Structure (2)");

    driver.search ("xf16");
    driver.expect_rows (@"$(names[3]) $(names[4])");
    driver.search ("dynamic_reshape");
    driver.expect_rows (names[0]);
    driver.search ("dense_0");
    driver.expect_rows (@"$(names[1]) $(names[2])");
    driver.search ("dense_0 1x3");
    driver.expect_rows (names[2]);
    driver.close ();
}

void test_context () throws Error {
    var file = copy_network ();
    var driver = new Driver (file);

    driver.select (name_at (file, 3));
    driver.click_text ("Context");
    driver.expect_list ("context_facts",
                        "Role|Weight|Owner|stablehlo.constant|Function|main|Line|10");
    driver.expect_list ("reaches", "Reaches|op9 stablehlo.multiply|net/Norm_1/<mul>");
    driver.expect ("%7 = stablehlo.constant dense<[1.0, 0x7C00, 2.0]> : tensor<3xf16>");

    // The tab stays.
    driver.select (name_at (file, 1));
    driver.expect_list ("reaches", "Reaches|op3 stablehlo.dot|net/Dense_0/dot");
    driver.close ();

    driver = new Driver (copy_digits ());
    driver.select ("fc2.bias");
    driver.click_text ("Context");
    driver.expect ("Printed from the bytecode");
    assert_true ("fc2.bias" in ((Gtk.Label) driver["excerpt"]).label);
    driver.close ();
}

void test_quantized () throws Error {
    var driver = new Driver (write_file ("quantized.mlir", """
        %w = "tfl.pseudo_qconst"() {value = dense<[0, 10, 14]> : tensor<3xi8>}
            : () -> tensor<3x!quant.uniform<i8:f32, 0.5:10>>""".data));

    driver.expect_part ("i8|1 weight · 3 bytes");
    driver.select ("w");
    driver.expect_figure ("Minimum", "-5");
    assert_cmpstr (driver.copy (), EQ, "-5\t0\t2");
    driver.press ("table", Gdk.Key.End);
    driver.expect ("[2] = 2, stored as 14");

    driver.act ("replace", write_npy ("dense<[1.5, 0., 1000.]> : tensor<3xf32>"));
    driver.expect ("Replaced “w”, and clamped 1 element to its range");
    driver.expect_figure ("Maximum", "58.5");
    driver.act ("undo");

    driver.click_text ("Context");
    driver.expect_part ("Quantization|!quant.uniform<i8:f32, 5.000000e-01:10>");
    driver.close ();
}

void test_compare () throws Error {
    var driver = new Driver (write_file ("old.mlir", """
        #same = dense<[1., 2.]> : tensor<2xf32>
        #slight = dense<[1., 2.]> : tensor<2xf32>
        #gone = dense<[1, 2]> : tensor<2xi8>
        #tiny = dense<[0., 0.015625]> : tensor<2xf32>
        #strong = dense<[[1., 2.], [3., 4.]]> : tensor<2x2xf32>""".data));

    driver.act ("compare", write_file ("new.mlir", """
        #same = dense<[1., 2.]> : tensor<2xf32>
        #slight = dense<[1., 2.25]> : tensor<2xf32>
        #tiny = dense<[0., 0.0234375]> : tensor<2xf32>
        "x.added"() : () -> ()
        #strong = dense<[[1., 2.], [-5., 4.]]> : tensor<2x2xf32>""".data));
    driver.expect ("Compared With “new.mlir”");
    wait_until ("the order", () => {
        return PatternSpec.match_simple (
            "*|Operations|x.added*|Only there|*Error|strong|*|146%|tiny|*|50%|slight|*|11.2%|gone|*",
            read_text (driver["comparison_page"]));
    });

    driver.activate_row ("constants", "strong");
    driver.expect_figure ("Minimum", "-8");
    assert_cmpstr (driver.copy (), EQ, "0\t0\n-8\t0");
    driver.click_text ("Map");
    assert_cmpint (driver.wait_for_pixels (DARKEST_BLUE).width, LE, 80);
    ((Gtk.DropDown) driver["side_chooser"]).selected = Inspector.Side.OTHER;
    driver.expect_figure ("Minimum", "-5");

    // An edit that makes them equal takes the constant off the list.
    driver.act ("replace", write_npy ("dense<[[1., 2.], [-5., 4.]]> : tensor<2x2xf32>"));
    driver.expect ("• old.mlir");
    driver.click_text ("Comparison");
    wait_until ("the new list", () => "Error|tiny|" in read_text (driver["constants"]));

    driver.act ("undo");
    driver.act ("stop-comparing");
    driver.select ("strong");
    driver.expect_figure ("Minimum", "1");
    assert_false (driver["side_chooser"].get_mapped ());
    driver.close ();
}

void test_compare_figures () throws Error {
    var driver = new Driver (write_file ("old.mlir", """
        #large = dense<2.> : tensor<4096xf32>
        #zero = dense<0.> : tensor<2xf32>""".data));

    driver.act ("compare", write_file ("new.mlir", """
        #large = dense<3.> : tensor<4096xf32>
        #zero = dense<[0., 4096.]> : tensor<2xf32>""".data));
    driver.expect_list ("constants", "Constants, by Relative Error|"
                        + "zero|1 of 2 elements differ, largest error 4096|Zero here|"
                        + "large|4,096 of 4,096 elements differ, largest error 1|50%");
    driver.close ();
}

void add_model_cases () {
    add_case ("model/overview", test_overview);
    add_case ("model/groups-list-their-members", test_groups_list_their_members);
    add_case ("model/elided-weights", test_elided_weights);
    add_case ("model/flaws", test_flaws);
    add_case ("model/check-can-be-cancelled", test_check_can_be_cancelled);
    add_case ("model/weights-come-first", test_weights_come_first);
    add_case ("model/context", test_context);
    add_case ("model/quantized", test_quantized);
    add_case ("model/compare", test_compare);
    add_case ("model/compare-figures", test_compare_figures);
}
