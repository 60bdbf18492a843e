"""The two ways to run an encoder's network."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from rubricate.encoders.cache import kept_array
from rubricate.encoders.recipe import Recipe
from rubricate.encoders.weights import WeightsFile
from rubricate.errors import InputError
from rubricate.numeric import Floats

GRAPH_VERSION = 2  # of all that is built, so that a graph that an earlier release kept is not taken for it
PROBE_SIZE = 32


class Network(Protocol):
    precision: str  # how its vectors are stored

    def run(self, windows: Sequence[list[int]], threads: int) -> list[Floats]:
        """Each window's pooled vector times its length, so that the windows of one text can be added up."""


def open_built(name: str, build: Callable[[], bytes]) -> Any:
    """A graph of our own in 8-bit integers, which is built once on each computer."""
    return open_session(_kept_graph(name, build), widened=products_overflow())


@cache
def products_overflow() -> bool:
    """Our weights use all 8 bits, and x86 processors without VNNI add two products of them in only 16."""

    def build() -> bytes:
        from rubricate.encoders.graph import largest_products

        return largest_products(PROBE_SIZE)

    rows = np.ones((PROBE_SIZE, PROBE_SIZE), dtype=np.float32)
    return not np.allclose(open_session(_kept_graph("probe", build)).run(None, {"rows": rows})[0], PROBE_SIZE)


def _kept_graph(name: str, build: Callable[[], bytes]) -> bytes:
    return kept_array(f"graph-{GRAPH_VERSION}-{name}", lambda: np.frombuffer(build(), np.uint8)).tobytes()


def open_session(graph: Path | bytes, widened: bool = False) -> Any:
    """It runs on the thread that calls it. `widened` products cannot overflow, and take twice as long."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports to its maker unless told before it loads
    try:
        import onnxruntime
    except ImportError as error:
        if "DLL" in str(error):  # on Windows
            raise InputError(
                "rubricate needs Microsoft's Visual C++ Redistributable, which this computer lacks. Install it from "
                "https://aka.ms/vs/17/release/vc_redist.x64.exe, and start rubricate again."
            ) from error
        raise

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    if widened:
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class OnnxNetwork:
    """Quantized weights make a vector depend on its batch, so each window goes alone, with a thread per core."""

    precision = "<f2"

    def __init__(self, path: Path, pooling: str) -> None:
        self._session = open_session(path)
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._pooling = pooling

    def run(self, windows: Sequence[list[int]], threads: int) -> list[Floats]:
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(self._run_one, windows))

    def _run_one(self, window: list[int]) -> Floats:
        ids = np.array([window], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return np.asarray(states[0] * len(window) if self._pooling == "cls" else states.sum(axis=0))


class BuiltNetwork:
    """A graph made from safetensors. Here too each window goes alone.

    Models of the first release had PyTorch run these weights, so theirs are not quantized, and nor are their vectors.
    """

    def __init__(self, recipe: Recipe, digest: str) -> None:
        def build() -> bytes:
            from rubricate.encoders.bert import build_graph

            return build_graph(recipe)

        self.precision = "<f2" if recipe.quantized else "<f4"
        self._weights = WeightsFile(recipe.weights)
        self._session = open_built(digest[:24], build) if recipe.quantized else open_session(build())

    def run(self, windows: Sequence[list[int]], threads: int) -> list[Floats]:
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(self._run_one, windows))

    def _run_one(self, window: list[int]) -> Floats:
        return np.asarray(self._session.run(None, {"embeddings": self._weights.embeddings(window)})[0][0] * len(window))
