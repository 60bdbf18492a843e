"""A safetensors file, of which only what is asked for is read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rubricate.numeric import Floats

TOKEN_EMBEDDINGS = "embeddings.word_embeddings.weight"


class WeightsFile:
    """Names leave out the prefix, such as `bert.`, under which some checkpoints keep the network."""

    def __init__(self, path: Path) -> None:
        from safetensors import safe_open

        opened: Any = safe_open(path, "np")
        self._file, names = opened, opened.keys()
        prefix = next((own.removesuffix(TOKEN_EMBEDDINGS) for own in names if own.endswith(TOKEN_EMBEDDINGS)), "")
        self._names = {_plain(own.removeprefix(prefix)): own for own in names}

    def tensor(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(self._names[name]), dtype=np.float32)

    def embeddings(self, tokens: Sequence[int]) -> Floats:
        """Their table is most of the file, and a class needs few of its rows, so it stays on the disk."""
        table = self._file.get_slice(self._names[TOKEN_EMBEDDINGS])
        return np.concatenate([table[token : token + 1] for token in tokens], dtype=np.float32)


def _plain(name: str) -> str:
    """The first BERT checkpoints have TensorFlow's names."""
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
