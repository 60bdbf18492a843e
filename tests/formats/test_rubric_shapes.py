"""Grids in the shapes that teachers make. Each is tried as CSV, XLSX, DOCX, ODT, a web page and copied cells."""

import csv
import html
import io
import zipfile
from pathlib import Path

import docx
import pytest
import xlsxwriter

from rubricate import InputError, Rubric, read_rubric
from rubricate.feedback.levels import from_descriptors
from rubricate.grading.scorecard import Score, columns_of
from rubricate.languages import phrases_for
from rubricate.scale import Scale

SAMPLES = Path(__file__).parents[1] / "samples" / "rubrics"
LEFT, UP = "<", "^"  # a cell that is merged with its neighbour


def cells(grid):
    return [[cell.strip().replace("¶", "\n") for cell in line.split("|")] for line in grid.strip("\n").split("\n")]


def unmerged(rows):
    return [["" if cell in (LEFT, UP) else cell for cell in row] for row in rows]


def spans(rows):
    """Each row's cells, as their text, width and height. One that is covered has no text."""

    def run(line, mark):
        return 1 + next((n for n, cell in enumerate(line) if cell != mark), len(line))

    return [
        [
            (None if cell in (LEFT, UP) else cell, run(row[n + 1 :], LEFT), run([r[n] for r in rows[at + 1 :]], UP))
            for n, cell in enumerate(row)
        ]
        for at, row in enumerate(rows)
    ]


def as_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t").writerows(unmerged(rows))


def as_xlsx(path, rows):
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for n, row in enumerate(unmerged(rows), 1):
            sheet.write_row(n, 1, row)


def as_docx(path, *parts):
    document = docx.Document()
    for rows in parts:
        if isinstance(rows, str):
            document.add_paragraph(rows)
            continue
        table = document.add_table(len(rows), len(rows[0]))
        for at, row in enumerate(spans(rows)):
            for n, (text, across, down) in enumerate(row):
                if text is not None:
                    cell = table.cell(at, n).merge(table.cell(at + down - 1, n + across - 1))
                    cell.text, *more = text.split("\n")
                    for line in more:
                        cell.add_paragraph(line)
    document.save(path)


def marked_up(rows, row_tag, cell, paragraph, covered=""):
    def written(text, across, down):
        lines = "".join(f"<{paragraph}>{html.escape(line)}</{paragraph}>" for line in (text or "").split("\n"))
        return covered if text is None else cell.format(across, down, lines)

    return "".join(f"<{row_tag}>{''.join(written(*own) for own in row)}</{row_tag}>" for row in spans(rows))


def as_html(path, rows):
    path.write_text(f"<table>{marked_up(rows, 'tr', '<td colspan={} rowspan={}>{}</td>', 'p')}</table>", "utf-8")


def as_odt(path, rows):
    cell = '<table-cell number-columns-spanned="{}" number-rows-spanned="{}">{}</table-cell>'
    table = marked_up(rows, "table-row", cell, "p", "<covered-table-cell/>")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        archive.writestr("content.xml", f'<d xmlns="urn:x"><body><text><table>{table}</table></text></body></d>')


WRITERS = {".csv": as_csv, ".txt": as_csv, ".xlsx": as_xlsx, ".docx": as_docx, ".html": as_html, ".odt": as_odt}


def read(path, **options):
    notes = []
    return read_rubric(path, notify=notes.append, **options), " ".join(map(str, notes))


def summary(rubric):
    """Each criterion's name, what it is worth, and its levels from the best down."""

    def levels(topic):
        names = {score: name for name, score in topic.levels.items()}
        for score in sorted({*names, *topic.descriptors}, reverse=True):
            words = topic.descriptors.get(score, "").replace("\n", "¶")
            yield " ".join(filter(None, (names.get(score), f"{score:g}", words)))

    return [f"{topic.name} ={topic.weight * topic.scale.max:g}: {', '.join(levels(topic))}" for topic in rubric.topics]


PLAIN = [
    "Thesis =3: Good 3 Clear., Fair 2 Vague., Poor 1 No claim.",
    "Style =3: Good 3 Lively., Fair 2 Plain., Poor 1 Flat.",
]
BODY = "Thesis|Clear.|Vague.|No claim.\nStyle|Lively.|Plain.|Flat."
HEAD = "Criteria|Good (3)|Fair (2)|Poor (1)"
WEIGHTED = [PLAIN[0].replace("=3", "=18"), PLAIN[1].replace("=3", "=6")]
SHARED = [PLAIN[0].replace("=3", "=75"), PLAIN[1].replace("=3", "=25")]


def with_column(heading, first, second):
    return f"{HEAD}|{heading}\nThesis|Clear.|Vague.|No claim.|{first}\nStyle|Lively.|Plain.|Flat.|{second}"


# name: (grid, what is read, what is said)
SHAPES = {
    "rising": (
        "Criteria|1 - Poor|2 - Fair|3 - Good\nThesis|No claim.|Vague.|Clear.\nStyle|Flat.|Plain.|Lively.",
        PLAIN,
        "",
    ),
    "header of two lines": (f"Category|Good¶3 points|Fair¶2 points|Poor¶1 point\n{BODY}", PLAIN, ""),
    "points above names": (f"|3 pts¶Good|2 pts¶Fair|1 pt¶Poor\n{BODY}", PLAIN, ""),
    "numbered levels": (f"Criteria|Level 3: Good|Level 2: Fair|Level 1: Poor\n{BODY}", PLAIN, ""),
    "row of points": (f"Criteria|Good|Fair|Poor\n^|3 points|2 points|1 point\n{BODY}", PLAIN, ""),
    "labelled row of points": (f"Criteria|Good|Fair|Poor\nPoints|3|2|1\n{BODY}", PLAIN, ""),
    "row of names": (f"Criteria|3|2|1\n^|Good|Fair|Poor\n{BODY}", PLAIN, ""),
    "names above": (f"|Good|Fair|Poor\nCriteria|3|2|1\n{BODY}", PLAIN, ""),
    "heading over the levels": (f"Criteria|Levels of performance|<|<\n^|Good (3)|Fair (2)|Poor (1)\n{BODY}", PLAIN, ""),
    "title rows": (f"Essay rubric|<|<|<\nName: ______|<|Date: ____|<\n{HEAD}\n{BODY}", PLAIN, ""),
    "title in the corner": (f"Persuasive essay|Good (3)|Fair (2)|Poor (1)\n{BODY}", PLAIN, ""),
    "totals": (f"{HEAD}\n{BODY}\nTotal points|<|<|____ / 6\nTeacher comments:|<|<|<", PLAIN, ""),
    "header on each page": (f"{HEAD}\n" + BODY.replace("\n", f"\n{HEAD}\n"), PLAIN, ""),
    "columns to fill in": (with_column("Score|Comments", "|", "|"), PLAIN, ""),
    "sections": (f"{HEAD}\nIdeas|<|<|<\n" + BODY.replace("\n", "\nLanguage|<|<|<\n"), PLAIN, "only 'Language'"),
    "no points": (f"Criteria|Good|Fair|Poor\n{BODY}", PLAIN, "3 for 'Good', 2 for 'Fair', 1 for 'Poor'"),
    "no points, rising": (
        "|Poor|Fair|Good\nThesis|No claim.|Vague.|Clear.\nStyle|Flat.|Plain.|Lively.",
        PLAIN,
        "1 for 'Poor'",
    ),
    "names of the teacher's own": (
        "Criteria|Wow|Hmm\nThesis|Clear.|Vague.",
        ["Thesis =2: Wow 2 Clear., Hmm 1 Vague."],
        "2 for 'Wow'",
    ),
    "turned": (
        "Level|Thesis|Style\nGood (3)|Clear.|Lively.\nFair (2)|Vague.|Plain.\nPoor (1)|No claim.|Flat.",
        PLAIN,
        "",
    ),
    "turned, with points apart": (
        "Our rubric|<|<|<\nLevel|Points|Thesis|Style\n"
        "Good|3|Clear.|Lively.\nFair|2|Vague.|Plain.\nPoor|1|No claim.|Flat.",
        PLAIN,
        "",
    ),
    "holistic": (
        "Score|Description\n2|Whole.\n1|In part.\n0|Blank.",
        ["Overall =2: 2 Whole., 1 In part., 0 Blank."],
        "",
    ),
    "multiplier": (with_column("Multiplier", "x6", "2"), WEIGHTED, ""),
    "points possible": (with_column("Points possible", "18", "6 pts"), WEIGHTED, ""),
    "score out of": (with_column("Score", "___/18", "/6"), WEIGHTED, ""),
    "percent": (with_column("Weight (%)", "75%", "25%"), SHARED, ""),
    "percent that is missing": (with_column("% of grade", "75%", ""), SHARED, "none is given for 'Style'"),
    "column of standards": (with_column("Standard", "Introduce a claim.", ""), PLAIN, "not read: 'Standard'"),
    "column of notes": (with_column("Comments", "See me.", ""), PLAIN, "not read: 'Comments'"),
    "worth in titles": (
        "Criteria|Good (4)|Poor (1)\nThesis¶(20 points)¶Takes a side.|Clear.|Vague.\nStyle - 5 pts|Lively.|Flat.",
        ["Thesis (20 points) =20: Good 4 Clear., Poor 1 Vague.", "Style - 5 pts =5: Good 4 Lively., Poor 1 Flat."],
        "",
    ),
    "paragraphs": (
        "Criteria|Good (2)|Poor (1)\nThesis|Clear.¶Covers all topics.|Vague.¶Late.\nErrors|0-1 errors|3-4 errors",
        [
            "Thesis =2: Good 2 Clear.¶Covers all topics., Poor 1 Vague.¶Late.",
            "Errors =2: Good 2 0-1 errors, Poor 1 3-4 errors",
        ],
        "",
    ),
    "points in the cells": (
        "Criteria|Good|Poor\nThesis|10 pts¶Clear.|4 pts¶Vague.\n"
        "Style|Lively. (5)|Flat. (2)\nVoice|3 - Own.|0 - Copied.",
        [
            "Thesis =10: Good 10 Clear., Poor 4 Vague.",
            "Style =5: Good 5 Lively., Poor 2 Flat.",
            "Voice =3: Good 3 Own., Poor 0 Copied.",
        ],
        "",
    ),
    "points under the cells": (
        "Criteria|Good|Poor\nThesis|Clear.|Vague.\n^|10 pts|4 pts\nStyle|Lively.|Flat.\n^|5|2",
        ["Thesis =10: Good 10 Clear., Poor 4 Vague.", "Style =5: Good 5 Lively., Poor 2 Flat."],
        "",
    ),
    "points beside the cells": (
        "Criteria|Good|Pts|Poor|Pts\nThesis|Clear.|10|Vague.|4",
        ["Thesis =10: Good 10 Clear., Poor 4 Vague."],
        "",
    ),
    "no header": (
        "Thesis|Clear. (10 pts)|Vague. (4 pts)\nStyle|Lively. (5 pts)|Flat. (2 pts)",
        ["Thesis =10: 10 Clear., 4 Vague.", "Style =5: 5 Lively., 2 Flat."],
        "",
    ),
    "categories": (
        "Criteria|<|Good (3)|Fair (2)|Poor (1)\nWriting|Thesis|Clear.|Vague.|No claim.\n^|Style|Lively.|Plain.|Flat.",
        PLAIN,
        "",
    ),
    "numbered rows": (
        "#|Criteria|Good (3)|Fair (2)|Poor (1)\n1|Thesis|Clear.|Vague.|No claim.\n2|Style|Lively.|Plain.|Flat.",
        PLAIN,
        "",
    ),
    "two grids": (
        f"{HEAD}\n{BODY}\nCriteria|Yes (1)|No (0)|\nOn time|It was.|It was not.|",
        [*PLAIN, "On time =1: Yes 1 It was., No 0 It was not."],
        "",
    ),
    "single point": (
        "Concerns¶Areas that need work|Criteria¶Standards for this performance|"
        "Advanced¶Evidence of exceeding standards\n"
        "|Thesis: Takes a clear side.|\n|Style¶Reads well aloud.|",
        [
            "Thesis =3: Advanced 3, Meets 2 Takes a clear side., Concerns 1",
            "Style =3: Advanced 3, Meets 2 Reads well aloud., Concerns 1",
        ],
        "2 for 'Meets'",
    ),
    "checklist": (
        "Criteria|Yes|No\nHas a title||\nCites a source||",
        ["Has a title =1: Yes 1, No 0", "Cites a source =1: Yes 1, No 0"],
        "1 for 'Yes'",
    ),
    "points alone": ("Criteria|Points\nThesis|20\nStyle|5\nTotal|25", ["Thesis =20: ", "Style =5: "], ""),
    "Spanish": (
        "Criterios|Insuficiente|Bueno|Excelente\nTesis|Falta.|Clara.|Precisa.",
        ["Tesis =3: Excelente 3 Precisa., Bueno 2 Clara., Insuficiente 1 Falta."],
        "3 for 'Excelente'",
    ),
    "names of the teacher's own, and few words": (
        "Criteria|Wizard|Squire\nThesis|Clear and arguable|Vague",
        ["Thesis =2: Wizard 2 Clear and arguable, Squire 1 Vague"],
        "2 for 'Wizard'",
    ),
    "turned, with weights": (
        "Score|Focus (40%)|Facts (60%)\n2|Sharp.|Rich.\n1|Vague.|Thin.",
        ["Focus (40%) =40: 2 Sharp., 1 Vague.", "Facts (60%) =60: 2 Rich., 1 Thin."],
        "",
    ),
    "points in the last row": (f"Criteria|Good|Fair|Poor\n{BODY}\nPoints|3|2|1", PLAIN, ""),
    "a row of points for each": (
        "Criteria|Good|Poor\nThesis|Clear.|Vague.\nPoints|10|4\nStyle|Lively.|Flat.\nPoints|5|2",
        ["Thesis =10: Good 10 Clear., Poor 4 Vague.", "Style =5: Good 5 Lively., Poor 2 Flat."],
        "",
    ),
    "numbers that count something": ("Criteria|4|3|2\nSources|5|3-4|1-2", ["Sources =4: 4 5, 3 3-4, 2 1-2"], ""),
    "criteria of fewer levels": (
        "Criteria|2|1|0\nThesis||Clear.|No claim.\nTitle|N/A|Apt.|Absent.",
        ["Thesis =1: 1 Clear., 0 No claim.", "Title =1: 1 Apt., 0 Absent."],
        "'Thesis' in row",
    ),
    "open ranges": (
        "Criteria|First (70+)|Pass (40-69)|Fail (<40)\nThesis|Clear.|Vague.|Absent.",
        ["Thesis =100: First 100 Clear., Pass 69 Vague., Fail 39 Absent."],
        "",
    ),
    "worth in brackets": (
        "Criteria|2|1\nThesis (20)|Clear.|Vague.\nStyle (5)|Lively.|Flat.",
        ["Thesis (20) =20: 2 Clear., 1 Vague.", "Style (5) =5: 2 Lively., 1 Flat."],
        "",
    ),
    "single point with no names": (
        "Grows|Standard|Glows\n|I state a claim.|",
        ["I state a claim. =3: Glows 3, Meets 2 I state a claim., Grows 1"],
        "2 for 'Meets'",
    ),
    "requirements": (
        "Item|Points possible|Points earned\nHas a title|10|\nCites|5|",
        ["Has a title =10: ", "Cites =5: "],
        "",
    ),
    "Google Classroom": (
        "Do not edit this sheet|||\nv1.0-s|||\nThesis|||\nTakes a side|||\n|3|2|1\n|Good|Fair|Poor\n"
        "|Clear.|Vague.|No claim.\nStyle|||\n|3|2|1\n|Good|Fair|Poor\n|Lively.|Plain.|Flat.",
        PLAIN,
        "",
    ),
    "a name twice": (
        "Criteria|Good (3)|Good (2)|Poor (1)\nThesis|Clear.|Fine.|Vague.",
        ["Thesis =3: Good 3 Clear., Good (2) 2 Fine., Poor 1 Vague."],
        "two levels are named 'Good'",
    ),
}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape(tmp_path, shape, suffix):
    grid, expected, said = SHAPES[shape]
    WRITERS[suffix](path := tmp_path / f"r{suffix}", cells(grid))
    rubric, notes = read(path)
    assert summary(rubric) == expected
    assert said in notes if said else not notes


@pytest.mark.parametrize("shape", ["paragraphs", "header of two lines", "points in the cells", "worth in titles"])
def test_cells_of_several_lines_with_no_quotation_marks(save, shape):
    grid, expected, _ = SHAPES[shape]
    rubric, notes = read(save("r.txt", "\r\n".join("\t".join(row) for row in cells(grid))))
    assert (summary(rubric), "pieced together" in notes) == (expected, True)


@pytest.mark.parametrize(
    "text",
    [
        f"{HEAD}\n{BODY}".replace("|", "\n\n"),
        f"Criteria|Good|3 points|Fair|2 points|Poor|1 point\n{BODY}".replace("|", "\n\t\n"),
        f"# Rubric\n\n|{HEAD}|\n|---|---|---|---|\n" + BODY.replace("Thesis", "**Thesis**"),
        "1. Thesis\nGood (3): Clear.\nFair (2): Vague.\nPoor (1): No claim.\n"
        "2. Style\n- 3 Good: Lively.\n- 2 Fair: Plain.\n- 1 Poor: Flat.",
    ],
)
def test_text_with_no_columns(save, text):
    assert summary(read(save("r.txt", text))[0]) == PLAIN


def test_a_table_that_lost_its_columns_is_not_taken_for_a_list(save):
    with pytest.raises(InputError, match="lost its columns"):
        read(save("r.txt", f"{HEAD}\n{BODY}|And more.".replace("|", "\n")), partly=True)


def test_the_samples():
    assert summary(read(SAMPLES / "word-table.docx")[0]) == ["Thesis =2: Good 2 Clear, Poor 1 None"]
    assert [topic.weight for topic in read(SAMPLES / "points-in-titles.xlsx")[0].topics] == [5, 1.25]
    rubric, notes = read(SAMPLES / "unnumbered-level.xlsx")
    assert [(t.name, t.weight, t.levels["Not yet"]) for t in rubric.topics] == [
        ("Thesis", 3, 1),
        ("Evidence", 1, 1),
        ("Spelling", 1, 1),
    ]
    assert all(words in notes for words in ("1 for 'Not yet'", "'Spelling' has only its name"))


def test_a_score_within_a_range_has_reached_that_level():
    rubric, _ = read(SAMPLES / "ranges.xlsx")
    [topic], [column] = rubric.topics, columns_of(rubric)
    assert (topic.scale, topic.ranges) == (Scale(max=10), {10: 9, 8: 7, 6: 5, 4: 0})
    assert [Score(column, score).level for score in (9, 8.5, 7, 0)] == ["Excellent", "Good", "Good", "Poor"]
    assert "“Excellent”" not in from_descriptors(topic, 6, False, phrases_for("en"))
    assert "Good" not in from_descriptors(topic, 9, False, phrases_for("en"))


def test_a_handout_with_several_tables(tmp_path):
    thesis, style = BODY.split("\n")
    as_docx(
        path := tmp_path / "r.docx",
        cells("Name|Date\n|"),
        "Prompt: Should buses be free?",
        "Hand this sheet in with your essay, at the start of the lesson on Friday.",
        cells(f"{HEAD}\n{thesis}"),
        "Continued",
        cells(style),
        cells("Grade|Points|Meaning\nA|5-6|Very well done.\nB|3-4|Well done.\nC|0-2|Try again."),
        cells(f"{HEAD}\n{BODY}"),
    )
    rubric, notes = read(path)
    assert (summary(rubric), rubric.prompt) == (PLAIN, "Should buses be free?")
    assert all(
        words in notes for words in ("table 1, which", "table 4, which", "table 5, which has the same", "Hand this")
    )


def test_a_word_table_is_read_as_it_is_seen(tmp_path):
    def cell(runs, across=1):
        return f'<tc><tcPr><gridSpan val="{across}"/></tcPr><p>{runs}</p></tc>'

    edited = "<del><r><delText>Old.</delText></r></del><ins><r><t>Clear.</t></r></ins>"
    hidden = "<r><rPr><vanish/></rPr><t>Note.</t></r>"
    runs = [[f"<r><t>{text}</t></r>" for text in row] for row in cells(f"{HEAD}\n{BODY}")]
    runs[1][1] = edited + hidden
    # The border between two levels was dragged in the last row.
    rows = ["".join(cell(own, 1 + (n == (1 if row is runs[2] else 2))) for n, own in enumerate(row)) for row in runs]
    table = f"<tr>{rows[0]}</tr><sdt><sdtContent><tr>{rows[1]}</tr></sdtContent></sdt><tr>{rows[2]}</tr>"
    deleted = f"<tr><trPr><del/></trPr>{rows[2]}</tr>"
    with zipfile.ZipFile(path := tmp_path / "r.docx", "w") as archive:
        archive.writestr("word/document.xml", f'<d xmlns="urn:x"><body><tbl>{table}{deleted}</tbl></body></d>')
    assert summary(read(path)[0]) == PLAIN


def test_a_table_for_each_criterion(tmp_path):
    as_docx(
        path := tmp_path / "r.docx",
        "Thesis",
        cells("Level|Descriptor\nGood (3)|Clear.\nFair (2)|Vague.\nPoor (1)|No claim."),
        "Style",
        cells("Level|Descriptor\nGood (3)|Lively.\nFair (2)|Plain.\nPoor (1)|Flat."),
    )
    assert summary(read(path)[0]) == PLAIN


def test_ratings_as_an_lms_shows_them(save):
    ratings = "".join(
        f"<td><div>{points} pts</div><div>{name}</div><div>{words}</div><a style='display: none'>Edit</a></td>"
        for points, name, words in ((3, "Good", "Clear."), (2, "Fair", "Vague."), (1, "Poor", "No claim."))
    )
    row = f"<td><span class=screenreader-only>An outcome</span>Thesis</td><td><table><tr>{ratings}</table></td>"
    canvas = f"<table><tr><th>Criteria<th>Ratings<th>Pts<tr>{row}<td>3 pts<tr><td colspan=3>Total Points: 3</table>"
    for page in (canvas, f"<table><tr>{row}</table>", f"<table><tr><td>Menu<td>{canvas}</table>"):
        assert summary(read(save("r.html", page))[0]) == PLAIN[:1]


def test_what_cannot_be_read_is_named_and_the_rest_is_kept_for_an_editor(save):
    path = save("r.csv", with_column("Weight", "heavy", "1").replace("|", ","))
    with pytest.raises(InputError, match="'Thesis' in row 2: its weight is 'heavy'"):
        read(path)
    rubric, notes = read(path, partly=True)
    assert (summary(rubric), notes.startswith("Left out"), "'heavy'" in notes) == (PLAIN[1:], True, True)
    with pytest.raises(InputError, match="its weight is 'light'"):
        read(save("r.csv", with_column("Weight", "heavy", "light").replace("|", ",")), partly=True)


def test_the_wrong_file_is_called_what_it_is(tmp_path, save):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        zipped.writestr("essay.txt", "Ice melts.")
    as_docx(essay := tmp_path / "essay.docx", "Why ice melts", "It melts when it is warm.")
    files = {"r.zip": archive.getvalue(), "r.yaml": b"%PDF-1.7\n", "r.csv": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"}
    for (name, data), noun in zip(files.items(), ("a zip", "a PDF", "a photo"), strict=True):
        (tmp_path / name).write_bytes(data)
        with pytest.raises(InputError, match=f"is {noun}, which cannot be read as a rubric"):
            read(tmp_path / name)
    with pytest.raises(InputError, match="has no table"):
        read(essay, partly=True)
    with pytest.raises(InputError, match=r"Use rubricate\.read_rubric"):
        Rubric.load(essay)
