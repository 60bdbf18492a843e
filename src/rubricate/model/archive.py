"""The model file: a zip of model.json and arrays.safetensors. It is data, and opening it runs nothing."""

import dataclasses
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np
from pydantic import BaseModel
from safetensors import numpy as safetensors

from rubricate.encoders.encoder import EncoderId
from rubricate.errors import InputError
from rubricate.files import explained, replacing
from rubricate.methods import all_methods
from rubricate.model.stages import STAGES
from rubricate.model.upgrades import upgraded
from rubricate.organization.coherence.model import Coherence
from rubricate.organization.labelling import RuleLabeller
from rubricate.rubric import Rubric
from rubricate.scale import STORED

FORMAT_VERSION = 2
LARGEST_UNPACKED = 4 * 2**30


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
            return {name: _unpack(part, arrays) for name, part in upgraded(manifest, arrays, version).items()}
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
        return {"record": _name(type(value)), "json": value.model_dump(mode="json")}
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"record": _name(type(value)), **_pack(fields, name, arrays)}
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
            return _record(kind).model_validate(fields, context=STORED)
        case {"fields": packed}:
            fields = {key: _unpack(item, arrays) for key, item in packed.items()}
            return _record(value["record"])(**fields) if "record" in value else fields
        case list():
            return tuple(_unpack(item, arrays) for item in value)
    return value


def _name(record: type) -> str:
    if _record(record.__name__) is not record:
        raise TypeError(f"Another class in model files is named {record.__name__}. Rename one.")
    return str(record.__name__)


@cache
def _record(name: str) -> Any:
    """A file can ask only for what a stage or a method is made of. Methods are imported until the name is found."""
    offered = (part for _, method in all_methods() for part in (method.scorer, method.labeller))
    seen: set[object] = set()
    for root in chain((Rubric, EncoderId, *STAGES, RuleLabeller, Coherence), offered, _reader_records()):
        if found := next((own for own in _made_of(root, seen) if own.__name__ == name), None):
            return found
    raise TypeError(f"no method is made of a {name}")


def _reader_records() -> Iterator[type]:
    from rubricate.reader.calibration import ReaderCalibration

    yield ReaderCalibration


def _made_of(hint: Any, seen: set[object]) -> Iterator[type]:
    parts: Iterable[Any] = get_args(hint)
    if dataclasses.is_dataclass(hint) and isinstance(hint, type) and hint not in seen:
        seen.add(hint)
        yield hint
        parts = get_type_hints(hint).values()
    elif isinstance(hint, type) and issubclass(hint, BaseModel):
        yield hint
    for part in parts:
        yield from _made_of(part, seen)
