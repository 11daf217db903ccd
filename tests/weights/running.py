"""IREE as the judge of a model and its archive."""

import subprocess

import numpy as np


def run_with_iree(model, parameters=(), inputs=(), n_outputs=1):
    """The results of @main. Each of the parameters is SCOPE=FILE."""
    for i, array in enumerate(inputs):
        np.save(f"input{i}.npy", array)
    subprocess.run(["iree-compile", model, "--iree-hal-target-device=local",
                    "--iree-hal-local-target-device-backends=llvm-cpu",
                    "--iree-llvmcpu-target-cpu=generic", "-o", "model.vmfb"], check=True)
    subprocess.run(["iree-run-module", "--module=model.vmfb", "--function=main",
                    *[f"--parameters={given}" for given in parameters],
                    *[f"--input=@input{i}.npy" for i in range(len(inputs))],
                    *[f"--output=@output{i}.npy" for i in range(n_outputs)]],
                   check=True, stdout=subprocess.DEVNULL)
    return [np.load(f"output{i}.npy") for i in range(n_outputs)]
