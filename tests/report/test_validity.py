import math
import re

import pytest

from rubricate.evaluation.validity import Estimate, judge
from rubricate.report.validity import HeatMap, LinePlot, Section, Table, write_validity_report
from rubricate.scale import Scale

HOSTILE = "<script>alert(1)</script>"


def written(folder, validities, *parts):
    sections = [Section("More", "How to read it.", parts)] if parts else []
    write_validity_report(folder / "v.html", validities, title=HOSTILE, sections=sections)
    page = (folder / "v.html").read_text(encoding="utf-8")
    assert not re.search(r"<script|https?:|\b(nan|None|inf)\b", page)
    return page


@pytest.mark.parametrize("human", [[], [2], [2] * 12, [0, 1, 2] * 12])
@pytest.mark.parametrize("step", [1, None])
def test_any_sample_gives_a_verdict_and_names_stay_text(tmp_path, human, step):
    groups = {HOSTILE: [HOSTILE if place % 2 else "b" for place in range(len(human))]}
    validity = judge(human, human, Scale(max=2, step=step), others=[human], groups=groups, lengths=human)
    assert validity.verdict.label in written(tmp_path, {HOSTILE: validity})


def test_further_sections_may_have_gaps(tmp_path):
    page = written(
        tmp_path,
        {},
        Table("Methods", ["Method", "QWK", "N"], [["a", Estimate(0.5, 0.25, 0.75), 1200], ["b", math.nan, None]]),
        LinePlot("Sweep", "k", "r", [1, 10, 100], {"a": [0.1, None, 0.3], "b": [0.2, 0.2, math.nan]}, log_x=True),
        LinePlot("Empty", "k", "r", [], {}),
        LinePlot("Flat", "k", "r", [5], {"a": [0.5]}),
        HeatMap("Topics", ["a", "b"], ["a", "b"], [[1.0, -0.2], [None, math.nan]]),
    )
    assert all(text in page for text in ("0.250 to 0.750", "1,200", "−0.20", 'cx="50.0%"'))
