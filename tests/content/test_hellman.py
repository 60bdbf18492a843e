import json
from dataclasses import replace

import numpy as np
import pytest
from ruamel.yaml import YAML
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

import rubricate
from rubricate import Essay, InputError, Rubric, RubricateWarning
from rubricate.content.hellman.examples import gather
from rubricate.content.hellman.ngrams import Ngrams
from rubricate.content.hellman.ordinal import fit_ordinals
from rubricate.content.hellman.search import vote
from rubricate.content.hellman.spaces import Tfidf
from rubricate.content.hellman.sweep import sweep
from rubricate.content.hellman.tuning import tune
from rubricate.content.methods import ContentSettings
from rubricate.encoders.encoder import NoEncoder
from rubricate.model.learning import training_set
from rubricate.model.training import read_corpus
from rubricate.text.document import read_documents

pytestmark = pytest.mark.filterwarnings("ignore::rubricate.RubricateWarning")

RUBRIC = Rubric(
    topics=[
        {"id": "heat", "description": "Warm water.", "references": ["Hot seas.", {"text": "It boils.", "essay": "a"}]},
        {"id": "algae", "description": "Algae leave."},
    ]
)
ESSAYS = [
    Essay("a", "Warm water hurts. Warm water hurts. Warm water hurts.", {"heat": 2, "algae": 0}),
    Essay("b", "Warm seas. ?!", {"heat": 1}),
    Essay("c", "Algae leave.", {"heat": 0, "algae": 2}),
    Essay("d", "Fish swim.", {"heat": 0, "algae": 0}),
]
TFIDF = ContentSettings("knn-mil", "tfidf")


def read(*texts):
    return read_documents(texts, "en", NoEncoder())


@pytest.fixture(scope="module")
def training():
    return training_set(read_corpus(ESSAYS, RUBRIC, "none"), TFIDF.configured())


@pytest.mark.parametrize(
    "wrong",
    [
        {"method": "knn"},
        {"k": 5},
        {"method": "olr", "space": "lsa"},
        {"method": "knn-mil", "k": 0},
        {"method": "knn-mil", "references": "student"},
        {"method": "knn-mil", "background": ["A reading."]},
        {"method": "knn-mil", "space": "lsa", "background": "A reading."},
        {"method": "knn-annotation", "aggregate": "mean"},
    ],
)
def test_wrong_settings_are_refused(wrong):
    with pytest.raises(InputError):
        ContentSettings(**wrong)


@pytest.mark.parametrize("levels", [3, 10_000])
def test_votes_match_the_definition_with_ties_sharing_places(levels):
    random = np.random.default_rng(0)
    similarity = random.integers(-levels, levels, (7, 1003)).astype(np.float32)
    labels, ks = random.random((1003, 2)), np.array([1, 5, 20])
    for k, found in zip(ks, vote(similarity, labels, ks), strict=True):
        for row, phi in zip(similarity, found, strict=True):
            kth = np.sort(row)[-k]
            nearer, tied = labels[row > kth], labels[row == kth]
            assert phi == pytest.approx((nearer.sum(axis=0) + (k - len(nearer)) * tied.mean(axis=0)) / k)


def test_tfidf_is_scikit_learns():
    texts = ["warm warm water", "a warm sea", "algae leave the sea"]
    words = [text.split() for text in texts]
    ours, theirs = Tfidf.fit(words).weigh(words), TfidfVectorizer().fit_transform(texts)
    assert (ours @ ours.T).toarray() == pytest.approx((theirs @ theirs.T).toarray())


def test_repeats_unknown_words_and_missing_scores_cast_no_vote(training):
    swept = sweep(TFIDF, training, read("Warm water hurts. Zzxq."), [1, 2, 50])
    assert list(swept) == [1, 2]
    assert swept[2].strength[:, 0].tolist() == [0.75, 0]
    assert (swept[2].max[0, 0], swept[2].mean[0, 0]) == (1.5, 0.75)
    assert sweep(TFIDF, training, read("Seas."), [1])[1].strength[0] == pytest.approx([0.5, 1 / 3])


def test_a_training_essay_is_not_its_own_neighbour(training):
    _, strength = tune(replace(TFIDF, k=1), training, gather(TFIDF, training))
    assert strength[:3, 0].tolist() == [0.5] * 3


def test_too_large_a_k_is_scaled_down():
    with pytest.warns(RubricateWarning, match="more than half"):
        model = rubricate.train(ESSAYS, RUBRIC, content="knn-mil", space="tfidf", k=400)
    assert [s.strength["heat"] for s in model.assess(["Water hurts. Fish swim."])[0].sentences] == [1, 0]
    assert model.encoder.id.name == "none"


@pytest.mark.parametrize(("kind", "owners"), [("rubric", [-1] * 3), ("student", [0]), ("combined", [-1, -1, 0, -1])])
def test_reference_sets(training, kind, owners):
    assert gather(ContentSettings("knn-manual", "tfidf", references=kind), training).owners.tolist() == owners


def test_methods_say_what_they_lack():
    with pytest.raises(InputError, match="only one topic"):
        rubricate.train([], Rubric(topics=RUBRIC.topics[:1]), content="knn-manual", space="tfidf")
    with pytest.raises(InputError, match="needs a sentence encoder"):
        rubricate.train(ESSAYS, RUBRIC, content="knn-mil", encoder="none")


def test_lsa_knows_the_backgrounds_words():
    background = ["Warm water hurts tropical reefs. Algae leave. Fish swim."]
    model = rubricate.train(ESSAYS, RUBRIC, content="knn-mil", space="lsa", background=background)
    assert model.neighbours("Tropical reefs.", "heat")[0].similarity == pytest.approx(1, abs=1e-3)
    assert model.neighbours("Zzxq.", "heat") == []


def test_the_sweep_gives_the_models_strengths(scored_essays, heat_rubric):
    corpus, documents = read_corpus(scored_essays, heat_rubric, "none"), read("Trees give shade. Roads get hot.")
    method = replace(TFIDF, k=10).configured()
    training = training_set(corpus, method)
    (prediction,) = method(training).scorer.predict(documents, corpus.encoder)
    assert (sweep(TFIDF, training, documents)[10].strength == prediction.strength).all()


def test_ordinal_regression_matches_its_reduction_to_logistic_regression():
    random = np.random.default_rng(0)
    features, scores = (random.random((30, 50)) < 0.4).astype(float), random.integers(0, 3, 30).astype(float)
    (ours,) = fit_ordinals(csr_array(features), scores[:, None])
    rows = np.hstack([np.repeat(features, 2, axis=0), -100 * np.tile(np.eye(2), (30, 1))])
    theirs = LogisticRegression(fit_intercept=False, tol=1e-10, solver="newton-cholesky")
    weights = theirs.fit(rows, (scores[:, None] > [0, 1]).ravel()).coef_[0]
    assert ours.weights == pytest.approx(weights[:50], abs=1e-3)
    assert ours.thresholds == pytest.approx(100 * weights[50:], abs=1e-2)


def test_removing_a_sentence_is_computing_the_features_again():
    whole = Ngrams.of(read("Warm water hurts. Warm seas hurt."))
    rest = Ngrams.of(read("Warm seas hurt.")).within(whole.codes)
    assert not (whole.essays - whole.unique[[0]] - rest.essays).count_nonzero()


def test_commands_train_and_show_neighbours(run, example, model_file):
    train = ("train", example / "scored.csv", "--rubric", example / "rubric.yaml", "-o", "m")
    assert run(*train, "--k", 5).exit_code == 2
    assert "holds the students' sentences" in run(*train, "--content", "knn-mil", "--k", 5).stderr
    shown = run("neighbours", "Trees give shade.", "--model", "m", "--topic", "plants", "--json").stdout.splitlines()
    similarities = [json.loads(line)["similarity"] for line in shown]
    assert len(shown) == 5
    assert similarities == sorted(similarities, reverse=True)
    assert "It scores surfaces" in run("neighbours", "Shade.", "--model", "m", "--topic", "trees").stderr
    assert "knn-mil" in run("neighbours", "Shade.", "--model", model_file, "--topic", "plants").stderr


def test_suggested_references_come_from_top_scored_essays(run, example, scored_essays):
    printed = run("references", example / "scored.csv", "--rubric", example / "rubric.yaml").stdout
    essays, topics = {essay.id: essay for essay in scored_essays}, YAML(typ="safe").load(printed)["topics"]
    assert len(topics) == 5
    for topic in topics:
        assert len({reference["text"] for reference in topic["references"]}) == 3
        for reference in topic["references"]:
            assert reference["text"] in essays[reference["essay"]].text
            assert essays[reference["essay"]].scores[topic["id"]] == 2
