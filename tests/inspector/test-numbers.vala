// SPDX-License-Identifier: LGPL-2.1-or-later

const uint32 NAN_GREEN = 0x33d17a;
const uint32 INFINITY_YELLOW = 0xf6d32d;
const uint32 CLIPPED_PURPLE = 0xc743e0;
const uint32 DARKEST_BLUE = 0x123f80;
const uint32 DARKEST_RED = 0x8f1420;
const uint32 FAINTEST = 0xf6f5f4;

void test_pointing () throws Error {
    var file = copy_digits ();
    var weight = read_constant (file, "fc1.weight");
    var driver = new Driver (file);

    driver.select ("fc1.weight");
    driver.wait_for_pixels (DARKEST_RED);
    driver.hover (0.501, 0.26);
    driver.expect ("[16, 16] = " + Mlattr.format_element (weight.get_element (16 * 32 + 16)));
    driver.press ("heat_map", Gdk.Key.Down);
    driver.expect ("[1, 0] = " + Mlattr.format_element (weight.get_element (32)));
    driver.close ();
}

void test_tiles () throws Error {
    var kernels = new float[64 * 32 * 3 * 3];
    kernels[0] = -1;
    kernels[kernels.length - 1] = 1;
    var driver = open_floats ("64x32x3x3", kernels);

    // The first value and the last are in one picture, which is twice as high as wide.
    driver.expect ("2,048 tiles of 3 × 3.");
    var first = driver.wait_for_pixels (DARKEST_BLUE);
    var last = driver.wait_for_pixels (DARKEST_RED);
    assert_cmpint (first.y, EQ, 0);
    assert_cmpint (last.y + last.height, GE, driver["heat_map"].get_height () - 1);
    assert_cmpint ((2 * (last.x + last.width - first.x) - last.y - last.height).abs (), LE, 3);

    // The map takes the room that the window gains.
    var height = driver["heat_map"].get_height ();
    driver.resize (1100, 1000);
    wait_until ("a larger map", () => driver["heat_map"].get_height () >= height + 150);
    driver.close ();
}

void test_thin_matrix () throws Error {
    var numbers = new float[4000 * 20];
    numbers[0] = 1;
    numbers[numbers.length - 1] = -1;
    var driver = open_floats ("4000x20", numbers);

    // The whole would be a hairline, so it opens at the width of the window.
    assert_cmpint (driver.wait_for_pixels (DARKEST_RED).width, GT, 20);
    assert_cmpint (driver.count_pixels ("heat_map", DARKEST_BLUE), EQ, 0);
    wait_until ("the range", () => {
        return PatternSpec.match_simple ("Rows 0–* of 4,000", read_text (driver["range_label"]));
    });
    assert_true (((Gtk.ScrolledWindow) driver["heat_map"].parent).get_vscrollbar ().get_mapped ());
    driver.press ("heat_map", Gdk.Key.End, CONTROL_MASK);
    driver.expect_part ("–3,999 of 4,000");

    driver.act ("numbers.zoom-to-fit");
    driver.wait_for_pixels (DARKEST_RED);
    driver.wait_for_pixels (DARKEST_BLUE);
    driver.expect_list ("range_label", "");
    driver.close ();
}

void test_table_of_kernels () throws Error {
    var kernels = new float[8 * 2 * 2];
    for (var i = 0; i < kernels.length; i++) {
        kernels[i] = i;
    }
    var driver = open_floats ("8x1x2x2", kernels);

    driver.expect_drawn ("table", "[0, 0, 1, :]");
    driver.expect_drawn ("table", "[1, 0, 0, :]");
    assert_true (driver.copy ().has_prefix ("0\t1\n2\t3\n4\t5\n"));
    driver.close ();
}

void test_slices () throws Error {
    var driver = new Driver (copy_kinds ());

    driver.select ("cube");
    driver.act ("numbers.axes");
    ((Gtk.DropDown) driver.wait_for_control ("Show")).selected = 1;
    assert_cmpstr (driver.copy (), EQ, "0\t1\t2\n3\t4\t5");
    ((Gtk.SpinButton) driver.wait_for_control ("Axis 0")).spin (STEP_FORWARD, 1);
    assert_cmpstr (driver.copy (), EQ, "6\t7\t8\n9\t10\t-11");

    ((Gtk.DropDown) driver.get_control ("Rows")).selected = 2;
    assert_cmpstr (driver.copy (), EQ, "6\t9\n7\t10\n8\t-11");
    ((Gtk.DropDown) driver.get_control ("Columns")).selected = 0;
    assert_cmpstr (driver.copy (), EQ, "0\t6\n1\t7\n2\t8");

    driver.act ("numbers.find-peak");
    driver.expect ("[1, 1, 2] = -11");
    driver.press ("table", Gdk.Key.a, CONTROL_MASK);
    assert_cmpstr (driver.copy (), EQ, "3\t9\n4\t10\n5\t-11");
    driver.close ();
}

void test_table () throws Error {
    var numbers = new float[300 * 200];
    for (var i = 0; i < numbers.length; i++) {
        numbers[i] = i + 0.5f;
    }
    var driver = open_floats ("300x200", numbers);

    driver.wait_for_pixels (DARKEST_RED);
    driver.click_text ("Values");
    driver.expect_drawn ("table", "201.5");
    assert_false (draws_text (driver["table"], "59999.5"));

    driver.press ("table", Gdk.Key.End, CONTROL_MASK);
    driver.expect_drawn ("table", "59999.5");
    driver.press ("table", Gdk.Key.Up, SHIFT_MASK);
    driver.press ("table", Gdk.Key.Left, SHIFT_MASK);
    assert_cmpstr (driver.copy (), EQ, "59798.5\t59799.5\n59998.5\t59999.5");
    driver.expect ("Copied 4 values");
    driver.close ();
}

void test_small_tensors_are_tables () throws Error {
    var driver = new Driver (write_file ("shape.mlir",
                                         "#shape = dense<[1, 224, 224, 3]> : tensor<4xi64>".data));

    driver.select ("shape");
    driver.expect_drawn ("table", "224");
    assert_false (driver["heat_map"].get_mapped ());
    assert_cmpstr (driver.copy (), EQ, "1\t224\t224\t3");
    driver.close ();
}

void test_statistics_have_enough_digits () throws Error {
    var driver = open_floats ("2", { 1000.001f, 1000.004f });

    driver.expect_figure ("Minimum", "1000.001");
    driver.expect_figure ("Maximum", "1000.004");
    driver.expect_figure ("Mean", "1000.0025024");
    assert_true (((Gtk.Label) driver.get_control ("Mean")).selectable);
    driver.close ();
}

void test_outliers () throws Error {
    var numbers = new float[100 * 100];
    for (var i = 0; i < numbers.length; i++) {
        numbers[i] = i % 2 == 0 ? -1 : 1;
    }
    numbers[150] = 1e9f;
    numbers[9000] = -5e9f;
    var driver = open_floats ("100x100", numbers);

    driver.expect ("2 clipped");
    driver.wait_for_pixels (CLIPPED_PURPLE);
    assert_cmpint (driver.count_pixels ("heat_map", DARKEST_RED), GT, 10000);
    assert_cmpint (driver.count_pixels ("heat_map", DARKEST_BLUE), GT, 10000);

    // The bars of the two outliers are slivers until the counts are logarithmic.
    var slivers = driver.count_pixels ("legend", CLIPPED_PURPLE);
    driver.act ("numbers.logarithmic");
    wait_until ("taller bars", () => driver.count_pixels ("legend", CLIPPED_PURPLE) > slivers + 10);

    string[] tour = { "[1, 50] = 1e+09", "[90, 0] = -5e+09", "[1, 50] = 1e+09" };
    foreach (var found in tour) {
        driver.act ("numbers.find-next");
        driver.expect (found);
    }

    driver.act ("numbers.clip");
    driver.expect ("5e+09");
    wait_until ("a grey map", () => driver.count_pixels ("heat_map", DARKEST_RED) == 0);
    driver.close ();
}

void test_one_sided_data () throws Error {
    var near_one = new float[100];
    for (var i = 0; i < near_one.length; i++) {
        near_one[i] = i < 50 ? 0.99f : 1.01f;
    }
    var driver = open_floats ("10x10", near_one);

    driver.wait_for_pixels (DARKEST_RED);
    assert_cmpint (driver.count_pixels ("heat_map", FAINTEST), GT, 10000);
    assert_cmpstr (read_text (driver["legend"]), EQ, "0.99|1|1.01");
    driver.close ();

    driver = new Driver (write_file ("bytes.mlir", "#b = dense<[0, 9, 255]> : tensor<3xui8>".data));
    driver.select ("b");
    driver.expect_figure ("Maximum", "255");
    assert_cmpstr (read_text (driver["legend"]), EQ, "0|127.5|255");
    driver.close ();
}

void test_broken_values () throws Error {
    var driver = new Driver (copy_kinds ());

    driver.select ("broken");
    driver.expect_figure ("NaNs", "1");
    driver.expect_figure ("Infinities", "1");
    driver.click_text ("Map");
    driver.wait_for_pixels (NAN_GREEN);
    assert_cmpint (driver.count_pixels ("heat_map", NAN_GREEN), GT, 1000);
    assert_cmpint (driver.count_pixels ("heat_map", INFINITY_YELLOW), GT, 1000);
    assert_cmpint (driver.count_pixels ("heat_map", DARKEST_BLUE), GT, 1000);

    Adw.StyleManager.get_default ().color_scheme = FORCE_DARK;
    driver.wait_for_pixels (0xb0d3fa);
    Adw.StyleManager.get_default ().color_scheme = FORCE_LIGHT;

    driver.act ("numbers.find-next");
    driver.expect ("[1, 0] = nan");
    driver.act ("numbers.find-next");
    driver.expect ("[1, 1] = -inf");
    driver.close ();
}

void test_zoom () throws Error {
    var driver = new Driver (copy_kinds ());

    // One NaN among 10^13 elements shows at once, and zooming ends at that one cell.
    driver.select ("vast");
    assert_cmpint (driver.wait_for_pixels (NAN_GREEN).width, LE, 12);
    driver.act ("numbers.find-next");
    driver.expect ("[7, 999999, 5] = nan");
    for (var i = 0; i < 30; i++) {
        driver.act ("numbers.zoom-in");
    }
    driver.expect ("10 tiles of 1,000,000 × 1,000,000.");
    wait_until ("one large cell", () => driver.wait_for_pixels (NAN_GREEN).width > 70);
    driver.press ("heat_map", Gdk.Key.Right);
    driver.expect ("[7, 999999, 6] = 0");

    driver.act ("numbers.zoom-to-fit");
    wait_until ("the whole", () => driver.wait_for_pixels (NAN_GREEN).width <= 12);
    driver.close ();
}

void add_numbers_cases () {
    add_case ("numbers/pointing", test_pointing);
    add_case ("numbers/tiles", test_tiles);
    add_case ("numbers/thin-matrix", test_thin_matrix);
    add_case ("numbers/slices", test_slices);
    add_case ("numbers/table-of-kernels", test_table_of_kernels);
    add_case ("numbers/table", test_table);
    add_case ("numbers/small-tensors-are-tables", test_small_tensors_are_tables);
    add_case ("numbers/statistics-have-enough-digits", test_statistics_have_enough_digits);
    add_case ("numbers/outliers", test_outliers);
    add_case ("numbers/one-sided-data", test_one_sided_data);
    add_case ("numbers/broken-values", test_broken_values);
    add_case ("numbers/zoom", test_zoom);
}
