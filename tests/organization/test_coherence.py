import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import rubricate
from rubricate.essay import PARAGRAPH_FUNCTIONS, SENTENCE_FUNCTIONS
from rubricate.methods import methods_for
from rubricate.text.document import read_documents

pytestmark = pytest.mark.filterwarnings("ignore::rubricate.RubricateWarning")

RUBRIC = rubricate.Rubric.from_dict({"organization": {"scale": {"min": 1, "max": 4, "step": 0.5}}})


@pytest.fixture(scope="module")
def essays(scored_essays):
    return [replace(essay, scores={"organization": essay.scores["organization"]}) for essay in scored_essays]


def moved_paragraphs(text):
    return "\n\n".join(text.split("\n\n")[::-1])


def moved_sentences(text):
    blocks = [re.split(r"(?<=[.!?]) ", paragraph) for paragraph in text.split("\n\n")]
    sentences = random.Random(0).sample(flat := [sentence for block in blocks for sentence in block], len(flat))
    return "\n\n".join(" ".join(sentences.pop() for _ in block) for block in blocks)


@pytest.mark.parametrize(("move", "reason"), [(moved_paragraphs, "order"), (moved_sentences, "flow")])
def test_a_shuffled_essay_scores_lower_and_says_why(move, reason, essays):
    model = rubricate.train(essays[:40], RUBRIC)
    texts = [e.text for e in essays[40:] if e.scores["organization"] >= 3 and e.text.count("\n\n") >= 2]
    before, after = ([r.organization for r in model.assess(some)] for some in (texts, map(move, texts)))
    assert np.mean([old.expected - new.expected > 0.125 for old, new in zip(before, after, strict=True)]) >= 0.75
    assert np.mean([any(r.kind == reason and r.points < 0 for r in new.reasons) for new in after]) >= 0.5


def test_it_agrees_with_the_scores_and_counts_in_the_total(model, new_essays):
    assert model.agreement["organization"].qwk > 0.6
    [result] = model.assess(new_essays[:1])
    assert result.total == (sum(topic.score for topic in result.topics.values()) + result.organization.score) / 14


def test_the_reasons_add_up_to_the_score(model, new_essays):
    documents = read_documents([essay.text for essay in new_essays], "en", model.encoder)
    scorer = model.scoring.route("organization").scorer
    for prediction in scorer.predict(documents, model.encoder):
        unclipped = scorer.skills[0].rounding.mean + sum(prediction.reasons[0].values())
        assert prediction.expected[0] == pytest.approx(np.clip(unclipped, 1, 4))


@pytest.mark.parametrize("encoder", [None, "none"])
@pytest.mark.parametrize("texts", [["One.", "Two."], ["...", "a\nb\nc\nd\ne"], ["Same words here. " * 9] * 2])
def test_the_least_there_can_be_to_learn_from(texts, encoder, new_essays):
    essays = [rubricate.Essay(str(n), text, {"organization": n + 1}) for n, text in enumerate(texts)]
    for result in rubricate.train(essays, RUBRIC, encoder=encoder).assess([*texts, new_essays[0]]):
        assert result.organization.score in RUBRIC.scales["organization"]
        assert 1 <= result.organization.expected <= 4


@pytest.mark.parametrize("scores", [{}, {"organization": 3}])
def test_with_nothing_to_learn_from_there_is_structure_and_a_provisional_score(scores, essays, new_essays):
    [result] = rubricate.train([replace(e, scores=scores) for e in essays[:5]], RUBRIC).assess(new_essays[:1])
    assert result.organization.provisional
    assert result.organization.score in RUBRIC.scales["organization"]
    assert {sentence.function for sentence in result.sentences} <= set(SENTENCE_FUNCTIONS)
    assert {"introduction", "body"} <= {p.function for p in result.paragraphs} <= set(PARAGRAPH_FUNCTIONS)


def test_a_language_without_cue_phrases_says_so():
    model = rubricate.train([], rubricate.Rubric.from_dict({"language": "fi", "organization": {}}))
    assert "position and similarity" in model.assess(["Vesi lämpenee. Koralli kuolee."])[0].organization.caveat


@pytest.mark.parametrize("method", methods_for("organization"))
def test_every_method_trains_from_the_command_line_and_loads(method, run, example):
    words = ["--rubric", example / "rubric.yaml", "-o", "model", "--encoder", "none", "--organization", method]
    assert run("train", example / "scored.csv", *words).exit_code == 0
    [result] = rubricate.load(Path("model")).assess(["I think so.\n\nFor example, it is.\n\nIn conclusion, yes."])
    assert result.organization.score in RUBRIC.scales["organization"]
