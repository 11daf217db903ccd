// SPDX-License-Identifier: LGPL-2.1-or-later

const string WEIGHT = "__auto.constant_2_3_torch.float32";
const string FOLDED_LINES = "0 2 4 5 6 7 10 11 12 13";

Driver open_program () throws Error {
    var driver = new Driver (copy_source ("inspector/program.mlir"));

    driver.activate_row ("page_rows", "Program");
    expect_lines (driver, FOLDED_LINES);
    return driver;
}

Gtk.SelectionModel get_lines (Driver driver) {
    return ((Gtk.ListView) driver["line_view"]).model;
}

string list_ids (ListModel lines) {
    string[] ids = {};

    for (uint i = 0; i < uint.min (lines.get_n_items (), 100); i++) {
        ids += ((Mlattr.ListingLine) lines.get_item (i)).get_id ().to_string ();
    }
    return string.joinv (" ", ids);
}

void expect_lines (Driver driver, string ids) {
    wait_until (@"the lines $ids", () => list_ids (get_lines (driver)) == ids);
}

void expect_selected (Driver driver, string ids) {
    var selected = new Gtk.SelectionFilterModel (get_lines (driver));

    wait_until (@"$ids to be selected",
                () => driver["line_view"].get_mapped () && list_ids (selected) == ids);
}

Gtk.Widget find_row (Driver driver, string id) {
    wait_until (id, () => shows_text (driver["line_view"], id));
    return find_text (driver["line_view"], id).parent;
}

void search_lines (Driver driver, string text) {
    ((Gtk.SearchEntry) driver["line_search_entry"]).text = text;
}

/** Clicks a part of a line's text with the real pointer. */
void click_link (Driver driver, string id, string text) {
    wait_for_frames (driver.window);

    var label = (Gtk.Label) find_widget (find_row (driver, id), (widget) => {
        return widget is Gtk.Label && text in ((Gtk.Label) widget).get_text ();
    });
    var start = label.get_layout ().index_to_pos (label.get_text ().index_of (text));
    driver.click (label, start.x / Pango.SCALE + 4);
}

void test_lines () throws Error {
    var driver = open_program ();

    assert_cmpstr (read_text (find_row (driver, "op4")), EQ,
                   @"op4|stablehlo.dot(arg0, $WEIGHT)|→ tensor<1x3xf32>|.../net.py:7:2");
    assert_cmpstr (read_text (find_row (driver, "op6")), EQ,
                   "op6|x.split(op5)|→ (tensor<3xf32>, tensor<i1>)|<b>split");

    var fold = (Gtk.Button) find_widget (find_row (driver, "op7"), (each) => each is Gtk.Button);
    fold.clicked ();
    expect_lines (driver, "0 2 4 5 6 7 8 9 10 11 12 13");
    assert_cmpstr (fold.icon_name, EQ, "pan-down-symbolic");
    driver["line_view"].activate_action ("list.activate-item", "u", 1);
    expect_lines (driver, "0 2 11 12 13");

    // A search looks into folds, and keeps to the chosen function.
    search_lines (driver, "STABLEHLO 1x3");
    expect_lines (driver, "4 12");
    ((Gtk.DropDown) driver["function_chooser"]).selected = 2;
    expect_lines (driver, "12");
    search_lines (driver, "inner");
    driver.expect ("No Results Found");
    search_lines (driver, "");
    expect_lines (driver, "11 12 13");
    driver.close ();
}

void test_links () throws Error {
    var driver = open_program ();

    ((Gtk.DropDown) driver["function_chooser"]).selected = 1;
    click_link (driver, "op5", "@square");
    expect_selected (driver, "11");
    driver.act ("back");
    expect_selected (driver, "5");

    click_link (driver, "op5", "op4");
    expect_selected (driver, "4");
    click_link (driver, "op4", WEIGHT);
    driver.expect_figure ("Maximum", "6");
    driver.act ("back");
    expect_selected (driver, "4");
    driver.act ("back");
    expect_selected (driver, "5");
    assert_false (driver["back_button"].visible);

    // The user of the first result is both folded away and no match.
    search_lines (driver, "split");
    expect_lines (driver, "6");
    click_link (driver, "op6", "tensor<3xf32>");
    driver.expect_list ("result_users", "op8 x.inner|op6#0|op7 x.if|op6#1");
    driver.click_text ("op8 x.inner");
    expect_selected (driver, "8");
    driver.close ();
}

void test_context_leads_to_the_program () throws Error {
    var driver = open_program ();

    driver.select (WEIGHT);
    driver.click_text ("Context");
    driver.expect_part ("|Module|net|");
    driver.activate_row ("reaches", "op4 stablehlo.dot");
    expect_selected (driver, "4");
    driver.act ("back");
    driver.expect_list ("reaches", "Reaches|op4 stablehlo.dot|/src/net.py:7:2");
    driver.close ();
}

/** Whether the lines before and after one are in view too. */
bool is_amid_lines (Driver driver, string id) {
    var label = find_text (driver["line_view"], id);
    Graphene.Rect row = {};

    return label != null && label.parent.compute_bounds (driver["line_view"], out row)
        && row.get_height () <= row.get_y () <= driver["line_view"].get_height ()
                                                - 2 * row.get_height ();
}

void test_links_scroll_and_focus () throws Error {
    var filler = string.nfill (40, '\n').replace ("\n", "\"x.filler\"() : () -> ()\n");
    var driver = new Driver (write_file ("long.mlir", @"func.func @main() {
        %w = arith.constant dense<[[1., 2.], [3., 4.]]> : tensor<2x2xf32>
        $filler \"x.use\"(%w) : (tensor<2x2xf32>) -> ()
        $filler return }".data));

    // The list has never been on the screen.
    driver.select ("w");
    driver.click_text ("Context");
    driver.activate_row ("reaches", "op42 x.use");
    wait_until ("the line amid others", () => is_amid_lines (driver, "op42"));
    driver.type_keys ("Down");
    expect_selected (driver, "43");

    search_lines (driver, "op12");
    expect_lines (driver, "12");
    get_lines (driver).select_item (0, true);
    driver["line_view"].activate_action ("list.activate-item", "u", 0);
    wait_until ("the match amid others", () => shows_text (driver["line_view"], "op11")
                                               && is_amid_lines (driver, "op12"));
    driver.close ();
}

void test_functions_and_callers () throws Error {
    var driver = new Driver (write_file ("calls.mlir", """
        func.func @main() {
          %0 = func.call @make() : () -> f32
          %1 = func.call @make_more() : () -> f32
          func.call @make() : () -> f32
          return
        }
        func.func private @make() -> f32
        func.func private @make_more() -> f32""".data));

    driver.activate_row ("functions", "main");
    expect_selected (driver, "0");
    click_link (driver, "op1", "@make");
    expect_selected (driver, "5");
    driver.expect_list ("flow_view", "op5 @make|called by|op1 call|called by|op3 call");
    driver.click_text ("Users");
    driver.expect_list ("result_users", "op1 func.call|op3 func.call");
    driver.close ();
}

void test_changes_lead_to_the_program () throws Error {
    const string TEXT = """func.func @main(%x: f32) -> f32 {
        %0 = "x.scale"(%x) {by = BY} : (f32) -> f32
        "x.NAME"() : () -> ()
        return %0 : f32
    }""";
    var driver = new Driver (
        write_file ("old.mlir", TEXT.replace ("BY", "2").replace ("NAME", "old").data));

    driver.act ("compare",
                write_file ("new.mlir", TEXT.replace ("BY", "3").replace ("NAME", "new").data));
    driver.activate_row ("program", "x.scale in @main (line 2)");
    expect_selected (driver, "1");
    driver.act ("back");
    driver.activate_row ("program", "x.old in @main (line 3)");
    expect_selected (driver, "2");
    driver.act ("back");

    var added = find_text (driver["program"], "x.new in @main (line 3)");
    assert_false (((Gtk.ListBoxRow) added.get_ancestor (typeof (Gtk.ListBoxRow))).activatable);
    driver.close ();
}

void test_flow () throws Error {
    var driver = open_program ();

    get_lines (driver).select_item (3, true);
    driver.expect_list ("flow_view", @"arg0|1×2|$WEIGHT|2×3|op4 dot|1×3|op5 call|"
                                     + "1×3|op6 split|3|op8 inner|tensor<i1>|op7 if");
    driver.click_text ("op6 split");
    expect_selected (driver, "6");
    driver.expect_list ("flow_view", "op4 dot|1×3|op5 call|1×3|op6 split|"
                                     + "3|op8 inner|1×3|op9 yield|"
                                     + "tensor<i1>|op7 if|1×3|op10 return");
    driver.click_text ("Operands");
    driver.expect_list ("operands", "op5 func.call|tensor<1x3xf32>");
    driver.close ();

    assert_cmpstr (Inspector.Format.shape ("!torch.vtensor<[?,384],f32>"), EQ, "?×384");
}

string list_operators (Mlattr.Document document) throws Error {
    var listing = document.list_operations (null, null, DEFAULT);
    string[] names = {};

    for (uint i = 0; i < listing.get_n_lines (); i++) {
        names += listing.get_line (i).get_operator ();
    }
    return string.joinv (" ", names);
}

void test_save_selection () throws Error {
    const string KEPT = "builtin.module func.func stablehlo.dot func.call func.return "
                        + "func.func stablehlo.multiply func.return";
    var driver = open_program ();

    assert_false (driver.window.get_action_enabled ("save-selection"));
    get_lines (driver).select_range (2, 2, true);
    driver.act ("save-selection", scratch_file ("with.mlir"));
    driver.expect ("Saved “with.mlir”");
    assert_cmpstr (Driver.picker.suggestion, EQ, "program-part.mlir");
    driver.act ("save-selection-stripped", scratch_file ("without.mlir"));
    driver.expect ("Saved “without.mlir”");

    var with = new Mlattr.Document.from_file (scratch_file ("with.mlir"));
    var without = new Mlattr.Document.from_file (scratch_file ("without.mlir"));
    assert_cmpstr (list_operators (with), EQ, KEPT);
    assert_cmpstr (list_operators (without), EQ, KEPT);
    assert_true (with[0].get_value ()
                 .equal (parse ("dense<[[1., 2., 3.], [4., 5., 6.]]> : tensor<2x3xf32>")));
    assert_true (without[0].get_value ().equal (parse ("dense<0.> : tensor<2x3xf32>")));

    // The line of a function stands for all of it.
    get_lines (driver).select_item (7, true);
    driver.act ("save-selection", scratch_file ("square.mlir"));
    driver.expect ("Saved “square.mlir”");
    var square = new Mlattr.Document.from_file (scratch_file ("square.mlir"));
    assert_cmpstr (list_operators (square), EQ,
                   "builtin.module func.func stablehlo.multiply func.return");

    get_lines (driver).select_item (0, true);
    driver.act ("save-selection-stripped", scratch_file ("all.mlir"));
    driver.expect ("Saved “all.mlir”");
    driver.act ("save-selection", scratch_file ("missing/all.mlir"));
    assert_true ("missing" in driver.answer ("Could Not Save", "close"));
    driver.close ();
}

void test_saved_function_keeps_its_type () throws Error {
    var driver = new Driver (write_file ("loop.mlir", """
        "builtin.module"() ({
          "func.func"() <{function_type = (f32, i8) -> f32, sym_name = "main"}> ({
          ^bb0(%x: f32, %unused: i8):
            %0:2 = "x.loop"(%x) : (f32) -> (i32, f32)
            "func.return"(%0#1) : (f32) -> ()
          }) : () -> ()
        }) : () -> ()""".data));
    uint[,] ranges = { { 0, 1 }, { 1, 1 }, { 1, 2 }, { 2, 1 } };
    string[] types = { "(f32, i8) -> f32", "(f32, i8) -> f32", "(f32, i8) -> f32",
                       "(f32) -> (i32, f32)" };

    driver.activate_row ("page_rows", "Program");
    expect_lines (driver, "0 1 2 3");
    for (var i = 0; i < types.length; i++) {
        get_lines (driver).select_range (ranges[i, 0], ranges[i, 1], true);
        driver.act (i == 1 ? "save-selection-stripped" : "save-selection",
                    scratch_file (@"$i.mlirbc"));
        driver.expect (@"Saved “$i.mlirbc”");

        var saved = new Mlattr.Document.from_file (scratch_file (@"$i.mlirbc"));
        var info = saved.get_info ();
        assert_true (saved.format == BYTECODE);
        assert_cmpstr (info.get_function_type (0).to_string (), EQ, types[i]);
    }
    driver.close ();
}

void test_lines_follow_edits () throws Error {
    var driver = new Driver (write_file ("scale.mlir", """
        %scale = arith.constant dense<2.0> : tensor<f32>
        "x.use"(%scale) : (tensor<f32>) -> ()""".data));

    driver.select ("scale");
    driver.act ("replace", write_npy ("dense<3.5> : tensor<f32>"));
    driver.expect ("• scale.mlir");
    driver.activate_row ("page_rows", "Program");
    driver.expect ("x.use(3.5)");
    driver.act ("undo");
    driver.expect ("x.use(2.0)");
    driver.close ();
}

void test_many_operations () throws Error {
    var text = new StringBuilder ("func.func @main(%v0: f32) {\n");
    for (var i = 1; i <= 200000; i++) {
        text.append (@"%v$i = math.exp %v$(i - 1) : f32\n");
    }
    text.append ("return\n}");

    var driver = new Driver (write_file ("many.mlir", text.data));
    driver.activate_row ("page_rows", "Program");
    wait_until ("all lines", () => get_lines (driver).get_n_items () == 200002);
    search_lines (driver, "(op199998)");
    expect_lines (driver, "199999");
    click_link (driver, "op199999", "op199998");
    driver.expect ("math.exp(op199997)");
    expect_selected (driver, "199998");
    driver.click_text ("Overview");
    driver.expect_part ("math.exp|200,000");
    driver.close ();
}

void test_no_layers_without_evidence () throws Error {
    var driver = new Driver (copy_source ("inspector/program.mlir"));

    driver.expect_part ("stablehlo.dot|1 weight · 24 bytes");
    assert_false ("By Layer" in read_text (driver["parts_kind"], false));
    driver.close ();

    driver = new Driver (write_file ("renamed.mlir", """
        memref.global @h.0.bias : memref<2xf32> = dense<[1., 2.]>
        memref.global @h.1.bias : memref<2xf32> = dense<[1., 2.]>
        memref.global @MatMul_7 : memref<2xf32> = dense<[1., 2.]>""".data));
    driver.expect_part ("f32|3 weights · 24 bytes");
    assert_false ("By Layer" in read_text (driver["parts_kind"], false));
    driver.close ();

    driver = new Driver (write_file ("one.mlir", """
        memref.global @h.0.bias : memref<2xf32> = dense<[1., 2.]>
        memref.global @h.0.scale : memref<2xf32> = dense<[1., 2.]>""".data));
    driver.expect_part ("f32|2 weights · 16 bytes");
    assert_false ("By Layer" in read_text (driver["parts_kind"], false));
    driver.close ();
}

void test_repeated_location () throws Error {
    var driver = new Driver (write_file ("repeated.mlir", """
        %0 = "x.first"() : () -> f32 loc("net.py":7:2)
        %1 = "x.second"(%0) : (f32) -> f32 loc("net.py":7:2)""".data));

    driver.activate_row ("page_rows", "Program");
    assert_cmpstr (read_text (find_row (driver, "op0")), EQ, "op0|x.first|→ f32|net.py:7:2");
    assert_cmpstr (read_text (find_row (driver, "op1")), EQ, "op1|x.second(op0)|→ f32");
    driver.close ();
}

void add_program_cases () {
    add_case ("program/lines", test_lines);
    add_case ("program/repeated-location", test_repeated_location);
    add_case ("program/links", test_links);
    add_case ("program/context-leads-to-the-program", test_context_leads_to_the_program);
    add_case ("program/links-scroll-and-focus", test_links_scroll_and_focus);
    add_case ("program/functions-and-callers", test_functions_and_callers);
    add_case ("program/changes-lead-to-the-program", test_changes_lead_to_the_program);
    add_case ("program/flow", test_flow);
    add_case ("program/save-selection", test_save_selection);
    add_case ("program/saved-function-keeps-its-type", test_saved_function_keeps_its_type);
    add_case ("program/lines-follow-edits", test_lines_follow_edits);
    add_case ("program/many-operations", test_many_operations);
    add_case ("program/no-layers-without-evidence", test_no_layers_without_evidence);
}
