import random
import sys
from dataclasses import replace

import numpy as np
import pytest

import rubricate
from rubricate import runtime
from rubricate.encoders.encoder import NeuralEncoder
from rubricate.errors import ignore
from rubricate.model import skimming
from rubricate.model.stages import run_stages
from rubricate.model.training import read_corpus
from rubricate.runs.local import dispatcher_for
from rubricate.text.document import read_documents

TASKS = {
    "surfaces": "Explains what roofs and pavement do with sunlight.",
    "plants": "Describes how trees and plants affect the temperature.",
    "machines": "Discusses the waste heat of cars and air conditioners.",
}
TOPICS = [{"id": id, "description": text, "kind": "content"} for id, text in TASKS.items()]
RUBRIC = {"prompt": "Explain why cities are hotter than the countryside around them.", "topics": TOPICS}


@pytest.fixture(scope="module")
def reports(scored_essays):
    """Each is four of the example's essays, and has the best of their scores."""
    chance = random.Random(0)
    groups = [chance.sample(scored_essays, 4) for _ in range(130)]
    return [
        rubricate.Essay(
            str(n),
            "\n\n".join(essay.text for essay in group),
            {id: max(essay.scores.get(id, 0) for essay in group) for id in TASKS},
        )
        for n, group in enumerate(groups)
    ]


@pytest.fixture(scope="module")
def skimmer(reports):
    return rubricate.train(reports[:110], rubricate.Rubric.from_dict(RUBRIC), notify=ignore)


def figures(results):
    return [[(own.score, own.expected, own.evidence) for own in result.topics.values()] for result in results]


def test_the_network_reads_a_small_share_of_a_long_essay_and_all_of_a_short_one(skimmer, reports, monkeypatch):
    read, encode = [], NeuralEncoder.encode
    monkeypatch.setattr(NeuralEncoder, "encode", lambda own, texts, *rest: read.extend(texts) or encode(own, texts))
    skimmer.assess(reports[110:])
    assert 0.1 < len(" ".join(read)) / sum(len(essay.text) for essay in reports[110:]) < 0.2
    read.clear()
    skimmer.assess(["Black roofs soak up the sun. Our town is hot in July."])
    assert read == ["Black roofs soak up the sun.", "Our town is hot in July."]


def test_estimates_lie_near_the_networks_vectors(skimmer, new_essays):
    essays = [rubricate.Essay("a", "\n\n".join(essay.text for essay in new_essays[:6]))]
    [skimmed] = run_stages(skimmer.stages, skimmer.read(essays)).documents
    [whole] = read_documents([essays[0].text], "en", skimmer.encoder)
    exact = (skimmed.vectors == whole.vectors).all(axis=1)
    assert 0 < exact.mean() < 0.3
    assert (skimmed.vectors * whole.vectors).sum(axis=1)[~exact].mean() > 0.6


def test_a_result_owes_nothing_to_its_batch_the_cache_or_a_later_retuning(skimmer, reports, tmp_path, monkeypatch):
    essays = reports[110:114]
    together = skimmer.assess(essays)
    skimmer.save(tmp_path / "model")
    monkeypatch.setenv("RUBRICATE_CACHE", "off")
    monkeypatch.setattr(skimming, "LARGE_CLASS", 10**9)
    loaded = rubricate.load(tmp_path / "model")
    assert loaded.skims
    assert [loaded.assess([essay])[0] for essay in essays] == together


def test_what_earns_nothing_does_not_change_which_sentences_are_read(skimmer, reports):
    texts = [essay.text for essay in reports[110:]]
    honest = figures(skimmer.assess(texts))
    assert figures(skimmer.assess([f"{text}\n\n{text}" for text in texts])) == honest
    assert figures(skimmer.assess([f"{text}\n\n{' '.join(TASKS.values())}" for text in texts])) == honest


def test_a_sentence_is_as_strong_wherever_its_paragraph_stands(skimmer, reports):
    def inner_strengths(paragraphs):
        [result] = skimmer.assess(["\n\n".join(paragraphs)])
        return [own.strength for own in result.sentences if result.text[own.start : own.end] == middle]

    middle = "Black roofs soak up the sun."
    own = f"Our town is hot in July. {middle} Nobody likes to walk at noon."
    other = "We went to the park on Monday. My cousin brought a kite. The wind was too weak for it."
    assert inner_strengths([own, other]) == inner_strengths([other, own]) != []


def test_an_essay_of_which_nothing_counts_gets_the_minimum(skimmer):
    for result in skimmer.assess([" ".join(TASKS.values()), "?!"]):
        assert [own.score for own in result.topics.values()] == [0, 0, 0]


def test_essays_that_were_encoded_for_an_evaluation_are_skimmed_alike(skimmer, reports):
    whole, bare = read_corpus(reports[110:], skimmer.rubric), skimmer.read(reports[110:])
    for own, other in zip(*(run_stages(skimmer.stages, each).documents for each in (whole, bare)), strict=True):
        np.testing.assert_array_equal(own.vectors, other.vectors)


def test_it_suggests_essays_to_score(skimmer, reports):
    assert len(rubricate.suggest(skimmer, [replace(essay, scores={}) for essay in reports[110:]], 3)) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="Only forked workers can share a network.")
def test_workers_change_no_result(skimmer, reports, monkeypatch):
    monkeypatch.setattr(runtime, "core_limit", 2)
    with dispatcher_for(skimmer, None) as dispatcher:
        assert dispatcher.ahead
        found = [result for part in dispatcher.assess(reports[:60]) for result in part.results()]
    assert figures(found) == figures(skimmer.assess(reports[:60]))


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ({"organization": {}}, {}),
        ({"topics": [{**TOPICS[0], "description": "Dark roofs absorb sunlight."}]}, {}),
        ({"topics": [{**TOPICS[0], "misconceptions": ["Asphalt makes its own heat."]}]}, {}),
        ({"topics": [TOPICS[0], {"id": "spelling", "description": "Spelling is correct."}]}, {}),
        ({}, {"content": "knn-mil"}),
        ({}, {"fast": True}),
    ],
)
def test_whatever_needs_every_sentence_gets_it(reports, change, options, monkeypatch):
    monkeypatch.setattr(skimming, "LARGE_CLASS", 1000)
    essays = [replace(essay, scores={}) for essay in reports[:4]]
    assert rubricate.train(essays, rubricate.Rubric.from_dict(RUBRIC), notify=ignore).skims
    assert not rubricate.train(essays, rubricate.Rubric.from_dict(RUBRIC | change), notify=ignore, **options).skims


def test_a_small_class_and_short_essays_are_read_whole(reports, scored_essays, monkeypatch):
    monkeypatch.setattr(skimming, "LARGE_CLASS", 5000)
    short = [replace(essay, scores={}) for essay in scored_essays]
    assert sum(len(essay.text.split()) for essay in short) > skimming.LARGE_CLASS
    for essays in ([], reports[:4], short):
        assert not rubricate.train(essays, rubricate.Rubric.from_dict(RUBRIC), notify=ignore).skims
