"""Makes a sample of each function of the GIR: the steps that lead to one call of it.

An argument is chosen by its function and name, else by its name, else by its type. So a new
function needs nothing here unless its arguments are of a new kind.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import mlattr

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "mlattr/python/generate"))
import gir  # noqa: E402

API = gir.read(Path(os.environ["MLATTR_BUILD_DIR"]) / "mlattr/Mlattr-1.0.gir")
FUNCTIONS = {function.name: function for function in API.functions} | {
    f"{owner.name}.{function.name}": function
    for owner in API.classes.values() for function in owner.functions}
SYMBOLS = {function.symbol for function in FUNCTIONS.values()}


class Input:
    """A model, with its largest weight and an operation in its middle."""

    def __init__(self, path):
        model = mlattr.load(path, mmap=True)
        weight = max((each for each in model.constants if each.is_weight), key=lambda c: c.size)
        self.path, self.name, self.route = path, weight.name, []
        self.weights = f"{path.parent.name}.{path.name}.safetensors"

        operations = model.root.walk()
        candidates = [each for each in operations if each.operands and each.results]
        operation = candidates[len(candidates) // 2]
        while "func" not in operation.parent.name:
            operation = operation.parent
        self.operation = f"op{operations.index(operation)}"
        while operation.parent is not None:
            self.route.insert(0, operation.parent.regions[0].blocks[0].operations.index(operation))
            operation = operation.parent


class Term(NamedTuple):
    """Something that each language makes in its own way. wide_calls.py has the kinds."""

    kind: str
    what: object = None
    arguments: tuple = ()


def call(key, receiver=None, **given):
    """What is not given is chosen later."""
    return Term("call", key, (*given.items(), *[("self", receiver)] * (receiver is not None)))


def item(items, index=0):
    return Term("item", index, (items,))


def data(text):
    return Term("bytes", text)


def file(path):
    return Term("file", str(path))


def contents(path):
    return call("map_file", filename=str(path))


def parse(text):
    return call("Attribute.parse", text=text)


def parse_type(text):
    return call("Type.parse", text=text)


ATTRIBUTES = {
    "AffineMapAttr": "affine_map<(d0, d1) -> (d1, d0)>",
    "ArrayAttr": "[1, 2]",
    "CallSiteLoc": 'loc(callsite("a" at "b"))',
    "DenseArrayAttr": "array<i64: 1, 2>",
    "DenseElementsAttr": "dense<[[0, 1]]> : tensor<1x2xi64>",
    "DenseStringElementsAttr": 'dense<["a", "b"]> : tensor<2x!x.s>',
    "DictionaryAttr": "{a = 1}",
    "FloatAttr": "1.5 : f32",
    "FusedLoc": 'loc(fused["a", "b"])',
    "IntegerAttr": "7 : i32",
    "IntegerSetAttr": "affine_set<(d0, d1) : (d0 >= 0, d1 == 0)>",
    "Location": 'loc("a")',
    "SparseElementsAttr": "sparse<[[0, 1]], [1.0]> : tensor<4x4xf32>",
    "Attribute": "1.5 : f32",
}
TYPES = {
    "FloatType": "f32",
    "FunctionType": "(f32) -> ()",
    "MemRefType": "memref<4x4xf32>",
    "QuantizedType": "!quant.uniform<i8:f32, 0.5>",
    "ShapedType": "tensor<4x4xf32>",
    "TupleType": "tuple<i1, f32>",
    "Type": "f32",
}
PLAIN = {"gboolean": False, "gdouble": 0.5, "gint64": 1, "guint": 1, "guint64": 0, "gint": 0,
         "utf8": "a", "GLib.Bytes": data("0" * 64)}


def after(first, second):
    """Stands for the first, once the second has been called."""
    return Term("after", None, (first, second))


def for_each(owner, methods, argument, choice):
    return {f"{owner}.{method}:{argument}": choice for method in methods.split()}


def choose_values():
    """A key is `function:argument`, `Class:argument`, `:argument` or the name of a type."""
    square, expression = parse_type("memref<4x4xf32>"), call("AffineExpr.parse")
    small = call("View.new", bytes=data("0" * 64), type=square)
    integers = call("View.convert", call("View.new", bytes=data("0" * 16),
                                         type=parse_type("memref<4x4xi8>")),
                    element_type=parse_type("i32"))
    npy = contents(ROOT / "tests/samples/weight.npy")
    matrix = parse("dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>")
    quantized = call("Document.new_from_bytes", bytes=data(
        '%w = "stablehlo.constant"() {value = dense<[1, 2]> : tensor<2xi8>} : () -> '
        "tensor<2x!quant.uniform<i8:f32, 0.5>>"))
    empty = call("Builder.new")
    builder = after(after(empty, call("Builder.add_global", empty)),
                    call("Builder.begin_function", empty))
    return {
        **PLAIN,
        **{key: parse(text) for key, text in ATTRIBUTES.items()},
        **{key: parse_type(text) for key, text in TYPES.items()},
        **for_each("Builder", "add_alloc add_constant add_get_global add_subview end_function",
                   "self", builder),
        **for_each("View", "subview transpose", "self", small),
        **for_each("View", "dequantize get_int64", "self", integers),
        **for_each("View", "new_from_npy new_from_npy_for", "bytes", npy),
        **for_each("QuantizedType", "new_per_axis new_per_block", "scales", (0.5, 0.25)),
        **for_each("QuantizedType", "new_per_axis new_per_block", "zero_points", (0, 0)),
        **for_each("Sheet", "new_slice new_tiled", "value", matrix),
        "AffineExpr": expression,
        "AffineKind": API.enums["AffineKind"]["ADD"],
        "FaultFunc": Term("callback"),
        "Gio.File": file("written"),
        "Gio.OutputStream": Term("stream"),
        ":axes": (0, 1),
        ":block_sizes": (1, 2),
        ":scale_shape": (2, 1),
        ":column_axis": 1,
        ":elide": -1,
        ":index": 0,
        ":max_side": 256,
        ":n_bins": 32,
        ":n_dimensions": 2,
        ":n_new_dimensions": 2,
        ":offsets": (0, 0),
        ":permutation": (1, 0),
        ":shape": (4, 4),
        ":sizes": (2, 2),
        ":storage_min": 0,
        ":storage_type": parse_type("i8"),
        ":strides": (1, 1),
        "AffineExpr.shift:kind": API.enums["AffineKind"]["DIMENSION"],
        "Builder.begin_function:name": "main",
        "Distribution.find_unusual:self": call(
            "Distribution.new", value=parse("dense<[1.0, 0x7FC00000]> : tensor<2xf32>")),
        "Constant.dequantize:self": call("Document.lookup", quantized, name="w"),
        "AffineExpr.parse:text": "d0 + d1 * 2",
        "Attribute.from_bytecode:bytes": call("Attribute.to_bytecode"),
        "Attribute.parse:text": "dense<[1.0, 2.0]> : tensor<2xf32>",
        "Builder.add_subview:source": call("Builder.add_alloc"),
        "DenseStringElementsAttr.new:type": parse_type("tensor<1x!x.s>"),
        "DenseStringElementsAttr.new:strings": (call("StringAttr.new"),),
        "ElementsAttr.get_overview:self": matrix,
        "FloatAttr.new_from_bits:bits": Term("octets", None, (0, 0, 128, 63)),
        "IntegerAttr:decimal": "7",
        "IntegerAttr:type": parse_type("i32"),
        "IntegerSetAttr.substitute:dimensions": (expression, expression),
        "Layouts.new_from_bytes:bytes": data(""),
        "Layouts.new_from_files:files": (file(os.devnull),),
        "MemRefType.verify_subview:result": call("MemRefType.subview"),
        "NameMap.new_from_json:json": data('{"a": "b"}'),
        "Operation.new:name": "x.y",
        "Operation.parse:text": '%0 = "x.y"() {a = 1} : () -> f32',
        "Sheet:block": 1,
        "Sheet:height": 1,
        "Sheet:width": 1,
        "SparseElementsAttr.new:values": parse("dense<1.0> : tensor<1xf32>"),
        "SymbolRefAttr.new:path": (call("StringAttr.new"),),
        "Type.from_bytecode:bytes": call("Type.to_bytecode"),
        "Type.parse:text": "tensor<2x?xf32>",
        "Weights.new_from_views:names": ("a",),
        "Weights.new_from_views:views": (small,),
        "escape_text:text": "a",
    }


def choose_from(model):
    """These are the choices that depend on the input."""
    path, weights = str(model.path), model.weights
    document = call("Document.new_from_mapped_file")
    value = call("Document.get_value")
    stripped = after(call("Document.copy"), call("Document.strip", call("Document.copy")))
    lifted = call("Freezer.new", document=call("Document.lift"))

    operation = root = call("Operation.clone", call("Document.get_root"))
    for place in model.route:
        region = item(call("Operation.get_regions", operation))
        block = item(call("Region.get_blocks", region))
        operation = item(call("Block.get_operations", block), place)
    operand = item(call("Operation.get_operands", operation))
    unused = call("Operation.new", operands=(operand,), attributes=parse("{a = 1}"))
    bare = call("Region.add_block", call("Operation.add_region"))

    return {
        **for_each("Operation", "allow_leftovers choose_format clone print_ save to_bytecode "
                   "to_text walk write write_bytecode", "self", root),
        **for_each("Operation", "add_region add_successor erase move_after move_before "
                   "remove_attribute set_attribute set_properties", "self", unused),
        **for_each("Document", "new_from_file new_from_file_with_layouts", "file", file(path)),
        **for_each("Document", "cut cut_root expose expose_root", "selectors", (model.operation,)),
        "Block": block,
        "Change": Term("first", None, (call("Comparison.new"),)),
        "Constant": call("Document.lookup"),
        "Document": document,
        "ElementsAttr": value,
        "Freezer": after(lifted, call("Freezer.set_value", lifted)),
        "GObject.Object": document,
        "Immutable": value,
        "Info": call("Document.get_info"),
        "Listing": call("Document.list_operations"),
        "ListingLine": call("Listing.get_line"),
        "NameMap": call("Document.match"),
        "Operation": operation,
        "Overview": call("Sheet.get_overview"),
        "Region": region,
        "SsaValue": operand,
        "Statistics": call("ElementsAttr.get_statistics"),
        "View": call("ElementsAttr.get_view"),
        "Weights": call("Weights.new_from_mapped_file"),
        "filename": path,
        "Batch:name": model.name,
        "Batch.require_all_weights:self": after(call("Batch.new"), call("Batch.import_weights")),
        "Block.append:operation": unused,
        "Block.erase_argument:self": after(bare, call("Block.add_argument", bare)),
        "Comparison.new:after": stripped,
        "Document:bytes": contents(path),
        "Document:folder": file("parts"),
        "Document:name": model.name,
        "Document.new_from_operation:operation": root,
        "Document.undo:self": stripped,
        "Freezer:name": model.name,
        "View.save_npy:file": file(f"{weights}.npy"),
        "Weights:bytes": contents(weights),
        "Weights:file": file(weights),
        "Weights:filename": weights,
        "Weights:name": model.name,
        "read_file:file": file(path),
        "read_stream:stream": Term("input", path),
    }


def make_steps(term, choices):
    """Gives a list of (kind, what, indices of earlier steps), in which the term is the last."""
    steps, places = [], {}

    def choose(key, name, type, is_optional):
        owner = key.partition(".")[0]
        for choice in (f"{key}:{name}", f"{owner}:{name}", f":{name}"):
            if choice in choices:
                return choices[choice]
        if is_optional:
            return None
        if type in choices:
            return choices[type]
        if type in API.enums:
            return next(iter(API.enums[type].values()))
        if f"{type}.new" in FUNCTIONS:
            return call(f"{type}.new")
        raise LookupError(f"wide_samples.py has no {type} for `{name}` of {key}")

    def list_arguments(key, given):
        function = FUNCTIONS[key]
        wanted = [("self", key.partition(".")[0], False)] * function.is_method + [
            (value.name, value.type.name, value.is_nullable or value.is_user_data)
            for value in function.arguments]
        return [given[each[0]] if each[0] in given else choose(key, *each) for each in wanted]

    def add(term):
        if not isinstance(term, Term):
            term = Term("list", None, term) if isinstance(term, tuple) else Term("plain", term)
        kind, what, arguments = term
        if kind == "call":
            arguments = list_arguments(what, dict(arguments))
        step = [kind, what, [add(argument) for argument in arguments]]
        if repr(step) not in places:
            places[repr(step)] = len(steps)
            steps.append(step)
        return places[repr(step)]

    # The call that is timed is a step of its own, even if an argument needed the same.
    arguments = [add(argument) for argument in list_arguments(term.what, {})]
    return [*steps, ["call", term.what, arguments]]


def make_all(model, failures):
    subprocess.run(["mlattr", "extract", model.path, "--weights", "--force", "-o", model.weights],
                   stderr=subprocess.DEVNULL, check=True)
    choices, samples = choose_values() | choose_from(model), {}
    for key in FUNCTIONS:
        try:
            if key.endswith(("_async", "_finish")):
                raise LookupError("it needs a main loop, and does the work of its plain form")
            samples[key] = make_steps(call(key), choices)
        except LookupError as error:
            failures[key] = str(error)
    return samples
