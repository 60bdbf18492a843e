"""The model file: a zip of model.json and arrays.safetensors. It is data, and opening it runs nothing."""

import dataclasses
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from safetensors import numpy as safetensors

from rubricate.calibration import Rounding
from rubricate.content import methods as content
from rubricate.content.pooled.features import Space
from rubricate.content.pooled.link import Link
from rubricate.content.pooled.model import PooledMil
from rubricate.content.pooled.wording import Wording
from rubricate.doubt import Doubt
from rubricate.errors import InputError
from rubricate.feedback import gaming
from rubricate.files import explained, replacing
from rubricate.model.topics import TopicMarker
from rubricate.organization import labelling, persing
from rubricate.organization.coherence.model import Coherence, Description
from rubricate.organization.coherence.order import Order
from rubricate.organization.coherence.places import Places
from rubricate.organization.coherence.terms import Vocabulary
from rubricate.result import Agreement
from rubricate.rubric import Rubric
from rubricate.scale import Scale
from rubricate.text.encoder import EncoderId

FORMAT_VERSION = 1
LARGEST_UNPACKED = 4 * 2**30

# All that a file can ask to have built. These names and their fields are part of the format.
RECORDS = {
    kind.__name__: kind
    for kind in (
        *(Agreement, Doubt, EncoderId, Rounding, Rubric, Scale, TopicMarker),
        *(Link, PooledMil, Space, Wording),
        *(Coherence, Description, Order, Places, Vocabulary),
        *content.RECORDS,
        *gaming.RECORDS,
        *labelling.RECORDS,
        *persing.RECORDS,
    )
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
            return RECORDS[kind](**fields)
        case {"fields": packed}:
            fields = {key: _unpack(item, arrays) for key, item in packed.items()}
            return RECORDS[value["record"]](**fields) if "record" in value else fields
        case list():
            return tuple(_unpack(item, arrays) for item in value)
    return value
