import pytest

from rubricate.essay import Flag, Span
from rubricate.report import write_report
from rubricate.result import OrganizationResult, Paragraph, Result, TopicResult
from rubricate.rubric import Rubric


def _result(id="e1", text="Ice melts.", *, paragraphs=(), organization=None, flags=(), extra=None, **topics):
    return Result(
        id=id,
        text=text,
        topics=topics,
        sentences=(),
        paragraphs=tuple(Paragraph(start, end, None) for start, end in paragraphs),
        organization=OrganizationResult(organization),
        total=None,
        flags=flags,
        feedback=(),
        extra=extra or {},
    )


@pytest.fixture
def result():
    """Builds a Result. Keywords that it does not know are topics."""
    return _result


@pytest.fixture
def rubric():
    heat = {"id": "heat", "title": "Heat", "description": "Water warms.", "levels": {"No": 0, "Part": 1, "Full": 2}}
    return Rubric.from_dict({"topics": [heat, {"id": "algae", "title": "Algae", "description": "Algae leave."}]})


@pytest.fixture
def essays():
    return [
        _result(
            "e10",
            "Seas warm. Fish swim. Heat expels algae.",
            heat=TopicResult(2, evidence=(Span(0, 10), Span(22, 40))),
            algae=TopicResult(1, evidence=(Span(22, 40),)),
        ),
        _result("blank", "", flags=(Flag("empty", "The essay is empty."),), heat=TopicResult(), algae=TopicResult()),
        _result(
            "e9",
            "It is hot. I like pizza.",
            flags=(Flag("off_topic", "This is off topic.", 11, 24),),
            heat=TopicResult(1, evidence=(Span(0, 10),)),
            algae=TopicResult(0),
        ),
    ]


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. The test fails if the page logs an error or asks for anything but itself."""
    path = tmp_path / "report.html"
    pages, faults = [], []

    def show(results, rubric, agreement=None, *, at="", **options):
        write_report(path, iter(results), rubric, agreement)
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))
        page.goto(path.as_uri() + at)
        return page

    yield show
    for page in pages:
        page.close()
    assert not faults
