"""What to do with each file, in the LMS's own words. Every front end shows these."""

from rubricate.exports.gradebook import Gradebook
from rubricate.exports.releasing import Release
from rubricate.exports.sheets import FilledSheet
from rubricate.languages import counted

WHERE = {
    "moodle": 'On the grading page, choose "Upload grading worksheet".',
    "canvas": 'In the gradebook, choose "Import".',
    "blackboard": 'In the Grade Center, choose "Work Offline" and "Upload".',
    "brightspace": 'In Grades, choose "Enter Grades" and "Import".',
}
SEPARATORS = {";": "Semicolon", "\t": "Tab"}
NOTHING = "It changes nothing, so there is no need to upload it."


def sheet_step(book: Gradebook, sheet: FilledSheet) -> str:
    if not sheet.students:
        return NOTHING
    holds = f"{'Grades and comments' if sheet.comments else 'Grades alone'} for {counted(sheet.students, 'student')}."
    step = [holds, WHERE[book.lms]]
    if book.lms == "moodle":
        if separator := SEPARATORS.get(book.grid.delimiter):
            step.append(f'Set the separator to "{separator}".')
        if book.grid.encoding not in ("utf-8", "ascii"):
            step.append(f"Set the encoding to {book.grid.encoding.upper()}.")
        step.append('If rows are skipped, tick "Allow updating records that have been modified more recently".')
    if book.lms == "canvas" and not book.scale:
        step.append(
            "If the assignment is graded complete or incomplete, do not: any score above 0 would be complete. "
            "Make the file again with a scale, such as complete=60."
        )
    return " ".join(step)


def canvas_rubric_step(released: Release) -> str:
    step = 'In the gradebook, open the assignment\'s menu and choose "Import Rubrics", before importing any grades.'
    names = "Each criterion in Canvas must have its topic's exact name, or it is blanked."
    unguarded = (
        "If Canvas uses the rubric for grading, this replaces any grade that these students have with the sum of "
        "the criteria."
    )
    if released.consent.sums:
        return f"{step} {names} {unguarded}"
    return f"{step} {names}" if released.book else f"{step} {names} {unguarded} To keep those, give the gradebook too."


def moodle_feedback_step(released: Release) -> str:
    step = 'On the grading page, choose "Upload multiple feedback files in a zip".'
    if released.book:
        return f"{step} Do this after the worksheet, or Moodle may skip its rows."
    return f"{step} Do this after any worksheet. It sets no grades, and drafts that were not submitted get a file too."
