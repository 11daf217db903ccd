# SPDX-License-Identifier: LGPL-2.1-or-later
"""The outside readers that make the inputs of edits and print their results."""

import functools
import io
import re
import subprocess

MARKER = "// the next model"


class MlirOpt:
    forms = ("text", "0", "4", "6")
    printing = ("--mlir-print-op-generic", "--mlir-print-debuginfo")

    def run(self, data, *options):
        # MLIR wants aligned sections in aligned memory, which depends on the length of the name.
        for padding in range(0, 128, 4):
            command = ["mlir-opt-22", "--allow-unregistered-dialect", *options]
            command.append("/dev/" + "./" * padding + "stdin")
            done = subprocess.run(command, input=data, capture_output=True)
            if b"is not aligned" not in done.stderr:
                break
        assert done.returncode == 0, done.stderr.decode(errors="replace")[:2000]
        return done.stdout

    def run_each(self, texts, *options):
        """One process for all, since starting it takes far longer than a small model does."""
        joined = f"\n{MARKER}\n".join(texts).encode()
        markers = f"--split-input-file={MARKER}", f"--output-split-marker={MARKER}"
        results = self.run(joined, *markers, *options).split(f"{MARKER}\n".encode())
        assert len(results) == len(texts)
        return results

    def encode_each(self, texts, form):
        if form == "text":
            return [text.encode() for text in texts]
        return self.run_each(texts, "--emit-bytecode", f"--emit-bytecode-version={form}")

    def print(self, data, *options):
        return without_positions(self.run(data, *self.printing, *options).decode())

    def print_each(self, texts):
        return [without_positions(data.decode()) for data in self.run_each(texts, *self.printing)]


class Jax:
    forms = ("text", "6", "vhlo")

    @functools.cached_property
    def context(self):
        from jax._src.interpreters.mlir import make_ir_context

        context = make_ir_context()
        context.allow_unregistered_dialects = True
        return context

    def encode(self, text, form):
        from jaxlib.mlir import ir
        from jaxlib.mlir.dialects import stablehlo

        if form == "text":
            return text.encode()
        module = ir.Module.parse(text, self.context)
        if form == "vhlo":
            return stablehlo.serialize_portable_artifact(module, stablehlo.get_current_version())
        output = io.BytesIO()
        module.operation.write_bytecode(output, int(form))
        return output.getvalue()

    def encode_each(self, texts, form):
        return [self.encode(text, form) for text in texts]

    def print(self, data):
        from jaxlib.mlir import ir
        from jaxlib.mlir.dialects import stablehlo

        if b"vhlo" in data:
            module = stablehlo.deserialize_portable_artifact(self.context, data)
        else:
            module = ir.Module.parse(data, self.context)
        return module.operation.get_asm(print_generic_op_form=True).strip()

    def print_each(self, texts):
        return [self.print(text.encode()) for text in texts]


def without_positions(printed):
    """An edit moves the columns of what follows it, so only other locations are compared."""
    return re.sub(r'"[^"]*stdin[^"]*":\d+:\d+', "position", printed).strip()


def resolve_resources(printed):
    """Returns the text with each resource's data for its key, and each use's key and alignment."""
    blobs, uses, chunks = {}, [], []

    def resolve(use):
        alignment, data = blobs.get(use[1], (None, "no data"))
        uses.append((use[1], alignment))
        return f"dense_resource<{data}>"

    for chunk in printed.split("// -----"):
        program, _, metadata = chunk.partition("{-#")
        entries = re.findall(r'(\w\S*|"[^"]*"): "0x(\w{8})(\w*)"', metadata)
        blobs = {key: (alignment, data) for key, alignment, data in entries}
        chunks.append(re.sub(r'dense_resource<("[^"]*"|[^>]*)>', resolve, program).strip())
    return "\n// -----\n".join(chunks), uses


JUDGES = {"mlir-opt": MlirOpt(), "jax": Jax()}
