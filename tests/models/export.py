"""Exports pretrained models with iree-turbine, and records what PyTorch computes from them.

    export.py FOLDER

Each model gets a folder with:

    checkpoint.safetensors                      as it was published
    {inline,resource,parameter}.{mlir,mlirbc}   the exports
    parameter.irpa                              the data of the last two
    changed.safetensors                         the checkpoint with other values
    input.npy, output.npy, changed-output.npy   PyTorch's results from both checkpoints
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import Callable

import numpy as np
import timm
import torch
import transformers
from huggingface_hub import hf_hub_download
from iree.turbine import aot
from safetensors.torch import load_file, save_file

Checkpoint = dict[str, torch.Tensor]


class LanguageModel(torch.nn.Module):
    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        config = transformers.AutoConfig.from_pretrained("distilbert/distilgpt2")
        self.transformer = transformers.AutoModel.from_config(config, attn_implementation="eager")
        self.load_state_dict({key: checkpoint[key] for key in self.state_dict()})

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        # The mask that the model would make itself needs an operation that IREE lacks.
        mask = torch.full((1, 1, tokens.shape[1], tokens.shape[1]), -1e30).triu(1)
        states = self.transformer(tokens, attention_mask=mask, use_cache=False).last_hidden_state
        return torch.nn.functional.linear(states, self.transformer.wte.weight)


def make_resnet(checkpoint: Checkpoint) -> torch.nn.Module:
    model = timm.create_model("resnet18")
    model.load_state_dict(checkpoint)
    return model


def change(tensor: torch.Tensor) -> torch.Tensor:
    """Keeps every sign, so that a variance stays one."""
    if not tensor.is_floating_point():
        return tensor
    return tensor * (0.9 + 0.2 * torch.rand_like(tensor))


def save_both_forms(program: aot.ExportOutput, stem: Path) -> None:
    program.save_mlir(stem.with_suffix(".mlir"))
    program.save_mlir(stem.with_suffix(".mlirbc"))


def save_inline(folder: Path) -> None:
    """iree-turbine has no option for this, so it is done to the text."""
    program, resources = (folder / "resource.mlir").read_text().split("{-#")
    blobs = dict(re.findall(r'(\S+): "0x\w{8}(\w*)"', resources))
    text = re.sub(r"dense_resource<(.+?)>", lambda use: f'dense<"0x{blobs[use[1]]}">', program)
    (folder / "inline.mlir").write_text(text)
    subprocess.run([Path(sys.executable).with_name("iree-opt"), folder / "inline.mlir",
                    "--emit-bytecode", "-o", folder / "inline.mlirbc"], check=True)


def export(folder: Path, name: str, make: Callable[[Checkpoint], torch.nn.Module],
           argument: torch.Tensor) -> None:
    if (folder / "input.npy").exists():
        return

    print(f"exporting {name} to {folder}", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    published = folder / "checkpoint.safetensors"
    published.unlink(missing_ok=True)
    published.symlink_to(hf_hub_download(name, "model.safetensors"))

    checkpoint = load_file(published)
    changed = {key: change(tensor) for key, tensor in checkpoint.items()}
    save_file(changed, folder / "changed.safetensors")
    np.save(folder / "changed-output.npy", make(changed).eval()(argument))

    model = make(checkpoint).eval()
    np.save(folder / "output.npy", model(argument))
    save_both_forms(aot.export(model, argument), folder / "resource")
    save_inline(folder)

    aot.save_module_parameters(folder / "parameter.irpa", model)
    aot.externalize_module_parameters(model)
    save_both_forms(aot.export(model, argument), folder / "parameter")
    np.save(folder / "input.npy", argument)  # last, since it marks the folder as complete


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    root = Path(sys.argv[1])
    export(root / "resnet18", "timm/resnet18.a1_in1k", make_resnet, torch.randn(1, 3, 64, 64))
    export(root / "distilgpt2", "distilbert/distilgpt2", LanguageModel,
           torch.randint(50257, (1, 8)))
