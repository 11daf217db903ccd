// SPDX-License-Identifier: LGPL-2.1-or-later
// The API from Vala.

const string MODEL = """memref.global @a : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global @b : memref<3xbf16> = dense<1.5>
""";

delegate void Check () throws Error;

void add_check (string name, owned Check check) {
    Test.add_data_func (@"/vala/$name", () => {
        try {
            check ();
        } catch (Error error) {
            Test.fail_printf ("%s", error.message);
        }
    });
}

Mlattr.Document open_model () throws Error {
    return new Mlattr.Document.from_bytes (new Bytes (MODEL.data));
}

void check_types () throws Error {
    var i32 = new Mlattr.IntegerType (32, SIGNLESS);
    var memref = new Mlattr.MemRefType ({ 10, Mlattr.DYNAMIC }, i32, null, null);

    assert_true (Mlattr.DYNAMIC == -9007199254740991);
    assert_cmpstr (@"$memref", EQ, "memref<10x?xi32>");
    assert_true (memref.equal (Mlattr.Type.parse ("memref<10x?xi32>")));
    assert_true (memref.get_strided_layout ().get_strides ()[0] == Mlattr.DYNAMIC);
}

void check_constructors_throw () throws Error {
    try {
        new Mlattr.ComplexType (new Mlattr.IndexType ());
        assert_not_reached ();
    } catch (Mlattr.DataError.INVALID error) {
        assert_true ("index" in error.message);
    }
}

void check_foreach () throws Error {
    var model = open_model ();
    var listing = "";

    foreach (var constant in model) {
        listing += @"$(constant.get_name ()) $(constant.get_storage ());";
    }
    assert_cmpstr (listing, EQ, "a inline;b splat;");
    assert_true ("a" in model && !("c" in model));
}

void check_ranges_past_two_gib () throws Error {
    const uint64 LENGTH = 3221225472;
    var path = Path.build_filename (DirUtils.make_tmp ("mlattr-XXXXXX"), "sparse");
    var stream = File.new_for_path (path).create (NONE);

    stream.truncate ((int64) LENGTH - 2);
    stream.seek (0, END);
    stream.write ({ 7, 9 });
    stream.close ();

    var bytes = Mlattr.map_file (path);
    FileUtils.remove (path);
    DirUtils.remove (Path.get_dirname (path));

    var view = new Mlattr.View.contiguous (bytes, Mlattr.Type.parse ("i8"), { (int64) LENGTH });
    var tail = view.copy_range (LENGTH - 3, 3);
    assert_true (tail.length == 3 && tail[0] == 0 && tail[1] == 7 && tail[2] == 9);
    assert_true (view.get_int64 (LENGTH - 1) == 9);
}

async Mlattr.Document save_and_load (Mlattr.Document model, File file) throws Error {
    yield model.save_async (file, null, null);
    return yield Mlattr.Document.load_async (file, null, null);
}

void check_async () throws Error {
    FileIOStream stream;
    var file = File.new_tmp (null, out stream);
    var model = open_model ();
    AsyncResult? result = null;

    model.replace_from_view ("a", model[0].get_value ().get_view ().transpose ({ 1, 0 }));
    save_and_load.begin (model, file, (source, finished) => result = finished);
    while (result == null) {
        MainContext.default ().iteration (true);
    }

    var value = save_and_load.end (result).lookup ("a").get_value ();
    assert_cmpstr (@"$value", EQ, "dense<[[1, 3], [2, 4]]> : tensor<2x2xi32>");
    file.delete ();
}

void check_quantized () throws Error {
    var type = new Mlattr.QuantizedType.per_axis (
        Mlattr.Type.parse ("i8"), Mlattr.Type.parse ("f32"), 0, { 0.5, 2 }, { 1, 0 });
    var reals = (Mlattr.ElementsAttr) Mlattr.Attribute.parse ("dense<999.0> : tensor<2xf32>");
    uint64 n_clamped;
    var stored = reals.get_view ().quantize (type, out n_clamped);

    assert_true (n_clamped == 2 && type.get_scales ()[1] == 2);
    assert_true (stored.dequantize (type).get_double (0) == 63);
}

void check_builder () throws Error {
    var builder = new Mlattr.Builder (null);
    builder.begin_function ("f", new Mlattr.FunctionType (null, null));

    var type = (Mlattr.MemRefType) Mlattr.Type.parse ("memref<10x10xi32>");
    builder.add_subview (builder.add_alloc (type, null), { 1, 1 }, { 3, 3 }, { 1, 1 }, null, null);
    builder.end_function (null);

    var text = builder.get_module ().to_text (false);
    assert_true ("to memref<3x3xi32, strided<[10, 1], offset: 11>>" in text);
}

void check_edits () throws Error {
    var text = "%a = x.make : i8\n%b = x.twice %a : i8\nx.use %b : i8\n";
    var root = new Mlattr.Document.from_bytes (new Bytes (text.data)).get_root ().clone ();
    var operations = root.walk ();
    var uses = operations[2].get_results ()[0].get_uses ();

    assert_true (uses.length == 1 && uses[0].owner == operations[3]);
    operations[3].set_operand (uses[0].operand_number, operations[1].get_results ()[0]);
    operations[2].erase ();
    assert_cmpstr (root.to_text (false), EQ, "%a = x.make : i8\nx.use %a : i8\n");
}

void check_reduce () throws Error {
    var text = "%a = x.make : i8\n%b = x.twice %a : i8\nx.use %b : i8\n";
    var small = new Mlattr.Document.from_bytes (new Bytes (text.data)).reduce (1, candidate => {
        try {
            return "x.use" in candidate.get_root ().to_text (false);
        } catch (Error e) {
            return false;
        }
    }, null);

    assert_cmpstr (small.get_root ().to_text (false), EQ, "%a = x.make : i8\nx.use %a : i8\n");
}

void check_cut () throws Error {
    var text = "func.func @f(%x: i8) {\n%a = x.one %x : i8\n%b = x.two %a : i8\nreturn\n}";
    var model = new Mlattr.Document.from_bytes (new Bytes (text.data));
    var part = model.cut (null, { "x.one" }, { "x.two" }, null, Mlattr.CutFlags.DEFAULT);

    assert_cmpstr (part.get_root ().to_text (false), EQ,
                   "func.func @f(%a: i8) -> i8 {\n%b = x.two %a : i8\nreturn %b : i8\n}");
}

void check_signatures () throws Error {
    var text = """func.func @main() {
      %w = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
      %0 = math.tanh %w : tensor<2xf32>
      return
    }""";
    var model = new Mlattr.Document.from_bytes (new Bytes (text.data));
    string[] names, notes;
    var freezer = new Mlattr.Freezer (model.lift (null, out names), null);

    freezer.set_value (names[0], model.lookup ("w").get_value ().get_view ());
    var exposed = freezer.freeze ().expose ({ "math.tanh" }, null, out notes);
    assert_cmpstr (notes[0], EQ, "result 0 of @main is op2 math.tanh");

    var line = exposed.list_operations (null, null, DEFAULT).get_line (1);
    assert_true (line.dup_operand (0) == "w" && line.list_users ()[0] == 2);
}

int main (string[] args) {
    Test.init (ref args);
    add_check ("types", check_types);
    add_check ("constructors-throw", check_constructors_throw);
    add_check ("foreach", check_foreach);
    add_check ("ranges-past-two-gib", check_ranges_past_two_gib);
    add_check ("async", check_async);
    add_check ("quantized", check_quantized);
    add_check ("builder", check_builder);
    add_check ("edits", check_edits);
    add_check ("reduce", check_reduce);
    add_check ("cut", check_cut);
    add_check ("signatures", check_signatures);
    return Test.run ();
}
