// SPDX-License-Identifier: LGPL-2.1-or-later
// The API from JavaScript. Reports in the Test Anything Protocol; a warning is fatal.

import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Mlattr from 'gi://Mlattr?version=1.0';
import System from 'system';

GLib.log_set_always_fatal(GLib.LogLevelFlags.LEVEL_WARNING | GLib.LogLevelFlags.LEVEL_CRITICAL);

Gio._promisify(Mlattr.Document, 'load_async', 'load_finish');
Gio._promisify(Mlattr.Document.prototype, 'save_async', 'save_finish');

const MODEL = `memref.global @a : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global @b : memref<3xbf16> = dense<1.5>
`;

const type = text => Mlattr.Type.parse(text);
const bytesOf = array => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const copyOut = (view, Kind) => new Kind(view.copy_range(0, view.get_n_elements()).buffer);
const openModel = () => Mlattr.Document.new_from_bytes(new TextEncoder().encode(MODEL));

function assertSame(got, expected) {
    if (String(got) !== String(expected))
        throw new Error(`got ${got}, expected ${expected}`);
}

async function assertFails(domain, code, work) {
    try {
        await work();
    } catch (error) {
        if (error.matches?.(domain, code))
            return;
        throw error;
    }
    throw new Error('it did not fail');
}

const tests = {
    'an operation keeps its tree alive'() {
        const last = Mlattr.Operation.parse(MODEL).walk().at(-1);
        System.gc();
        assertSame(last.get_block().get_region().get_operation().walk().length, 3);
    },

    'constants and documents have properties that notify'() {
        const model = openModel(), constant = model.get_item(0), heard = [];
        assertSame([model.n_items, model.item_type.name, model.format, model.modified],
            [2, 'MlattrConstant', Mlattr.FileFormat.TEXT, false]);
        assertSame([constant.name, constant.value_type.to_string(), constant.size, constant.owner],
            ['a', 'tensor<2x2xi32>', 16, 'memref.global']);

        model.connect('notify::modified', () => heard.push(model.modified));
        constant.connect('notify::size', () => heard.push(constant.size));
        model.strip('a', true);
        assertSame(heard, [4, true]);
    },

    'GTK sorts and filters constants by their properties'() {
        // List models need no display.
        imports.gi.versions.Gtk = '4.0';
        let Gtk;
        try {
            Gtk = imports.gi.Gtk;
        } catch {
            return 'GTK 4 is not installed';
        }

        const model = Mlattr.Document.new_from_bytes(new TextEncoder().encode(`${MODEL}
            memref.global @c : memref<2xf32> = dense<[1.0, 2.0]>
            memref.global @d : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
            memref.global @e : memref<3xf32> = dense<[1.0, 2.0, 3.0]>`));
        const property = name => Gtk.PropertyExpression.new(Mlattr.Constant, null, name);
        const weights = Gtk.FilterListModel.new(model, Gtk.BoolFilter.new(property('is-weight')));
        const bySize = Gtk.SortListModel.new(weights, Gtk.NumericSorter.new(property('size')));
        const names = list => Array.from(
            {length: list.get_n_items()}, (_, i) => list.get_item(i).name);
        assertSame(names(bySize), ['c', 'e', 'd']);

        const selection = Gtk.SingleSelection.new(model);
        selection.selected = 3;
        model.replace('d', Mlattr.Attribute.parse('dense<0.0> : tensor<4xf32>'));
        model.replace('b', Mlattr.Attribute.parse('dense<[1.0, 2.0, 3.0]> : tensor<3xbf16>'));
        assertSame(names(bySize), ['b', 'c', 'e']);
        assertSame(selection.selected_item.name, 'd');
        return undefined;
    },

    'parsing gives the concrete class'() {
        const tuple = type('tuple<i32, f32>');
        assertSame(tuple instanceof Mlattr.TupleType, true);
        assertSame(tuple.get_nth_type(1).equal(type('f32')), true);
    },

    'quantized types convert both ways'() {
        const quantized = Mlattr.QuantizedType.new_per_axis(type('i8'), type('f32'), 0, [0.5, 2], [1, 0]);
        const reals = Mlattr.Attribute.parse('dense<[1.0, 999.0]> : tensor<2xf32>').get_view();
        const [stored, nClamped] = reals.quantize(quantized);
        assertSame(quantized.get_scales(), [0.5, 2]);
        assertSame(nClamped, 1);
        assertSame(copyOut(stored.dequantize(quantized), Float32Array), new Float32Array([1, 254]));
    },

    'dynamic sizes are exact'() {
        const memref = Mlattr.MemRefType.new([10, Mlattr.DYNAMIC], type('i32'), null, null);
        assertSame(Mlattr.DYNAMIC, Number.MIN_SAFE_INTEGER);
        assertSame(memref.to_string(), 'memref<10x?xi32>');
        assertSame(memref.get_strided_layout().get_strides(), [Mlattr.DYNAMIC, 1]);
    },

    '64-bit integers go through BigInt'() {
        const values = new BigInt64Array([-(2n ** 63n), 2n ** 63n - 1n]);
        const tensor = Mlattr.DenseElementsAttr.new(type('tensor<2xi64>'), bytesOf(values));
        assertSame(copyOut(tensor.get_view(), BigInt64Array), values);
        assertSame(BigInt(Mlattr.IntegerAttr.new(type('i64'), values[1]).to_decimal()), values[1]);
    },

    'a typed array is a private copy'() {
        const given = new Float32Array([0, 1.5, 2.5]).subarray(1);
        const tensor = Mlattr.DenseElementsAttr.new(type('tensor<2xf32>'), bytesOf(given));
        given[0] = 9;
        copyOut(tensor.get_view(), Float32Array)[1] = 9;
        assertSame(copyOut(tensor.get_view(), Float32Array), [1.5, 2.5]);
    },

    'a write through toArray() reaches no mapped file'() {
        const [file] = Gio.File.new_tmp(null);
        GLib.file_set_contents(file.get_path(), 'abc');
        Mlattr.map_file(file.get_path()).toArray()[0] = 0;
        assertSame(new TextDecoder().decode(file.load_contents(null)[1]), 'abc');
        file.delete(null);
    },

    'a bf16 splat reads as floats'() {
        const view = openModel().lookup('b').get_value().get_view();
        assertSame(copyOut(view.convert(type('f32')), Float32Array), [1.5, 1.5, 1.5]);
    },

    async 'errors have codes'() {
        const {DataError} = Mlattr;
        await assertFails(DataError, DataError.SYNTAX, () => type('tensor<'));
        await assertFails(DataError, DataError.NOT_FOUND, () => openModel().lookup('c'));
        await assertFails(DataError, DataError.OUT_OF_RANGE, () => openModel().get_constant(2));
        await assertFails(DataError, DataError.INVALID,
            () => Mlattr.DenseElementsAttr.new(type('tensor<2xf32>'), new Uint8Array(2)));
    },

    'a document is a list model'() {
        const model = openModel(), changes = [];
        model.connect('items-changed', (_model, ...change) => changes.push(change));
        model.replace_from_view('a', model.lookup('a').get_value().get_view().transpose([1, 0]));
        assertSame(changes, [0, 1, 1]);
        assertSame(copyOut(model.get_item(0).get_value().get_view(), Int32Array), [1, 3, 2, 4]);
    },

    async 'loading and saving give promises'() {
        const [file] = Gio.File.new_tmp(null), cancelled = new Gio.Cancellable();
        let written = 0;
        await openModel().save_async(file, null, done => (written = done));
        const again = await Mlattr.Document.load_async(file, null, null);
        assertSame([again.get_n_constants(), written], [2, MODEL.length]);

        cancelled.cancel();
        await assertFails(Gio.IOErrorEnum, Gio.IOErrorEnum.CANCELLED,
            () => again.save_async(file, cancelled, null));
        file.delete(null);
    },

    'a program is reduced'() {
        const text = '%a = x.make : i8\n%b = x.twice %a : i8\nx.use %b : i8\n';
        const model = Mlattr.Document.new_from_bytes(new TextEncoder().encode(text));
        const spell = document => document.get_root().to_text(false);
        const counts = [];
        const small = model.reduce(1, candidate => spell(candidate).includes('x.use'),
            (best, count) => counts.push(count), null);
        assertSame(spell(small), '%a = x.make : i8\nx.use %a : i8\n');
        assertSame(counts, '3,2');
    },

    'a model is cut'() {
        const text = 'func.func @f(%x: i8) {\n%a = x.one %x : i8\n%b = x.two %a : i8\nreturn\n}';
        const model = Mlattr.Document.new_from_bytes(new TextEncoder().encode(text));
        const part = model.cut(null, ['x.one'], ['x.two'], null, Mlattr.CutFlags.DEFAULT);
        assertSame(part.get_root().to_text(false),
            'func.func @f(%a: i8) -> i8 {\n%b = x.two %a : i8\nreturn %b : i8\n}');
    },

    'a clone is edited and saved'() {
        const text = '%a = x.make : i8\n%b = x.twice %a : i8\nx.use %b, %b : i8\n';
        const model = Mlattr.Document.new_from_bytes(new TextEncoder().encode(text));
        const root = model.get_root().clone();
        const [, make, twice, use] = root.walk();
        const [result] = twice.get_results();
        assertSame(result.get_uses().map(each => [each.owner === use, each.operand_number]),
            'true,0,true,1');

        result.replace_all_uses_with(make.get_results()[0]);
        twice.erase();
        assertSame(twice.is_erased(), true);
        assertSame(root.to_text(false), '%a = x.make : i8\nx.use %a, %a : i8\n');
    },

    'a weight is lifted and frozen, and a value exposed'() {
        const model = Mlattr.Document.new_from_bytes(new TextEncoder().encode(`
            func.func @main() {
              %w = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
              %0 = math.tanh %w : tensor<2xf32>
              return
            }`));
        const [lifted, names] = model.lift(null);
        assertSame([names, lifted.get_n_constants()], ['w', 0]);

        const freezer = Mlattr.Freezer.new(lifted, null);
        freezer.set_value('w', model.lookup('w').get_value().get_view());
        const [exposed, notes] = freezer.freeze().expose(['math.tanh'], null);
        assertSame(notes, 'result 0 of @main is op2 math.tanh');

        const line = exposed.list_operations(null, null, Mlattr.ListingFlags.DEFAULT).get_item(1);
        assertSame([line.dup_operand(0), line.list_users()], ['w', 2]);
    },

    'the builder infers a subview'() {
        const builder = Mlattr.Builder.new(null);
        builder.begin_function('f', type('() -> ()'));
        const memory = builder.add_alloc(type('memref<10x10xi32>'), []);
        const part = builder.add_subview(memory, [1, 1], [3, 3], [1, 1], [], null);
        builder.end_function([]);
        assertSame(part.get_value_type().to_string(),
            'memref<3x3xi32, strided<[10, 1], offset: 11>>');
        assertSame(builder.get_module().walk().map(operation => operation.get_name()),
            'builtin.module,func.func,memref.alloc,memref.subview,func.return');
    },
};

async function runTests() {
    let failures = 0;
    print(`1..${Object.keys(tests).length}`);
    for (const [name, test] of Object.entries(tests)) {
        try {
            const reasonToSkip = await test();
            print(reasonToSkip ? `ok - ${name} # SKIP ${reasonToSkip}` : `ok - ${name}`);
        } catch (error) {
            print(`not ok - ${name}\n# ${error}`);
            failures++;
        }
    }
    return failures;
}

const loop = new GLib.MainLoop(null, false);
let status = 1;
GLib.idle_add(GLib.PRIORITY_DEFAULT, () => {
    runTests().then(failures => (status = Math.min(failures, 1))).finally(() => loop.quit());
    return GLib.SOURCE_REMOVE;
});
loop.run();
System.exit(status);
