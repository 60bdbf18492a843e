import re

import pytest

from rubricate.formats.documents import extract
from tests.documents import docx, odt, run


def word(markup):
    """`f(num(1)den(2))` stands for OMML's elements."""
    markup, names = re.sub(r"'([^']*)'", r"<m:r><m:t>\1</m:t></m:r>", markup), []

    def element(found):
        if found[1]:
            names.append(found[1])
        return f"<m:{found[1]}>" if found[1] else f"</m:{names.pop()}>"

    return re.sub(r"(\w+)\(|\)", element, markup)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("f(num('a+b')den('2c'))", "(a+b)/(2c)"),
        ("'2'f(num('1')den('2'))", "2 1/2"),
        ("f(num('1')den('2'))'m'sSup(e('v')sup('2'))", "(1/2)mv²"),
        ("sSup(e(d(e('x+1')))sup('n+1'))", "(x+1)^(n+1)"),
        ("sSub(e('H')sub('2'))'O'", "H2O"),
        ("rad(deg()e('x+1'))'='rad(deg('3')e('8'))", "√(x+1)=³√8"),
        ("""d(dPr(<m:begChr m:val="|"/><m:endChr m:val="|"/>)e('x'))""", "|x|"),
        ("""nary(naryPr(<m:chr m:val="∑"/>)sub('i=1')sup('n')e('i'))""", "∑_(i=1)^n i"),
        ("func(fName('sin')e('x'))", "sin x"),
        ("d(e(m(mr(e('1')e('2'))mr(e('3')e('4')))))", "(1, 2; 3, 4)"),
        ("'x'<w:del>'y'</w:del>r(rPr()<w:rPr><w:strike/></w:rPr>t(z))", "x"),
    ],
)
def test_omml(markup, expected):
    body = f"<w:p>{run('So ')}<m:oMath>{word(markup)}</m:oMath>{run('.')}</w:p>"
    assert extract(docx(body), ".docx", "essay").text == f"So {expected}."


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<semantics><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>1 over 2</annotation></semantics>", "1/2"),
        ("<mn>3</mn><mo>&#x2062;</mo><mfenced><mrow><mi>x</mi><mo>+</mo><mn>4</mn></mrow></mfenced>", "3(x+4)"),
        ("\n <msqrt> <msup><mi>x</mi> <mn>2</mn></msup> </msqrt>\n", "√x²"),
    ],
)
def test_mathml(markup, expected):
    math = f"<math>{markup}</math>"
    frame = '<draw:frame><draw:object xlink:href="./Object 1"/><draw:image/></draw:frame>'
    katex = f'<span class="katex"><span style="clip:rect(1px,1px,1px,1px)">{math}</span><span>21</span></span>'
    files = [(f"<p>So {own}.".encode(), ".html") for own in (math, katex)]
    files += [(odt(f"<text:p>So {frame}.</text:p>", files={"Object 1/content.xml": math}), ".odt")]
    assert [extract(*file, "essay").text for file in files] == [f"So {expected}."] * 3
