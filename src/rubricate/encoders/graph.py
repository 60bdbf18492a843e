"""A transformer's published weights as an ONNX graph, so that running them needs no PyTorch."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from rubricate.numeric import Floats

OPSET, IR_VERSION = 20, 9
CONTRIBUTED = "com.microsoft"  # ONNX Runtime's own operators
FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64


class GraphBuilder:
    """A value is known by its name. A layer takes its weights from a safetensors file, by the prefix of theirs."""

    def __init__(self, weights: Path, epsilon: float) -> None:
        self._file: Any = safe_open(weights, "np")
        self._epsilon, self._names = epsilon, map("v{}".format, count())
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def weights(self, layer: str) -> tuple[Floats, Floats]:
        return self.tensor(f"{layer}.weight"), self.tensor(f"{layer}.bias")

    def tensor(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(name), dtype=np.float32)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input that is not a name is a constant."""
        names = [own if isinstance(own, str) else self._constant(own) for own in inputs]
        self._nodes.append(helper.make_node(kind, names, [output := next(self._names)], **attributes))
        return output

    def linear(self, rows: str, layer: str) -> str:
        """In 8-bit integers. Each row has a scale of its own, since a few tokens' states dwarf all the others."""
        weight, bias = self.weights(layer)
        steps = abs(weight).max(axis=1) / 127
        peaks, integers = self.op("ReduceMax", self.op("Abs", rows), [-1]), np.rint(weight.T / steps).astype(np.int8)
        product = self.op("DynamicQuantizeMatMul", self.op("Div", rows, peaks), integers, steps, domain=CONTRIBUTED)
        return self.op("Add", self.op("Mul", product, peaks), bias)

    def normalized(self, rows: str, layer: str) -> str:
        return self.op("LayerNormalization", rows, *self.weights(layer), epsilon=self._epsilon)

    def after_attention(self, rows: str, attended: str, layer: str) -> str:
        """The rest of a layer, which all of BERT's family share."""
        rows = self._added(rows, attended, f"{layer}.attention.output")
        return self._added(rows, self.op("Gelu", self.linear(rows, f"{layer}.intermediate.dense")), f"{layer}.output")

    def serialized(self, inputs: Mapping[str, int], output: str) -> bytes:
        """`inputs` are names, each with its type."""
        given = [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()]
        result = [helper.make_tensor_value_info(output, FLOAT, None)]
        graph = helper.make_graph(self._nodes, "network", given, result, self._constants)
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(CONTRIBUTED, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION).SerializeToString())

    def _added(self, rows: str, update: str, layer: str) -> str:
        return self.normalized(self.op("Add", rows, self.linear(update, f"{layer}.dense")), f"{layer}.LayerNorm")

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, dtype=np.int64 if isinstance(value, list) else None)
        self._constants.append(numpy_helper.from_array(array, name := next(self._names)))
        return name
