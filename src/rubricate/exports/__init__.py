"""Grades and comments on their way back: to an LMS, a workbook, or each student."""

from rubricate.exports.canvas import read_canvas_groups
from rubricate.exports.gradebook import Gradebook, Layout, StudentRow
from rubricate.exports.reading import read_gradebook, students_in
from rubricate.exports.releasing import Omission, Release, release
from rubricate.exports.sheets import fill_gradebook, second_sheet, write_gradebook
from rubricate.exports.students import write_feedback_files, write_student_files
from rubricate.exports.uploads import write_canvas_rubric, write_moodle_feedback
from rubricate.exports.workbook import write_workbook
from rubricate.grading.rule import Consent

__all__ = [
    "Consent",
    "Gradebook",
    "Layout",
    "Omission",
    "Release",
    "StudentRow",
    "fill_gradebook",
    "read_canvas_groups",
    "read_gradebook",
    "release",
    "second_sheet",
    "students_in",
    "write_canvas_rubric",
    "write_feedback_files",
    "write_gradebook",
    "write_moodle_feedback",
    "write_student_files",
    "write_workbook",
]
