"""Students' names, as sheets, files and teachers write them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from typing import Any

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
SAME, WITHIN, PARTLY = 3, 2, 1


def name_parts(name: str) -> list[str]:
    """Without case, accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", re.sub("['’ʼ`´]", "", name).casefold())
    return re.findall(
        r"[^\W\d_]+|\d+", "".join(own for own in letters if not unicodedata.category(own).startswith("M"))
    )


def name_key(name: str) -> str:
    """Equal for "Last, First" and "First Last"."""
    return " ".join(sorted(name_parts(name)))


def name_columns(headers: Iterable[str]) -> list[str]:
    """The one that holds the name, or the two that hold its halves."""
    plain = {"".join(name_parts(header)): header for header in reversed(list(headers)) if len(header) < 50}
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
    whole, run = "".join(theirs), ["".join(ours[n:] + ours[:n]) for n in range(len(ours))]
    if sorted(ours) == sorted(theirs) or whole in run:
        return SAME
    if not (words := {part for part in ours if not part.isdecimal()}):
        return WITHIN * any(len(part) > 2 and part in theirs for part in ours)
    if len(ours) > 1 and (set(ours) <= set(theirs) or (len(run[0]) > 5 and any(own in whole for own in run))):
        return WITHIN
    if len(theirs) > 1 and set(theirs) <= set(ours):
        return WITHIN
    if any(_nearly(own, whole) for own in run):
        return PARTLY
    return PARTLY * any(len(part) > 2 for part in words.intersection(theirs))


def _nearly(one: str, other: str) -> bool:
    if abs(len(one) - len(other)) > 2 or len(set(one) ^ set(other)) > 3:
        return False
    return SequenceMatcher(None, one, other).ratio() >= ALIKE


_HEADERS = [["".join(name_parts(header)) for header in kind] for kind in (WHOLE, FIRST, LAST, ALONE)]
