"""Which of a student's attempts counts, and what follows it when that changes."""

from collections.abc import Sequence

from sqlalchemy.orm import object_session

from rubricate.workspace.storage.columns import NO_TEXT
from rubricate.workspace.storage.tables import EssayRow, MemberRow


def is_marked(essay: EssayRow) -> bool:
    return any(
        (essay.checked, essay.scores, essay.highlights, essay.feedback, essay.comment, essay.passages, essay.unsaved)
    )


def count(student: MemberRow, chosen: EssayRow) -> None:
    """A withdrawal is of the student, so it outlasts a change of attempt."""
    withdrawn = any(essay.withdrawn for essay in student.attempts if essay.counts)
    for essay in student.attempts:
        essay.counts, essay.blind = essay is chosen, essay.blind and essay is chosen
    chosen.withdrawn, student.undecided = withdrawn, False


def settle(student: MemberRow, rivals: Sequence[EssayRow]) -> None:
    """The latest counts, but it never displaces the teacher's work unasked, nor an unreadable one a readable one."""
    if rivals:
        dated = all(essay.extra.get("submitted") for essay in rivals)
        ordered = sorted(rivals, key=lambda essay: (str(essay.extra["submitted"]) if dated else "", essay.position))
        marked, waiting = list(filter(is_marked, ordered)), student.undecided
        count(student, chosen := (marked or [essay for essay in ordered if essay.digest != NO_TEXT] or ordered)[-1])
        student.undecided = waiting or chosen is not ordered[-1] or len(marked) > 1


def join(student: MemberRow, essay: EssayRow) -> None:
    """The essay becomes one of the student's attempts."""
    present = [own for own in student.attempts if own.counts]
    essay.student = student
    settle(student, [*present, essay])


def leave(essay: EssayRow) -> None:
    """Before it is moved or deleted. The student's link stays with the student, who was sent it."""
    student, others = essay.student, [own for own in essay.student.attempts if own is not essay]
    if essay.counts:
        student.undecided = False
        settle(student, others)
    student.undecided = student.undecided and len(others) > 1
    link, essay.link = essay.link, None
    if link and (heir := next((own for own in reversed(others) if own.link is None), None)):
        if session := object_session(essay):
            session.flush()  # a link is unique
        heir.link = link
