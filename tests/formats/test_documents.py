import time
import zlib
from contextlib import suppress
from html import escape
from textwrap import wrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate.errors import InputError
from rubricate.formats import capped
from rubricate.formats.documents import extract, read_document
from tests.documents import OPEN, WORD, docx, lines, odt, paragraph, pdf, run, swollen_pdf, text_box, zipped

FULL = "The water in the first flask was warmed slowly over a low flame until it began"


def read(data, suffix):
    return read_document(data.encode() if isinstance(data, str) else data, suffix, "essay").text.split("\n\n")


RAISED, SYMBOL = '<w:vertAlign w:val="superscript"/>', '<w:rFonts w:ascii="Symbol"/>'
CHOICES = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="ice"/><w:listEntry w:val="tin"/></w:ddList>'


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="F0{code}"/></w:r>'


def form(state):
    return f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{state}</w:ffData></w:fldChar></w:r>{field("end")}'


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"<w:p>{run('Ice ')}{text_box('Box.')}{run('melts.')}</w:p>", ["Ice melts.", "Box."]),
        (f"<w:p><w:ins>{run('New.')}</w:ins><w:del>{run('Old.')}</w:del></w:p>", ["New."]),
        (f"<w:p>{run('Not.', '<w:vanish/>')}{run('Seen.')}</w:p>", ["Seen."]),
        (f"<w:p>{field('begin')}{run('CITE')}{field('separate')}{run('(2020)')}{field('end')}</w:p>", ["(2020)"]),
        (f"<w:tbl><w:tr><w:tc>{paragraph('A')}</w:tc><w:tc>{paragraph('B')}</w:tc></w:tr></w:tbl>", ["A", "B"]),
        (f"<w:sdt><w:sdtContent>{paragraph('Typed.')}</w:sdtContent></w:sdt>", ["Typed."]),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{paragraph('Type')}</w:sdtContent></w:sdt>", [""]),
        (paragraph("Ice ", "<w:rPr><w:del/></w:rPr>") + paragraph("melts."), ["Ice melts."]),
        (paragraph("I", '<w:framePr w:dropCap="drop"/>') + paragraph("ce melts."), ["Ice melts."]),
        (f"<w:p>{run('10')}{run('3', RAISED)}{run(' on the 4')}{run('th', RAISED)}</w:p>", ["10³ on the 4th"]),
        (
            f"<w:p>{run('D', SYMBOL)}{run('T')}{symbol('Symbol', 'B3')}{run('5')}{symbol('Wingdings', 'E0')}</w:p>",
            ["ΔT≥5→"],
        ),
        (f"<w:p>{form('<w:checkBox><w:checked/></w:checkBox>')}{form(CHOICES)}</w:p>", ["☒tin"]),
        ('<w:p><w:pict><v:shape><v:textpath string="Ice"/></v:shape></w:pict></w:p>', ["Ice"]),
        ('<w:p><w:pict><v:shape style="rotation:315"><v:textpath string="DRAFT"/></v:shape></w:pict></w:p>', [""]),
        (f'<w:p><wps:wsp><wps:spPr><a:xfrm rot="-2700000"/></wps:spPr>{text_box("DRAFT")}</wps:wsp></w:p>', [""]),
    ],
)
def test_docx(body, expected):
    assert read(docx(body, header1=paragraph("Head"), comments=paragraph("Good")), ".docx") == expected


def test_docx_lists_and_footnotes():
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1)"/></w:lvl>'
    numbering = f'<w:abstractNum w:abstractNumId="4">{level}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="4"/></w:num>'
    item = paragraph("Ice.", '<w:numPr><w:numId w:val="1"/></w:numPr>')
    notes = "".join(f'<w:footnote w:id="{n}">{paragraph(f"Note {n}.")}</w:footnote>' for n in (1, 2))
    data = docx('<w:p><w:footnoteReference w:id="2"/></w:p>' + item * 2, numbering=numbering, footnotes=notes)
    assert read(data, ".docx") == ["i) Ice.", "ii) Ice.", "¹ Note 2."]


def test_a_docx_list_takes_its_levels_from_a_style_or_overrides_them():
    def level(kind):
        return f'<w:lvl w:ilvl="0"><w:numFmt w:val="{kind}"/><w:lvlText w:val="%1."/></w:lvl>'

    numbering = f"""
    <w:abstractNum w:abstractNumId="1"><w:styleLink w:val="Steps"/>{level("decimal")}</w:abstractNum>
    <w:abstractNum w:abstractNumId="2"><w:numStyleLink w:val="Steps"/></w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="2"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="1"/><w:lvlOverride>{level("upperLetter")}</w:lvlOverride></w:num>"""
    body = "".join(paragraph("Ice.", f'<w:numPr><w:numId w:val="{n}"/></w:numPr>') for n in (1, 2))
    assert read(docx(body, numbering=numbering), ".docx") == ["1. Ice.", "B. Ice."]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\ansicpg1252 Caf\'e9 \ldblquote a\rdblquote\line \{b\}\par\par c\-d\_e", ["Café “a”\n{b}", "cd-e"]),
        ("{\\fonttbl\\f0\\fswiss\\fcharset77 Helvetica;}\\f0 Caf\\'8e\\\nb\\uc0\\u8232 c", ["Café", "b\nc"]),
        (r"{\fonttbl{\f1\fcharset204 Arial;}{\f2\fcharset2 Symbol;}}{\f1\'e4\'e0} {\f2 D}T \u1076\'e4", ["да ΔT д"]),
        (r"{\info{\title T}}{\*\generator G;}{\field{\*\fldinst HYPERLINK x}{\fldrslt Ice}}", ["Ice"]),
        (r"{\listtext 1.\tab}Ice{\*\footnote Note.}\par\intbl A\cell B\cell\row", ["1. Ice", "A", "B", "¹ Note."]),
        (r"Ice {\shp{\*\shpinst{\shptxt Box.}}{\shprslt Box.}}melts.", ["Ice melts.", "Box."]),
        (r"{\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr 2}}}}{\mmathPict{\pict 00}}} of 10{\super 3}", ["1/2 of 10³"]),
        ("Ice{\\pict\\bin2 }}} melts.", ["Ice melts."]),
    ],
)
def test_rtf(source, expected):
    assert read(rf"{{\rtf1 {source}}}", ".rtf") == expected


@pytest.mark.parametrize(("source", "fault"), [(r"{\rtf1 Ice mel", "end is missing"), ("{" * 999, "groups inside")])
def test_damaged_rtf_is_refused(source, fault):
    with pytest.raises(InputError, match=fault):
        read(source, ".rtf")


def test_odt_forms_and_numbered_headings():
    levels = "".join(f'<text:n text:level="{n}" text:display-levels="{n}" style:num-format="1"/>' for n in (1, 2))
    styles = f'<office:document-styles {OPEN}><text:outline-style style:name="O">{levels}</text:outline-style>'
    body = '<office:forms><form:textarea form:id="c" form:current-value="It melts."/></office:forms>'
    body += "".join(f'<text:h text:outline-level="{n}">Ice</text:h>' for n in (1, 2))
    body += '<text:p>Answer:<draw:control draw:control="c"/></text:p>'
    data = odt(body, files={"styles.xml": f"{styles}</office:document-styles>"})
    assert read(data, ".odt") == ["1 Ice", "1.1 Ice", "Answer: It melts."]


def test_odt():
    styles = '<text:list-style style:name="L"><text:n style:num-format="1" style:num-suffix="."/></text:list-style>'
    body = (
        "<text:tracked-changes><text:p>Old.</text:p></text:tracked-changes>"
        '<text:p>Ice<text:s text:c="999999999"/>melts<office:annotation><text:p>Good</text:p></office:annotation>'
        "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Note.</text:p></text:note-body>"
        '</text:note>.</text:p><text:list text:style-name="L"><text:list-item><text:p>Tin.</text:p></text:list-item>'
        "</text:list>"
    )
    assert read(odt(body, styles), ".odt") == ["Ice melts.", "1. Tin.", "¹ Note."]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<title>T</title><script>x</script><p>Ice\n <b>m</b>elts.<p>A &amp;<br>B", ["Ice melts.", "A &\nB"]),
        ('<p hidden>x<p>A<i style="DISPLAY: none">x</i>.<!-- x -->', ["A."]),
        ("<style>.h, #i {display:none} @media print {p {display:none}}</style><p class=h>x<p id=i>x<p>A", ["A"]),
        ("<ol start=3><li><p>A</p><li>B</ol><ul><li>C</ul>", ["3. A", "4. B", "• C"]),
        ('<meta charset="latin1"><body>Café</body></html><p>After', ["Café", "After"]),
        ("<font>" * 400 + "Deep", ["Deep"]),
        ("", [""]),
        ('<ol reversed style="list-style-type:lower-alpha"><li>A<li><q>B</q></ol>', ["b. A", "a. “B”"]),
        (
            "<p>A<input value=ice><select><option>x<option selected>tin</select><textarea>B\nC</textarea>",
            ["A ice tin", "B\nC"],
        ),
        ("<svg><title>x</title><text>Ice</text><text>Tin</text></svg>", ["Ice", "Tin"]),
        ('<p>10<sup>3</sup> <font face="Symbol">m</font>m<p style="transform:rotate(-45deg)">DRAFT', ["10³ μm"]),
    ],
)
def test_html(source, expected):
    assert read(source, ".html") == expected


def test_markdown():
    source = "# Ice\n\n    It *melts*\n[here](page.html).\n\n1. Tin\n1. Zinc"
    assert read(source, ".md") == ["Ice", "It melts here.", "1. Tin", "2. Zinc"]


@pytest.mark.parametrize(("marker", "most"), [("> ", 100), ("- ", 50)])
def test_markdown_nested_too_deeply_is_refused_and_not_dropped(marker, most):
    assert read(marker * most + "Ice melts.", ".md")[0].endswith("Ice melts.")
    with pytest.raises(InputError, match="over 100 levels"):
        read(marker * (most + 1) + "Ice melts.", ".md")


@pytest.mark.parametrize("pitch", [14, 28])
def test_pdf_paragraphs_run_across_pages_without_their_heads(pitch):
    bodies = [(" Ice melts in a well-known way, as the class saw when " + FULL[:30], "it thawed.", " " + FULL)]
    bodies += [("to boil in a well-", "known way.", " Seas rise.")]
    pages = [
        [(480, 745, f"Essay {n}"), *lines(*body, pitch=pitch), (300, 40, f"Page {n} of 2")]
        for n, body in enumerate(bodies, 1)
    ]
    first, *rest = read(pdf(*pages), ".pdf")
    assert (first[:9], first[-10:]) == ("Ice melts", "it thawed.")
    assert rest == [f"{FULL} to boil in a well-known way.", "Seas rise."]


def test_pdf_scans_are_named():
    with pytest.raises(InputError, match="may be a scan"):
        read(pdf(None), ".pdf")
    reading = read_document(pdf(lines("Ice melts."), None), ".pdf", "essay")
    assert (reading.text, reading.flags[0].kind) == ("Ice melts.", "partly_read")


def test_an_encrypted_pdf_is_named():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'a' * 32})/U({'b' * 32})>>/Root"
    with pytest.raises(InputError, match="is encrypted"):
        read(pdf(lines("Ice.")).replace(b"/Root", lock.encode()), ".pdf")


def test_entities_are_not_expanded():
    xml = f'<!DOCTYPE d [<!ENTITY e "Ice">]><w:document {WORD}><w:body>{paragraph("&e;")}</w:body></w:document>'
    with pytest.raises(InputError, match="is damaged"):
        read(zipped({"word/document.xml": xml}), ".docx")


@pytest.mark.parametrize(
    ("limit", "suffix", "data"),
    [
        ("MOST_MARKUP_BYTES", ".docx", docx("")),
        ("MOST_TAGS", ".odt", odt("")),
        ("MOST_DIRECTORY_BYTES", ".docx", docx("")),
        ("MOST_CHARACTERS", ".html", "Ice."),
        ("MOST_CHARACTERS", ".pdf", pdf(lines("Ice."))),
        ("MOST_MARKUP_BYTES", ".pdf", b"stream\n" + zlib.compress(b"  ")),
        ("MOST_PAGES", ".pdf", pdf([], [])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(monkeypatch, limit, suffix, data):
    monkeypatch.setattr(f"rubricate.formats.documents.limits.{limit}", 1)
    with pytest.raises(InputError, match="has over 1 "):
        extract(data if isinstance(data, bytes) else data.encode(), suffix, "a")


def test_a_small_pdf_that_would_take_gigabytes_is_refused_and_the_next_is_read():
    with pytest.raises(InputError, match="more memory or time"):
        read(swollen_pdf(), ".pdf")
    assert read_document(pdf(lines("Ice melts.")), ".pdf", "a").text == "Ice melts."


def test_a_reader_is_stopped_where_the_system_does_not_cap_its_memory(monkeypatch):
    monkeypatch.setattr(capped, "MOST_MEMORY", 1_000_000)  # here alone: the reader's own cap stays far above it
    monkeypatch.setattr(capped, "MOST_SECONDS", 1000)
    with pytest.raises(InputError, match="too large"):
        capped.capped(InputError("too large"), time.sleep, 30)


def test_a_reader_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(capped, "MOST_SECONDS", 0.2)
    with pytest.raises(InputError, match="too slow"):
        capped.capped(InputError("too slow"), time.sleep, 1000)


def rich(text):
    units = memoryview(text.encode("utf-16-le")).cast("h")
    return "".join(chr(unit) if 0 <= unit < 128 else f"\\u{unit}?" for unit in units)


WRITERS = {
    ".docx": lambda texts: docx("".join(paragraph(escape(text)) for text in texts)),
    ".odt": lambda texts: odt("".join(f"<text:p>{escape(text)}</text:p>" for text in texts)),
    ".html": lambda texts: "".join(f"<p>{escape(text)}" for text in texts).encode("utf-8-sig"),
    ".rtf": lambda texts: ("{\\rtf1 " + "\\par ".join(map(rich, texts)) + "}").encode(),
    ".pdf": lambda texts: pdf(lines(*(line for text in texts for line in (*wrap(text, 70), "")))),
}


def essays(words):
    sentences = st.lists(st.sampled_from(words), min_size=1, max_size=40).map(lambda some: f"The {' '.join(some)}.")
    return st.lists(sentences, min_size=1, max_size=4)


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=25)
@given(data=st.data())
def test_paragraphs_come_back(suffix, data):
    texts = data.draw(essays(["ice", "melts,", "<b>", "R&D", "thermometer", *["é🌋"] * (suffix != ".pdf")]))
    assert read(WRITERS[suffix](texts), suffix) == texts


@pytest.mark.filterwarnings("ignore::rubricate.errors.RubricateWarning")
@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=50)
@given(st.integers(0, 10_000), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(suffix, position, noise):
    data = WRITERS[suffix](["Ice melts."])
    position %= len(data)
    with suppress(InputError):
        extract(data[:position] + noise + data[position + 2 :], suffix, "essay")
