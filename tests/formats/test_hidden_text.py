"""Text that cannot be seen is left out and flagged. Crossed-out text is left out, and the rest is read."""

from io import BytesIO

import docx as word
import pytest
from docx.enum.dml import MSO_THEME_COLOR
from docx.shared import RGBColor

import rubricate
from rubricate.errors import InputError
from rubricate.formats.documents import extract
from tests.documents import docx, drawing, image, odt, paragraph, pdf, printed, run, zipped

SEEN = "My cousin lives in a city, and we visit her there."
TEXT = "Dark roofs absorb sunlight and store it as heat."
HIDDEN, STRUCK, READ = (SEEN, ["hidden_text"]), (SEEN, []), (f"{SEEN} {TEXT}", [])


def outcome(data, suffix):
    found = extract(data.encode() if isinstance(data, str) else data, suffix, "essay")
    assert all(TEXT in flag.message for flag in found.flags)
    return " ".join(found.text.split()), [flag.kind for flag in found.flags]


def each(expected, *cases):
    return [
        pytest.param(case, expected, id=f"{len(expected[0]) + len(expected[1])}-{n}") for n, case in enumerate(cases)
    ]


WHITE, BLACK = '<w:color w:val="FFFFFF"/>', '<w:color w:val="000000"/>'
NAVY = '<w:shd w:val="clear" w:fill="1F3864"/>'
WORD_STYLES = f"""
<w:style w:styleId="Pale"><w:rPr>{WHITE}</w:rPr></w:style>
<w:style w:styleId="Heir"><w:basedOn w:val="Pale"/></w:style>
<w:style w:styleId="Banner"><w:basedOn w:val="Pale"/><w:pPr>{NAVY}</w:pPr></w:style>
<w:style w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:styleId="Grid"><w:tblStylePr w:type="firstRow"><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr></w:style>
"""


def styled(own="", around=""):
    return f"<w:p><w:pPr>{around}</w:pPr>{run(TEXT, own)}</w:p>"


def table(content, cell="", style="", above=""):
    row = f"<w:tr><w:tc><w:tcPr>{cell}</w:tcPr>{content}</w:tc></w:tr>"
    return f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/></w:tblPr>{above}{row}</w:tbl>'


def shape(content, fill="FFFFFF", left=0):
    place = f'<wp:positionH><wp:posOffset>{left}</wp:posOffset></wp:positionH><wp:extent cx="3000000" cy="900000"/>'
    paint = f'<wps:spPr><a:solidFill><a:srgbClr val="{fill}"/></a:solidFill></wps:spPr>'
    box = f"<wps:wsp>{paint}<w:txbxContent>{content}</w:txbxContent></wps:wsp>"
    return f"<w:p><w:r><wp:anchor>{place}{box}</wp:anchor></w:r></w:p>"


def covered(behind=0, top=0, wrap="", fill='<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>'):
    place = f'<wp:positionV relativeFrom="paragraph"><wp:posOffset>{top}</wp:posOffset></wp:positionV>'
    box = f'{place}<wp:extent cx="5000000" cy="250000"/>{wrap}<wps:wsp><wps:spPr>{fill}</wps:spPr></wps:wsp>'
    return f'<w:p><w:r><wp:anchor behindDoc="{behind}">{box}</wp:anchor></w:r>{run(TEXT)}</w:p>'


def old_shape(content, attributes):
    return f"<w:p><w:r><v:shape {attributes}><w:txbxContent>{content}</w:txbxContent></v:shape></w:r></w:p>"


@pytest.mark.parametrize(
    ("body", "expected"),
    each(
        HIDDEN,
        *map(styled, [WHITE, '<w:color w:val="FAFAF5"/>', '<w:color w:val="000000" w:themeColor="background1"/>']),
        *map(styled, ['<w:sz w:val="4"/>', '<w:w w:val="1"/>', '<w:spacing w:val="-200"/>', "<w:vanish/>"]),
        *map(styled, ['<w:rStyle w:val="Heir"/>', '<w:highlight w:val="black"/>', WHITE + "<w:strike/>"]),
        styled("<w14:textFill><w14:noFill/></w14:textFill>"),
        styled(WHITE + '<w:highlight w:val="white"/>', NAVY),
        styled('<w:color w:val="1F3864"/>', NAVY),
        styled(around='<w:pStyle w:val="Heir"/>'),
        styled(around='<w:ind w:left="-20000"/>'),
        styled(around='<w:framePr w:x="30000"/>'),
        styled(around='<w:spacing w:line="14" w:lineRule="exact"/>'),
        table(styled(BLACK), '<w:shd w:val="solid" w:color="000000"/>'),
        table(styled(), style="Pale"),
        table(styled(WHITE), style="Grid", above="<w:tr/>"),
        shape(styled(WHITE)),
        shape(styled(), left=-9_000_000),
        shape("", "000000") + "<w:p/>" * 10 + styled(WHITE),
        old_shape(styled(), 'style="margin-left:900pt"'),
        styled('<w:rFonts w:ascii="Wingdings"/>'),
        covered(),
        covered(top=-20_000, fill="<a:blipFill/>"),
    )
    + each(STRUCK, styled("<w:strike/>"), styled("<w:dstrike/>"), styled('<w:rStyle w:val="Gone"/>'))
    + each(
        READ,
        *map(styled, ['<w:color w:val="A6A6A6"/>', '<w:sz w:val="12"/><w:vertAlign w:val="superscript"/>']),
        *map(styled, [WHITE + NAVY, WHITE + '<w:highlight w:val="darkBlue"/>', "<w:webHidden/>"]),
        styled(WHITE, NAVY),
        styled(around='<w:shd w:val="clear" w:fill="000000"/>'),
        styled(around='<w:pStyle w:val="Banner"/>'),
        styled(around='<w:ind w:left="-720"/>'),
        styled(BLACK, '<w:pStyle w:val="Pale"/>'),
        styled('<w:strike w:val="0"/>', '<w:pStyle w:val="Gone"/>'),
        styled() + f"<w:p>{run('. . . x', WHITE)}</w:p>",
        table(styled(WHITE), NAVY),
        table(styled(WHITE), style="Grid"),
        shape(styled(WHITE), "1F3864"),
        shape("", "1F3864") + styled(WHITE),
        covered(behind=1),
        covered(top=400_000),
        covered(fill="<a:noFill/>"),
        covered(wrap="<wp:wrapSquare/>"),
        old_shape(styled(WHITE), 'fillcolor="#1f3864 [1604]"'),
    ),
)
def test_docx(body, expected):
    assert outcome(docx(paragraph(SEEN) + body, styles=WORD_STYLES), ".docx") == expected


@pytest.mark.parametrize(("colour", "expected"), [("navy", READ), ("white", HIDDEN)])
def test_white_text_over_a_picture_in_the_header(colour, expected):
    header = f"<w:p>{drawing(8.5, 2, frame='anchor')}</w:p>"
    data = docx(paragraph(SEEN) + styled(WHITE), {"a": image(colour)}, header1=header)
    assert outcome(data, ".docx") == expected


def test_white_letters_for_spaces_leave_spaces():
    body = f"<w:p>{run('Ice')}{run('x', WHITE)}{run('me')}{run('x', '<w:vanish/>')}{run('lts.')}</w:p>"
    assert outcome(docx(body), ".docx") == ("Ice melts.", [])


def word_file(change):
    document, data = word.Document(), BytesIO()
    document.add_paragraph().add_run(SEEN).font.color.rgb = RGBColor(128, 128, 128)
    change(document, document.add_paragraph().add_run(TEXT))
    document.save(data)
    return data.getvalue()


def white_by_theme(document, text):
    text.font.color.theme_color = MSO_THEME_COLOR.BACKGROUND_1


def white_by_default(document, text):
    document.styles["Normal"].font.color.rgb = RGBColor(255, 255, 255)


def white_on_a_dark_page(document, text):
    white_by_default(document, text)
    document.element.insert(0, document.element.makeelement("background", color="101010"))


@pytest.mark.parametrize(
    ("change", "expected"), [(white_by_theme, HIDDEN), (white_by_default, HIDDEN), (white_on_a_dark_page, READ)]
)
def test_docx_from_words_own_template(change, expected):
    assert outcome(word_file(change), ".docx") == expected


def open_style(name, family, layer, properties, parent=""):
    head = f'style:name="{name}" style:family="{family}" style:parent-style-name="{parent}"'
    return f"<style:style {head}><style:{layer}-properties {properties}/></style:style>"


PALE, DARK = 'fo:color="#ffffff"', 'fo:background-color="#1f3864"'
SPAN = f'<text:span text:style-name="T">{TEXT}</text:span>'
LINE = f"<text:p>{SPAN}</text:p>"


@pytest.mark.parametrize(
    ("case", "expected"),
    each(
        HIDDEN,
        *((own, LINE) for own in (PALE, 'fo:font-size="1pt"', 'fo:font-size="10%"', 'text:display="none"')),
        (f'fo:color="#1f3864" {DARK}', LINE),
        ("", f'<text:p><text:hidden-paragraph text:is-hidden="true"/>{SPAN}</text:p>'),
        ("", f'<text:p text:style-name="Heir">{SPAN}</text:p>'),
        ("", f'<text:section text:display="none">{LINE}</text:section>'),
        ("", f'<text:p><draw:frame svg:x="-40cm" svg:width="9cm">{LINE}</draw:frame></text:p>'),
        ("", f'<text:p><draw:rect draw:style-name="Lid" svg:width="15cm" svg:height="1cm"/>{SPAN}</text:p>'),
    )
    + each(STRUCK, ('style:text-line-through-style="solid"', LINE))
    + each(
        READ,
        (f"{PALE} {DARK}", LINE),
        ('style:text-line-through-style="none" fo:font-size="58%"', LINE),
        ('style:use-window-font-color="true" fo:opacity="0%"', f'<text:p text:style-name="Heir">{SPAN}</text:p>'),
        (PALE, f'<table:table-cell table:style-name="Cell">{LINE}</table:table-cell>'),
        (PALE, f'<text:p><draw:frame draw:style-name="Box">{LINE}</draw:frame></text:p>'),
        (PALE, f'<text:p><draw:frame svg:width="9cm" svg:height="2cm"><draw:image/></draw:frame>{SPAN}</text:p>'),
    ),
)
def test_odt(case, expected):
    styles = [
        open_style("T", "text", "text", case[0]),
        open_style("Pale", "paragraph", "text", PALE),
        open_style("Heir", "paragraph", "text", "", "Pale"),
        open_style("Lid", "graphic", "graphic", 'draw:fill-color="#ffffff" style:run-through="foreground"'),
        open_style("Cell", "table-cell", "table-cell", DARK),
        open_style("Box", "graphic", "graphic", 'draw:fill="solid" draw:fill-color="#1f3864"'),
    ]
    assert outcome(odt(f"<text:p>{SEEN}</text:p>{case[1]}", "".join(styles)), ".odt") == expected


@pytest.mark.parametrize(
    ("case", "expected"),
    each(
        HIDDEN,
        *(r"\v", r"\cf1", r"\fs4", r"\charscalex1", r"\cf2\highlight2", r"\cf2\cb2", r"\cbpat2\cf2", r"\f1"),
        r"\highlight2\plain\cf1",
    )
    + each(STRUCK, r"\strike", r"\striked1", r"\deleted", r"\*\annotation", r"\header")
    + each(READ, r"\v\v0", r"\cf1\cf0", r"\cf1\cb2", r"{\cf1}", r"\strike\plain", r"\trowd\clcbpat2\cellx9\intbl\cf1"),
)
def test_rtf(case, expected):
    tables = r"{\fonttbl{\f0 Arial;}{\f1 Wingdings;}}{\colortbl;\red255\green255\blue255;\red0\green0\blue90;}"
    assert outcome(rf"{{\rtf1{tables}{SEEN}\par{{{case} {TEXT}}}}}", ".rtf") == expected


def test_a_macs_colour_for_text_is_never_white_on_white():
    tables = r"{\colortbl;\red255\green255\blue255;}{\*\expandedcolortbl;\cssrgb\c100000\cname textColor;}"
    assert outcome(rf"{{\rtf1{tables}\cf1 {TEXT}}}", ".rtf") == (TEXT, [])


def inline(*styles):
    return [f'<p style="{style}">{TEXT}</p>' for style in styles]


@pytest.mark.parametrize("suffix", [".html", ".md"])
@pytest.mark.parametrize(
    ("markup", "expected"),
    each(
        HIDDEN,
        *inline("color:white", "COLOR: #FEFEFE", "color:hsl(0 0% 100%)", "color:transparent", "color:rgba(0,0,0,.03)"),
        *inline("background:#000", "color:navy;background:navy", "--c:#fff;color:var(--c)", "opacity:.02"),
        *inline("font-size:1px", "font-size:0", "font:.1em/1 serif", "transform:scale(0.01)"),
        *inline("display:none", "visibility:hidden", "height:0;overflow:hidden", "clip-path:inset(100%)"),
        *inline("position:absolute;left:-9999px", "text-indent:-999em", "position:fixed;left:200vw"),
        f"<p hidden>{TEXT}</p>",
        f'<p><math><mtext mathcolor="white">{TEXT}</mtext></math></p>',
        f'<p><span class="katex"><span hidden>{TEXT}</span><math hidden><mtext>{TEXT}</mtext></math></span></p>',
        f'<p><font color="ffffff">{TEXT}</font></p>',
        f'<div style="font-size:40%"><p style="font-size:40%">{TEXT}</p></div>',
        f'<div><p class="a b">{TEXT}</p></div><style>div > p.a.b {{color:#fff}} .a {{color:red}}</style>',
        f'<style>@media screen {{#a {{color:#fff!important}}}}</style><p id=a style="color:red">{TEXT}</p>',
    )
    + each(STRUCK, f"<p><s>{TEXT}</s></p>", f"<p><del>{TEXT}</del></p>", *inline("text-decoration:red line-through"))
    + each(
        READ,
        *inline("color:#fff;background:#123", "color:#fff;background:url(sky.png)", "color:#999", "font-size:8px"),
        *inline("color:#fff;text-shadow:0 0 2px #000", "margin-left:-1em;text-indent:-36pt", "color:nonsense"),
        f'<table bgcolor="navy"><tr><td><font color="white">{TEXT}</font></table>',
        f'<div style="font-size:0"><p style="font-size:16px">{TEXT}</p></div>',
        f'<div style="visibility:hidden"><p style="visibility:visible">{TEXT}</p></div>',
        f"<style>@media print {{p {{color:#fff}}}} p:hover, p::after {{color:#fff}}</style><p>{TEXT}</p>",
        f'<div><svg><text fill="#fff">{SEEN}</text><text>{TEXT}</text></svg></div>',
        f"<nav hidden>Home, courses and calendar</nav><script>var unseen = 'by anybody'</script><p>{TEXT}</p>",
    ),
)
def test_html(markup, expected, suffix):
    assert outcome(f"<p>{SEEN}</p>\n\n{markup}", suffix) == expected


@pytest.mark.parametrize("css", ["a " * 500 + "{color:red}", "@media a{" * 3000], ids=["selector", "rules"])
def test_a_style_sheet_nested_too_deeply_is_refused(css):
    with pytest.raises(InputError, match="can be read to its end"):
        outcome(f"<style>{css}</style><a>{TEXT}", ".html")


def test_markdown_crossed_out():
    assert outcome(f"{SEEN} ~~{TEXT}~~", ".md") == STRUCK


def line(settings="", x=72, y=600):
    return printed(x, y, TEXT, settings)


def fill(colour, box="60 590 400 30"):
    return f"q {colour} rg {box} re f Q "


def picture(pixels, place="612 0 0 792 0 0"):
    return f"q {place} cm BI /W {len(pixels) // 2} /H 1 /BPC 8 /CS /G /F /AHx ID {pixels}> EI Q "


WRITING = "ffff00ff" * 100


@pytest.mark.parametrize(
    ("drawn", "expected"),
    each(
        HIDDEN,
        *map(line, ["1 g", "0.97 0.97 1 rg", "0 0 0 0 k", "3 Tr", "1 Tr 1 G", "/F 1 Tf", "2 Tz"]),
        f"q 0.1 0 0 0.1 70 500 cm {line()} Q",
        line(x=700),
        f"/OC /Off BDC {line()} EMC",
        line(y=-50),
        line("1 g", y=700),
        fill("0 0 0") + line(),
        line() + fill("1 1 1"),
        line() + picture("ff", "400 0 0 30 60 590"),
        picture("ff", "400 0 0 30 60 590") + line("3 Tr"),
        picture("ff", "400 0 0 30 60 590") + line("1 g"),
        line() + picture("ff", "612 0 0 650 0 0"),
        f"q 0 0 9 9 re W n {line()} Q",
    )
    + each(STRUCK, line() + fill("0 0 0", "72 603 258 0.6"), line() + "72 603.5 m 330 603.5 l S")
    + each(
        READ,
        *map(line, ["0.7 g", "/F 6 Tf", "2 Tr"]),
        f"BT /F 1 Tf 12 0 0 12 72 600 Tm ({TEXT}) Tj ET",
        fill("0 0 0.4") + line("1 g"),
        fill("1 1 0") + line(),
        picture("20", "400 0 0 30 60 590") + line("1 g"),
        line() + fill("0 0 0", "72 598 258 0.6"),
        line() + "0 603.5 m 612 603.5 l S",
        line() + "60 590 400 30 re S",
        picture(WRITING, "400 0 0 30 60 590") + line("3 Tr"),
    ),
)
def test_pdf(drawn, expected):
    off = b"<</Type/OCG/Name(a)/Usage<</View<</ViewState/OFF>>>>>>"
    data = pdf(printed(72, 700, SEEN) + drawn).replace(b"/Resources<<", b"/Resources<</Properties<</Off%b>>" % off)
    assert outcome(data, ".pdf") == expected


@pytest.mark.parametrize("page", [picture(WRITING) + line("3 Tr"), line() + picture(WRITING)], ids=["over", "under"])
def test_a_scans_recognized_text_is_read(page):
    assert outcome(pdf(page), ".pdf") == (TEXT, [])


@pytest.mark.parametrize(
    ("kind", "expected"), [(b"StrikeOut", STRUCK), (b"Square/IC[1 1 1]", HIDDEN), (b"Highlight/C[1 1 0]", READ)]
)
def test_pdf_annotations(kind, expected):
    note = b"<</Subtype/%b/Rect[60 590 400 620]/QuadPoints[72 611 330 611 72 596 330 596]>>" % kind
    data = pdf(printed(72, 700, SEEN) + line()).replace(b"/Resources", b"/Annots[%b]/Resources" % note)
    assert outcome(data, ".pdf") == expected


def test_a_pdf_with_only_hidden_text_is_not_called_a_scan():
    assert outcome(pdf(line("1 g")), ".pdf") == ("", ["hidden_text"])


def test_a_crossed_out_line_does_not_split_its_paragraph():
    texts = [
        "The water in the first flask was warmed slowly until",
        TEXT,
        "it began to boil over the edge of the flask.",
    ]
    page = "".join(printed(72, 614 - 14 * n, text) for n, text in enumerate(texts)) + fill("0 0 0", "72 603 258 0.6")
    assert extract(pdf(page), ".pdf", "essay").text == f"{texts[0]} {texts[2]}"


def test_text_typed_into_an_lms_is_judged_too(save):
    typed = f"<p>{SEEN}</p>{inline('color:white')[0]}"
    receipt = f"Name: Ada Example (ada)\n\nSubmission Field:\n{typed}\n\nComments:\n\nFiles:\n"
    download = save("gradebook.zip", zipped({"Essay_ada_attempt_2024-01-02-03-04-05.txt": receipt}))
    [essay] = rubricate.read_essays(download, notify=lambda problem: None)
    assert (essay.text, [flag.kind for flag in essay.flags]) == HIDDEN


def test_hidden_text_earns_nothing_and_does_not_stop_training(save):
    rubric = rubricate.Rubric.from_dict(
        {"topics": [{"id": "roofs", "description": "Dark roofs store the sun's heat."}]}
    )
    files = {f"{name}.docx": docx(paragraph(SEEN) + styled(own)) for name, own in [("black", BLACK), ("white", WHITE)]}
    notes = []
    essays = rubricate.read_essays(save("class.zip", zipped(files)), rubric, notify=notes.append)
    black, white = rubricate.train([], rubric, notify=lambda problem: None).assess(essays)
    assert black.topics["roofs"].score > white.topics["roofs"].score == 0
    assert [flag.kind for flag in (*black.flags, *white.flags)] == [note.kind for note in notes] == ["hidden_text"]
