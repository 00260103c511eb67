"""Writing an ONNX graph one operator at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

ML = "ai.onnx.ml"
_OPSETS = {"": 20, ML: 3}


class Graph:
    """An operand is the name of a tensor, or else a constant. Columns are shaped [rows, 1]."""

    def __init__(self, reserved: Iterable[str]) -> None:
        # Longer than any user's name starts with, so that no tensor of ours takes one.
        self._prefix = "_" * (1 + max(len(name) - len(name.lstrip("_")) for name in reserved))
        self._graph = onnx.GraphProto(name="decision")

    def input(self, name: str, dtype: type, about: str) -> str:
        self._graph.input.append(_tensor(name, dtype, ["rows", 1], about))
        return name

    def output(self, name: str, column: str, dtype: type, about: str) -> None:
        self._graph.node.append(helper.make_node("Squeeze", [column, self._operand([1])], [name]))
        self._graph.output.append(_tensor(name, dtype, ["rows"], about))

    def op(self, kind: str, *operands: Any, domain: str = "", **attributes: Any) -> str:
        name = f"{self._prefix}{kind}{len(self._graph.node)}"
        inputs = [self._operand(each) for each in operands]
        node = helper.make_node(kind, inputs, [name], domain=domain)
        node.attribute.extend(_attribute(key, value) for key, value in attributes.items())
        self._graph.node.append(node)
        return name

    def cast(self, tensor: str, dtype: type) -> str:
        return self.op("Cast", tensor, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def fold(self, kind: str, tensors: Iterable[str]) -> str:
        """One operator, such as And, over any number of tensors."""
        result, *others = tensors
        for other in others:
            result = self.op(kind, result, other)
        return result

    def model(self, metadata: dict[str, str], **about: str) -> onnx.ModelProto:
        opsets = [helper.make_opsetid(*each) for each in _OPSETS.items()]
        model = helper.make_model_gen_version(self._graph, opset_imports=opsets, **about)
        helper.set_model_props(model, metadata)
        return model

    def _operand(self, operand: Any) -> str:
        if isinstance(operand, str):
            return operand
        name = f"{self._prefix}constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(operand), name))
        return name


def _tensor(name: str, dtype: type, shape: list[str | int], about: str) -> onnx.ValueInfoProto:
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, kind, shape, about)


def _attribute(name: str, value: Any) -> onnx.AttributeProto:
    if not isinstance(value, np.ndarray):
        return helper.make_attribute(name, value)
    # The helper asks each entry for its type, which takes seconds on a forest.
    field = {"i": "ints", "f": "floats", "S": "strings"}[value.dtype.kind]
    return onnx.AttributeProto(name=name, type=field.upper(), **{field: value.tolist()})
