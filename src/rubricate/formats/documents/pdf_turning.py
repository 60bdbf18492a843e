"""A page turned so that its text is upright, as its reader would turn it."""

from collections import Counter
from math import pi
from typing import Any

from pypdfium2 import PdfMatrix, raw

_SAMPLE = 50  # characters


def upright_text(page: Any) -> Any:
    """Its text, once it is turned. The file is not changed. With no text, it is turned as it is shown."""
    shown = page.get_rotation() // 90
    page.set_rotation(0)
    text = page.get_textpage()
    count = text.count_chars()
    sample = (n for n in range(0, count, count // _SAMPLE + 1) if not raw.FPDFText_IsGenerated(text, n))
    angles = (raw.FPDFText_GetCharAngle(text, n) / (pi / 2) for n in sample)
    turns = Counter(-round(angle) % 4 for angle in angles if abs(angle - round(angle)) < 0.2)
    if not (turn := max(turns, key=turns.__getitem__, default=shown)):
        return text
    text.close()
    matrix = PdfMatrix().rotate(90 * turn)
    for n in range(raw.FPDFPage_CountObjects(page)):
        raw.FPDFPageObj_Transform(own := raw.FPDFPage_GetObject(page, n), *matrix.get())
        raw.FPDFPageObj_TransformClipPath(own, *matrix.get())
    raw.FPDFPage_TransformAnnots(page, *matrix.get())
    box = matrix.on_rect(*page.get_bbox())
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    return page.get_textpage()
