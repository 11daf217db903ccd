# SPDX-License-Identifier: LGPL-2.1-or-later
"""Random models, and what edits do to them, said plainly and without mlattr."""

import itertools
import random
import re
import struct
from dataclasses import dataclass, field

import numpy as np

from cases import LENGTH, hex_string, values

FLAT, SPARSE = "24xf32", "48xf32"
SHAPES = {FLAT: (24,), "4x6xf32": (4, 6), "2x12xf32": (2, 12), SPARSE: (48,)}
INDICES = str([[2 * i] for i in range(LENGTH)])
LITERAL = re.compile(r"\b(dense|sparse|dense_resource)<([^<>]*)>(?= : tensor<([\dx]+xf32)>)")


@dataclass(frozen=True)
class Content:
    """What a literal means. A resource may have no data."""

    data: bytes | None
    is_resource: bool = False


@dataclass
class Constant:
    """The positions of the literals that one name stands for, in the model as MLIR prints it."""

    type: str
    cells: list[int] = field(default_factory=list)
    is_alias: bool = False
    is_named_by_key: bool = False
    is_bystander: bool = False  # no step names it, and bytecode does not show its owner


def zeros(type: str) -> Content:
    return Content(bytes(4 * int(np.prod(SHAPES[type]))))


def spread(data: bytes) -> bytes:
    """The elements of a sparse constant that has these values at INDICES."""
    elements = np.zeros(2 * LENGTH, "<f4")
    elements[::2] = np.frombuffer(data, "<f4")
    return elements.tobytes()


def spell_sparse(data: bytes) -> str:
    return f"sparse<{INDICES}, {hex_string(data)}>"


def read_numbers(text: str) -> bytes:
    if text.startswith('"'):
        return bytes.fromhex(text[3:-1])
    return np.array(re.findall(r"[^\s,\[\]]+", text), float).astype("<f4").tobytes()


def read_literals(printed: str) -> tuple[str, list[Content]]:
    """Splits what MLIR prints into the program, and the meaning of each literal in it."""
    programs, contents = [], []
    for chunk in printed.split("// -----"):
        program, _, metadata = chunk.partition("{-#")
        blobs = dict(re.findall(r'(\w\S*|"[^"]*"): "0x\w{8}(\w*)"', metadata))
        for kind, body, type in LITERAL.findall(program):
            if kind == "dense_resource":
                data = bytes.fromhex(blobs[body]) if body in blobs else None
            elif kind == "sparse":
                numbers = re.search(r'"\w+"$|\[[^\[\]]*\]$', body)[0]
                assert re.findall(r"\d+", body.removesuffix(numbers)) == re.findall(r"\d+", INDICES)
                data = spread(read_numbers(numbers))
            else:
                data = read_numbers(body)
                data *= len(zeros(type).data) // len(data)
            contents.append(Content(data, kind == "dense_resource"))
        programs.append(LITERAL.sub("literal", program).strip())
    return "\n".join(programs), contents


class Model:
    """Draws on few values and keys, so that much is shared."""

    def __init__(self, seed: int, form: str) -> None:
        self.random = random.Random(seed)
        self.form = form
        self.is_text = form in ("text", "chunks")
        self.has_unknown_dialect = form == "6" and seed % 2 == 1
        self.contents: list[Content] = []
        self.constants: list[Constant] = []
        self.numbers = itertools.count()

        if form == "vhlo":
            self.text = self.make_stablehlo()
        else:
            chunks = [self.make_chunk() for _ in range(3 if form == "chunks" else 1)]
            self.text = "// -----\n".join(chunks)

    def draw(self, letters: str = "AAABC") -> bytes:
        return values(self.random.choice(letters)).tobytes()

    def add(self, content: Content, constant: Constant) -> None:
        if not constant.cells:
            self.constants.append(constant)
        constant.cells.append(len(self.contents))
        self.contents.append(content)

    def dense(self, letters: str = "AAABC", **traits: bool) -> str:
        data = self.draw(letters)
        self.add(Content(data), Constant(FLAT, **traits))
        return f"dense<{hex_string(data)}> : tensor<{FLAT}>"

    def sparse(self) -> str:
        data = self.draw("AC")
        self.add(Content(spread(data)), Constant(SPARSE))
        return f"{spell_sparse(data)} : tensor<{SPARSE}>"

    def resource(self, has_symbol: bool) -> str:
        key = self.random.choice(["k", "k", "k", '"a/b"', "absent", "__elided__"])
        type = self.random.choice([FLAT, FLAT, "4x6xf32", "2x12xf32"])
        constant = Constant(type)
        if key in ("k", '"a/b"'):
            self.blobs.setdefault(key, self.draw())
        if not has_symbol and key != "__elided__":
            constant = self.plain_uses.setdefault((key, type), Constant(type, is_named_by_key=True))
        self.add(Content(self.blobs.get(key), is_resource=True), constant)
        return f"dense_resource<{key}> : tensor<{type}>"

    def tensor(self, has_symbol: bool = False) -> str:
        kind = 0 if self.form == "vhlo" else self.random.randrange(6)
        if kind < 3:
            return self.dense()
        return self.sparse() if kind == 3 else self.resource(has_symbol)

    def attribute(self, depth: int = 0) -> str:
        kind = self.random.randrange(5) if depth < 2 else 0
        count = self.random.randint(1, 2)
        if kind == 3:
            return "[" + ", ".join(self.attribute(depth + 1) for _ in range(count)) + "]"
        if kind == 4:
            return self.dictionary(depth + 1)
        return self.tensor()

    def dictionary(self, depth: int = 0) -> str:
        names = "ab"[: self.random.randint(1, 2)]
        return "{" + ", ".join(f"{name} = {self.attribute(depth)}" for name in names) + "}"

    def make_global(self) -> str:
        value = self.tensor(has_symbol=True)
        type = value.rpartition("tensor")[2]
        name = f"g{next(self.numbers)}"
        properties = f'initial_value = {value}, sym_name = "{name}", type = memref{type}'
        return f'"memref.global"() <{{{properties}}}> : () -> ()'

    def make_function(self) -> str:
        """Each has the same name for its value, unless a key will name that."""
        value = self.tensor()
        name, location = ("%0", "") if "resource" in value else ("%w", 'loc("w")')
        body = f"{name} = arith.constant {value} {location}\n  return"
        return f"func.func @f{next(self.numbers)}() {{\n  {body}\n}}"

    def make_generic(self) -> str:
        return f'"x.op"() {self.dictionary()} : () -> ()'

    def make_twins(self) -> str:
        """In bytecode they share all the way down."""
        state = self.random.getstate()
        first = self.make_generic()
        self.random.setstate(state)
        return f"{first}\n{self.make_generic()}"

    def make_alias(self) -> str:
        name, value = f"#alias{next(self.numbers)}", self.dense(is_alias=self.is_text)
        self.add(self.contents[-1], self.constants[-1] if self.is_text else Constant(FLAT))
        return f"{name} = {value}\n" + "\n".join([f'"x.op"() {{a = {name}}} : () -> ()'] * 2)

    def make_dialect_attribute(self) -> str:
        literals = ", ".join(self.dense() for _ in range(self.random.randint(1, 2)))
        return f'"x.op"() {{a = #x.wrap<{literals}>}} : () -> ()'

    def make_encoding(self) -> str:
        """Never a part of a sparse constant too, which bytecode would not list."""
        encoding = self.dense("B", is_bystander=True)
        return f'%{next(self.numbers)} = "x.op"() : () -> tensor<2xi8, {encoding}>'

    def make_unknown(self) -> str:
        value = self.dense(is_bystander=True).partition(" : ")[0]
        return f"emitc.global @u{next(self.numbers)} : !emitc.array<{FLAT}> = {value}"

    def make_chunk(self) -> str:
        self.blobs: dict[str, bytes] = {}
        self.plain_uses: dict[tuple[str, str], Constant] = {}
        makers = [self.make_global, self.make_function, self.make_generic] * 2
        makers += [self.make_twins, self.make_alias]
        makers += [self.make_dialect_attribute, self.make_encoding]
        makers += [self.make_unknown] * (2 if self.has_unknown_dialect else 0)

        lines = [self.make_global()]
        lines += [self.random.choice(makers)() for _ in range(3 if self.form == "chunks" else 6)]
        alignment = struct.pack("<I", 8)
        blobs = ", ".join(f"{k}: {hex_string(alignment + data)}" for k, data in self.blobs.items())
        return "\n".join(lines) + f"\n{{-# dialect_resources: {{ builtin: {{ {blobs} }} }} #-}}\n"

    def make_stablehlo(self) -> str:
        lines = []
        for i in range(6):
            if self.random.randrange(2):
                lines.append(f"%{i} = stablehlo.constant {self.dense()}")
            else:
                lines.append(f"stablehlo.custom_call @f() {self.dictionary()} : () -> ()")
        return "func.func @main() {\n" + "\n".join(lines) + "\nreturn\n}\n"

    def get(self, constant: Constant) -> Content:
        return self.contents[constant.cells[0]]

    def set(self, constant: Constant, content: Content) -> None:
        for cell in constant.cells:
            self.contents[cell] = content

    def replace(self, constant: Constant, data: bytes) -> None:
        self.set(constant, Content(data, self.get(constant).is_resource))

    def strip(self, constant: Constant, to_zeros: bool) -> None:
        if self.get(constant).is_resource and not to_zeros:
            self.set(constant, Content(None, is_resource=True))
        else:
            self.set(constant, zeros(constant.type))

    def repack(self, constant: Constant, storage: str) -> None:
        self.set(constant, Content(self.get(constant).data, storage == "resource"))

    def save(self) -> None:
        """The uses of a resource that has moved inline become constants of their own."""
        for constant in list(self.constants):
            if not self.get(constant).is_resource and not constant.is_alias:
                self.constants += [Constant(constant.type, [cell]) for cell in constant.cells[1:]]
                del constant.cells[1:]
        self.constants.sort(key=lambda constant: constant.cells[0])
