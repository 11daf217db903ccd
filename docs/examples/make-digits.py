#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Trains a small classifier of handwritten digits, and writes it as digits.mlirbc.

Needs scikit-learn and mlir-opt-22 (on Debian, python3-sklearn and mlir-22-tools). The data is
scikit-learn's copy of "Optical Recognition of Handwritten Digits" by E. Alpaydin and C. Kaynak,
from the UCI Machine Learning Repository (CC BY 4.0).
"""

import subprocess
from pathlib import Path

from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

CLASSIFY = """
func.func private @layer1(%x: memref<64xf32>, %y: memref<32xf32>) {
  %weight = memref.get_global @fc1.weight : memref<64x32xf32>
  %bias = memref.get_global @fc1.bias : memref<32xf32>
  memref.copy %bias, %y : memref<32xf32> to memref<32xf32>
  linalg.vecmat ins(%x, %weight : memref<64xf32>, memref<64x32xf32>) outs(%y : memref<32xf32>)
  %zero = arith.constant 0.0 : f32
  linalg.map ins(%y : memref<32xf32>) outs(%y : memref<32xf32>) (%sum: f32, %old: f32) {
    %rectified = arith.maximumf %sum, %zero : f32
    linalg.yield %rectified : f32
  }
  return
}

func.func @classify(%pixels: memref<64xf32>, %scores: memref<10xf32>) {
  %hidden = memref.alloca() : memref<32xf32>
  call @layer1(%pixels, %hidden) : (memref<64xf32>, memref<32xf32>) -> ()
  %weight = memref.get_global @fc2.weight : memref<32x10xf32>
  %bias = memref.get_global @fc2.bias : memref<10xf32>
  memref.copy %bias, %scores : memref<10xf32> to memref<10xf32>
  linalg.vecmat ins(%hidden, %weight : memref<32xf32>, memref<32x10xf32>)
    outs(%scores : memref<10xf32>)
  return
}
"""


def train() -> MLPClassifier:
    pixels, labels = load_digits(return_X_y=True)
    seen, unseen, seen_labels, unseen_labels = train_test_split(pixels / 16, labels, random_state=0)
    model = MLPClassifier((32,), max_iter=1000, random_state=0).fit(seen, seen_labels)
    print(f"accuracy on held-out digits: {model.score(unseen, unseen_labels):.1%}")
    return model


def write_module(model: MLPClassifier) -> str:
    lines = []
    for number, arrays in enumerate(zip(model.coefs_, model.intercepts_), 1):
        for role, array in zip(("weight", "bias"), arrays):
            shape = "x".join(map(str, array.shape))
            lines.append(
                f'memref.global "private" constant @fc{number}.{role} : memref<{shape}xf32>'
                f' = dense<"0x{array.astype("<f4").tobytes().hex()}">'
            )
    return "module @digits {\n" + "\n".join(lines) + CLASSIFY + "}\n"


if __name__ == "__main__":
    target = Path(__file__).with_name("digits.mlirbc")
    # From version 5 on, bytecode holds properties in layouts that change between releases of MLIR.
    command = ["mlir-opt-22", "--strip-debuginfo", "--emit-bytecode", "--emit-bytecode-version=4",
               "-o", str(target)]
    subprocess.run(command, input=write_module(train()), text=True, check=True)
