"""With an essay or two, a command's time is nearly all its start."""

import gc
import os
import sys
import zipfile
from contextlib import suppress
from importlib.util import LazyLoader, find_spec, module_from_spec
from pathlib import Path

UNUSED = ("f2py", "testing")  # parts of NumPy that we never use, and that SciPy would import just to list them
LONGEST_MANIFEST = 10_000_000  # bytes that are looked at


def head_start(model: Path | None, encoder: str | None) -> None:
    """Call it before importing the library. The model's encoder then opens on another core, while this one imports."""
    defer_unused()
    from rubricate.encoders.encoder import DEFAULT_DIGEST, open_early

    if model and not encoder and f'"{DEFAULT_DIGEST}"'.encode() in _manifest(model):
        open_early()
    gc.freeze()  # what has been imported stays, and the collector would spend a tenth of the run on it


def defer_unused() -> None:
    """Each is loaded when it is first used. Call it before importing SciPy."""
    import numpy as np

    for name in UNUSED:
        if f"numpy.{name}" not in sys.modules and (spec := find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(np, name, module)


def _manifest(model: Path) -> bytes:
    """Empty if anything is wrong with the file, which `load` will say."""
    if os.path.isfile(model):  # noqa: PTH113 (never raises); a pipe can be read only once
        with suppress(Exception), zipfile.ZipFile(model) as archive, archive.open("model.json") as manifest:
            return manifest.read(LONGEST_MANIFEST)
    return b""
