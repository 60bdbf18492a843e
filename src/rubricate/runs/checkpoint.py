"""The finished parts of a local run, kept beside its output until the run has succeeded."""

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.files import explained
from rubricate.runs.parts import Part, Tally

RESUME_FOLDER = ".{}.resume"  # beside the output that it is named after


def fingerprint(*facts: object) -> str:
    """Each fact is bytes, or has a `repr` that tells all of it. The program's own code always counts."""
    digest = hashlib.sha256(_code())
    for fact in facts:
        digest.update(hashlib.sha256(fact if isinstance(fact, bytes) else repr(fact).encode()).digest())
    return digest.hexdigest()[:32]


@cache
def _code() -> bytes:
    files = sorted(path for path in Path(__file__).parents[1].rglob("*.*") if path.suffix in (".py", ".toml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


class Checkpoint:
    """A part is filed under its essays as they were read and under `model`, so nothing else can ever find it."""

    def __init__(self, output: Path, *model: object) -> None:
        self._folder = output.with_name(RESUME_FOLDER.format(output.name))
        self._model = fingerprint(*model)
        with explained(output, "write"):
            make_private(self._folder)
            for note in self._folder.glob("*.part"):
                Path(os.fsdecode(note.read_bytes())).with_name(note.name).unlink(missing_ok=True)
                note.unlink()

    def key(self, essays: Sequence[Essay]) -> str:
        return fingerprint(self._model, essays)

    def get(self, key: str) -> Part | None:
        """None also for a part that was cut short by a kill or a power cut."""
        with suppress(FileNotFoundError, ValueError):
            checksum, _, body = (self._folder / key).read_bytes().partition(b"\n")
            if int(checksum) == zlib.crc32(body):
                head, _, lines = body.partition(b"\n")
                tally = Tally(**json.loads(head))
                tally.resumed = tally.essays
                return Part(lines, tally)
        return None

    def put(self, key: str, part: Part) -> None:
        body = json.dumps(asdict(part.tally)).encode() + b"\n" + part.lines
        with explained(self._folder, "write"):
            (self._folder / key).write_bytes(b"%d\n%b" % (zlib.crc32(body), body))

    def note(self, scratch: Path) -> None:
        """A killed run cannot remove its scratch files, so the next one does."""
        (self._folder / scratch.name).write_bytes(os.fsencode(scratch))

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def remove_if_unused(self) -> None:
        if all(path.suffix == ".part" for path in self._folder.glob("*")):
            self.remove()


def make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.is_symlink() or (hasattr(os, "getuid") and folder.stat().st_uid != os.getuid()):
        raise InputError(f"{folder} is a link, or belongs to another user. Remove it, or give -o another name.")
    folder.chmod(0o700)
