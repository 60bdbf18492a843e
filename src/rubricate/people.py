"""Students' names, as sheets, files and teachers write them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, Generic, TypeVar

from rapidfuzz.distance import Indel

WHOLE = (
    "student", "student name", "full name", "your name", "your full name", "name of student", "pupil", "learner",
    "nombre completo", "nombre y apellidos", "alumno", "estudiante", "nom complet", "élève", "vollständiger name",
)  # fmt: skip
FIRST = ("first name", "first", "given name", "forename", "student first name", "nombre", "prénom", "vorname")
LAST = (
    "last name", "last", "surname", "family name", "student last name", "apellido", "apellidos", "apellido(s)", "nom",
    "nom de famille", "nachname",
)  # fmt: skip
ALONE = ("name", "nombre", "nom")  # the whole name, unless the other half has a column too
ALIKE = 0.85  # allows a slip or two in a whole name
SAME, WITHIN, NEARLY, PARTLY = 4, 3, 2, 1
COMMON = 30  # a run of letters that more names share tells none apart

Named = TypeVar("Named")


@lru_cache(maxsize=8192)
def name_parts(name: str) -> tuple[str, ...]:
    """Without case, accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", re.sub("['’ʼ`´]", "", name).casefold())
    return tuple(re.findall(r"[^\W\d_]+|\d+", "".join(own for own in letters if unicodedata.category(own)[0] != "M")))


def name_key(name: str) -> str:
    """Equal for "Last, First" and "First Last"."""
    return " ".join(sorted(name_parts(name)))


def name_columns(headers: Iterable[str]) -> list[str]:
    """The one that holds the name, or the two that hold its halves."""
    return list(_name_columns(tuple(header for header in headers if len(header) < 50)))


@lru_cache
def _name_columns(headers: tuple[str, ...]) -> list[str]:
    plain = {"".join(name_parts(header)): header for header in reversed(headers)}
    whole, first, last, alone = ([plain[name] for name in kind if name in plain][:1] for kind in _HEADERS)
    halves = list(dict.fromkeys([*first, *last] if first and last else [*first, *alone, *last]))
    return whole or halves


def name_in(cells: Mapping[str, Any]) -> str:
    """The student's name in a row, or nothing."""
    filled = {header: cell for header, cell in cells.items() if isinstance(cell, str) and cell.strip()}
    return " ".join(" ".join(filled[header] for header in name_columns(filled)).split())


def resemblance(written: str, name: str) -> int:
    """How surely a file's name or a typed name points at this student: from 0 to SAME."""
    ours, theirs = name_parts(name), name_parts(written)
    if not ours or not theirs:
        return 0
    if any(map(str.isdecimal, ours)):  # "essay 1" is no slip for "essay 10"
        within = any(theirs[n : n + len(ours)] == ours for n in range(len(theirs))) and len("".join(ours)) > 3
        return SAME if ours == theirs else WITHIN * within
    whole, runs = "".join(theirs), _runs(ours)
    if sorted(ours) == sorted(theirs) or whole in runs:
        return SAME
    fewer, more = sorted((set(ours), set(theirs)), key=len)
    if (len(fewer) > 1 and fewer <= more) or (len(ours) > 1 and any(len(run) > 5 and run in whole for run in runs)):
        return WITHIN
    if any(_is_slip(run, whole) for run in runs):
        return NEARLY
    return PARTLY * any(len(part) > 2 for part in fewer & more)


def may_be(name: str, other: str) -> bool:
    """Whether two names can be one student's. One that is not known can be anyone's."""
    return not name or not other or max(resemblance(name, other), resemblance(other, name)) >= NEARLY


class Directory(Generic[Named]):
    """Finds who may be meant without comparing every pair of names."""

    def __init__(self, entries: Iterable[tuple[str, Named]]) -> None:
        self._entries = list(entries)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for n, (name, _) in enumerate(self._entries):
            for clue in {f"={name_key(name)}", *_clues(name)}:
                self._holders[clue].append(n)

    def find(self, written: str, wanted: Callable[[Named], bool] = lambda _: True) -> list[tuple[int, Named]]:
        """Each that is `wanted`, with its resemblance, the surest first."""
        sharing = (self._holders.get(clue, ()) for clue in _clues(written))
        near = {n for holders in sharing if len(holders) <= COMMON for n in holders}
        near.update(self._holders.get(f"={name_key(written)}", [])[:COMMON])
        entries = map(self._entries.__getitem__, sorted(near))
        found = ((resemblance(written, name), named) for name, named in entries if wanted(named))
        return sorted((pair for pair in found if pair[0]), key=lambda pair: -pair[0])


def _is_slip(run: str, whole: str) -> bool:
    """The first test is the quickest, and passes all that the last does."""
    near = Indel.normalized_similarity(run, whole) >= ALIKE - 1e-9 and len(set(run) ^ set(whole)) <= 3
    return near and SequenceMatcher(None, run, whole).ratio() >= ALIKE


@lru_cache(maxsize=8192)
def _runs(parts: tuple[str, ...]) -> list[str]:
    """The name with no spaces, begun at each part, as in a Canvas file's name."""
    return ["".join(parts[n:] + parts[:n]) for n in range(min(len(parts), 6))]


@lru_cache(maxsize=8192)
def _clues(name: str) -> set[str]:
    parts = name_parts(name)
    return {*parts, *(run[n : n + 4] for run in _runs(parts)[:2] for n in range(len(run) - 3))}


_HEADERS = [["".join(name_parts(header)) for header in kind] for kind in (WHOLE, FIRST, LAST, ALONE)]
