"""Files, whether they lie in a folder or in a zip. An entry's name is never used as a path."""

import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from unicodedata import normalize
from zipfile import ZipFile, ZipInfo

from rubricate.errors import InputError
from rubricate.files import explained
from rubricate.formats.detection import FileKind, kind_at, kind_of, suffix_of
from rubricate.formats.documents import limits
from rubricate.formats.documents.archive import open_zip, unpack
from rubricate.formats.documents.limits import within
from rubricate.formats.sources import Source, is_clutter, natural

_UTF8_NAMES = 0x800


@dataclass(slots=True)
class Unpacked:
    """What has come out of one zip and the zips inside it, which share its limits."""

    entries: int = 0
    size: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """`name` has any folders that lead to the file. `place` locates it in a message."""

    name: str
    place: str
    read: Callable[[], bytes]
    path: Path | None = None
    depth: int = 0
    unpacked: Unpacked | None = None

    @classmethod
    def of(cls, source: Source) -> "Entry":
        return cls(source.name, str(source.path), partial(_read_file, source.path), source.path)

    @property
    def base(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        return suffix_of(self.base)

    @property
    def kind(self) -> FileKind:
        """One that cannot be read is known by its name, and fails when it is read."""
        with suppress(InputError):
            return kind_at(self.path) if self.path else kind_of(self.read(), self.base)
        return kind_of(b"", self.base)

    @property
    def stem(self) -> str:
        return self.name[: len(self.name) - len(self.suffix)]


@contextmanager
def opened(entry: Entry, prefix: str = "") -> Iterator[list[Entry]]:
    """The files in a zip, in natural order, with `prefix` before their names."""
    within(entry.depth + 1, limits.MOST_NESTING, "levels of zips inside zips", entry.place)
    with explained(Path(entry.place), "read"):
        stream = _regular(entry.path).open("rb") if entry.path else BytesIO(entry.read())
    with stream, open_zip(stream, entry.place) as archive:
        before = entry.unpacked or Unpacked()
        count = before.entries + len(archive.infolist())
        size = before.size + sum(info.file_size for info in archive.infolist())
        before.entries = count  # a refused zip has cost time too
        within(count, limits.MOST_ENTRIES, "entries, with the zips around it", entry.place)
        within(size, limits.MOST_UNPACKED_BYTES, "bytes when unpacked", entry.place)
        before.size = size
        inside = []
        for info in archive.infolist():
            name = _name(info)
            if name and not name.endswith("/") and not any(map(is_clutter, name.split("/"))):
                place = f"{entry.place}/{name}"
                read = partial(_read_entry, archive, info, place)
                inside.append(Entry(prefix + name, place, read, None, entry.depth + 1, before))
        if not inside:
            raise InputError(f"{entry.place} is empty. Check that work was handed in, and download it again.")
        yield sorted(inside, key=lambda file: [natural(part) for part in file.name.split("/")])


def _name(info: ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _read_entry(archive: ZipFile, info: ZipInfo, place: str) -> bytes:
    if stat.S_ISLNK(info.external_attr >> 16):
        raise InputError(f"{place} is a link, and holds no essay. Ask for the file itself.")
    return unpack(archive, info, place, limits.MOST_FILE_BYTES)


def _read_file(path: Path) -> bytes:
    with explained(path, "read"):
        within(_regular(path).stat().st_size, limits.MOST_FILE_BYTES, "bytes", str(path))
        return path.read_bytes()


def _regular(path: Path) -> Path:
    if not stat.S_ISREG(path.stat().st_mode):
        raise InputError(f"{path} is not an ordinary file. Give the document itself.")
    return path
