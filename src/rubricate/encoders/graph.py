"""A transformer's published weights as an ONNX graph, so that running them needs no PyTorch."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from rubricate.encoders.weights import WeightsFile
from rubricate.numeric import Floats

OPSET, IR_VERSION = 20, 9
CONTRIBUTED = "com.microsoft"  # ONNX Runtime's own operators
FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64


class GraphBuilder:
    """A value is known by its name. A layer takes its weights from a safetensors file, by the prefix of theirs."""

    def __init__(self, weights: Path, epsilon: float, quantized: bool = True) -> None:
        self.tensor, self._quantized = WeightsFile(weights).tensor, quantized
        self._epsilon, self._names = epsilon, map("v{}".format, count())
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def weights(self, layer: str) -> tuple[Floats, Floats]:
        return self.tensor(f"{layer}.weight"), self.tensor(f"{layer}.bias")

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input that is not a name is a constant."""
        names = [own if isinstance(own, str) else self._constant(own) for own in inputs]
        self._nodes.append(helper.make_node(kind, names, [output := next(self._names)], **attributes))
        return output

    def linear(self, rows: str, *layers: str) -> str:
        """In 8-bit integers. Each row has a scale of its own, since a few tokens' states dwarf all the others.

        Several layers' outputs lie side by side.
        """
        weight, bias = map(np.concatenate, zip(*map(self.weights, layers), strict=True))
        if not self._quantized:
            return self.op("Add", self.op("MatMul", rows, weight.T), bias)
        steps = abs(weight).max(axis=1, initial=1e-20) / 127
        peaks, integers = self.op("ReduceMax", self.op("Abs", rows), [-1]), np.rint(weight.T / steps).astype(np.int8)
        scaled = self.op("Mul", rows, self.op("Reciprocal", peaks))  # dividing would add a twentieth to the time
        product = self.op("DynamicQuantizeMatMul", scaled, integers, steps, domain=CONTRIBUTED)
        return self.op("Add", self.op("Mul", product, peaks), bias)

    def normalized(self, rows: str, layer: str) -> str:
        return self.op("LayerNormalization", rows, *self.weights(layer), epsilon=self._epsilon)

    def by_head(self, rows: str, layers: Sequence[str], heads: int, width: int) -> list[str]:
        """For each layer, heads x tokens x the width of a head. One product for all is quicker than one each."""
        together = self.op("Reshape", self.linear(rows, *layers), [-1, len(layers) * heads, width])
        outputs = [next(self._names) for _ in layers]
        turned = self.op("Transpose", together, perm=[1, 0, 2])
        self._nodes.append(helper.make_node("Split", [turned], outputs, num_outputs=len(layers)))
        return outputs

    def attended(self, scores: str, values: str, width: int) -> str:
        """Tokens x the width of all the heads together."""
        mixed = self.op("MatMul", self.op("Softmax", scores), values)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [-1, width])

    def added(self, rows: str, update: str, layer: str, normalization: str) -> str:
        return self.normalized(self.op("Add", rows, self.linear(update, layer)), normalization)

    def serialized(self, inputs: Mapping[str, int], output: str) -> bytes:
        """`inputs` are names, each with its type."""
        return _serialized(self._nodes, self._constants, inputs, output)

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, dtype=np.int64 if isinstance(value, list) else None)
        self._constants.append(numpy_helper.from_array(array, name := next(self._names)))
        return name


def largest_products(size: int) -> bytes:
    """It multiplies `rows` by a square of ones, each held as the largest 8-bit integer."""
    integers = numpy_helper.from_array(np.full((size, size), 127, np.int8), "integers")
    steps = numpy_helper.from_array(np.full(size, 1 / 127, np.float32), "steps")
    product = helper.make_node("DynamicQuantizeMatMul", ["rows", "integers", "steps"], ["sums"], domain=CONTRIBUTED)
    return _serialized([product], [integers, steps], {"rows": FLOAT}, "sums")


def _serialized(nodes: list[NodeProto], constants: list[TensorProto], inputs: Mapping[str, int], output: str) -> bytes:
    given = [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()]
    graph = helper.make_graph(nodes, "network", given, [helper.make_tensor_value_info(output, FLOAT, None)], constants)
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(CONTRIBUTED, 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION).SerializeToString())
