"""Rubrics as a teacher hands them over, and the bundled example."""

from importlib.resources import files
from io import StringIO
from typing import Any

from ruamel.yaml import YAML

from rubricate.errors import InputError, Notify, warn
from rubricate.formats.rubrics import read_rubric
from rubricate.rubric import Rubric
from rubricate.workspace.records import File, LimitError
from rubricate.workspace.storage.columns import storable
from rubricate.workspace.uploads.files import staged

LARGEST_RUBRIC = 5_000_000  # bytes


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


def example_rubric() -> Rubric:
    return rubric_from_file(_example("rubric.yaml"))


def example_essays(*, scored: bool = False) -> File:
    """A sheet of model-written essays for the example rubric; the scored ones are model-labelled."""
    return _example("scored.csv" if scored else "new.csv")


def _example(name: str) -> File:
    return File(name, files("rubricate").joinpath("example", name).read_bytes())
