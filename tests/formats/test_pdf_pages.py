"""A PDF's page is read as its reader would read it, however it is stored and whatever lies over it."""

from textwrap import wrap

import pytest

from rubricate.errors import InputError
from rubricate.formats.documents import extract
from tests.documents import lines, pdf, printed

TEXT = (
    "Cities are warmer than the farms around them because their dark roofs and roads absorb sunlight and store it "
    "as heat until long after sunset, and because so few trees are left to give shade to the streets or to cool the "
    "air by evaporating water, while the tall buildings that stand close together block the wind that would carry "
    "the heat away into the fields beyond the edge of the town."
)
PAGE = "".join(printed(*line) for line in lines(*wrap(TEXT, 80)))
QUESTIONS = printed(72, 700, "Why are cities hot?") + printed(72, 500, "What would help?")
ASKED = ["Why are cities hot?", "What would help?"]
ANSWERED = [ASKED[0], "Dark roofs store heat.", ASKED[1]]
BOX = "/Rect[72 600 540 680]"


def read(data):
    found = extract(data, ".pdf", "essay")
    return found.text.split("\n\n"), [flag.kind for flag in found.flags]


def annotated(page, note, form=""):
    data = pdf(page).replace(b"/Resources", b"/Annots[20 0 R]/Resources")
    data = data.replace(b"trailer", f"20 0 obj\n<</Type/Annot{note}>>\nendobj\ntrailer".encode())
    return data.replace(b"/Type/Catalog", f"/Type/Catalog{form}".encode())


FORM, FIELD = "/AcroForm<</Fields[20 0 R]>>", f"/Subtype/Widget/FT/Tx/T(a){BOX}"


@pytest.mark.parametrize(
    ("note", "form", "expected"),
    [
        (f"{FIELD}/V(Dark roofs store heat.)", FORM, (ANSWERED, [])),
        (f"{FIELD}/V(Dark roofs store heat.)", "", (ANSWERED, [])),
        (f"{FIELD}/V(Dark roofs\\rstore heat.)/DA(/F 0 Tf 0 g)", FORM, (ANSWERED, [])),
        (f"/Subtype/FreeText{BOX}/Contents(Dark roofs store heat.)", "", (ANSWERED, [])),
        (f"/Subtype/FreeText{BOX}/RC(<body><p>Dark roofs store heat.</p></body>)", "", (ANSWERED, [])),
        (FIELD, FORM, (ASKED, [])),
        (f"{FIELD}/V(Dark roofs store heat.)/F 2", FORM, (ASKED, ["hidden_text"])),
        (f"{FIELD}/V(Dark roofs store heat.)/DA(/F 12 Tf 1 g)", FORM, (ASKED, ["hidden_text"])),
        (f"/Subtype/FreeText{BOX}/Contents(Dark roofs store heat.)/DA(/F 1 Tf)", "", (ASKED, ["hidden_text"])),
        (f"/Subtype/Text{BOX}/Contents(Good work.)", "", (ASKED, [])),
        (f"/Subtype/Ink{BOX}/InkList[[80 610 500 670]]", "", (ASKED, ["partly_read"])),
        ("/Subtype/Ink/Rect[9 9 29 29]/InkList[[9 9 29 29]]", "", (ASKED, [])),
        (f"/Subtype/Stamp{BOX}", "", (ASKED, ["partly_read"])),
        (f"/Subtype/FileAttachment{BOX}", "", (ASKED, ["partly_read"])),
        (FIELD, "/AcroForm<</Fields[20 0 R]/XFA[]>>", (ASKED, ["partly_read"])),
    ],
)
def test_what_is_laid_over_a_page(note, form, expected):
    assert read(annotated(QUESTIONS, note, form)) == expected


@pytest.mark.parametrize(("words", "expected"), [("APPROVED", []), (TEXT[:70], ["partly_read"])])
def test_a_stamp_that_holds_a_sentence_is_flagged(words, expected):
    drawn = printed(4, 4, words)
    look = f"<</BBox[0 0 468 80]/Resources<</Font<</F 3 0 R>>>>/Length {len(drawn)}>>\nstream\n{drawn}\nendstream"
    data = annotated(QUESTIONS, f"/Subtype/Stamp{BOX}/AP<</N 21 0 R>>")
    assert read(data.replace(b"trailer", f"21 0 obj\n{look}\nendobj\ntrailer".encode())) == (ASKED, expected)


def test_an_answer_on_a_turned_page():
    data = annotated(
        f"{TURNS[180]} cm {QUESTIONS}", "/Subtype/FreeText/Rect[72 112 540 192]/Contents(Dark roofs store heat.)"
    )
    assert read(data) == (ANSWERED, [])


def test_a_tick_is_read_with_its_label():
    box = "/Subtype/Widget/FT/Btn/T(a)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[54 498 66 510]"
    assert read(annotated(QUESTIONS, box, FORM)) == ([ASKED[0], f"☒ {ASKED[1]}"], [])


def test_a_form_that_only_adobe_reader_shows():
    with pytest.raises(InputError, match="print it to a new PDF"):
        read(annotated(printed(72, 700, "Please wait..."), FIELD, "/NeedsRendering true/AcroForm<</XFA[]>>"))


def test_an_answer_drawn_after_all_the_questions_follows_its_own():
    assert read(pdf(QUESTIONS + printed(80, 660, "Dark roofs store heat."))) == (ANSWERED, [])


TURNS = {0: "1 0 0 1 0 0", 90: "0 1 -1 0 760 0", 180: "-1 0 0 -1 612 792", 270: "0 -1 1 0 -200 792"}


@pytest.mark.parametrize("shown", [0, 90, 180])
@pytest.mark.parametrize("drawn", TURNS)
def test_a_turned_page(drawn, shown):
    data = pdf(f"{TURNS[drawn]} cm {PAGE}").replace(b"/Resources", b"/Rotate %d/Resources" % shown)
    assert read(data) == ([TEXT], [])


@pytest.mark.parametrize(
    "stamp",
    [
        "q 0.8 g BT /F 90 Tf .7 .7 -.7 .7 150 450 Tm (DRAFT) Tj ET Q ",
        "q 0.97 g BT /F 50 Tf .7 .7 -.7 .7 100 300 Tm (CONFIDENTIAL DRAFT) Tj ET Q ",
        printed(150, 300, "DRAFT", "/F 90 Tf 0.8 g"),
        printed(150, 655, "LATE", "/F 60 Tf 1 0 0 RG 1 Tr"),
        "BT /F 9 Tf 0 1 -1 0 30 300 Tm (Downloaded on 4 May) Tj ET ",
    ],
)
def test_a_stamp_is_no_part_of_the_text(stamp):
    assert read(pdf(stamp + PAGE)) == read(pdf(PAGE + stamp)) == ([TEXT], [])


def test_a_large_title_is_no_stamp():
    assert read(pdf(printed(72, 730, "Hot Cities", "/F 40 Tf") + PAGE)) == (["Hot Cities", TEXT], [])


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize("x", [50, 560])
def test_line_numbers(x, every):
    body = lines(*wrap(TEXT, 70))
    numbers = [(x, y, str(n) * (n % every == 0)) for n, (_, y, _) in enumerate(body, 1)]
    beside = [line for pair in zip(numbers, body, strict=True) for line in pair]
    assert read(pdf(beside)) == read(pdf(body + numbers)) == ([TEXT], [])


def test_the_numbers_of_questions_stay():
    page = [line for n in (1, 2, 3) for line in ((50, 700 - 40 * n, str(n)), (72, 700 - 40 * n, ASKED[0]))]
    assert read(pdf(page))[0] == [f"{n} {ASKED[0]}" for n in (1, 2, 3)]


@pytest.mark.parametrize("by_rows", [False, True])
def test_columns(by_rows):
    page = [(72 + 250 * (n // 6), 700 - 14 * (n % 6), line) for n, line in enumerate(wrap(TEXT, 38))]
    page.sort(key=lambda line: -line[1] * by_rows)
    assert read(pdf([(250, 730, "Why Cities Are So Hot"), *page])) == (["Why Cities Are So Hot", TEXT], [])


def test_a_ligature_of_one_letter_twice_is_no_overprint():
    page = printed(72, 700, "The co1ee cools.") + printed(72, 600, "Ice") + printed(73.5, 600, "Ice")
    data = pdf(page, glyphs={"1": "f"}).replace(b"<0066>", b"<00660066>")
    assert read(data) == (["The coffee cools.", "Ice"], [])


def test_overprinted_bold():
    twice = "".join(printed(x, y, text) + printed(x + 1, y - 0.5, text) for x, y, text in lines(*wrap(TEXT, 80)))
    assert read(pdf(twice)) == read(pdf(f"{PAGE} 1 0 0 1 0.4 0 cm {PAGE}")) == ([TEXT], [])


@pytest.mark.parametrize(("text", "last"), [(TEXT, False), (TEXT, True), (f"A town is hot. {TEXT}", False)])
def test_a_drop_cap(text, last):
    cap = [printed(72, 672, text[0], "/F 50 Tf")]
    rest = [printed(110 if n < 3 else 72, y, line) for n, (_, y, line) in enumerate(lines(*wrap(text[1:], 75)))]
    assert read(pdf("".join(rest + cap if last else cap + rest))) == ([text], [])


@pytest.mark.parametrize(
    "drawn",
    [
        r"[(El )-111(\302)444(arbol)] TJ",
        r"[(El a)444(\302)-111(rbol)] TJ",
        r"(El arbol) Tj 15.5 0 Td (\302) Tj",
    ],
)
def test_an_accent_drawn_over_its_letter(drawn):
    assert read(pdf(f"BT /F 12 Tf 72 700 Td {drawn} ET")) == (["El árbol"], [])


def test_an_accent_beside_a_letter_stays():
    assert read(pdf(printed(72, 700, r"It\302s x^a"))) == (["It´s x^a"], [])


def test_a_power_and_a_fraction():
    power = "BT /F 12 Tf 72 700 Td (Of 10) Tj /F 8 Tf 4 Ts (3) Tj 0 Ts /F 12 Tf ( roofs,) Tj ET "
    fraction = printed(142, 705, "1", "/F 8 Tf") + "142 703 4.5 0.4 re f " + printed(142, 695, "2", "/F 8 Tf")
    assert read(pdf(power + fraction + printed(150, 700, "are dark."))) == (["Of 10³ roofs, 1/2 are dark."], [])
