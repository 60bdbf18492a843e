"""Whatever public function takes a path takes it as a string too."""

import inspect
from pathlib import Path

import rubricate
from rubricate import cluster, exports
from rubricate.report import validity

MOODLE = Path(__file__).parent / "exports" / "moodle-4.5" / "individual"


def test_no_public_function_asks_for_a_path_object():
    modules = (rubricate, cluster, exports, validity)
    public = [getattr(module, name) for module in modules for name in module.__all__]
    methods = [method for own in (rubricate.Model, rubricate.Rubric) for method in vars(own).values()]
    for function in filter(inspect.isfunction, [*public, *methods]):
        assert Path not in (own.annotation for own in inspect.signature(function).parameters.values()), function


def test_files_are_read_and_written_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rubric = rubricate.Rubric.from_dict({"topics": [{"id": "heat", "description": "The sea is warm."}]})
    essays = rubricate.read_essays(str(MOODLE / "submissions.zip"), rubric)
    results, consent = rubricate.train([], rubric, encoder="none").assess(essays), exports.Consent(provisional=True)
    released = exports.release(results, rubric, exports.read_gradebook(str(MOODLE / "Grades.csv")), consent)
    Path("groups.csv").write_text("canvas_user_id,group_name\n7,Reds\n")

    rubricate.write_report("report.html", results, rubric)
    exports.write_workbook("class.xlsx", results, rubric)
    exports.write_student_files("students", results, rubric, consent=consent)
    exports.write_feedback_files("feedback.zip", released)
    exports.write_gradebook("filled.csv", released)
    exports.write_moodle_feedback("moodle.zip", released)
    exports.write_canvas_rubric("canvas.csv", exports.release(results, rubric, consent=consent))
    validity.write_validity_report("validity.html", {}, title="")

    assert len(list(tmp_path.iterdir())) == 9
    assert exports.second_sheet("filled.csv") == Path("filled-grades-only.csv")
    assert exports.students_in(str(MOODLE / "Grades.csv"))[0] == "moodle"
    assert exports.read_canvas_groups("groups.csv") == {"7": "Reds"}
