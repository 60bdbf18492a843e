"""The model file: a zip of model.json and arrays.safetensors. It is data, and opening it runs nothing."""

import dataclasses
import json
import zipfile
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from safetensors import numpy as safetensors

from rubricate.errors import InputError
from rubricate.files import explained, replacing

FORMAT_VERSION = 1
LARGEST_UNPACKED = 4 * 2**30

# All that a file can ask to have built, and where each lives. The names and their fields are part of the format.
RECORDS = {
    "Rounding": "numeric.calibration",
    "Patched": "content.hellman.fallback",
    "Line": "content.hellman.grading",
    "Knn": "content.hellman.knn",
    "Olr": "content.hellman.olr",
    "Removal": "content.hellman.olr",
    "Ordinal": "content.hellman.ordinal",
    "Index": "content.hellman.search",
    "Lsa": "content.hellman.spaces",
    "Sbert": "content.hellman.spaces",
    "Tfidf": "content.hellman.spaces",
    "Space": "content.pooled.features",
    "Link": "content.pooled.link",
    "PooledMil": "content.pooled.model",
    "Wording": "content.pooled.wording",
    "Doubt": "numeric.calibration",
    "Screen": "screening.gaming.screen",
    "Usage": "screening.gaming.usage",
    "TopicMarker": "model.topics",
    "Coherence": "organization.coherence.model",
    "Description": "organization.coherence.model",
    "Order": "organization.coherence.order",
    "Places": "organization.coherence.places",
    "Vocabulary": "organization.coherence.terms",
    "RuleLabeller": "organization.labelling.labeller",
    "Corrections": "organization.labelling.learning",
    "AlignmentScorer": "organization.persing.methods",
    "AverageScorer": "organization.persing.methods",
    "HeuristicLabeller": "organization.persing.labeller",
    "Precedents": "organization.persing.neighbours",
    "LinearTerm": "organization.persing.regression",
    "RegressionScorer": "organization.persing.regression",
    "Agreement": "result",
    "Rubric": "rubric",
    "Scale": "scale",
    "EncoderId": "encoders.encoder",
}


def write_archive(path: Path, parts: Mapping[str, object]) -> None:
    arrays: dict[str, Any] = {}
    header = {"format": "rubricate", "format_version": FORMAT_VERSION}
    manifest = json.dumps(header | {name: _pack(part, name, arrays) for name, part in parts.items()}, indent=1)
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        # A ZipInfo has a fixed date, so the same model gives the same bytes.
        archive.writestr(zipfile.ZipInfo("model.json"), manifest, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("arrays.safetensors"), safetensors.save(arrays))


def read_archive(path: Path) -> dict[str, Any]:
    with explained(path, "read"), path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
                raise ValueError("it is larger than any model")
            manifest = json.loads(archive.read("model.json"))
            if (version := manifest.pop("format_version")) > FORMAT_VERSION:
                raise InputError(
                    f"{path} was made by a newer rubricate: its format is version {version}, and this one reads up to "
                    f"version {FORMAT_VERSION}. Upgrade rubricate."
                )
            del manifest["format"]
            arrays = safetensors.load(archive.read("arrays.safetensors"))
            return {name: _unpack(part, arrays) for name, part in manifest.items()}
        except InputError:
            raise
        except Exception as error:  # damage can surface in zip, zlib, JSON, safetensors or a record
            raise damaged(path, error) from error


def damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path} is damaged, or is not a rubricate model ({error}). Copy it again, or train it again.")


def _pack(value: Any, name: str, arrays: dict[str, Any]) -> Any:
    if isinstance(value, np.ndarray):
        arrays[name] = np.ascontiguousarray(value)
        return {"array": name}
    if isinstance(value, BaseModel):
        return {"record": type(value).__name__, "json": value.model_dump(mode="json")}
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"record": type(value).__name__, **_pack(fields, name, arrays)}
    if isinstance(value, Mapping):
        return {"fields": {key: _pack(item, f"{name}.{key}", arrays) for key, item in value.items()}}
    if isinstance(value, tuple):
        return [_pack(item, f"{name}.{n}", arrays) for n, item in enumerate(value)]
    return value


def _unpack(value: Any, arrays: Mapping[str, Any]) -> Any:
    match value:
        case {"array": name}:
            return arrays[name]
        case {"record": kind, "json": fields}:
            return _build(kind, fields)
        case {"fields": packed}:
            fields = {key: _unpack(item, arrays) for key, item in packed.items()}
            return _build(value["record"], fields) if "record" in value else fields
        case list():
            return tuple(_unpack(item, arrays) for item in value)
    return value


def _build(kind: str, fields: Mapping[str, Any]) -> Any:
    """A model imports only the methods that it uses."""
    return getattr(import_module(f"rubricate.{RECORDS[kind]}"), kind)(**fields)
