"""Unsaved work, undoing, and the comment bank."""

from dataclasses import replace

import pytest

from rubricate import Essay, Rubric
from rubricate.web.review_form import ReviewForm
from rubricate.workspace import ConflictError, InputError, Marks, Workspace
from rubricate.workspace.marking.class_scores import ScoreEdit
from rubricate.workspace.marking.editing import SaveRequest
from rubricate.workspace.marking.fields import FieldEdit
from rubricate.workspace.marking.unsaved import BrowserTab
from rubricate.workspace.storage.backup import back_up, restore

SHOWN = {"score:surfaces": "1", "score:plants": "1"}


def new(fields):
    return {name: FieldEdit(None, value) for name, value in fields.items()}


def save(work, essay_id, fields):
    review = work.reviews.get(essay_id)
    sent = SaveRequest(BrowserTab("tab"), new(fields), review.version, work.get().version, (), SHOWN, review.suggestion)
    return work.editing.save(essay_id, sent)


def comment(work, essay_id, *remarks, place="0-5 plants"):
    fields = {f"passage:{n}": f"{place}\n{words}" for n, words in enumerate(remarks)}
    save(work, essay_id, fields | {f"bank:{name}": "on" for name in fields})


def banked(work):
    return {own.words: own.uses for own in work.bank.all()}


def test_two_tabs_unsaved_work_is_all_kept_and_a_save_takes_only_its_own(work, ids):
    work.editing.keep(ids[0], BrowserTab("a"), new({"comment": "From one.", "score:plants": "2"}))
    work.editing.keep(ids[0], BrowserTab("b"), new({"comment": "From two."}))
    assert work.editing.unsaved(ids[0]).edits == new({"comment": "From two.\nFrom one.", "score:plants": "2"})
    save(work, ids[0], {"score:surfaces": "0"})
    assert work.reviews.get(ids[0]).marks == Marks({"surfaces": 0, "plants": 1})
    assert work.editing.unfinished() == [ids[0]]
    work.editing.keep(ids[0], BrowserTab("c", work.editing.unsaved(ids[0]).ids), {})
    assert work.editing.unfinished() == []


def test_a_page_from_before_a_new_rubric_cannot_save(work, ids, rubric):
    sent = SaveRequest(BrowserTab("tab"), {}, 0, work.get().version, (), SHOWN)
    wider = rubric.model_dump()
    wider["topics"][0]["scale"] = {"max": 10, "step": 1}
    work.change_rubric(Rubric.from_dict(wider), 0)
    with pytest.raises(ConflictError):
        work.editing.save(ids[0], sent)


def test_undoing_leaves_a_later_score_and_works_once(work, ids, mark):
    save(work, ids[1], {})
    save(work, ids[0], {"comment": "Oops."})
    save(work, ids[0], {"comment": "Oops."})
    mark(ids[0], replace(work.reviews.get(ids[0]).marks, scores={"surfaces": 1, "plants": 2}), scores_alone=True)
    assert [work.editing.undo(id) for id in (ids[1], ids[0], ids[0])] == [False, True, False]
    review = work.reviews.get(ids[0])
    assert (review.marks, review.checked) == (Marks({"plants": 2}), False)
    assert work.editing.unsaved(ids[0]).edits == new({"comment": "Oops."})


def test_the_bank_is_carried_on_and_backed_up(workspace, assignments, work, ids, tmp_path):
    comment(work, ids[0], "Say how.", place="40-75 plants")
    with pytest.raises(InputError):
        work.bank.add(" ", None)
    topics = [{"id": "trees", "title": "Plants", "description": "Trees cool."}]
    later = assignments.open(assignments.create("Next", Rubric.from_dict({"topics": topics})).id)
    text = "We went out. Trees shade our streets and cool them."
    essay_id = later.intake.add([Essay("n", text)]).arrivals[0].essay_id
    [kept], [offer] = later.bank.all(), later.bank.offers(essay_id)
    assert (kept.column, offer.words, offer.of(text)) == ("trees", "Say how.", text[13:])
    assert later.bank.edit(kept.id, "Say why.") == 0
    assert work.reviews.get(ids[0]).marks.passages["0"].words == "Say how."
    back_up(workspace.store, tmp_path / "backup")
    with Workspace(tmp_path / "restored") as restored:
        restore(restored.store, tmp_path / "backup")
        copy = restored.assignments(assignments.teacher).open(work.id)
        assert (copy.bank.all(), copy.reviews.all()) == (work.bank.all(), work.reviews.all())


def test_a_comment_is_not_offered_where_the_teacher_passed_a_nearer_sentence(workspace, work, ids):
    added = work.intake.add(
        [Essay(key, f"{start} Trees shade our streets.") for key, start in (("a", "Hi."), ("b", "So."))]
    )
    passed, last = (own.essay_id for own in added.arrivals)
    workspace.work()
    comment(work, ids[0], "Say how.", place="40-75 plants")
    assert len(work.bank.offers(last)) == 1
    save(work, passed, {})
    assert work.bank.offers(last) == []


def test_deleting_a_student_leaves_nothing_of_theirs_in_the_bank(workspace, work, ids, stored):
    [arrival] = work.intake.add(
        [Essay("z", "Quokkas nap under zany gum trees.", extra={"student": "Xanthe Oz"})]
    ).arrivals
    shared = ["Say how.", "You wrote “zany”.", "Why do quokkas nap under zany plants?", "Xanthe, read it aloud."]
    comment(work, arrival.essay_id, *shared, "Sorry about your wombat.")
    comment(work, ids[0], "Say how.")
    work.editing.keep(arrival.essay_id, BrowserTab("b"), new({"comment": "Half a numbat"}))
    assert len(banked(work)) == 5
    work.delete_student(work.reviews.get(arrival.essay_id).student_id)
    assert banked(work) == {"Say how.": 1}
    assert not [word for word in ("zany", "Xanthe", "wombat", "numbat") if word in stored()]


def test_deleting_a_class_keeps_its_general_comments_and_deleting_the_teacher_none(
    workspace, assignments, work, ids, rubric, stored
):
    comment(work, ids[3], "Keep to the question.", "What has “quayside” to do with it?")
    work.delete()
    assert banked(assignments.open(assignments.create("Next", rubric).id)) == {"Keep to the question.": 0}
    workspace.remove(assignments.teacher)
    workspace.store.scrub()
    assert "Keep to the question." not in stored()


def score_by_criterion(work, essay_id, was, score):
    work.criteria.score(work.get().version, [ScoreEdit(essay_id, "plants", was, score)])


def test_a_slip_by_criterion_that_is_undone_leaves_the_essay_as_it_was_read(workspace, work, ids):
    workspace.work()
    save(work, ids[0], {"score:plants": "2", "feedback:plants": "Excellent, well done."})
    work.releases.publish()
    before = work.reviews.get(ids[0])
    score_by_criterion(work, ids[0], 2, 0)
    workspace.work()
    assert not work.reviews.get(ids[0]).checked
    score_by_criterion(work, ids[0], 0, 2)
    after = work.reviews.get(ids[0])
    assert (after.result, after.checked, after.outdated) == (before.result, True, False)


def test_a_page_does_not_vouch_for_feedback_that_a_score_from_elsewhere_has_changed(workspace, work, ids):
    workspace.work()
    review = work.reviews.get(ids[0])
    score_by_criterion(work, ids[0], None, 0)
    sent = SaveRequest(BrowserTab("tab"), {}, review.version, 0, (), SHOWN, review.suggestion, base={})
    with pytest.raises(ConflictError, match="scored elsewhere"):
        work.editing.save(ids[0], sent)
    assert work.editing.save(ids[0], replace(sent, base={"score:plants": "0"})) == ()


def test_a_score_typed_on_an_old_scale_is_not_taken_on_the_new_one(work, ids, rubric):
    def opened():
        return ReviewForm.opened(work.reviews.get(ids[0]), work.editing.unsaved(ids[0]), work.get().version)

    form = replace(opened(), fields={"score:surfaces": "2", "score:plants": "2"})
    work.editing.keep(ids[0], form.tab, form.edits)
    wider = rubric.model_dump()
    wider["topics"][0]["scale"] = {"max": 4, "step": 1}
    work.change_rubric(Rubric.from_dict(wider), 0)
    assert (opened().fields, list(opened().opening.rescaled)) == ({"score:plants": "2"}, ["surfaces"])


def test_a_slip_in_a_blind_test_can_be_put_right(workspace, work):
    workspace.work()
    first, *_ = work.queue.draw_blind(2)
    save(work, first.id, {"score:plants": "0"})
    work.editing.undo(first.id)
    assert (work.reviews.get(first.id).suggestion, work.learning().blind_waiting) == (None, 2)
