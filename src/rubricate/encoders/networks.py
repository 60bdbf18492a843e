"""The two ways to run an encoder's network."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from rubricate.errors import InputError
from rubricate.numeric import Floats

BATCH_TOKENS = 2048


class Network(Protocol):
    precision: str  # how its vectors are stored

    def run(self, windows: Sequence[list[int]], threads: int) -> list[Floats]:
        """Each window's pooled vector times its length, so that the windows of one text can be added up."""


def open_session(graph: Path | bytes) -> Any:
    """It runs on the thread that calls it."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports to its maker unless told before it loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    if isinstance(graph, bytes):  # our own weights use all 8 bits, which would overflow on older processors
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


class TorchNetwork:
    """sentence-transformers, which takes a GPU if there is one. Windows of one length go together, unpadded."""

    precision = "<f4"  # a batch moves a vector by about 1e-7, which rounding to half precision could magnify

    def __init__(self, folder: Path) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            raise InputError(
                "This encoder has no ONNX form that can be used, so it needs sentence-transformers and PyTorch. "
                "Install them with `pip install 'rubricate[torch]'`, or choose an encoder in ONNX."
            ) from error
        self._model = SentenceTransformer(
            str(folder),
            trust_remote_code=False,
            local_files_only=True,
            model_kwargs={"use_safetensors": True, "dtype": "float32"},
        ).eval()

    def run(self, windows: Sequence[list[int]], threads: int) -> list[Floats]:
        """PyTorch has threads of its own."""
        import torch

        vectors: dict[int, Floats] = {}
        order = sorted(range(len(windows)), key=lambda n: len(windows[n]))
        for length, group in groupby(order, key=lambda n: len(windows[n])):
            alike, size = list(group), max(1, BATCH_TOKENS // length)
            for start in range(0, len(alike), size):
                batch = alike[start : start + size]
                ids = torch.tensor([windows[n] for n in batch], device=self._model.device)
                with torch.inference_mode():
                    output = self._model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
                vectors.update(zip(batch, output["sentence_embedding"].cpu().numpy() * length, strict=True))
        return [vectors[n] for n in range(len(windows))]
