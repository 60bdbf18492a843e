"""A student's scores and feedback as one comment."""

import html
import re
from collections.abc import Sequence

from rubricate.files import UNWRITABLE
from rubricate.grading.scorecard import Score
from rubricate.languages.direction import closed_off, runs_right_to_left
from rubricate.report.handout import Handout
from rubricate.rubric import gist


def _blocks(handout: Handout) -> list[list[str]]:
    scores = [_score_line(handout, score) for score in handout.card.scores]
    blocks = [[*scores, handout.total], list(handout.notices)]
    for heading, notes in handout.grouped(handout.notes).items():
        blocks.append([f"{heading}:"])
        for n, note in enumerate(notes, 1):
            blocks.append((f"{n}. {note.quoted}" if note.first else note.quoted).strip().splitlines())
    return [[" ".join(line.split()) for line in block] for block in blocks if block]


def plain_comment(handout: Handout) -> str:
    return "\n\n".join(map("\n".join, _blocks(handout)))


def comment_for(handout: Handout, encoding: str) -> str:
    """In the HTML that an LMS keeps."""
    comment = "".join(map(_paragraph, _blocks(handout)))
    # PHP reads a backslash before a quotation mark as an escape, and Excel may start a formula after a semicolon.
    comment = UNWRITABLE.sub("\ufffd", comment).replace("\\", "&#92;")
    comment = comment.encode(encoding, "xmlcharrefreplace").decode(encoding)
    return re.sub(r"(?<=;)(?=[-=+@－＝＋＠])", "<wbr>", comment)


def _paragraph(lines: Sequence[str]) -> str:
    opening = "<p dir=rtl>" if all(runs_right_to_left(line) for line in lines if line) and any(lines) else "<p>"
    return f"{opening}{'<br>'.join(map(html.escape, lines))}</p>"


def reads_the_same(downloaded: str, comment: str) -> bool:
    """Whether the LMS has this comment already. Moodle gives it back with no tags."""
    plain = re.sub(r"<\w+( dir=rtl)?>|</p>", "", comment)
    return downloaded == comment or _letters(downloaded) == _letters(plain)


def _letters(text: str) -> str:
    return "".join(html.unescape(text).split())


def _score_line(handout: Handout, score: Score) -> str:
    """An id such as d3 means nothing to a student, so the description goes with it."""
    about = gist(score.column.description)
    name = f"{score.column.name} ({about})" if about else score.column.name
    return f"{closed_off(name)}: {handout.points(score)}"
