"""Marking schemes, the layouts of exam boards and universities, and tables that are no rubric."""

from itertools import permutations

import pytest

from rubricate import InputError
from rubricate.scale import Scale
from tests.formats.test_rubric_shapes import PLAIN, SHARED, WRITERS, as_csv, as_docx, cells, read, summary

SCHEME = """Criterion|Level|Marks|Descriptor
Thesis|Good|3|Clear.
^|Fair|2|Vague.
^|Poor|1|No claim.
Style|Good|3|Lively.
^|Fair|2|Plain.
^|Poor|1|Flat."""
REPEATED = SCHEME.replace("^", "Thesis", 2).replace("^", "Style")

# name: (table, what is read, what is said)
LAYOUTS = {
    "scheme": (SCHEME, PLAIN, ""),
    "scheme with names repeated, and a total": (f"{REPEATED}\nTotal||6|", PLAIN, ""),
    "scheme with headings of the teacher's own": (
        SCHEME.replace("Criterion", "Criteria").replace("Descriptor", "What you did"),
        PLAIN,
        "",
    ),
    "scheme with its descriptors still to write": (
        "Criteria|Level|Marks|Descriptor\nThesis|Good|3|\n^|Poor|1|",
        ["Thesis =3: Good 3, Poor 1"],
        "has only its name",
    ),
    "scheme with no marks": (
        "Criterion|Level|Description\nThesis|Good|Clear.\n^|Poor|Vague.\nStyle|Good|Lively.\n^|Poor|Flat.",
        ["Thesis =2: Good 2 Clear., Poor 1 Vague.", "Style =2: Good 2 Lively., Poor 1 Flat."],
        "2 for 'Good'",
    ),
    "scheme with weights": (
        "Criterion|Weight|Level|Descriptor\nThesis|75%|Good (3)|Clear.\n^|^|Fair (2)|Vague.\n^|^|Poor (1)|No claim.\n"
        "Style|25%|Good (3)|Lively.\n^|^|Fair (2)|Plain.\n^|^|Poor (1)|Flat.",
        SHARED,
        "",
    ),
    "scheme of bands": (
        "AO|Level|Marks|Descriptor\nAO5 Content|Level 2|9-16|Clear\n^|Level 1|1-8|Simple\n"
        "AO6 Accuracy|Level 2|5-8|Secure\n^|Level 1|1-4|Some",
        [
            "AO5 Content =16: Level 2 16 Clear, Level 1 8 Simple",
            "AO6 Accuracy =8: Level 2 8 Secure, Level 1 4 Some",
        ],
        "",
    ),
    "scheme with names on lines of their own": (
        "Thesis|<|<\nLevel|Marks|Descriptor\nLevel 2|3-4|Clear.\n^|^|Early.\nLevel 1|1-2|Vague.\n"
        "Style|<|<\nLevel|Marks|Descriptor\nLevel 2|3-4|Lively.\nLevel 1|1-2|Flat.",
        ["Thesis =4: Level 2 4 Clear.¶Early., Level 1 2 Vague.", "Style =4: Level 2 4 Lively., Level 1 2 Flat."],
        "",
    ),
    "scheme with indicative content": (
        "Level|Skills descriptors|Indicative content\nLevel 2¶5-8 marks|Explains.|The storm.\n"
        "Level 1¶1-4 marks|Mentions.|The rain.",
        ["Overall =8: Level 2 8 Explains., Level 1 4 Mentions."],
        "not read: 'Indicative content'",
    ),
    "checklist in sections": (
        "Section|Criteria|Points\nOpening|Has a hook|5\n^|States a thesis|10\nBody|Cites|5\n^|Gives reasons|10",
        ["Has a hook =5: ", "States a thesis =10: ", "Cites =5: ", "Gives reasons =10: "],
        "",
    ),
    "checklist that the student fills in too": (
        "Criteria|Points|Student|Teacher\nThesis|5||\nStyle|3||",
        ["Thesis =5: ", "Style =3: "],
        "",
    ),
    "percentage bands and weights": (
        "|A (90-100%)|F (below 90%)\nThesis 40%|Sharp.|Absent.\nStyle 60%|Vivid.|Dull.",
        ["Thesis 40% =40: A 100 Sharp., F 89 Absent.", "Style 60% =60: A 100 Vivid., F 89 Dull."],
        "",
    ),
    "rows with their own points": (
        "Reporting Category|Scoring Criteria|<\nThesis¶(0-1 points)|0 points¶There is none.|1 point¶It is defensible.\n"
        "Sophistication¶(0-1 points)|0 points¶It is simple.|1 point¶It is complex.",
        [
            "Thesis (0-1 points) =1: 1 It is defensible., 0 There is none.",
            "Sophistication (0-1 points) =1: 1 It is complex., 0 It is simple.",
        ],
        "",
    ),
    "degree classes": (
        "Criterion|1st¶70-100|2:1¶60-69|3rd¶40-59|Fail¶0-39\nArgument|Original.|Sound.|Thin.|Absent.",
        ["Argument =100: 1st 100 Original., 2:1 69 Sound., 3rd 59 Thin., Fail 39 Absent."],
        "",
    ),
    "how often": (
        "The writer...|Always|Sometimes|Never\nuses capitals|☐|☐|☐",
        ["uses capitals =2: Always 2, Sometimes 1, Never 0"],
        "2 for 'Always'",
    ),
    "numbers to circle": (
        "Criteria|Rating|Comments\nThesis|1  2  3  4  5|\nStyle|0 1 2|",
        ["Thesis =5: ", "Style =2: "],
        "",
    ),
    "answers and marks": (
        "Question|Answer|Marks\n1a|Warm water stresses coral.|1\n1b|It expels its algae.|2",
        ["1a =1: ", "1b =2: "],
        "",
    ),
    "a student's name above": (
        "Student name:|Ada|Date:|\nCriteria|Good (3)|Fair (2)|Poor (1)\nThesis|Clear.|Vague.|No claim.",
        PLAIN[:1],
        "",
    ),
}
MISTAKEN = {
    "Identifier|Full name|Status|Grade|Maximum Grade\nParticipant 1|Ada Example|Submitted||10.00\n"
    "Participant 2|Ben Sample|Submitted||10.00": "a Moodle grading worksheet",
    "Student|ID|Section|Essay (900001)\nPoints Possible|||10.00\nExample, Ada|1|A|": "a grade sheet",
    "Name|Thesis (4)|Style (4)|Comments\nAda|3|4|Well done.\nBen|2|2|Try again.": "a grade sheet",
    "id|thesis|style\n1|3|4\n2|2|2": "a grade sheet",
    "First name|Last name|Class\nAda|Example|Year 9 set 1": "a class list",
    "Ada Example|ada@example.org\nBen Sample|ben@example.org": "a class list",
    "id|text\n1|Plant more trees along the roads.\n2|Buses should be free for all.": "a table of essays",
    "Name|Title|Essay\nAda|Why trees matter|Plant more trees along the roads.": "a table of essays",
}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".docx", ".html"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout(tmp_path, layout, suffix):
    table, expected, said = LAYOUTS[layout]
    WRITERS[suffix](path := tmp_path / f"r{suffix}", cells(table))
    rubric, notes = read(path)
    assert summary(rubric) == expected
    assert notes.count(said) == 1 if said else not notes


@pytest.mark.parametrize("table", [SCHEME, REPEATED], ids=["blank", "repeated"])
def test_a_scheme_in_any_order_of_columns(tmp_path, table):
    for order in permutations(range(4)):
        as_csv(path := tmp_path / "r.csv", [[row[n] for n in order] for row in cells(table)])
        assert summary(read(path)[0]) == PLAIN, order


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_scheme_under_a_heading_for_each_criterion(tmp_path, order):
    header, *rows = ([row[1 + n] for n in order] for row in cells(SCHEME))
    aims = ("Maximum: 3", "At the end of the year, students should be able to:", "i. take a side")
    as_docx(path := tmp_path / "r.docx", "Thesis", *aims, [header, *rows[:3]], "Style", *aims, [header, *rows[3:]])
    assert summary(read(path)[0]) == PLAIN


def test_fractions_of_one_scale_make_an_average(save):
    rubric, _ = read(save("r.csv", "Criterion,Weight,4,1\nThesis,0.75,Clear.,Vague.\nStyle,0.25,Lively.,Flat.\n"))
    assert [topic.weight for topic in rubric.topics] == [0.75, 0.25]


def test_a_checklist_takes_every_whole_score(save):
    rubric, _ = read(save("r.csv", "Requirement,Possible,Earned\nHas a title,5,\nThesis is clear,20,\nTOTAL,25,\n"))
    assert [topic.scale for topic in rubric.topics] == [Scale(max=5, step=1), Scale(max=20, step=1)]


@pytest.mark.parametrize("suffix", [".csv", ".txt", ".xlsx", ".docx"])
@pytest.mark.parametrize(("table", "noun"), MISTAKEN.items(), ids=range(len(MISTAKEN)))
def test_a_table_of_students_is_called_what_it_is(tmp_path, table, noun, suffix):
    WRITERS[suffix](path := tmp_path / f"r{suffix}", cells(table))
    with pytest.raises(InputError, match=f"looks like {noun}"):
        read(path, partly=True)
