"""What an encoder's folder says about how to run it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rubricate.errors import InputError

NETWORK_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "model.safetensors"
QUANTIZED = "int8-"  # before the digest of safetensors that are run in 8 bits, since their vectors differ a little
USUAL_LIMIT = 256  # tokens in one pass, where the folder does not say
POOLING_FLAGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls", "pooling_mode_max_tokens": "max"}


@dataclass(frozen=True, slots=True)
class Recipe:
    """Without a `network` in ONNX, one is built from the safetensors. `files` are those that shape a vector."""

    folder: Path
    network: Path | None
    pooling: str | None
    limit: int
    files: tuple[Path, ...]
    quantized: bool = False

    @property
    def weights(self) -> Path:
        return self.files[0]

    def digest(self) -> str:
        total = hashlib.sha256()
        for path in self.files:
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    total.update(block)
        if (self.pooling, self.limit) != ("mean", USUAL_LIMIT):
            total.update(f"{self.pooling} {self.limit}".encode())
        return QUANTIZED * self.quantized + total.hexdigest()


def read_recipe(folder: Path, quantized: bool = True, onnx: bool = True) -> Recipe | None:
    """None where the folder lacks a tokenizer, or weights that are safe to load. With `onnx`, that form comes first."""
    tokenizer = folder / TOKENIZER_FILE
    if not tokenizer.is_file():
        return None
    pooling, limit = plain_pooling(folder), _limit(folder)
    network = next((folder / name for name in NETWORK_FILES if (folder / name).is_file()), None)
    if onnx and network and pooling:
        return Recipe(
            folder, network, pooling, limit, (network, *network.parent.glob(f"{network.name}_data"), tokenizer)
        )
    parts = [folder / path for _, path in read_modules(folder)]
    weights = [path for part in parts for path in part.glob(WEIGHTS_FILE)]
    pickled = any(any(part.glob("*.bin")) and not (part / WEIGHTS_FILE).is_file() for part in parts)
    if pickled or not weights:
        return None
    settings = [path for part in parts for path in part.glob("config.json")]
    return Recipe(folder, None, pooling, limit, (*weights, *settings, tokenizer), quantized)


def plain_pooling(folder: Path) -> str | None:
    """Either mean or cls, if that is all that follows the network. Only then is an ONNX file the whole encoder."""
    plain = all(kind in ("Transformer", "Pooling", "Normalize") for kind, _ in read_modules(folder))
    return mode if plain and (mode := read_pooling(folder)) in ("mean", "cls") else None


def read_pooling(folder: Path) -> str:
    settings = read_settings(folder / dict(read_modules(folder)).get("Pooling", "1_Pooling") / "config.json")
    flags = [POOLING_FLAGS.get(key, key) for key, on in settings.items() if key.startswith("pooling_mode_") and on]
    return str(settings.get("pooling_mode") or "+".join(flags) or "mean")


def _limit(folder: Path) -> int:
    stated = read_settings(folder / "sentence_bert_config.json").get("max_seq_length")
    most = read_settings(folder / "tokenizer_config.json").get("model_max_length") or USUAL_LIMIT
    return int(stated or min(most, USUAL_LIMIT))


def read_modules(folder: Path) -> list[tuple[str, str]]:
    """The kind and the subfolder of each step."""
    modules = read_settings(folder / "modules.json")
    for module in modules:
        if not module["type"].startswith("sentence_transformers."):
            raise InputError(
                f"The encoder in {folder} needs code of its own ({module['type']}), which is never run. Choose another."
            )
    return [(module["type"].rpartition(".")[2], module["path"]) for module in modules] or [("Transformer", "")]


def read_settings(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}
