"""Rubrics as a teacher hands them over, and the bundled examples and starters."""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from contextlib import suppress
from io import StringIO
from typing import Any, TypeVar

from ruamel.yaml import YAML

from rubricate.bundles import DEFAULT_EXAMPLE, EXAMPLES, STARTERS
from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.formats.rubrics import read_rubric
from rubricate.languages.detection import detect_language
from rubricate.rubric import Rubric
from rubricate.workspace.records import File, LimitError, NotFoundError
from rubricate.workspace.storage.columns import storable
from rubricate.workspace.uploads.staging import staged

LARGEST_RUBRIC = 5_000_000  # bytes
Bundle = TypeVar("Bundle")


def rubric_from_file(file: File, notify: Notify = warn) -> Rubric:
    """For an editor: a row that cannot be read is left out, with a note."""
    return _read(file, notify, partly=True)


def _read(file: File, notify: Notify, partly: bool) -> Rubric:
    if len(file.data) > LARGEST_RUBRIC:
        raise LimitError(f"A rubric may take up {LARGEST_RUBRIC // 10**6} MB. Check that this is the right file.")
    with staged() as stage:
        return read_rubric(stage.put(file), notify=lambda note: notify(note.relocated(stage.plain)), partly=partly)


def rubric_from_text(text: str, notify: Notify = warn, html: bytes = b"") -> Rubric:
    """A table, a list, YAML or JSON. The clipboard's `html` comes first, since only it shows where each cell ends."""
    plain = File("pasted.txt", BOM_UTF8 + storable(text).encode())
    if b"<t" in html.lower():
        try:
            return _pasted(File("pasted.html", BOM_UTF8 + html), notify)
        except InputError:
            with suppress(InputError):  # the text stands in only if it is a whole rubric
                rubric = _pasted(plain, notify, partly=False)
                cause = "The table's formatting could not be used, so the rubric was read from its plain text."
                notify(Problem("plain_text", cause, "Check that each cell is in its place."))
                return rubric
            raise
    if not text.strip():
        raise InputError("There is no rubric in what was pasted. Copy the whole table, and paste it again.")
    return _pasted(plain, notify)


def _pasted(file: File, notify: Notify, partly: bool = True) -> Rubric:
    def rename(message: str) -> str:
        return re.sub(rf"^{file.name}", "The rubric", re.sub(rf"^{file.name}(?= looks)", "The paste", message)).replace(
            file.name, "the rubric"
        )

    notes: list[Problem] = []
    try:
        rubric = _read(file, notes.append, partly)
    except InputError as error:
        raise error.relocated(rename) from error
    for note in notes:
        notify(note.relocated(rename))
    return rubric


def rubric_to_text(rubric: Rubric) -> str:
    """YAML that `rubric_from_text` reads back."""
    data = rubric.model_dump(exclude_defaults=True)
    if detect_language(rubric.wording) != "en":  # or English would not be taken for granted
        data = {"language": rubric.language} | data
    for topic in data.get("topics", ()):
        if "references" in topic:
            topic["references"] = [own if "essay" in own else own["text"] for own in topic["references"]]
    yaml, stream = YAML(pure=True), StringIO()
    yaml.width = 10_000
    yaml.dump(data, stream)
    return stream.getvalue()


def rubric_to_data(rubric: Rubric) -> dict[str, Any]:
    return rubric.model_dump(mode="json")


def starter_rubric(name: str) -> Rubric:
    return Rubric.load(_named(STARTERS, name).path)


def example_rubric(name: str = DEFAULT_EXAMPLE) -> Rubric:
    return Rubric.load(_named(EXAMPLES, name).folder / "rubric.yaml")


def example_essays(name: str = DEFAULT_EXAMPLE, *, scored: bool = False) -> File:
    """A sheet of model-written essays for the example's rubric; the scored ones are model-labelled."""
    sheet = _named(EXAMPLES, name).folder / ("scored.csv" if scored else "new.csv")
    return File(sheet.name, sheet.read_bytes())


def _named(bundles: Mapping[str, Bundle], name: str) -> Bundle:
    if name not in bundles:
        raise NotFoundError(f"There is none of that name. Choose from {', '.join(bundles)}.")
    return bundles[name]
