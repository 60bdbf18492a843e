"""What every content method promises."""

from dataclasses import replace

import pytest

import rubricate
from rubricate.essay import LabelledSpan

pytestmark = pytest.mark.filterwarnings("ignore::rubricate.RubricateWarning")

METHODS = [
    {"content": "default"},
    {"content": "knn-mil"},
    {"content": "knn-mil", "space": "tfidf", "aggregate": "mean"},
    {"content": "knn-mil", "space": "lsa", "k": 10},
    {"content": "knn-manual"},
    {"content": "knn-annotation", "space": "tfidf"},
    {"content": "olr"},
]


@pytest.fixture(scope="module", params=METHODS, ids=lambda options: "-".join(map(str, options.values())))
def options(request):
    return request.param


@pytest.fixture(scope="module")
def rubric(heat_rubric):
    return heat_rubric.model_copy(update={"organization": None})


@pytest.fixture(scope="module")
def essays(model, scored_essays):
    """The default model's evidence stands in for spans. `action` has neither scores nor spans; `plants` has gaps."""
    return [
        replace(
            essay,
            scores={t: s for t, s in essay.scores.items() if t not in ("organization", "action", n % 5 or "plants")},
            spans=tuple(
                LabelledSpan(span.start, span.end, id)
                for id, topic in result.topics.items()
                for span in topic.evidence
                if id != "action"
            ),
        )
        for n, (essay, result) in enumerate(zip(scored_essays, model.assess(scored_essays), strict=True))
    ]


@pytest.fixture(scope="module")
def trained(options, essays, rubric):
    return rubricate.train(essays, rubric, **options)


@pytest.fixture(scope="module")
def texts(new_essays):
    return [essay.text for essay in new_essays[:8]] + ["Zzxq.", "?!", "Trees give shade. " * 3]


def test_scores_lie_on_the_scale_and_have_evidence(trained, texts, rubric):
    for result in trained.assess(texts):
        for topic in rubric.content_topics:
            found, strengths = result.topics[topic.id], {s.start: s.strength[topic.id] for s in result.sentences}
            assert found.score in topic.scale
            assert topic.scale.min <= found.expected <= topic.scale.max
            assert all(0 <= strength <= 1 for strength in strengths.values())
            assert bool(found.evidence) == (found.score > topic.scale.min)
            assert not found.evidence or max(strengths[s.start] for s in found.evidence) == max(strengths.values())


def test_a_result_does_not_depend_on_its_batch(trained, texts):
    for text, together in zip(texts, trained.assess(texts), strict=True):
        (alone,) = trained.assess([text])
        assert (alone.topics, alone.sentences) == (together.topics, together.sentences)


def test_a_saved_model_gives_the_same_results(trained, texts, tmp_path):
    trained.save(tmp_path / "model")
    assert rubricate.load(tmp_path / "model").assess(texts) == trained.assess(texts)


def test_it_learns_and_says_what_it_could_not_learn(trained):
    assert trained.agreement["surfaces"].qwk > 0.2
    assert trained.provisional == ("action",)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_next_to_no_essays_still_give_scores(options, essays, rubric, texts, count):
    if options["content"] == "knn-annotation" and not count:
        with pytest.raises(rubricate.InputError, match="spans"):
            rubricate.train([], rubric, **options)
    else:
        (result,) = rubricate.train(essays[:count], rubric, **options).assess(texts[:1])
        assert all(result.topics[topic.id].score in topic.scale for topic in rubric.content_topics)
