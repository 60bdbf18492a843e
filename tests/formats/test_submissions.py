import pytest

from rubricate.errors import InputError, RubricateWarning
from rubricate.formats.essays import count_essays, iter_essays, read_essays
from tests.documents import docx, paragraph, pdf, zipped

MOODLE = {
    "Ada Example_4101_assignsubmission_file/my_essay.docx": docx(paragraph("Ice.")),
    "Ada Example_4101_assignsubmission_onlinetext/onlinetext.html": "<p>Tin.</p>",
    "Bo Example_4102_assignsubmission_file_scan.pdf": pdf(None),
    "Participant_4103_assignsubmission_file_/work.zip": zipped({"a.txt": "Zinc.", "b.png": "x"}),
    "Participant_4103_assignsubmission_file_/.DS_Store": "x",
}
RECEIPT = "Name: Ada Example (a_b)\r\n\r\nSubmission Field:\r\n{}\r\n\r\nComments:\r\nHi\r\n\r\nFiles:\r\n"


def summary(source):
    return [(essay.id, essay.text, *(flag.kind for flag in essay.flags)) for essay in iter_essays(source)]


def test_moodle_zipped_or_unpacked(save, tmp_path):
    for name, content in MOODLE.items():
        save(f"unpacked/{name}", content)
    for source in (save("class.zip", zipped(MOODLE)), tmp_path / "unpacked"):
        assert summary(source) == [
            ("4101", "Ice.\n\nTin.", "several_files"),
            ("4102", "", "unreadable"),
            ("4103", "Zinc.", "partly_read"),
        ]
        assert count_essays(source) == 3
        assert next(iter_essays(source)).extra == {"lms": "moodle", "student": "Ada Example", "files": [*MOODLE][:2]}


def test_moodle_groups(save):
    entries = {"Default group_assignsubmission_file/a.txt": "A.", "Owls_7_assignsubmission_file/a.txt": "B."}
    essays = read_essays(save("a.zip", zipped(entries)))
    assert [(essay.id, essay.extra["group"]) for essay in essays] == [("group-0", "Default group"), ("group-7", "Owls")]


def test_a_sheet_joins_by_identifier_id_or_file_name(save, energy):
    entries = {f"Participant_{n}_assignsubmission_file/e{n}.txt": "Ice." for n in (1, 2, 3)}
    sheet = save("scores.csv", "id,energy\nParticipant 1,1\n2,2\ne3.txt,3\n")
    essays = read_essays(save("a.zip", zipped(entries)), energy, scores=sheet)
    assert [essay.scores["energy"] for essay in essays] == [1, 2, 3]


def test_canvas(save):
    entries = {
        "anon_aB3x9_556_essay.txt": "Zinc.",
        "exampleada_LATE_7001_555_2024_1_essay.txt": "Ice.",
        "examplebo_7002_text.html": "<h1>Essay: Bo Example</h1><div><h1>Tin</h1><p>It bends.</p></div>",
        "team_2_7003_link.html": "<a>Click</a>",
    }
    expected = [("aB3x9", "Zinc."), ("7001", "Ice."), ("7002", "Tin\n\nIt bends."), ("7003", "", "unreadable")]
    assert summary(save("a.zip", zipped(entries))) == expected


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["name_42_1234_1_essay", "other_7_1235_my_LATE_3_4_essay"], ["42", "7"]),
        (["team_1_7001_555_essay", "team_2_7002_556_essay", "ada_42_1234_1_essay"], ["42", "7001", "7002"]),
        (["team_2_LATE_7002_556_1_2_essay", "de_la_cruzana_9_557_essay"], ["9", "7002"]),
    ],
)
def test_canvas_ids_are_the_first_two_numbers_after_the_name(save, names, ids):
    assert [own[0] for own in summary(save("a.zip", zipped({f"{name}.txt": "Ice." for name in names})))] == ids


@pytest.mark.parametrize("between", ["/", " - "])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Mar 2, 2026 915 AM", "Mar 2, 2026 110 PM"),
        ("Mar 2, 2026 1259 AM", "2 March, 2026 1_10 p.m."),
        ("28 februari 2026 2359", "2 maart 2026 1310"),
        ("31 déc. 2025 09 h 15", "2026-03-02 1310"),
    ],
)
def test_brightspace(save, between, earlier, later):
    attempts = {f"301-55 - Ada Example - {earlier}": "Old.", f"301-55 - Ada Example - {later}": "Ice."}
    entries = {f"Heat/{name}{between}my - essay.txt": text for name, text in attempts.items()}
    (essay,) = iter_essays(save("a.zip", zipped(entries | {"Heat/index.html": "<p>Sorry, I was ill.</p>"})))
    assert (essay.id, essay.text, [flag.kind for flag in essay.flags]) == ("301", "Ice.", ["several_attempts"])
    assert (essay.extra["student"], essay.extra["submitted"]) == ("Ada Example", "2026-03-02T13:10:00")


def test_attempts_whose_order_is_not_clear_are_all_read(save):
    entries = {f"301-55 - Ada Example - {day} 2026 915/a.txt": day for day in ("2 3", "3 2")}
    assert summary(save("a.zip", zipped(entries))) == [("301", "2 3\n\n3 2", "several_files")]


def test_a_year_is_not_a_canvas_id(save):
    path = save("a.zip", zipped({"ada_2024_10_essay.txt": "A.", "bo_2024_10_essay.txt": "B."}))
    assert summary(path) == [("ada_2024_10_essay", "A."), ("bo_2024_10_essay", "B.")]


def test_blackboard(save):
    nothing = RECEIPT.format("There is no student submission text data for this assignment.").replace("a_b", "c")
    entries = {
        "Essay_1_a_b_attempt_2024-01-01-10-00-00_old.txt": "Old.",
        "Essay_1_a_b_attempt_2024-01-02-10-00-00.txt": RECEIPT.format("<p>Ice.</p>"),
        "Essay_1_c_attempt_2024-01-01-10-00-00.txt": nothing,
        "Essay_1_c_attempt_2024-01-01-10-00-00_essay.txt": "Tin.",
        "Essay_1_d_e_attempt_2024-01-01-10-00-00_essay.txt": "Zinc.",
    }
    path = save("a.zip", zipped(entries))
    assert summary(path) == [("a_b", "Ice.", "several_attempts"), ("c", "Tin."), ("d_e", "Zinc.")]
    with pytest.warns(RubricateWarning, match=r"Not read: .*old\.txt"):
        assert [essay.extra["submitted"][5:] for essay in read_essays(path)] == [
            "01-02T10:00:00",
            *["01-01T10:00:00"] * 2,
        ]


def test_one_text_in_two_files_counts_once(save):
    entries = {f"Ada Example_1_assignsubmission_file/a.{suffix}": "Ice." for suffix in ("txt", "md")}
    with pytest.warns(RubricateWarning, match=r"counts once: .*a\.md, .*a\.txt"):
        assert summary(save("a.zip", zipped(entries))) == [("1", "Ice.")]


def test_a_zip_of_one_table_is_that_table(save):
    assert summary(save("Form.csv.zip", zipped({"../Form.csv": "id,text\na,Ice.\n"}))) == [("a", "Ice.")]


def test_entry_names_never_become_paths(save, tmp_path):
    path = save("in/a.zip", zipped({"../b.txt": "Ice.", "c\\d.txt": "Tin."}))
    assert summary(path) == [("../b", "Ice."), ("c/d", "Tin.")]
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]


def test_nesting_is_limited(save):
    data = zipped({"a.txt": "Deep."})
    for _ in range(3):
        data = zipped({"a.txt": "Ice.", "z.zip": data})
    assert summary(save("a.zip", data)) == [
        ("a", "Ice."),
        ("z/a", "Ice."),
        ("z/z/a", "Ice."),
        ("z/z/z", "", "unreadable"),
    ]


@pytest.mark.parametrize("limit", ["MOST_ENTRIES", "MOST_UNPACKED_BYTES"])
def test_a_zip_past_a_limit_is_refused(save, monkeypatch, limit):
    monkeypatch.setattr(f"rubricate.formats.documents.limits.{limit}", 1)
    with pytest.raises(InputError, match=r"a\.zip has over 1 "):
        summary(save("a.zip", zipped({"a.txt": "Ice.", "b.txt": "Tin."})))


def test_an_encrypted_entry_is_named(save):
    data = bytearray(zipped({"a.txt": "Ice."}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    (essay,) = iter_essays(save("a.zip", bytes(data)))
    assert "a.zip/a.txt is encrypted" in essay.flags[0].message
