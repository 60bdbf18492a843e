import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate import InputError, RubricateWarning, read_rubric
from rubricate.grading.scorecard import Scorecard, columns_of
from rubricate.scale import Scale

RATING = ",Rating Name,Rating Description,Rating Points"
CANVAS = f"Rubric Name,Criteria Name,Criteria Description,Criteria Enable Range{RATING * 3}\n"


@pytest.mark.parametrize(
    "header",
    [
        "Criterion;Good (2,5);Weak (1)",
        "Spring, 7B\n\n;2.5 - Good;1 - Weak",
        'CRITERIA;"Good\n2.5 points";Weak: 1 pt',
        "Criteria;2,5;1\n;Good;Weak",
    ],
)
def test_a_grid(save, header):
    [topic] = read_rubric(save("r.csv", f"{header}\nMain claim;Clear, and early.;Vague.\nTotal;;\n")).topics
    assert (topic.id, topic.title, topic.description) == ("main_claim", "Main claim", "Clear, and early.")
    assert (topic.levels, topic.descriptors) == ({"Good": 2.5, "Weak": 1}, {2.5: "Clear, and early.", 1: "Vague."})


def test_named_columns(save):
    header = "Prompt: Why?\nTopic,Description,Max points,Weight,Manual,Reference 1,Reference 2,Feedback 0,Owner\n"
    with pytest.warns(RubricateWarning, match="not read: 'Owner'"):
        rubric = read_rubric(
            save("r.csv", header + "Heat,It rises.,4,2,,Up.,High.,Say so.\nOrganization,Tidy.,,,yes\n")
        )
    heat, order = rubric.topics
    assert (rubric.prompt, heat.scale, heat.weight, heat.feedback) == ("Why?", Scale(max=4, step=1), 2, {0: "Say so."})
    assert ([one.text for one in heat.references], order.id, order.manual) == (
        ["Up.", "High."],
        "organization_topic",
        True,
    )


def test_a_kind_column(save):
    cells = ["", "Manual", "thesis", "A skill: sentence variety and tone"]
    rows = "".join(f"Topic {n},Heat rises.,{cell}\n" for n, cell in enumerate(cells))
    topics = read_rubric(save("r.csv", f"Criterion,Description,Kind\n{rows}")).topics
    assert [topic.nature for topic in topics] == [
        ("content", ()),
        ("manual", ()),
        ("move", ("thesis",)),
        ("skill", ("variety", "tone")),
    ]
    with pytest.raises(InputError, match=r"row 2: kind is 'essay'.*content, move, skill, manual"):
        read_rubric(save("r.csv", "Criterion,Description,Kind\nHeat,It rises.,essay\n"))


def test_percentages_are_shares_of_the_total(save):
    rubric = read_rubric(save("r.csv", "Topic,Description,Points,Weight\nA,One.,10,25%\nB,Two.,2,75%\n"))
    assert Scorecard.add_up({}, {"a": 10, "b": 0}, columns_of(rubric)).total == pytest.approx(0.25)


def test_canvas(save):
    rows = 'R,Claim,,false,Full,Clear.,5,Some,,"1,5",None,,0\nR,Use of data,Cites.,TRUE,Full,,10,Some,,4\n'
    claim, data = read_rubric(save("r.csv", CANVAS + rows)).topics
    assert (claim.description, claim.scale.levels) == ("Clear.", (0, 1.5, 5))
    assert (data.title, data.scale, data.levels) == ("Use of data", Scale(max=10), {"Full": 10, "Some": 4})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\na,Ice.\n", "a table of essays"),
        ("id,text,claim\na,Ice melts when it is warm.,2\nb,The sea rises each year.,1\n", "a table of essays"),
        ("Name,Essay,Reflection\nAda,Ice melts when warm.,I liked it.\n", "a table of essays"),
        ("Student,Thesis (4),Style (2)\nAda,3,2\nBo,4,1\n", "a grade sheet"),
        ("Topic,Description\nClaim,Clear, and early.\n", "'Claim' in row 2: it has more cells"),
        (CANVAS + "R,Voice,,,None,,0\n", "row 2: the levels need at least two"),
        (CANVAS + "R,Voice,,,Full,,many\n", "row 2: the score of the rating 'Full' is 'many'"),
        (CANVAS + "R,A,,,Full,,1\nS,B,,,Full,,1\n", "several rubrics: 'R', 'S'"),
    ],
)
def test_a_rubric_that_cannot_be_used_says_why(save, content, message):
    with pytest.raises(InputError, match=message):
        read_rubric(save("r.csv", content))


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.integers(0, 99), min_size=2, max_size=5, unique=True), st.text(' \n,;"aé🌋'))
def test_canvas_ratings_come_back_exactly(tmp_path_factory, halves, text):
    levels = {f"L{n}{text}.": n / 2 for n in halves}
    stream = io.StringIO()
    ratings = (cell for name, points in levels.items() for cell in (name, "", points))
    csv.writer(stream).writerow(["R", f"A{text}.", "", "", *ratings])
    path = tmp_path_factory.getbasetemp() / "rubric.csv"
    path.write_bytes((CANVAS + stream.getvalue()).encode("utf-8-sig"))
    [topic] = read_rubric(path).topics
    assert (topic.title, topic.levels) == (f"A{text}.", levels)
