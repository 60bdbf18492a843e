"""Rubrics as a teacher hands them over, and the bundled examples and starters."""

from collections.abc import Mapping
from io import StringIO
from typing import Any, TypeVar

from ruamel.yaml import YAML

from rubricate.bundles import DEFAULT_EXAMPLE, EXAMPLES, STARTERS
from rubricate.errors import InputError, Notify, warn
from rubricate.formats.rubrics import read_rubric
from rubricate.rubric import Rubric
from rubricate.workspace.records import File, LimitError, NotFoundError
from rubricate.workspace.storage.columns import storable
from rubricate.workspace.uploads.staging import staged

LARGEST_RUBRIC = 5_000_000  # bytes
Bundle = TypeVar("Bundle")


def rubric_from_file(file: File, notify: Notify = warn) -> Rubric:
    if len(file.data) > LARGEST_RUBRIC:
        raise LimitError(f"A rubric may take up {LARGEST_RUBRIC // 10**6} MB. Check that this is the right file.")
    with staged() as stage:
        return read_rubric(stage.put(file), notify=lambda note: notify(note.relocated(stage.plain)))


def rubric_from_text(text: str, notify: Notify = warn) -> Rubric:
    """YAML, JSON, or a table pasted from a spreadsheet."""
    is_table = any("\t" in line.strip() for line in text.splitlines()) and "topics" not in text
    name = "rubric.tsv" if is_table else "rubric.yaml"

    def rename(message: str) -> str:
        return message.replace(name, "The rubric")

    try:
        return rubric_from_file(File(name, storable(text).encode()), lambda note: notify(note.relocated(rename)))
    except InputError as error:
        raise error.relocated(rename) from error


def rubric_to_text(rubric: Rubric) -> str:
    """YAML that `rubric_from_text` reads back."""
    data = rubric.model_dump(exclude_defaults=True)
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
