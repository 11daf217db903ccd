# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints a slice of a weight, halves the weight and saves the model.

usage: python3 halve.py digits.mlirbc halved.mlirbc
"""

import sys

import mlattr
import numpy as np

model = mlattr.load(sys.argv[1])
for constant in model.constants:
    print(f"{constant.name}: {constant.type}")

weight = model["fc2.weight"]
print(*(f"{value:.4f}" for value in weight.view[1, 0:6:2]))

model["fc2.weight"] = np.asarray(weight) * 0.5
model.save(sys.argv[2])
