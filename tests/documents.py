"""Small documents, built in code."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image, ImageDraw

WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
WORD += "".join(f' xmlns:{n}="urn:{n}"' for n in ("a", "c", "dgm", "m", "o", "r", "v", "w14", "wp", "wps"))
OPEN = " ".join(
    f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
    for n in ("office", "text", "style", "table", "draw", "fo", "svg", "form", "xlink")
)


def zipped(entries):
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return data.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def text_box(text):
    box = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    return f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"


def image(colour="white", writing=0):
    """A PNG of a bar chart, or of so many lines of writing."""
    picture, data = Image.new("RGB", (600, 400), colour), BytesIO()
    draw = ImageDraw.Draw(picture)
    for n in range(writing):
        draw.text(
            (10, 10 + 24 * n),
            "Tall buildings block the wind, and so the heat stays in the streets all night."[n % 5 :],
            "black",
            font_size=16,
        )
    for n in range(0 if writing else 5):
        draw.rectangle((60 + 100 * n, 300 - 30 * n, 90 + 100 * n, 360), "teal")
        draw.text((60 + 100 * n, 370), f"Day {n}", "black")
    picture.save(data, "PNG")
    return data.getvalue()


def drawing(width, height, content='<a:blipFill><a:blip r:embed="a"/></a:blipFill>', frame="inline"):
    """Its size is in inches."""
    extent = f'<wp:extent cx="{int(width * 914_400)}" cy="{int(height * 914_400)}"/>'
    return f"<w:r><w:drawing><wp:{frame}>{extent}{content}</wp:{frame}></w:drawing></w:r>"


def docx(body, linked=None, **parts):
    """Each of the `linked` files has its name as its id."""
    parts["document"] = f"<w:body>{body}</w:body>"
    files = {f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()}
    if linked:
        links = "".join(f'<Relationship Id="{name}" Target="{name}"/>' for name in linked)
        files |= {f"word/_rels/{name}.xml.rels": f"<Relationships>{links}</Relationships>" for name in parts}
        files |= {f"word/{name}": data for name, data in linked.items()}
    return zipped(files)


def odt(body, styles="", files=None):
    content = f"{styles}<office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {"content.xml": f"<office:document-content {OPEN}>{content}</office:document-content>"} | (files or {})
    )


def lines(*texts, top=700, pitch=14):
    """A page's lines, as (x, y, text). Spaces at the start indent one."""
    return [(108 if text[:1] == " " else 72, top - n * pitch, text.strip()) for n, text in enumerate(texts) if text]


def printed(x, y, text, settings=""):
    return f"q BT /F 12 Tf {x} {y} Td {settings} ({text}) Tj ET Q "


def pdf(*pages, glyphs=None):
    """A page of None is one picture, and a string is its operators. `glyphs` says what some characters stand for."""
    pairs = "".join(f"<{ord(code):02X}> <{ord(meaning):04X}>\n" for code, meaning in (glyphs or {}).items())
    cmap = f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange {len(glyphs or {})} beginbfchar\n{pairs}"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{5 + 2 * n} 0 R' for n in range(len(pages)))}]>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica{'/ToUnicode 4 0 R' if glyphs else ''}>>",
        _stream(f"{cmap}endbfchar endcmap"),
    ]
    for page in pages:
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        picture = "612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        drawn = page if isinstance(page, str) else "\n".join(printed(*line) for line in page or ())
        objects.append(_stream(picture if page is None else drawn))
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode("latin-1")


def swollen_pdf():
    """43 KB, which unpack to 29 MB of one-letter text operators."""
    packed = zlib.compress(b"BT /F 12 Tf " + b"(a)Tj " * 4_800_000 + b"ET", 9)
    stream = b"<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (len(packed), packed)
    return pdf([]).replace(_stream("").encode(), stream)


def _stream(content):
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"


def moodle_zip(*files):
    """An upload, from each file's "name_number", its own name and its content."""
    from rubricate.workspace import File

    return File("class.zip", zipped({f"{who}_assignsubmission_file_/{name}": data for who, name, data in files}))
