import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import rubricate
from rubricate.essay import Flag
from rubricate.report.comparison import Comparison
from rubricate.result import Feedback, Gap, OrganizationResult, Result, Sentence, TopicResult

RUBRIC = rubricate.Rubric.from_dict({"topics": [{"id": "heat", "title": "Heat", "description": "Secret answer."}]})
FIVE = "Ice melts. Fish swim. Birds fly. Cats nap. Dogs bark."


def draft(text=FIVE, score=0, *feedback, gaps=()):
    sentences = tuple(Sentence(*match.span(), None, {}) for match in re.finditer(r"\S[^.]*\.", text))
    topics, organization = {"heat": TopicResult(score, provisional=True)}, OrganizationResult(gaps=gaps)
    return Result("e", text, topics, sentences, (), organization, None, (), feedback, {})


def statuses(before, after):
    return [outcome.status for outcome in rubricate.compare(before, after, RUBRIC).advice]


def test_sentences_are_added_removed_reworded_and_moved():
    after = draft("Dogs bark. Ice melts fast. Birds fly. Cats nap. Rain falls.")
    edits = rubricate.compare(draft(), after, RUBRIC).edits
    assert [edit.kind for edit in edits] == ["kept", "reworded", "removed", "kept", "kept", "added"]
    assert [edit.before.of(FIVE) for edit in edits if edit.moved] == ["Dogs bark."]


def test_long_drafts_are_compared_near_their_own_place():
    before, after = (draft(" ".join(f"{n} {n + 9000} {word}." for n in range(4000))) for word in ("old", "new"))
    assert {(edit.kind, edit.moved) for edit in rubricate.compare(before, after, RUBRIC).edits} == {("reworded", False)}


@pytest.mark.parametrize(("score", "status"), [(2, "met"), (1, "partly"), (0, "open"), (None, "open")])
def test_advice_on_a_topic_is_met_by_its_score(score, status):
    before = draft(FIVE, 0, Feedback("missing", "Add it.", "heat"), Feedback("strength", "Good."))
    assert statuses(before, draft(FIVE, score)) == [status]


def test_only_the_misconception_that_went_is_met():
    first, second = (Feedback("misconception", "Look.", "heat", *span) for span in ((0, 10), (11, 21)))
    assert statuses(draft(FIVE, 0, first, second), draft("Fish swim.", 0, first)) == ["met", "open"]


def test_cutting_the_essay_short_does_not_mend_its_structure():
    before = draft(FIVE, 0, Feedback("no_thesis", "Add one."), gaps=(Gap("no_thesis", "Add one."),))
    assert [statuses(before, after) for after in (draft(), before, draft("Hi."))] == [["met"], ["open"], ["open"]]


def test_a_student_sees_no_flag_and_no_answer():
    comparison = Comparison.of(draft(), replace(draft("<blink>.", 2), flags=(Flag("x", "Secret flag."),)), RUBRIC)
    for shown in (comparison.html(), comparison.json(), "\n".join(comparison.lines())):
        assert "Secret" not in shown
        assert "provisional" in shown.lower()
    assert "<blink>" not in comparison.html()


def test_the_command(run, example, model_file, new_essays):
    Path("a.txt").write_text("I went to the beach.")
    Path("b.txt").write_text(new_essays[0].text, encoding="utf-8")
    Path("blank.txt").write_text(" ")
    command = ("compare", "--model", model_file, "a.txt")
    assert "Removed: 1" in run(*command, "b.txt").stdout
    assert run(*command, "b.txt", "-o", "c.html", "-o", "c.json").exit_code == 0
    assert "gained" in {shift["trend"] for shift in json.loads(Path("c.json").read_text())["scores"]}
    assert "one draft" in run(*command, example / "new.csv").stderr
    assert run(*command, "blank.txt").exit_code == 1
    assert run(*command, "b.txt", "-o", "c.pdf").exit_code == 2
