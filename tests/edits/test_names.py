# SPDX-License-Identifier: LGPL-2.1-or-later
"""A name means the same constant after an edit and a save."""

import itertools
import re

import mlattr
import pytest

from cases import values
from models import list_data, load, make_blobs, make_constants, reopen

FORMS = ["text", "6"]
TYPES = ["24xf32", "4x6xf32", "2x12xf32", "3x8xf32"]
ODD_NAMES = r"enc/0/kernel 7up ü ü\01 w#2 w _w$ _w$$ a$41/ __elided__ -".split()


def in_function(name, body):
    return f"func.func @{name}() {{\n{body}return\n}}\n"


def list_types(document):
    return {constant.name: str(constant.type) for constant in document.constants}


def repack_all(document, storage):
    for name in document:
        document.repack(name, storage)
    return reopen(document)


ODD_MODEL = "".join(
    f'%{i} = arith.constant dense<[{i}.0, 0.5]> : tensor<2xf32> loc("{name}")\n'
    for i, name in enumerate([*ODD_NAMES, "w"])
)


@pytest.mark.parametrize("form", FORMS)
def test_any_name_survives_as_a_key(form):
    document = load(ODD_MODEL, form)
    expected = list_data(document)
    assert set(ODD_NAMES) < set(expected)

    packed = repack_all(document, "resource")
    assert list_data(packed) == expected
    assert list_data(repack_all(packed, "inline")) == expected

    packed = reopen(document)
    packed.strip_weights()
    assert list(reopen(packed)) == list(expected)


@pytest.mark.parametrize("release", [16, 19, 22])
def test_every_release_reads_new_keys(mlir_opt, release):
    text = repack_all(load(ODD_MODEL), "resource").tobytes().decode()
    keys = re.findall(r"dense_resource<(.*?)>", mlir_opt(text=text, release=release))
    assert len(set(keys)) == len(ODD_NAMES) + 1


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("moved", ["w", "w#2", "w#3"])
def test_a_repack_swaps_no_repeated_name(form, moved):
    line = '%w = arith.constant dense<${}> : tensor<24xf32> loc("w")\n'
    document = load("".join(in_function(f"f{x}", line.format(x)) for x in "ABC"), form)
    document.repack(moved, "resource")
    expected = {name: values(x).tobytes() for name, x in zip(["w", "w#2", "w#3"], "ABC")}
    assert list_data(reopen(document)) == expected


@pytest.mark.parametrize("form", FORMS)
def test_generated_names_survive(form):
    document = load(make_constants("ABA"), form)
    expected = list_data(document)
    document.repack(list(document)[2], "resource")
    assert list_data(reopen(document)) == expected
    assert list(document)[2] + "#2" not in reopen(document)
    assert list_data(repack_all(reopen(document), "inline")) == expected


def test_a_property_and_an_attribute_of_one_name_are_told_apart():
    a, b, c = (f"dense<${x}> : tensor<24xf32>" for x in "ABC")
    document = load(f'"x.op"() <{{a = {a}, b = {b}}}> {{a = {c}}} : () -> ()', "6")
    assert list(document) == ["op1.a", "op1.b", "op1.a#2"]


def test_a_key_with_a_number_passes_its_name_to_nobody():
    model = "".join(PLAIN.format(i, TYPES[i]) for i in range(3)) + make_blobs(k="A")
    document = load(model.replace("<k>", '<"k#2">').replace("k:", '"k#2":'))
    types = list_types(document)
    document.repack("k#2", "inline")
    assert list(list_types(reopen(document)).items())[1:] == list(types.items())[1:]


def test_a_generated_name_makes_way_for_the_authors():
    document = load(make_constants("AB", names="0 const_0"))
    assert list(document) == ["const_0#2", "const_0"]
    assert list_data(document)["const_0"] == values("B").tobytes()


@pytest.mark.parametrize("form", FORMS)
def test_a_key_is_used_again_and_again(form):
    document = load(make_constants("A"), form)
    [name] = document
    sizes = []
    for _ in range(3):
        document = repack_all(repack_all(document, "inline"), "resource")
        assert f"<{name}>" in str(document[name])
        sizes.append(len(document.tobytes()))
    assert form == "text" or len(set(sizes)) == 1


PLAIN = "%{0} = arith.constant dense_resource<k> : tensor<{1}>\n"
NESTED = '"x.op"() {{a = [dense_resource<k> : tensor<{1}>]}} : () -> ()\n'
ONE_KEY = {
    "types": [PLAIN] * 4,
    "nested": [NESTED] * 4,
    "mixed": [NESTED, PLAIN, NESTED, PLAIN],
    "chunks": [PLAIN + make_blobs(k="A").replace("{", "{{").replace("}", "}}") + "// -----\n"] * 4,
}


@pytest.mark.parametrize("saves_between", [False, True])
@pytest.mark.parametrize(
    "kind, form", [pair for pair in itertools.product(ONE_KEY, FORMS) if pair != ("chunks", "6")]
)
def test_a_name_goes_with_its_key_and_to_nobody_else(kind, form, saves_between):
    model = "".join(line.format(i, TYPES[i]) for i, line in enumerate(ONE_KEY[kind]))
    model += "" if kind == "chunks" else make_blobs(k="A")
    types = list_types(load(model, form))

    # Those that are stripped would all keep the key, if nothing stopped them.
    for stripped in itertools.chain(*(itertools.combinations(types, n) for n in (0, 1, 4))):
        for moved, strips_first in itertools.product(types, [False, True]):
            document = load(model, form)
            for name in stripped if strips_first else ():
                document.strip(name)
            document = reopen(document) if saves_between else document
            document.strip(moved, zeros=True)
            for name in set(stripped) - {moved}:
                document.strip(name)

            saved = reopen(document)
            for name, type in types.items():
                if name != moved or name in saved:
                    assert str(saved.lookup(name).type) == type, (stripped, moved, name)


def test_a_use_with_a_symbol_is_a_constant_of_its_own():
    uses = "".join(f"memref.global @{name} : memref<24xf32> = dense_resource<k>\n" for name in "ab")
    uses += PLAIN.format(0, "24xf32") + PLAIN.format(1, "24xf32")
    for form in FORMS:
        assert sorted(load(uses + make_blobs(k="A"), form))[:2] == ["a", "b"]
        assert len(load(uses + make_blobs(k="A"), form)) == 3


def test_a_contested_location_names_nobody_in_bytecode():
    """Which came first would depend on how many operations mlattr can read."""
    line = '"x.op"() : () -> ()\n%{0} = tosa.const_shape {{values = dense<{0}> : tensor<1xindex>}}'
    line += ' : () -> !tosa.shape<1> loc("{1}")\n'
    document = load("".join(line.format(i, name) for i, name in enumerate(["w", "w", "v"])), "6")
    assert list(document) == ["op2.values", "op4.values", "v"]
    assert document.lookup("op6.values").name == "v"


def test_the_longest_name_fits_a_key_and_a_longer_key_is_refused():
    document = load(make_constants("A").replace("\n", ' loc("' + "\\01" * 2000 + '")'), "6")
    assert list(repack_all(document, "resource")) == list(document)

    key = "k" * (mlattr.MAX_KEY_LENGTH + 1)
    with pytest.raises(mlattr.Error, match="key of a resource passes the limit"):
        load(PLAIN.format(0, "24xf32").replace("<k>", f"<{key}>") + make_blobs(**{key: "A"}), "6")


@pytest.mark.parametrize("form, names", [
    ("text", ["const_0", "const_1", "f/mul"]), ("6", ["op1.value", "op2.value", "f/mul"]),
])
def test_the_kind_of_an_operation_is_no_name_but_older_maps_have_it(form, names):
    lines = make_constants("ABC").splitlines()
    places = ['"jit:"("f/jit")', '"jit:"("f/jit")', '"f/mul"']
    document = load("".join(f"{line} loc({at})\n" for line, at in zip(lines, places)), form)
    assert list(document) == names
    document.update({"m": values("M"), "n": values("N")}, names={"jit:": "m", "jit:#2": "n"})
    assert list_data(reopen(document)) == {n: values(x).tobytes() for n, x in zip(names, "MNC")}
