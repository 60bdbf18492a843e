"""The fix for each kind of problem that a page's own fields can mend."""

from rubricate.errors import InputError, Problem

_TICK = "To grade it anyway, tick the box above."
FIXES = {
    "no_column": "Choose the one that holds {holds}.",
    "unknown_column": "Choose one of those.",
    "not_a_gradebook": (
        "If Moodle words its headers otherwise, write “id=its header” and “grade=its header” under “Headers”, and "
        "likewise maximum, status and comment."
    ),
    "which_assignment": "Copy one into “Assignment”.",
    "points_stated": "Leave “Points” empty.",
    "points_unknown": "Fill in “Points”.",
    "no_scale": "Leave “Scale” empty, or write “scale=its header” under “Headers”.",
    "scale_needed": "Under “Scale”, write lines such as {lowest} and {highest}.",
    "no_status": "Write “status=its header” under “Headers”.",
    "no_comment": "Turn on “Feedback comments”, or write “comment=its header” under “Headers”.",
    "by_name": "If each pair is one student, tick “Students matched by name” above.",
    "canvas_group": "Under “If the sheet needs explaining”, add Canvas’s list of groups.",
    "not_the_sum": "If it does not, tick “My Canvas rubric is not used for grading” above.",
    "other_class": (
        "If the zip is another assignment’s, take this upload back. If the grade sheet is, go to the Class list page, "
        "take off those who have not handed in, and add the right one."
    ),
    "no_total": "Score it on the Review page.",
    "flagged": _TICK,
    "draft": _TICK,
    **dict.fromkeys(("provisional", "unproven", "unchecked"), "Review it, or tick the box above."),
    **dict.fromkeys(("other_grade", "other_comment"), "To change it, tick the box above."),
    "withdrawn": "Include it again on the Release page.",
    "unread_scores": "If they are scores, say which criterion each is for, on the Class list page.",
    "score_kept": "To replace it, go to the Class list page.",
}


def for_page(problem: Problem | InputError | str) -> str:
    return problem if isinstance(problem, str) else problem.worded(FIXES)


def columns_offered(problem: Problem) -> list[str]:
    """The headers to choose from, if it is not clear which column holds the essays."""
    return list(problem.facts.get("columns", ())) if problem.facts.get("name") == "text" else []
