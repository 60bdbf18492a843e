"""Work that is not in a document's running text is read, or else flagged. An ordinary figure is neither."""

from base64 import b64encode
from io import BytesIO
from textwrap import wrap

import pytest
from PIL import Image

from rubricate.errors import InputError
from rubricate.formats.documents import extract
from tests.documents import WORD, docx, drawing, image, lines, odt, paragraph, pdf, printed, run

HEADING = "Ada Example, Science 8. Here is my essay on why cities are hot."
ESSAY = "Dark roofs and roads absorb sunlight, and store it as heat until long after the sun has set. " * 8
CHART, WRITING, BLANK = image(), image(writing=14), image("silver")
UNREAD = ["partly_read"]


def outcome(data, suffix):
    found = extract(data.encode() if isinstance(data, str) else data, suffix, "essay")
    return found.text.split("\n\n"), [flag.kind for flag in found.flags]


def typed(text):
    return "".join(printed(*line) for line in lines(*wrap(text, 90), top=720))


def drawn(data, width, height):
    small = Image.open(BytesIO(data)).convert("L")
    head = f"/W {small.width} /H {small.height} /BPC 8 /CS /G /F /AHx"
    return f"q {72 * width} 0 0 {72 * height} 72 40 cm BI {head} ID {small.tobytes().hex()}> EI Q "


def in_odt(text, data, width, height):
    frame = f'<draw:frame svg:width="{width}in" svg:height="{height}in"><draw:image xlink:href="a"/></draw:frame>'
    return odt(f"<text:p>{text}</text:p><text:p>{frame}</text:p>", files={"a": data})


WITH_A_PICTURE = {
    ".docx": lambda text, data, *size: docx(f"{paragraph(text)}<w:p>{drawing(*size)}</w:p>", {"a": data}),
    ".odt": in_odt,
    ".pdf": lambda text, *picture: pdf(typed(text) + drawn(*picture)),
    ".rtf": lambda text, data, width, height: (
        rf"{{\rtf1 {text}{{\pict\picwgoal{int(width * 1440)}\pichgoal{int(height * 1440)} {data.hex()}}}}}"
    ),
    ".html": lambda text, data, width, height: (
        f'<p>{text}<img style="width:{width}in;height:{height}in" src="data:;base64,{b64encode(data).decode()}">'
    ),
}


@pytest.mark.parametrize("suffix", WITH_A_PICTURE)
@pytest.mark.parametrize(
    ("text", "picture", "expected"),
    [
        pytest.param(HEADING, (BLANK, 4, 3), UNREAD, id="photo under a heading"),
        pytest.param(ESSAY, (BLANK, 5.5, 7.3), UNREAD, id="page among typed ones"),
        pytest.param(ESSAY, (WRITING, 5, 3.3), UNREAD, id="writing in the place of a figure"),
        pytest.param(ESSAY, (CHART, 6.5, 4.9), [], id="figure"),
        pytest.param(ESSAY[:280], (CHART, 4, 3), [], id="figure in a short answer"),
        pytest.param(HEADING, (CHART, 1.5, 1.5), [], id="logo"),
    ],
)
def test_pictures(suffix, text, picture, expected):
    assert outcome(WITH_A_PICTURE[suffix](text, *picture), suffix) == ([text.strip()], expected)


@pytest.mark.parametrize(
    ("repeats", "caption", "sizes", "expected"),
    [
        pytest.param(3, "Figure 1. The label on the flask", [(5, 3.3)], [], id="figure"),
        pytest.param(3, "Figure 1. My handwritten conclusion", [(5, 3.3)], UNREAD, id="said to be writing"),
        pytest.param(3, "Figure 1 shows the rest.", [(5, 3.3)], UNREAD, id="no caption"),
        pytest.param(3, "Figure 1. The flask", [(5, 3.3)] * 2, UNREAD, id="one has none"),
        pytest.param(3, "Figure 1. The flask", [(5.5, 7.3)], UNREAD, id="a whole page"),
        pytest.param(1, "Figure 1. The flask", [(5, 3.3)], UNREAD, id="little is typed"),
    ],
)
def test_a_caption_vouches_for_a_figure_in_a_long_report(repeats, caption, sizes, expected):
    pictures = "".join(f"<w:p>{drawing(*size)}</w:p>" for size in sizes)
    data = docx(paragraph(ESSAY) * repeats + pictures + paragraph(caption), {"a": WRITING})
    assert outcome(data, ".docx")[1] == expected


@pytest.mark.parametrize("suffix", WITH_A_PICTURE)
def test_a_picture_with_no_text_cannot_be_read(suffix):
    with pytest.raises(InputError, match="may be a scan"):
        outcome(WITH_A_PICTURE[suffix]("", WRITING, 5, 7), suffix)


@pytest.mark.parametrize("media", ['<img src="photo.jpg">', '<iframe src="essay.pdf"></iframe>', "<video></video>"])
def test_what_a_page_links_to(media):
    assert [outcome(f"<p>{text}{media}", ".html")[1] for text in (HEADING, ESSAY)] == [UNREAD, []]


def test_stationery_is_no_scan():
    paper = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ee> EI Q "
    assert outcome(pdf(paper + typed(ESSAY), paper + typed("The end.")), ".pdf")[1] == []


def test_a_scan_of_which_only_the_heading_was_recognized():
    assert outcome(pdf(drawn(WRITING, 7, 9) + printed(80, 600, HEADING, "3 Tr")), ".pdf")[1] == UNREAD


def test_a_scan_that_is_cut_into_strips():
    strips = "".join(f"q 460 0 0 20 72 {20 * n} cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q " for n in range(30))
    assert outcome(pdf(typed(HEADING) + strips), ".pdf")[1] == UNREAD


def test_pen_strokes_drawn_on_a_page():
    def stroke(x, y):
        return f"{x} {y} m " + "".join(f"{x + 4 * n} {y + 10 * (n % 2)} l " for n in range(12)) + "S "

    strokes = "".join(stroke(x, y) for x in range(72, 500, 60) for y in range(200, 500, 30))
    assert outcome(pdf(typed(ESSAY) + strokes), ".pdf")[1] == UNREAD


def test_the_words_of_a_chart():
    chart = f"<c:chart {WORD}><c:title><a:p><a:r><a:t>Heat by day</a:t></a:r></a:p></c:title></c:chart>"
    figure = drawing(6, 3.5, '<c:chart r:id="a"/>')
    data = docx(f"<w:p>{run(ESSAY)}{figure}</w:p>", {"a": chart})
    assert outcome(data, ".docx") == ([ESSAY.strip(), "Heat by day"], [])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", "<p>Ice melts.<p>Seas rise."),
        ("a.rtf", r"{\rtf1 Ice melts.\par Seas rise.}"),
        ("a.docx", docx(paragraph("Ice melts.") + paragraph("Seas rise."))),
        (
            "a.mht",
            "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Ice me=\nlts.<p>Seas rise.",
        ),
    ],
    ids=["html", "rtf", "docx", "mht"],
)
def test_a_file_that_word_shows_in_its_place(name, data):
    body = f'{paragraph("Before.")}<w:altChunk r:id="{name}"/>{paragraph("After.")}'
    assert outcome(docx(body, {name: data}), ".docx") == (["Before.", "Ice melts.", "Seas rise.", "After."], [])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<w:altChunk r:id="missing"/>', UNREAD),
        ('<w:p><w:object><o:OLEObject ProgID="Word.Document.12"/></w:object></w:p>', UNREAD),
        ('<w:p><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:p>', UNREAD),
        ('<w:p><w:object><o:OLEObject ProgID="Excel.Chart.8"/></w:object></w:p>', []),
        ("<w:p>" + drawing(1, 1, '<w14:contentPart r:id="ink"/>') + "</w:p>", UNREAD),
        ("<w:p>" + drawing(1, 1, '<w14:contentPart r:id="tick"/>') + "</w:p>", []),
    ],
    ids=["chunk", "document", "equation", "chart", "handwriting", "tick"],
)
def test_what_word_embeds(body, expected):
    linked = {"ink": f"<ink>{'<trace/>' * 30}</ink>", "tick": "<ink><trace/></ink>"}
    assert outcome(docx(paragraph(ESSAY) + body, linked), ".docx")[1] == expected


def test_what_other_formats_embed():
    assert outcome(odt(f"<text:p>{ESSAY}<draw:frame><draw:object-ole/></draw:frame></text:p>"), ".odt")[1] == UNREAD
    assert outcome(rf"{{\rtf1 {ESSAY}{{\object{{\*\objclass Package}}}}}}", ".rtf")[1] == UNREAD


@pytest.mark.parametrize(
    ("text", "aside", "expected"), [(HEADING, ESSAY, UNREAD), (ESSAY, HEADING, [])], ids=["most", "some"]
)
def test_work_that_was_typed_in_a_header_or_a_comment(text, aside, expected):
    note = f"/Annots[<</Subtype/Text/Rect[9 9 29 29]/Contents({aside})>>]/Resources"
    files = [
        (docx(paragraph(text), header1=paragraph(aside)), ".docx"),
        (docx(paragraph(text), comments=paragraph(aside)), ".docx"),
        (odt(f"<text:p>{text}<office:annotation><text:p>{aside}</text:p></office:annotation></text:p>"), ".odt"),
        (rf"{{\rtf1{{\header {aside}}}{text}}}", ".rtf"),
        (pdf(typed(text)).replace(b"/Resources", note.encode()), ".pdf"),
    ]
    assert [outcome(*file) for file in files] == [([text.strip()], expected)] * len(files)
