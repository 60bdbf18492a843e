"""Files besides the sheet that an LMS takes. Each writer returns whom it left out, beyond the release's omissions."""

import csv
from collections import Counter, defaultdict
from collections.abc import Sequence

from rubricate.errors import Problem
from rubricate.exports.matching import moodle_folder
from rubricate.exports.releasing import Grade, Omission, Release
from rubricate.exports.students import FORMATS, file_name, write_zip
from rubricate.files import AnyPath, replacing
from rubricate.formats.results import safe_cell
from rubricate.formats.scores import parse_number
from rubricate.grading.scorecard import Score
from rubricate.report.handout import Handout
from rubricate.report.rendering import number
from rubricate.result import UNCHECKED

NO_GROUP_ID = Problem(
    "no_group_id", "Moodle takes a group's file by the group's id, which only its download of the submissions gives."
)
DEFAULT_GROUP = Problem("default_group", "Moodle takes no files for the default group.", "Attach theirs by hand.")
GROUP_DIVIDED = Problem(
    "group_divided", "A group's file reaches all its members, and one of them is left out or has other scores."
)
NOT_THE_SUM = Problem(
    "not_the_sum",
    "If Canvas uses the rubric for grading, it would replace the grade with the sum of the criteria, which differs.",
    "Accept that if it does not.",
)
ASSESSED = Problem("other_grade", "There is a grade already, so there may be a rubric assessment that would be lost.")
CENT = 0.00501  # two grades that Canvas shows as one differ by less


def write_canvas_rubric(path: AnyPath, released: Release) -> list[Omission]:
    """Canvas's rubric assessment import. It takes no byte order mark."""
    grades, omitted = released.numbered("canvas", released.grades)
    topics, replace = released.rubric.topics, released.consent.replace_grades
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        rows = csv.writer(stream)
        parts = ("Rating", "Points", "Comments")
        rows.writerow(["Student Id", *(f"{topic.name} - {part}" for topic in topics for part in parts)])
        for grade in grades:
            handout = Handout.of(grade.result, released.rubric)
            points = _criterion_points(handout, grade, released)
            if points is None or (grade.student and grade.student.grade and not replace):
                omitted.append(Omission(grade.label, NOT_THE_SUM if points is None else ASSESSED))
                continue
            row = [grade.id]
            for score, own in zip(handout.card.topics, points, strict=True):
                rating = score.level if score.level in score.column.levels else ""
                row += [rating, own, _criterion_comment(handout, score, first=len(row) == 1)]
            rows.writerow(row)
    return omitted


def _criterion_points(handout: Handout, grade: Grade, released: Release) -> list[str] | None:
    """A rubric that is used for grading sets the grade to their sum, so that must be the grade.

    Canvas has no weights. Where the weighted maximums add up to the assignment's points, they are its criteria's.
    """
    card, book = handout.card, released.book
    plain = ["" if score.value is None else number(score.value) for score in card.topics]
    if released.consent.sums:
        return plain
    weighted = ["" if own.value is None else number(own.value * own.column.weight) for own in card.topics]
    meant = parse_number(book.mark(grade.share)) if book else card.earned
    sums = ((sum(float(own or 0) for own in points), points) for points in ([plain, weighted] if book else [plain]))
    return next((points for total, points in sums if meant is not None and abs(total - meant) < CENT), None)


def _criterion_comment(handout: Handout, score: Score, first: bool) -> str:
    """The teacher's comment on the whole essay has no place of its own, and goes with the `first`."""
    notes = [note for note in handout.notes if note.topic == score.column.id or (first and note.comment)]
    unchecked = score.unchecked or any(note.source == UNCHECKED for note in notes)
    said = [*(handout.notices if unchecked else ()), *(note.quoted for note in notes)]
    return str(safe_cell("\n".join(said)))


def write_moodle_feedback(path: AnyPath, released: Release, formats: tuple[str, ...] = ("docx",)) -> list[Omission]:
    """A zip for Moodle's "Upload multiple feedback files in a zip"."""
    shared = [grade for grade in released.grades if _in_moodle_group(grade, released)]
    alone = [grade for grade in released.grades if not _in_moodle_group(grade, released)]
    grades, omitted = released.numbered("moodle", alone)
    groups, left = _group_files(shared, released)
    owners = {(grade.name, grade.id): grade for grade in grades} | groups
    stems = (f"{file_name(name.replace('_', ' '), 'Participant')}_{id}" for name, id in owners)
    handouts = zip(stems, (Handout.of(grade.result, released.rubric) for grade in owners.values()), strict=True)
    files = ((stem, kind, FORMATS[kind](handout)) for stem, handout in handouts for kind in formats)
    write_zip(path, ((f"{stem}_assignsubmission_file_feedback.{kind}", data) for stem, kind, data in files))
    return omitted + left


def _in_moodle_group(grade: Grade, released: Release) -> bool:
    if released.lms_of(grade) != "moodle":
        return False
    return bool(grade.student.group if grade.student else grade.result.extra.get("group"))


def _group_files(grades: Sequence[Grade], released: Release) -> tuple[dict[tuple[str, str], Grade], list[Omission]]:
    """One for each group, under the group's own number. A member's number would be taken for another group's."""
    folders: dict[tuple[str, str] | None, list[Grade]] = defaultdict(list)
    for grade in grades:
        folders[moodle_folder(grade.result)].append(grade)
    sharing = Counter(map(moodle_folder, released.results))
    sizes = Counter(student.group for student in released.book.students) if released.book else Counter()
    going = Counter(grade.student.group for grade in grades if grade.student)
    files, omitted = {}, []
    for folder, members in folders.items():
        first, group = members[0], members[0].student.group if members[0].student else ""
        whole = len({own.position for own in members}) == sharing[folder] and going[group] == sizes[group]
        alike = all((own.share, own.result.feedback) == (first.share, first.result.feedback) for own in members)
        if folder and folder[1] and whole and alike:
            files[folder] = first
        else:
            why = NO_GROUP_ID if not folder else GROUP_DIVIDED if folder[1] else DEFAULT_GROUP
            omitted += [Omission(grade.label, why) for grade in members]
    return files, omitted
