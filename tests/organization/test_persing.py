import random
import subprocess
import sys
from collections import namedtuple
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricate.encoders.encoder import open_encoder
from rubricate.errors import InputError
from rubricate.model import archive
from rubricate.organization.persing import FEATURE_GROUPS, METHODS, HeuristicLabeller, Regression, splits
from rubricate.organization.persing.kernels import align, alignment_kernel, string_kernel, triples
from rubricate.organization.persing.neighbours import AlignmentIndex
from rubricate.organization.persing.outline import LabelSequences
from rubricate.organization.persing.subsequences import presence, shared_counts
from rubricate.rubric import Rubric
from rubricate.scale import Scale
from rubricate.scoring import Corpus, TrainingSet
from rubricate.text.document import read_documents

ICLE = Scale(min=1, max=4, step=0.5)
SENTENCES = {
    "Why do we go?": "transition",
    "I think so.": "thesis",
    "Another point matters.": "main_idea",
    "Cats sleep.": "elaboration",
    "For example, cats sleep.": "support",
    "Therefore cats win.": "conclusion",
    "However, dogs bark.": "rebuttal",
    "One solution works.": "solution",
    "We should go.": "suggestion",
    "The uniforms of a school.": "prompt",
}
NONE = open_encoder("none")
LABELLER = HeuristicLabeller.fit(Corpus(Rubric(prompt="Are school uniforms good?", organization={}), NONE, [], []))
Estimate = namedtuple("Estimate", ["score", "expected"])
every_method = pytest.mark.parametrize("name", METHODS)


def read(texts):
    documents = read_documents(texts, "en", NONE)
    return [replace(own, structure=found) for own, found in zip(documents, LABELLER.label(documents), strict=True)]


def estimate(scorer, documents):
    return [Estimate(own.score[0], own.expected[0]) for own in scorer.predict(documents, NONE)]


def essays(count):
    draw = random.Random(count)
    return [
        "\n\n".join(" ".join(draw.choices(list(SENTENCES), k=draw.randint(1, 6))) for _ in range(draw.randint(1, 6)))
        for _ in range(count)
    ]


def training_on(documents, scores, scale=ICLE, folds=None):
    rubric = Rubric(organization={"scale": scale})
    return TrainingSet(
        *(rubric, NONE, [], documents),
        topics=rubric.criteria,
        scores=np.array(scores, dtype=float)[:, None],
        folds=np.array(folds),
        measured=folds is not None,
    )


@pytest.fixture(scope="module")
def training():
    texts = essays(45)
    return training_on(read(texts), [1 + text.count("\n\n") / 2 for text in texts], folds=np.arange(45) % 3)


@pytest.fixture(scope="module")
def unusual():
    return read(["Hi", "?", " ".join(list(SENTENCES) * 100), "\n\n".join(list(SENTENCES) * 20), *essays(4)])


@pytest.mark.parametrize(("sentence", "label"), SENTENCES.items())
def test_cues_label_a_sentence(sentence, label):
    structure = read([f"Cats sleep. {sentence} Cats sleep."])[0].structure
    assert structure.sentences == ("thesis", label, "conclusion")


def test_position_and_sentences_label_a_paragraph():
    opening = "I think so. Cats sleep. I think so, I agree."
    body, rebuttal = "For example, cats sleep. They purr.", "However, dogs bark. But cats purr."
    structure = read(["\n\n".join([opening, body, rebuttal, "I think so. Therefore cats win."])])[0].structure
    assert structure.paragraphs == ("introduction", "body", "rebuttal", "conclusion")
    assert structure.frames == (None,) * 4


def test_worked_values():
    assert align(["IBBBC"], ["IBBRC", "CRRRI"]).tolist() == [[3, -5]]
    assert triples("IBBBC") @ triples("IBBRC") == 0.052734375
    assert string_kernel(["IBBBC", "IC"], ["IBBRC"])[:, 0] == pytest.approx([0.4527, 0], abs=5e-5)
    assert alignment_kernel(["IBBBC"], ["IBBRC", "CRRRI", "IBBBC"])[0] == pytest.approx([0.8, 0, 1])


def test_avg_on_the_icle_scores():
    scores = np.repeat(ICLE.levels, [24, 14, 34, 146, 417, 289, 79])
    scorer, *_ = METHODS["avg"](training_on(read(["Hi."] * len(scores)), scores))
    (found,) = estimate(scorer, read(["Hi."]))
    errors = scores - found.expected
    figures = np.mean(scores != found.score), np.mean(abs(errors)), np.mean(errors**2)
    assert figures == pytest.approx((0.584, 0.411, 0.346), abs=5e-4)


@given(st.text("IBCR", max_size=12), st.text("IBCR", max_size=12))
def test_alignment_follows_the_recurrence(this, that):
    row = [-j for j in range(len(that) + 1)]
    for i, a in enumerate(this, 1):
        above, row = row, [-i]
        for j, b in enumerate(that, 1):
            row.append(max(above[j - 1] + (1 if a == b else -1), above[j] - 1, row[-1] - 1))
    assert align([this], [that]).item() == row[-1]


def test_subsequences_have_gaps_and_stay_within_a_paragraph(training):
    def listed(outline):
        sequences = (outline.paragraphs, *outline.sentences)
        return {part for sequence in sequences for n in range(1, 6) for part in combinations(sequence, n)}

    outlines = splits.SharedSplits(training).outlines
    sets = [listed(outline) for outline in outlines]
    assert shared_counts(presence(outlines, FEATURE_GROUPS)).tolist() == [[len(a & b) for b in sets] for a in sets]


def test_neighbours_include_ties_and_a_tied_mode_is_a_mean():
    outlines = [LabelSequences(labels, ()) for labels in ["IBC"] * 9 + ["IBBC"] * 3 + ["R"] * 5]
    scores = np.array([4] * 5 + [2] * 5 + [3, 3.5] + [1] * 5)
    predictions = AlignmentIndex.of("hp", outlines, scores, ICLE).predict(outlines[:1])
    assert predictions[0] == pytest.approx([36.5 / 12, 3.25, 3])


@pytest.mark.parametrize("kind", ["hp", "hs"])
def test_training_predictions_leave_the_essay_out(training, kind):
    work = splits.SharedSplits(training)
    _, predictions = work.neighbours(kind)
    for split, chosen in enumerate(work.splits):
        for essay in range(0, 45, 4):
            others = [n for n in np.flatnonzero(chosen) if n != essay]
            rest = AlignmentIndex.of(kind, [work.outlines[n] for n in others], training.scores[others, 0], ICLE)
            assert predictions[essay, split].tolist() == rest.predict([work.outlines[essay]])[0].tolist()


@every_method
def test_contract(name, training, unusual, tmp_path):
    scorer, *_ = METHODS[name](training)
    estimates = estimate(scorer, unusual)
    assert all(e.score in ICLE and 1 <= e.expected <= 4 for e in estimates)

    alone = [estimate(scorer, [document])[0] for document in unusual]
    assert [e.score for e in alone] == [e.score for e in estimates]
    assert [e.expected for e in alone] == pytest.approx([e.expected for e in estimates])

    archive.write_archive(tmp_path / "model", {"scorer": scorer, "labeller": LABELLER})
    loaded = archive.read_archive(tmp_path / "model")
    assert estimate(loaded["scorer"], unusual) == estimates
    assert loaded["labeller"] == LABELLER


@pytest.mark.parametrize("method", [*METHODS.values(), *(Regression(groups=(group,)) for group in FEATURE_GROUPS)])
def test_held_out_scores_are_those_of_a_model_that_never_saw_the_fold(method, training):
    rest, fold = (
        [training.documents[n] for n in np.flatnonzero(own)] for own in (training.folds != 1, training.folds == 1)
    )
    scorer, without_folds, _ = method(training_on(rest, training.scores[training.folds != 1, 0]))
    assert np.isnan(without_folds).all()
    assert method(training).held_out[0, training.folds == 1, 0].tolist() == [e.score for e in estimate(scorer, fold)]


@every_method
@pytest.mark.parametrize("scale", [ICLE, Scale(min=-50, max=50), Scale.through([0, 1, 10])])
@pytest.mark.parametrize("texts", [["Hi.", "Hi."], ["Hi.", " ".join(list(SENTENCES) * 30)]], ids=["short", "long"])
def test_two_essays_on_any_scale(name, scale, texts):
    tiny = training_on(read(texts), [scale.min, scale.max], scale, [0, 1])
    scorer, held_out, _ = METHODS[name](tiny)
    assert np.isnan(held_out).all()
    assert all(e.score in scale for e in estimate(scorer, tiny.documents))


def test_regression_learns_and_is_the_same_on_a_wider_scale(training):
    scorer, held_out, _ = METHODS["rlsa"](training)
    assert np.mean((held_out[0] - training.scores) ** 2) < training.scores.var() / 2
    wider, *_ = METHODS["rlsa"](
        training_on(training.documents, training.scores[:, 0] * 20 - 20, Scale(max=60, step=10))
    )
    narrow, wide = ([e.expected for e in estimate(s, training.documents)] for s in (scorer, wider))
    assert np.array(wide) / 20 + 1 == pytest.approx(narrow, abs=0.01)


def test_scores_closer_than_epsilon_give_a_constant():
    close = training_on(read(essays(2)), [50, 50.1], Scale(max=100))
    scorer, *_ = METHODS["rlsa"](close)
    assert [e.score for e in estimate(scorer, close.documents)] == [50.05, 50.05]


@pytest.mark.parametrize("groups", [(), ("words",), ("sentences", "sentences")])
def test_a_wrong_choice_of_groups_lists_the_valid_ones(groups):
    with pytest.raises(ValueError, match="neighbours, paragraphs, sentences"):
        Regression(groups=groups)


@pytest.mark.parametrize("name", ["hp", "hs", "rs", "rlsa"])
def test_too_many_essays_are_refused(name, training, monkeypatch):
    monkeypatch.setattr(splits, "MOST_ESSAYS", 40)
    with pytest.raises(InputError, match=r"at most 40 essays.*45 essays"):
        METHODS[name](training)


def test_heavy_libraries_are_imported_late():
    code = "import sys, rubricate.organization.persing; sys.exit(bool({'sklearn', 'rapidfuzz'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
