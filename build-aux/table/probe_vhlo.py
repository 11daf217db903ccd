# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints the attributes of each VHLO operation as JSON, for the wheel that the argument names.

No wheel has Python classes for VHLO. All its attributes are required, so the verifier names them.
"""

import json
import re
import sys
from pathlib import Path

IS_JAXLIB = sys.argv[1].startswith("jaxlib")

if IS_JAXLIB:
    from jaxlib.mlir import ir
    from jaxlib.mlir.dialects import stablehlo
else:
    from iree.compiler import ir

MAX_ATTEMPTS = 100


def find_complaint(name: str, counts: dict[str, int], attributes: list[str]) -> str:
    types = [ir.IndexType.get()]
    source = ir.Operation.create("probe.source", results=types)
    operation = ir.Operation.create(
        name,
        results=types * counts["result"],
        operands=[source.result] * counts["operand"],
        regions=counts["region"],
        attributes=dict.fromkeys(attributes, ir.UnitAttr.get()),
    )
    try:
        operation.verify()
    except ir.MLIRError as error:
        return str(error.error_diagnostics[0].message)
    finally:
        operation.erase()
    return ""


def list_attributes(name: str) -> list[str]:
    counts = {"region": 0, "result": 0, "operand": 0}
    attributes: list[str] = []

    for _ in range(MAX_ATTEMPTS):
        complaint = find_complaint(name, counts, attributes)
        if missing := re.search(r"requires attribute '(\w+)'", complaint):
            attributes.append(missing[1])
        elif part := re.search(r"op (?:requires|expected) [\w ]*?(region|result|operand)s?(,|$)",
                               complaint):
            counts[part[1]] += 1
        else:
            return attributes
    raise RuntimeError(f"{name}: {complaint}")


def main() -> None:
    path = "../libjax_common.so" if IS_JAXLIB else "_mlir_libs/libIREECompiler.so"
    library = (Path(ir.__file__).parent / path).read_bytes()
    names = {name.decode() for name in re.findall(rb"vhlo\.[a-z0-9_-]+_v\d+(?=\0)", library)}

    with ir.Context() as context, ir.Location.unknown():
        context.allow_unregistered_dialects = True
        context.load_all_available_dialects()
        if IS_JAXLIB:
            # Only handling an artifact loads the dialect.
            stablehlo.serialize_portable_artifact(ir.Module.parse(""), "1.0.0")
        operations = sorted(name for name in names if context.is_registered_operation(name))
        print(json.dumps({name: list_attributes(name) for name in operations}))


if __name__ == "__main__":
    main()
