import random
from dataclasses import replace

import pytest

from rubricate.essay import Flag, LabelledSpan, Span
from rubricate.feedback.classroom import survey
from rubricate.insights import likeness
from rubricate.result import OrganizationResult, Result, Sentence, TopicResult
from rubricate.rubric import Rubric

FLAG = (Flag("repetition", "This repeats."),)


def prose(seed, words=120):
    return " ".join(map(str, random.Random(seed).choices(range(500), k=words)))


RUBRIC = Rubric.from_dict({"sources": [prose("given")], "topics": [{"id": id, "description": "It."} for id in "abc"]})


def result(id, text="Warm water stresses the coral.", strength=0.5, **topics):
    sentences = (Sentence(0, len(text), None, {"a": strength}),)
    return Result(id, text, topics, sentences, (), OrganizationResult(), None, (), (), {})


def alike(*texts):
    found = survey([result("e", text) for text in texts], RUBRIC)
    return [[essay.number for essay in group.essays] for group in found.alike]


def test_lightly_changed_copies_are_grouped():
    assert alike(prose(1), prose(2), prose(1).upper(), f"{prose(1, 110)} in my own words") == [[1, 3, 4]]


@pytest.mark.parametrize("length", [30, 40, 60, 100, 500])
@pytest.mark.parametrize("seed", range(5))
def test_a_copy_with_ten_words_swapped_throughout_is_grouped(length, seed):
    words = prose(seed, length).split()
    words[1 :: length // 10] = ["other"] * 10
    honest = [prose(f"honest {n}", length) for n in range(20)]
    assert alike(prose(seed, length), *honest, " ".join(words)) == [[1, 22]]


def test_a_copy_with_its_paragraphs_moved_is_grouped():
    assert alike(f"{prose(1)} {prose(2)} {prose(3)}", f"{prose(3)} {prose(2)} {prose(1)}") == [[1, 2]]


def test_a_pair_is_compared_once_and_again_when_an_essay_changes(monkeypatch):
    compared, overlap = [], likeness._overlap
    monkeypatch.setattr(likeness, "_overlap", lambda *pair: compared.append(pair) or overlap(*pair))
    first, copy = prose("once"), prose("once").upper()
    assert alike(first, copy) == [[1, 2]]
    assert alike(prose("late"), first, copy) == [[2, 3]]
    assert len(compared) == 1
    assert not alike(first, f"{prose('once', 60)} {prose('revised', 60)}")
    assert len(compared) == 2


def test_essays_on_one_prompt_are_not_alike(scored_essays):
    assert not alike(*(essay.text for essay in scored_essays))


def test_given_text_quotations_and_short_answers_are_not_likeness():
    for shared in (prose("given"), f"“{prose('quoted')}”"):
        assert not alike(f"{shared} {prose(1, 35)}", f"{shared} {prose(2, 35)}")
    assert not alike(prose(1, 20), prose(1, 20))


def test_essays_past_the_limit_are_counted(monkeypatch):
    monkeypatch.setattr(likeness, "MOST_ESSAYS", 2)
    assert survey([result("e", prose(1))] * 5, RUBRIC).uncompared == 3


def test_review_is_by_priority_and_says_why():
    results = [replace(result(str(n), a=TopicResult(1, confidence=0.4)), priority=n / 20) for n in range(9)]
    review = survey([*results, replace(result("x"), flags=FLAG, priority=0.5)], RUBRIC).review
    assert [each.essay.name for each in review] == ["x", "8", "7", "6", "5"]
    assert review[0].reasons == ("This repeats.",)
    assert "a (40%)" in review[1].reasons[0]


def test_the_example_is_the_strongest_from_an_unflagged_essay():
    full, half = (TopicResult(score, evidence=(Span(0, 30),)) for score in (2, 1))
    results = [result(str(strength), strength=strength, a=full, b=half) for strength in (0.6, 0.8, 0.9)]
    examples = survey([*results[:2], replace(results[2], flags=FLAG)], RUBRIC).examples
    assert {id: example.essay.name for id, example in examples.items()} == {"a": "0.8"}


def test_a_misconception_counts_once_for_each_essay():
    twice = TopicResult(0, misconceptions=(LabelledSpan(0, 4, "Cold."), LabelledSpan(5, 10, "Cold.")))
    (held,) = survey([result("e", a=twice)] * 4, RUBRIC).misconceptions
    assert (held.belief, held.essays, len(held.quotations)) == ("Cold.", 4, 3)


def test_topics_move_together_only_on_enough_essays():
    results = [result("e", a=TopicResult(n % 3), b=TopicResult(n % 3), c=TopicResult(0.1)) for n in range(30)]
    assert [(pair.first, pair.second) for pair in survey(results, RUBRIC).entangled] == [("a", "b")]
    assert not survey(results[1:], RUBRIC).entangled


def test_moves_are_quoted_and_only_content_can_be_entangled():
    kinds = {"a": {"aspects": "thesis"}, "b": {"aspects": "tone"}, "c": {"kind": "content"}}
    rubric = Rubric.from_dict({"topics": [{"id": id, "description": "It.", **own} for id, own in kinds.items()]})
    scores = [TopicResult(score=n % 3, evidence=(Span(0, 30),)) for n in range(30)]
    found = survey([result("e", **dict.fromkeys(kinds, score)) for score in scores], rubric)
    assert (list(found.examples), found.entangled) == (["a", "c"], ())
    nearly = dict.fromkeys(kinds, replace(scores[2], score=1.5))
    assert list(survey([result("e", **nearly)], rubric).examples) == ["c"]


def test_an_essay_that_is_first_for_its_provisional_scores_says_so():
    unsure = replace(result("e", a=TopicResult(score=1, provisional=True)), priority=0.3)
    assert survey([unsure], RUBRIC).review[0].reasons == ("Its provisional scores are among the least certain.",)
