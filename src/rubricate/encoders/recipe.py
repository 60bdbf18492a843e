"""What an encoder's folder says about how to run it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rubricate.errors import InputError

NETWORK_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER_FILE = "tokenizer.json"
USUAL_LIMIT = 256  # tokens in one pass, where the folder does not say
POOLING_FLAGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}


@dataclass(frozen=True, slots=True)
class Recipe:
    """Without a `network` in ONNX, sentence-transformers runs the folder. `files` are those that shape a vector."""

    folder: Path
    network: Path | None
    pooling: str | None
    limit: int
    files: tuple[Path, ...]

    def digest(self) -> str:
        total = hashlib.sha256()
        for path in self.files:
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    total.update(block)
        if (self.pooling, self.limit) != ("mean", USUAL_LIMIT):
            total.update(f"{self.pooling} {self.limit}".encode())
        return total.hexdigest()


def read_recipe(folder: Path) -> Recipe | None:
    """None where the folder lacks a tokenizer, or weights that are safe to load."""
    tokenizer = folder / TOKENIZER_FILE
    if not tokenizer.is_file():
        return None
    pooling, limit = plain_pooling(folder), _limit(folder)
    network = next((folder / name for name in NETWORK_FILES if (folder / name).is_file()), None)
    if network and pooling:
        return Recipe(
            folder, network, pooling, limit, (network, *network.parent.glob(f"{network.name}_data"), tokenizer)
        )
    parts = [folder / path for _, path in _modules(folder)]
    weights = [path for part in parts for path in sorted(part.glob("model*.safetensors"))]
    pickled = any(any(part.glob("*.bin")) and not any(part.glob("model*.safetensors")) for part in parts)
    if pickled or not weights:
        return None
    settings = [path for part in parts for path in part.glob("config.json")]
    return Recipe(folder, None, pooling, limit, (*weights, *settings, tokenizer))


def plain_pooling(folder: Path) -> str | None:
    """Either mean or cls, if that is all that follows the network. Only then is an ONNX file the whole encoder."""
    modules = _modules(folder)
    if any(kind not in ("Transformer", "Pooling", "Normalize") for kind, _ in modules):
        return None
    settings = _read(folder / dict(modules).get("Pooling", "1_Pooling") / "config.json")
    flags = [POOLING_FLAGS.get(key, key) for key, on in settings.items() if key.startswith("pooling_mode_") and on]
    mode = settings.get("pooling_mode") or "+".join(flags) or "mean"
    return mode if mode in ("mean", "cls") else None


def _limit(folder: Path) -> int:
    stated = _read(folder / "sentence_bert_config.json").get("max_seq_length")
    most = _read(folder / "tokenizer_config.json").get("model_max_length") or USUAL_LIMIT
    return int(stated or min(most, USUAL_LIMIT))


def _modules(folder: Path) -> list[tuple[str, str]]:
    """The kind and the subfolder of each step."""
    modules = _read(folder / "modules.json")
    for module in modules:
        if not module["type"].startswith("sentence_transformers."):
            raise InputError(
                f"The encoder in {folder} needs code of its own ({module['type']}), which is never run. Choose another."
            )
    return [(module["type"].rpartition(".")[2], module["path"]) for module in modules] or [("Transformer", "")]


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}
