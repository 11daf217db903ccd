"""Imports a pretrained ONNX model with iree-import-onnx, with float and with int8 weights.

    import_onnx.py FOLDER

Each gets a folder with:

    model.mlir             what IREE imports, for one sentence of 8 tokens
    weights.safetensors    the initializers of the ONNX file
    names.json             the names of its nodes and values
"""

import json
import subprocess
import sys
from pathlib import Path

import onnx
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file


def import_model(folder: Path, filename: str) -> None:
    if (folder / "names.json").exists():
        return

    print(f"importing {filename} to {folder}", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    model = onnx.load(hf_hub_download("Xenova/all-MiniLM-L6-v2", filename))
    graph = model.graph
    for value in *graph.input, *graph.output:
        for dimension, size in zip(value.type.tensor_type.shape.dim, (1, 8)):
            dimension.dim_value = size
    del graph.value_info[:]

    onnx.save(model, folder / "model.onnx")
    subprocess.run([Path(sys.executable).with_name("iree-import-onnx"), folder / "model.onnx",
                    "--opset-version=17", "-o", folder / "model.mlir"], check=True)
    (folder / "model.onnx").unlink()

    save_file({tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer},
              folder / "weights.safetensors")
    names = [part.name for part in (*graph.node, *graph.initializer, *graph.input, *graph.output)]
    (folder / "names.json").write_text(json.dumps(names))  # last, to mark the folder as complete


if __name__ == "__main__":
    root = Path(sys.argv[1])
    import_model(root / "minilm-float", "onnx/model.onnx")
    import_model(root / "minilm-int8", "onnx/model_quantized.onnx")
