"""Which columns hold the essays, their ids and their scores, in a table that names them its own way."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean

from rubricate.errors import Problem
from rubricate.formats.names import listed, pick, quoted, words
from rubricate.formats.rows import Columns
from rubricate.people import name_columns

IDS = (  # the best first
    "essay id", "identifier", "identifiant", "identificador", "file", "file name", "filename", "student id", "user id",
    "student number", "username", "email address", "email", "e mail", "e mail adresse", "adresse e mail", "nutzername",
    "student", "student name", "full name", "name",
)  # fmt: skip
TEXTS = (
    "essay", "essay text", "full text", "online text", "texteingabe online", "texte en ligne", "texto en línea",
    "response", "answer", "submission",
)  # fmt: skip
FORM_TIMES = ("timestamp", "zeitstempel", "horodateur", "marca temporal")
NOT_ESSAYS = re.compile(
    r"(\w+ )?(feedback|comments?|notes?|prompt|status|description|instructions|section|scale|name)"
    r"|(feedback|comentarios|last modified|zuletzt geändert) .*|.* (score|feedback)"
)
POINTS = re.compile(r"\s*([(\[][^()\[\]]*\d[^()\[\]]*[)\]]( \|\d+)?|/\s*\d+)$")  # as in "Claim (0-3)" and "Claim /3"
PROSE = 60  # characters, on average: more than a name or a date


def familiar(header: str) -> bool:
    return words(header) in (*IDS, *TEXTS, *FORM_TIMES) or bool(name_columns([header]))


def find_columns(sample: Mapping[str, Sequence[str]], columns: Columns) -> tuple[dict[str, str], list[Problem]]:
    """The header for each name that none spells, and a note on each guess. `sample` has each column's first cells."""
    present = {columns.meaning(header) for header in sample}
    found, notes = {}, []
    for name, wanted in columns.chosen.items():
        if name in present and not pick(wanted, sample):  # one option serves every table in the call
            notes.append(Problem("unused_column", f"no single column is named {quoted(wanted)}, so '{name}' is used."))
        else:
            found[name] = pick(wanted, sample) or wanted
    free = {
        header: cells for header, cells in sample.items() if not (columns.meaning(header) or header in found.values())
    }

    def take(name: str, headers: list[str], what: str, kind: str = "guessed_column") -> None:
        if len(headers) == 1 and name not in present and name not in found:
            found[name] = headers[0]
            del free[headers[0]]
            notes.append(Problem(kind, f"{what} are read from the column {quoted(headers[0])}.", facts={"name": name}))

    for name in columns.scales:
        scored = [header for header in free if len(header) < 200 and columns.meaning(POINTS.sub("", header)) == name]
        take(name, scored, "scores", "guessed_scores")
    if unread := columns.unread_scores(free, {*filter(None, present), *found}):
        cause = f"no scores are read from {listed(unread)}, since the rubric has no criterion of that name."
        notes.append(
            Problem("unread_scores", cause, f"If they are scores, use these headers: {listed(columns.scales)}.")
        )
    halves = name_columns(free)  # in French, German and plain English, "Name" can be the last name
    usable = [header for header in free if any(free[header]) and not (header in halves and halves[1:])]
    ids = [header for name in IDS for header in usable if words(header) == name]
    take("id", ids[:1], "ids")
    # With no header that we know, the first row may be somebody's essay.
    if columns.needed == "text" and (any(present) or found or any(map(familiar, sample))):
        take("text", _essays(free), "essays")
    return found, notes


def _essays(sample: Mapping[str, Sequence[str]]) -> list[str]:
    """The columns that could hold the essays."""
    lengths = {
        header: fmean([len(cell) for cell in cells if cell] or [0])
        for header, cells in sample.items()
        if words(header) not in (*IDS, *FORM_TIMES)
        and not (NOT_ESSAYS.fullmatch(words(header)) or name_columns([header]))
    }
    written = [header for header in lengths if lengths[header] >= PROSE or any(" " in cell for cell in sample[header])]
    named = [header for header in written if words(header) in TEXTS]
    least = max([PROSE, *(lengths[header] / 2 for header in named)])
    likely = [header for header in written if header in named or lengths[header] >= least]
    return likely or (written if any(words(header) in FORM_TIMES for header in sample) else [])
