"""The fix for each kind of problem that an option can mend."""

FIXES = {
    "not_a_rubric": "`rubricate init` writes one.",
    "no_column": "Say which holds {holds} with --{name}-column, or give it the name '{name}'.",
    "unknown_column": "Give --{name}-column one of those.",
    "guessed_column": "To choose another, use --{name}-column.",
    "cannot_choose": "Train without --content.",
    "reader_consent": "If your school allows that, add --reader-remote.",
    "no_reader": "To use it, add --reader URL and --reader-model NAME.",
    "reader_unproven": "Train it again with the same --reader and --reader-model.",
    "not_a_gradebook": (
        "If Moodle words its headers otherwise, name them: --header id=HEADER --header grade=HEADER, and likewise "
        "maximum, status and comment."
    ),
    "which_assignment": "Give --assignment a title or id.",
    "points_stated": "Leave out --points.",
    "points_unknown": "Give --points.",
    "no_scale": "Leave out --scale, or name its column with --header scale=HEADER.",
    "scale_needed": "For example: --scale {lowest} --scale {highest}.",
    "no_status": "Name it with --header status=HEADER.",
    "no_comment": 'Turn on "Feedback comments", or give --header comment=HEADER.',
    "by_name": "If each pair is one student, add --accept names.",
    "canvas_group": 'Give --groups the file from the group set\'s "Download Course Roster CSV".',
    "not_the_sum": 'If "Use this rubric for assignment grading" is off, add --accept sums.',
    "no_total": "Give your own scores with --scores.",
    "flagged": "To grade it anyway, add --accept flagged.",
    "provisional": "Check them, then add --accept provisional.",
    "unproven": "Give your own scores with --scores, or check the model's and add --accept unproven.",
    "draft": "To grade it anyway, add --accept drafts.",
    "other_grade": "To change it, add --replace grades.",
    "other_comment": "To change it, add --replace comments.",
    "no_teacher": "`rubricate admin list` shows them all.",
    "not_a_backup": "Give a file that `rubricate backup` wrote.",
    "occupied": "Restore to another place, or add --replace to lose it.",
}
