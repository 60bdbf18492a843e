"""Right-to-left text in a Word document. Word does not work the direction out: each paragraph and run must say it."""

from copy import deepcopy
from typing import TYPE_CHECKING, Any

import regex

from rubricate.languages.direction import LEFT_TO_RIGHT, RIGHT_TO_LEFT, runs_right_to_left

if TYPE_CHECKING:
    from docx.text.paragraph import Paragraph

# Spaces, signs and numbers between two letters of one direction go with them, and the rest with the paragraph.
_STRETCH = "({0}(?:(?:(?!{1}).)*{0})?\\p{{M}}*)"
_AGAINST = {
    True: regex.compile(_STRETCH.format(LEFT_TO_RIGHT.pattern, RIGHT_TO_LEFT.pattern)),
    False: regex.compile(_STRETCH.format(RIGHT_TO_LEFT.pattern, LEFT_TO_RIGHT.pattern)),
}
_AFTER_BIDI = ("w:spacing", "w:ind", "w:contextualSpacing", "w:jc", "w:outlineLvl", "w:rPr", "w:sectPr")


def set_direction(paragraph: "Paragraph", telling: str | None = None) -> None:
    """`telling` is the part of its text that decides, where that is not all of it."""
    from docx.oxml import OxmlElement
    from docx.text.run import Run

    if not RIGHT_TO_LEFT.search(text := paragraph.text):
        return
    element: Any = paragraph._p
    if backward := runs_right_to_left(text if telling is None else telling):
        element.get_or_add_pPr().insert_element_before(OxmlElement("w:bidi"), *_AFTER_BIDI)
    for run in [own for own in paragraph.runs if own.text]:
        for n, stretch in enumerate(_AGAINST[backward].split(run.text)):
            if stretch:
                run._r.addprevious(copied := deepcopy(run._r))
                part = Run(copied, paragraph)
                part.text = stretch
                if backward != bool(n % 2):
                    part.font.rtl, part.font.cs_bold, part.font.cs_italic = True, run.bold, run.italic
        element.remove(run._r)
