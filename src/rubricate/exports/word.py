"""A student's feedback as a Word document, with highlights and margin comments."""

import io
import re
from functools import cache

from rubricate.exports.bidi import set_direction
from rubricate.languages.direction import closed_off
from rubricate.report.handout import Handout
from rubricate.report.rendering import slip_name

AUTHOR = "rubricate"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
STYLES = (
    *("Normal", "Default Paragraph Font", "Normal Table", "No List"),  # the defaults
    *("Heading 1", "Heading 1 Char", "Heading 2", "Heading 2 Char", "List Bullet", "List Number"),
)


def word_document(handout: Handout) -> bytes:
    import docx
    from docx.enum.text import WD_COLOR_INDEX, WD_UNDERLINE

    words = handout.words
    document = docx.Document(io.BytesIO(_blank()))
    document.add_heading(words["heading"], 1)
    document.add_paragraph(_text(handout.name))
    telling = {}  # feedback may quote more words than it has of its own
    for score in handout.card.scores:
        line = document.add_paragraph(style="List Bullet")
        telling[line._p] = handout.points(score)
        line.add_run(_text(f"{closed_off(score.column.name)}: ")).bold = True
        line.add_run(_text(f"{handout.points(score)}\n{score.column.description}".strip()))
    if handout.total:
        document.add_paragraph().add_run(handout.total).bold = True
    if handout.notices:
        document.add_paragraph().add_run(" ".join(handout.notices)).italic = True
    for heading, notes in (handout.grouped(handout.opening) | handout.general).items():
        document.add_heading(heading, 2)
        for note in notes:
            line = document.add_paragraph(_text(note.quoted), style="List Number" if note.first else "List Bullet")
            telling[line._p] = note.message
    document.add_heading(words["essay"], 2)
    if not handout.paragraphs:
        document.add_paragraph(words["no_text"])

    parts = []
    for pieces in handout.paragraphs:
        paragraph = document.add_paragraph()
        for piece in pieces:
            runs = [(paragraph.add_run(_text(text)), slip) for text, slip in piece.runs if text]
            parts.append((piece, [run for run, _ in runs]))
            for run, slip in runs:
                run.font.highlight_color = WD_COLOR_INDEX.YELLOW if piece.topics else None
                if slip:
                    run.font.underline = WD_UNDERLINE.WAVY
                    said = ": ".join(filter(None, (slip_name(slip, handout.language), slip.replacement)))
                    document.add_comment(run, _text(said), AUTHOR)
    previous = None
    for piece, own in parts:
        if piece.topics and piece.topics != previous:
            names = ", ".join(column.name for column in piece.topics)
            document.add_comment(own, _text(words["evidence"].format(topics=names)), AUTHOR)
        previous = piece.topics
        for entry in piece.entries:
            end = entry.span.end if entry.span else 0
            covered = [run for later, others in parts if piece.start <= later.start < end for run in others]
            note = handout.placed[entry.key]
            document.add_comment(covered or own, _text(note.text), words["comment"] if note.own else AUTHOR)
    margins = [own for comment in document.comments for own in comment.paragraphs] if parts else []
    for paragraph in (*document.paragraphs, *margins):
        set_direction(paragraph, telling.get(paragraph._p))
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


@cache
def _blank() -> bytes:
    """python-docx's template, less the styles that are never used, which would take most of each file's time."""
    import docx

    document = docx.Document()
    document.core_properties.author, document.core_properties.comments = AUTHOR, ""
    for style in list(document.styles):
        if style.name not in STYLES:
            style.delete()
    for link in document.part.numbering_part.element.xpath("//w:pStyle"):
        if link.val not in (style.style_id for style in document.styles):
            link.getparent().remove(link)
    for key, related in list(document.part.rels.items()):
        if related.reltype.endswith("/stylesWithEffects"):  # a second copy of them all, for Word 2010
            del document.part.rels[key]
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def _text(text: str) -> str:
    return NOT_XML.sub("\ufffd", text.replace("\r\n", "\n"))
