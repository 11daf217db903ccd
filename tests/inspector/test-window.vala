// SPDX-License-Identifier: LGPL-2.1-or-later

void test_narrow () throws Error {
    new Inspector.Window (Driver.app).default_width = 360;
    var driver = new Driver (copy_kinds ());

    wait_until ("the overview alone", () => {
        return driver["overview_page"].get_mapped () && !driver["sidebar"].get_mapped ();
    });
    driver.act ("back");

    driver.select ("vast");
    driver.expect_figure ("NaNs", "1");
    wait_until ("the page alone", () => !driver["sidebar"].get_mapped ());
    assert_cmpint (driver["constant_page"].get_width (), LE, 360);

    wait_until ("the way back", () => driver["back_button"].get_mapped ());
    driver.act ("back");
    wait_until ("the list", () => driver["sidebar"].get_mapped ());
    driver.close ();
}

void test_long_texts_fit () throws Error {
    const string NAME = "__auto.model.decoder.layers.7.post_attention_layernorm.weight";

    new Inspector.Window (Driver.app).default_width = 360;
    var driver = new Driver (write_file ("long.mlir", @"memref.global @$NAME : memref<2xf64>
        = dense<[-0.22133404851774685, 0.20446327328681946]>".data));

    driver.act ("back");
    driver.expect (NAME);
    wait_for_frames (driver.window);
    var label = (Gtk.Label) find_text (driver["list_view"], NAME);
    assert_false (label.get_layout ().is_ellipsized ());
    assert_cmpint (label.get_layout ().get_line_count (), EQ, 2);

    driver.select (NAME);
    driver.expect_figure ("Minimum", "-0.22133404851774685");
    wait_for_frames (driver.window);
    assert_cmpint (driver["constant_page"].get_width (), LE, 360);
    driver.close ();
}

/** Runs the real program in the scratch folder. It hands its files to the test's application. */
string? launch (string argument, int expected_status) throws Error {
    var launcher = new SubprocessLauncher (STDERR_PIPE);
    var program = Environment.get_variable ("MLATTR_BUILD_DIR")
                  + "/mlattr/inspector/mlattr-inspector";
    var has_ended = false;

    launcher.set_cwd (scratch.get_path ());
    var process = launcher.spawnv ({ program, "--", argument });
    process.wait_async.begin (null, () => has_ended = true);
    wait_until ("the program to end", () => has_ended);
    assert_cmpint (process.get_exit_status (), EQ, expected_status);
    return new DataInputStream (process.get_stderr_pipe ()).read_line ();
}

void test_command_line_paths () throws Error {
    scratch.resolve_relative_path ("-run:1/inner").make_directory_with_parents ();
    scratch.get_child ("link").make_symbolic_link ("-run:1/inner");
    scratch.get_child ("run:2").make_symbolic_link ("-run:1/inner");
    write_file ("a.mlir", "".data);
    var file = write_file ("-run:1/a.mlir", "#a = dense<1> : tensor<2xi8>".data);

    foreach (var argument in new string[] { "link/../a.mlir", "run:2/../a.mlir",
                                            "-run:1/../link/../a.mlir", file.get_uri () }) {
        // The program ends without waiting for the application to take the file.
        launch (argument, 0);
        wait_until ("a window", () => Driver.app.get_windows () != null);
        assert_true (((Inspector.Window) Driver.app.get_windows ().data).file.equal (file));

        var driver = new Driver (file);
        driver.expect ("Text · 1 constant");
        driver.close ();
    }
    assert_cmpstr (launch ("missing/../a.mlir", 1), EQ,
                   "mlattr-inspector: cannot open missing/../a.mlir: No such file or directory");
}

void test_recent_files () throws Error {
    var file = write_file ("my_model.mlir", "#a = dense<1> : tensor<2xi8>".data);
    var driver = new Driver (file);

    driver.expect ("Text · 1 constant");
    driver.close ();

    driver = new Driver (null);
    var button = (Adw.SplitButton) driver["open_button"];
    var label = "my_model.mlir — " + scratch.get_basename ();
    wait_until ("the entry", () => label in read_text (button, false));
    button.popup ();
    driver.expect (label);
    find_text (button, label).get_parent ().activate ();
    driver.expect ("Text · 1 constant");
    driver.close ();
}

void test_window_size () throws Error {
    var driver = new Driver (null);

    driver.resize (777, 555);
    driver.close ();

    driver = new Driver (null);
    wait_until ("the layout", () => driver.window.get_width () > 0);
    assert_cmpint (driver.window.get_surface ().width, EQ, 777);
    assert_cmpint (driver.window.get_surface ().height, EQ, 555);
    driver.close ();
}

void test_help () throws Error {
    var driver = new Driver (null);

    driver.act ("show-help-overlay");
    wait_until ("the shortcuts", () => shows_text (driver.window.get_help_overlay (), "Find Peak"));
    driver.window.get_help_overlay ().close ();
    driver.close ();
}

void test_translation () throws Error {
    var folder = scratch.resolve_relative_path ("xx/LC_MESSAGES");
    var source = write_file ("xx.po", """
        msgid ""
        msgstr "Content-Type: text/plain; charset=UTF-8\n"
        msgid "Overview"
        msgstr "From a template"
        msgid "Bytecode"
        msgstr "From code"
        """.data);

    folder.make_directory_with_parents ();
    new Subprocess (NONE, "msgfmt", "-o", folder.get_child ("mlattr-inspector.mo").get_path (),
                    source.get_path ()).wait_check ();
    Environment.set_variable ("LANGUAGE", "xx", true);
    Intl.bindtextdomain ("mlattr-inspector", scratch.get_path ());

    if (dcgettext ("mlattr-inspector", "Overview", LocaleCategory.MESSAGES) == "Overview") {
        Test.skip ("this C library ignores LANGUAGE in the C.UTF-8 locale");
    } else {
        Inspector.Application.bind_translations (scratch.get_path ());
        var driver = new Driver (copy_digits ());
        driver.expect ("From a template");
        driver.expect ("From code · 4 constants");
        driver.close ();
    }
    Environment.unset_variable ("LANGUAGE");
    Intl.textdomain ("messages");
}

void add_window_cases () {
    add_case ("window/narrow", test_narrow);
    add_case ("window/long-texts-fit", test_long_texts_fit);
    add_case ("window/command-line-paths", test_command_line_paths);
    add_case ("window/recent-files", test_recent_files);
    add_case ("window/window-size", test_window_size);
    add_case ("window/help", test_help);
    add_case ("window/translation", test_translation);
}
