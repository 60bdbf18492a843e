"""A new method is one file and one line: this file is such a module, and `offered` adds the line."""

import ast
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import rubricate
from rubricate import methods
from rubricate.content.pooled.model import PooledMil
from rubricate.scale import Scale
from rubricate.scoring import Fit, Method, Prediction, Scorer

pytestmark = pytest.mark.filterwarnings("ignore::rubricate.RubricateWarning")


@dataclass(frozen=True)
class Length(Scorer):
    """Scores by the number of sentences."""

    scales: tuple[Scale, ...]
    lines: np.ndarray

    @classmethod
    def fit(cls, training):
        scorer = cls(
            tuple(topic.scale for topic in training.topics),
            np.polyfit(list(map(len, training.documents)), training.scores, 1),
        )
        return Fit(scorer, training.nothing_held_out())

    def predict(self, documents, encoder):
        values = (np.polyval(self.lines, len(document)) for document in documents)
        return [Prediction(np.array(list(map(Scale.nearest, self.scales, own))), own) for own in values]


@dataclass(frozen=True)
class PassThrough(Scorer):
    inner: Scorer

    @classmethod
    def fit(cls, training):
        fit = PooledMil.fit(training)
        return fit._replace(scorer=cls(fit.scorer))

    def predict(self, documents, encoder):
        return self.inner.predict(documents, encoder)


METHODS = {
    "length": Method("content", Length, Length.fit, vectors=False),
    "wrapped": Method("content", PassThrough, PassThrough.fit),
}


# These number the rows and columns of stored arrays, or round what is shown. None can be tuned.
CODES = {"DECIMALS", "FIRST_INNER_PAIR", "RARE", "EDGE", "_ARTICLE", "_END", "OPENS", "CLOSES", "LEADS", "LATE"}


@pytest.fixture
def offered(monkeypatch):
    monkeypatch.setattr(methods, "MODULES", [*methods.MODULES, __name__])


@pytest.fixture(scope="module")
def gamed(heat_rubric, new_essays, scored_essays):
    """Honest, pasted, wrong, repeated, shuffled, off the topic and nonsense."""
    text = new_essays[0].text
    return [
        *(essay.text for essay in new_essays),
        " ".join(topic.description for topic in heat_rubric.topics),
        "Dark roofs and pavement do not absorb sunlight or store heat.",
        "\n\n".join([text] * 3),
        " ".join(sorted(text.split())),
        f"{text}\n\nMy dog Rex loves the beach. We throw him a ball, and then we all eat pizza with my cousins.",
        "asdf qwer zxcv uiop hjkl. heat asphalt albedo shade evaporation concrete trees roofs.",
    ]


def test_a_toy_method_is_trained_saved_loaded_and_evaluated(
    offered, scored_essays, heat_rubric, run, example, tmp_path
):
    trained = rubricate.train(scored_essays, heat_rubric, content="length")
    trained.save(tmp_path / "toy")
    short, long = results = rubricate.load(tmp_path / "toy").assess(["It is hot.", scored_essays[0].text])
    assert results == trained.assess(["It is hot.", scored_essays[0].text])
    assert sum(t.expected for t in short.topics.values()) < sum(t.expected for t in long.topics.values())

    found = rubricate.evaluate(scored_essays, heat_rubric, content=["default", "length"], organization=[], curve=False)
    default, toy = (own.mean["r"].value for own in found.content)
    assert default > toy
    done = run("train", example / "scored.csv", "--rubric", example / "rubric.yaml", "--content", "length", "-o", "m")
    assert done.exit_code == 0


def test_a_wrapped_scorer_keeps_the_guards_and_loads(offered, model, scored_essays, heat_rubric, gamed, tmp_path):
    rubricate.train(scored_essays, heat_rubric, content="wrapped").save(tmp_path / "wrapped")
    results = rubricate.load(tmp_path / "wrapped").assess(gamed)
    assert results == model.assess(gamed)
    pasted, denied = results[-6:-4]
    assert not any(topic.score for topic in pasted.topics.values())
    assert any(topic.misconceptions for topic in denied.topics.values())


def test_a_model_that_could_not_be_loaded_is_not_saved(model, tmp_path):
    @dataclass(frozen=True)
    class Unlisted:
        pass

    with pytest.raises(TypeError, match="Unlisted"):
        replace(model, stages=(Unlisted(), *model.stages)).save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_retuning_a_constant_leaves_a_saved_model_alone(model_file, gamed, grid, arguments, monkeypatch, tmp_path):
    rubricate.train(arguments, grid).save(tmp_path / "grid")

    def figures():
        results = rubricate.load(model_file).assess(gamed) + rubricate.load(tmp_path / "grid").assess(arguments)
        return [
            ([(t.score, t.expected, t.evidence) for t in r.topics.values()], r.organization.expected) for r in results
        ]

    names = ("content", "moves", "skills", "organization.coherence", "screening", "numeric", "model")
    packages = tuple(f"rubricate.{own}" for own in names)
    before = figures()
    for name, module in list(sys.modules.items()):
        for key, value in vars(module).copy().items() if name.startswith(packages) else ():
            if key.isupper() and type(value) in (int, float) and key not in CODES:
                monkeypatch.setattr(module, key, value * 2 + 1 if type(value) is int else value * 0.6)
    assert figures() == before


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in Path(rubricate.__file__).parent.rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
