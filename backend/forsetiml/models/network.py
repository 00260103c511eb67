"""A fitted network in NumPy, so that loading and scoring a model needs no torch."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from forsetiml.models.encoding import row_products
from forsetiml.schema import Floats


@dataclass(frozen=True)
class Network:
    """Dense layers with rectifiers between them, and one output."""

    layers: list[tuple[Floats, Floats]]
    """Each layer's weights and biases."""

    @classmethod
    def random(cls, widths: list[int], output_bias: float, seed: int) -> Self:
        rng = np.random.default_rng(seed)
        layers = [
            (rng.normal(0, np.sqrt(1 / (inputs + units)), (inputs, units)), np.zeros(units))
            for inputs, units in pairwise([*widths, 1])
        ]
        layers[-1][1][:] = output_bias
        return cls(layers)

    def outputs(self, matrix: Floats) -> Floats:
        for weights, biases in self.layers[:-1]:
            matrix = np.maximum(row_products(matrix, weights) + biases, 0)
        weights, biases = self.layers[-1]
        return (row_products(matrix, weights) + biases)[:, 0]
