import math

import pytest

from rubricate.errors import InputError
from rubricate.formats.essays import read_essays
from rubricate.formats.ratings import read_ratings
from rubricate.rubric import Rubric
from rubricate.scale import Scale

SCALE = Scale(max=3, step=1)


def test_a_second_raters_scores_come_from_the_table_or_the_sheet(save, energy):
    [essay] = read_essays(save("a.csv", "text,energy,Energy 2\nIce.,1,Full\n"), energy)
    assert (essay.scores, essay.second_scores, essay.extra) == ({"energy": 1}, {"energy": 3}, {})
    [essay] = read_essays(save("b.txt", "Ice."), energy, scores=save("s.csv", "id,energy,energy_2\nb,1,0\n"))
    assert essay.second_scores == {"energy": 0}


def test_a_topic_named_like_a_second_rater_wins(save):
    rubric = Rubric.from_dict({"topics": [{"id": id, "description": "Heat."} for id in ("x", "x_2")]})
    [essay] = read_essays(save("a.csv", "text,x,x_2,x_2_2\nIce.,0,1,2\n"), rubric)
    assert (essay.scores, essay.second_scores) == ({"x": 0, "x_2": 1}, {"x_2": 2})


def test_ratings_as_a_spreadsheet_saves_them(save):
    path = save("a.csv", "\ufeffSpring\r\n\r\nID;Human 1;M;Class;Text\r\na;0;2,724;7B;Ice.\r\nb;NA;-0,8;;\r\n")
    table = read_ratings(path, SCALE, ["human_1"], "m", ["class"])
    assert (table.ids, table.scores["m"], table.groups) == (["a", "b"], [2.724, -0.8], {"class": ["7B", None]})
    assert table.scores["human_1"] == pytest.approx([0, math.nan], nan_ok=True)
    assert table.lengths == pytest.approx([4, math.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows of scores"),
        ("h,x\n1,1\n", "no column named 'm'. The columns found are: 'h', 'x'"),
        ("h,m\n7,1\n1,good\n", "(?s)row 2: h is '7', but the scale.*row 3: m is 'good'"),
        ("h,m\n1,1e999\n", "not a number"),
        ("h,m\n1,2\n1,2,5\n", "more cells than the header"),
    ],
)
def test_bad_ratings_are_explained(save, content, message):
    with pytest.raises(InputError, match=message):
        read_ratings(save("a.csv", content), SCALE, ["h"], "m")
