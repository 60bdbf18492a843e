from dataclasses import replace

import pytest

from rubricate.essay import Span
from rubricate.exports import Consent, Layout, read_gradebook, release, write_gradebook
from rubricate.result import OrganizationResult, Result, TopicResult
from rubricate.rubric import Rubric


@pytest.fixture
def rubric():
    heat = {"id": "heat", "title": "Heat", "description": "Answer key.", "levels": {"No": 0, "Part": 1, "Full": 2}}
    return Rubric.from_dict({"topics": [heat, {"id": "style", "description": "Reads well.", "manual": True}]})


@pytest.fixture
def result():
    """Three points of four, unless told otherwise."""

    def result(id, style=1, provisional=False, **changes):
        heat = TopicResult(2, 2, provisional, (Span(0, 10),), verdict="Good")
        topics = {"heat": heat, "style": TopicResult() if style is None else TopicResult(style, source="teacher")}
        plain = Result(id, "Seas warm. Fish swim.", topics, (), (), OrganizationResult(), None, (), (), {})
        return replace(plain, **changes)

    return result


@pytest.fixture
def fill(tmp_path, rubric):
    """The filled sheet, and why each student was left out."""

    def fill(sheet, results, layout=None, encoding="utf-8", **consent):
        (tmp_path / "in.csv").write_bytes(sheet.encode(encoding))
        book = read_gradebook(tmp_path / "in.csv", Layout(**layout or {}))
        released = release(results, rubric, book, Consent(**consent))
        omissions = [*released.omissions, *write_gradebook(tmp_path / "out.csv", released)]
        return (tmp_path / "out.csv").read_bytes().decode(encoding), {each.who: each.why for each in omissions}

    return fill
