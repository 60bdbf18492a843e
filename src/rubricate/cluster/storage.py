"""Files that the client and every worker know by the same fsspec path."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from rubricate.errors import InputError
from rubricate.files import explained
from rubricate.runs.checkpoint import make_private


@dataclass(frozen=True)
class Location:
    fs: Any = field(repr=False)
    path: str

    @classmethod
    def of(cls, url: str) -> "Location":
        """A relative path becomes absolute here, since a worker has a working folder of its own."""
        try:
            return cls(*url_to_fs(url))
        except (ImportError, ValueError) as error:
            raise InputError(f"Cannot use {url}: {error}. Check the path, and install its fsspec package.") from error

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    @property
    def local(self) -> Path | None:
        return Path(self.path).resolve() if isinstance(self.fs, LocalFileSystem) else None

    @property
    def parent(self) -> "Location":
        return Location(self.fs, self.path.rpartition("/")[0])

    def __truediv__(self, name: str) -> "Location":
        return Location(self.fs, f"{self.path}/{name}")

    def make_private(self) -> None:
        """Elsewhere than on a disk, the store's own rules decide who may read."""
        with explained(Path(self.path), "write"):
            make_private(Path(self.path)) if self.local else self.fs.makedirs(self.path, exist_ok=True)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm(self.path, recursive=True)

    @contextmanager
    def reading(self) -> Iterator[BinaryIO]:
        with explained(Path(self.path), "read"), self.fs.open(self.path, "rb") as file:
            yield file

    @contextmanager
    def replacing(self, staging: "Location") -> Iterator[BinaryIO]:
        """Written in `staging` under a name of its own, so a task that dies, or runs twice, does no harm."""
        scratch = staging / f"{secrets.token_hex(8)}.part"
        with explained(Path(self.path), "write"):
            with self.fs.open(scratch.path, "wb") as file:
                yield file
            if not self.local:
                self.fs.mv(scratch.path, self.path)
                return
            if self.local.exists():
                shutil.copymode(self.local, scratch.path)
            shutil.move(scratch.path, self.local)
