"""The keys, calls, routes and buttons that the manual names are the product's, and it leaves none of a result's out."""

import ast
import inspect
import re
from dataclasses import fields
from pkgutil import resolve_name
from typing import get_args

import pytest

import rubricate
from rubricate import result
from rubricate.essay import PARAGRAPH_FUNCTIONS, SENTENCE_FUNCTIONS, Correction, Flag
from rubricate.evaluation.findings import Evaluation
from rubricate.evaluation.validity import Validity
from rubricate.evaluation.validity.verdict import Outcome
from rubricate.revision.drafts import Revision
from rubricate.rubric import Topic
from rubricate.web.app import create_app
from rubricate.workspace import Workspace
from tests.docs.manual import ROOT, inline, prose, rows

RECORDS = (
    *(result.Result, result.TopicResult, result.Sentence, result.Paragraph, result.OrganizationResult, result.Feedback),
    *(result.SecondReading, result.ReaderOpinion, Flag, Correction, Revision, Evaluation, Validity),
)


def code(page):
    return [own.content for own in inline(page, "code_inline")]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("files", [field.name for record in RECORDS for field in fields(record)]),
        ("rubrics", [*rubricate.Rubric.model_fields, *Topic.model_fields]),
        ("methods", [*SENTENCE_FUNCTIONS, *PARAGRAPH_FUNCTIONS, *get_args(Outcome)]),
    ],
)
def test_the_reference_has_every_key(page, names):
    assert set(names) <= set(re.findall(r"\w+", " ".join(code(f"docs/reference/{page}.md"))))


def test_the_librarys_calls_take_the_arguments_that_are_shown():
    calls = [own for own in code("docs/reference/commands.md") if re.fullmatch(r"[\w.]+\(.+\)", own)]
    assert len(calls) > 20
    for call in (ast.parse(own, mode="eval").body for own in calls):
        signature = inspect.signature(resolve_name(f"rubricate.{ast.unparse(call.func)}"))
        signature.bind(
            *["self"] * ("self" in signature.parameters), *call.args, **{own.arg: 0 for own in call.keywords}
        )


def test_the_apis_table_has_its_routes(tmp_path):
    with Workspace(tmp_path) as workspace:
        paths = create_app(workspace).openapi()["paths"]
    real = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods if "/api/" in path}
    named = (call for row in rows("docs/reference/api.md") if len(row) == 3 for call in row[0].split(", "))
    assert {call.replace(" A", " /api/v1/assignments/{assignment_id}") for call in named} == real


def test_what_the_teacher_is_told_to_press_is_in_the_app():
    templates = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("web/templates/**/*.html"))
    templates = templates.replace("the {{ name }} example", "the science example")
    labels = re.findall(r"\*\*([^*]+)\*\*", (ROOT / "docs" / "teacher.md").read_text(encoding="utf-8"))
    assert len(labels) > 20
    assert [label for label in labels if label[-1] not in ",." and " ".join(label.split()) not in templates] == []


def test_the_readmes_figures_are_on_the_page_of_figures():
    measured = [float(own) for own in re.findall(r"(?<!\d)\.\d+", prose("docs/reference/figures.md"))]
    headlines = [float(cell) for row in rows("README.md") for cell in row if re.fullmatch(r"\.\d+", cell)]
    assert headlines
    assert [own for own in headlines if not any(abs(own - other) <= 0.00501 for other in measured)] == []
