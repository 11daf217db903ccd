// SPDX-License-Identifier: LGPL-2.1-or-later

const string WITH_PARAMETERS = """
    util.global private @a = #flow.parameter.named<"model"::"fc.a"> : tensor<2xf32>
    util.global private @b = #flow.parameter.named<"model"::"fc.b"> : tensor<2xf32>""";

/** Writes safetensors with the tensors `fc.a` and `fc.b`, of two floats each, and no metadata. */
File write_checkpoint (string name, float[] values) throws Error {
    var header = """{"fc.a": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]},
                     "fc.b": {"dtype": "F32", "shape": [2], "data_offsets": [8, 16]}}""";
    var memory = new MemoryOutputStream.resizable ();
    var stream = new DataOutputStream (memory) { byte_order = LITTLE_ENDIAN };

    stream.put_uint64 (header.length);
    stream.put_string (header);
    stream.write_all ((uint8[]) values, null);
    stream.close ();
    return write_file (name, memory.steal_as_bytes ().get_data ());
}

void test_weights_files () throws Error {
    var driver = new Driver (write_checkpoint ("w.safetensors", { 1, 2, 3, 4 }));
    var archive = scratch_file ("w.irpa");

    driver.expect ("Weights · 2 constants");
    driver.select ("fc.b");
    driver.expect_figure ("Maximum", "4");
    assert_false (driver.window.get_action_enabled ("replace"));
    assert_false (driver.window.get_action_enabled ("save-as"));
    driver.act ("export-all-irpa", archive);
    driver.close ();
    assert_cmpstr (Driver.picker.suggestion, EQ, "w.irpa");
    assert_cmpmem (read_bytes (archive).get_data ()[:4], "IRPA".data);

    driver = new Driver (archive);
    driver.select ("fc.a");
    driver.expect_figure ("Maximum", "2");
    driver.click_text ("Context");
    driver.expect_list ("context_facts", "Role|Weight");
    assert_false (driver["excerpt"].get_mapped ());
    driver.close ();
}

void test_parameters () throws Error {
    var driver = new Driver (write_file ("model.mlir", WITH_PARAMETERS.data));

    driver.expect ("2 constants have no data to check.");
    driver.select ("b");
    driver.expect ("This is a parameter, whose data is in another file");
    driver.expect ("Attach Parameters…");

    driver.act ("attach", copy_source ("samples/weights.safetensors"));
    assert_true ("none of the missing" in driver.answer ("Could Not Attach Parameters", "close"));
    driver.act ("attach", write_checkpoint ("w.safetensors", { 1, 2, 3, 4 }));
    driver.expect ("Attached 2 of 2 parameters");
    driver.expect_figure ("Maximum", "4");

    write_checkpoint ("w.safetensors", { 1, 2, 3, 44 });
    driver.expect_figure ("Maximum", "44");

    driver.click_text ("Context");
    driver.expect_part ("Scope|model|Key|fc.b");
    driver.close ();
}

void test_saving_parameters () throws Error {
    var driver = new Driver (write_file ("model.mlir", WITH_PARAMETERS.data));
    var archive = scratch_file ("new.irpa");

    driver.act ("attach", write_checkpoint ("w.safetensors", { 1, 2, 3, 4 }));
    driver.select ("b");
    driver.act ("replace", write_npy ("dense<[7., 8.]> : tensor<2xf32>"));
    driver.act ("save", scratch_file ("new.safetensors"));
    assert_true (".irpa" in driver.answer ("Could Not Save", "close"));
    driver.act ("save", archive);
    driver.expect ("Saved “model.mlir”");

    driver.act ("reload");
    driver.expect ("Reloaded “model.mlir”");
    driver.select ("a");
    driver.expect_figure ("Maximum", "2");
    driver.select ("b");
    driver.expect_figure ("Maximum", "8");
    driver.close ();
    assert_holds (new Mlattr.Weights.from_file (archive).get_view ("fc.b"),
                  parse ("dense<[7., 8.]> : tensor<2xf32>"));
}

void test_checkpoint_with_other_names () throws Error {
    var file = write_file ("model.mlir", """
        #first = dense<[3., 4.]> : tensor<2xf32>
        #second = dense<[1., 2.]> : tensor<2xf32>""".data);
    var driver = new Driver (file);

    driver.act ("replace-all", write_checkpoint ("new.safetensors", { 10, 20, 30, 40 }),
                write_checkpoint ("old.safetensors", { 1, 2, 3, 4 }));
    driver.answer ("No Names Match", "confirm");
    driver.expect ("Replaced 2 of 2 weights");
    driver.act ("save");
    driver.close ();
    assert_true (read_constant (file, "first").equal (parse ("dense<[30., 40.]> : tensor<2xf32>")));
}

void add_weights_cases () {
    add_case ("weights/files", test_weights_files);
    add_case ("weights/parameters", test_parameters);
    add_case ("weights/saving-parameters", test_saving_parameters);
    add_case ("weights/checkpoint-with-other-names", test_checkpoint_with_other_names);
}
