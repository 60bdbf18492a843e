"""The essays here are model-written."""

import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rubricate
from rubricate.encoders.encoder import NoEncoder
from rubricate.errors import ignore
from rubricate.essay import Essay
from rubricate.kinds import ASPECTS, MOVE
from rubricate.moves.model import MoveScorer
from rubricate.scoring import TrainingSet
from rubricate.text.document import read_documents

HOOK = "Have you ever finished practice and found every quiet room in town already locked?"
THESIS = "I believe our library should stay open until ten because students need somewhere calm and safe to work."
REASON = "First, many students have no quiet place to work at home, and the library should offer one."
EVIDENCE = "According to a county survey, 41% of pupils share a bedroom with younger children (Ortiz, 2021)."
REASONING = "This shows that homework suffers for lack of a desk, so a later closing time would raise grades."
VIEW = "Some people may argue that evening hours would cost the town too much in wages and heating."
ANSWER = "However, retired volunteers have offered to run the front desk, and the boiler runs all night anyway."
CONCLUSION = "In conclusion, our library should stay open until ten, giving students somewhere calm and safe to work."
BODY = f"{REASON} {EVIDENCE} {REASONING}"
ESSAY = f"{HOOK} {THESIS}\n\n{BODY}\n\n{VIEW} {ANSWER}\n\n{CONCLUSION}"
PLAIN = ESSAY.replace(f"{VIEW} {ANSWER}\n\n", "")
PARTS = dict(
    zip(ASPECTS[MOVE], [HOOK, THESIS, REASON, EVIDENCE, REASONING, VIEW, ANSWER, CONCLUSION, EVIDENCE], strict=True)
)
YES_OR_NO, GRID = {"min": 0, "max": 1, "step": 1}, {"min": 1, "max": 4, "step": 1}


def rubric_of(*asked, scale=GRID, language="en"):
    topics = [{"id": own, "description": own, "kind": MOVE, "aspects": own.split(), "scale": scale} for own in asked]
    return rubricate.Rubric(topics=topics, language=language)


def fit(rubric, texts=(), scores=()):
    documents = read_documents(texts, rubric.language, NoEncoder())
    table = np.array(scores, dtype=float).reshape(len(texts), len(rubric.topics))
    folds = np.arange(len(texts)) % 5
    return MoveScorer.fit(
        TrainingSet(rubric, NoEncoder(), [], documents, topics=rubric.topics, scores=table, folds=folds)
    )


def predict(fitted, text, language="en"):
    return fitted.scorer.predict(read_documents([text], language, NoEncoder()), NoEncoder())[0]


def shown(fitted, text, language="en"):
    [document] = read_documents([text], language, NoEncoder())
    return [[document.sentences[n] for n in np.flatnonzero(own)] for own in predict(fitted, text, language).evidence.T]


@pytest.fixture(scope="module")
def grid():
    return fit(rubric_of(*PARTS))


@pytest.mark.parametrize("move", PARTS)
def test_each_move_is_found_in_its_sentence(move):
    assert shown(fit(rubric_of(move, scale=YES_OR_NO)), ESSAY) == [[PARTS[move]]]


@pytest.mark.parametrize("move", ["hook", "counterclaim", "rebuttal", "citations"])
def test_a_move_that_is_absent_gets_the_minimum_and_no_evidence(move):
    text = ESSAY.replace(PARTS[move], "").replace(ANSWER, "")
    found = predict(fit(rubric_of(move)), text)
    assert (found.score[0], found.evidence.any()) == (1, False)


@pytest.mark.parametrize("asked", ["counterclaim", "counterclaim rebuttal"])
def test_a_counterclaim_is_better_for_being_answered(asked):
    fitted = fit(rubric_of(asked))
    assert [predict(fitted, text).score[0] for text in (PLAIN, ESSAY.replace(ANSWER, ""), ESSAY)] == [1, 2, 3]
    assert shown(fitted, ESSAY) == [[VIEW, ANSWER]]


def test_a_thesis_loses_points_for_coming_late():
    fitted = fit(rubric_of("thesis"))
    early, late = (predict(fitted, "\n\n".join(parts)) for parts in ([THESIS, BODY, VIEW], [BODY, THESIS, VIEW]))
    assert late.reasons[0]["position"] < early.reasons[0]["position"] == 0


def test_a_list_of_references_strengthens_citations_but_is_not_one():
    model = rubricate.train([], rubric_of("citations"), encoder="none", notify=ignore)
    listed = "\n\nWorks Cited\n\nOrtiz, Maria. Where Pupils Study. County Press, 2021."
    cited, both, only = model.assess([ESSAY, ESSAY + listed, ESSAY.replace(EVIDENCE, "") + listed])
    assert both.topics["citations"].expected > cited.topics["citations"].expected
    assert only.topics["citations"].score == 1


def test_an_opening_that_names_a_chart_is_a_thesis_and_figures_are_evidence():
    opening = "The table below shows how many passengers used three city stations between 1990 and 2010."
    figures = "Harbour Street carried 4,000 passengers a day in 1990, and 9,500 twenty years later."
    text = f"{opening}\n\nTraffic grew everywhere. {figures}\n\nOverall, all three city stations became busier."
    assert shown(fit(rubric_of("thesis", "evidence")), text) == [[opening], [figures]]


def test_a_bare_cue_makes_no_move():
    text = PLAIN.replace(CONCLUSION, "Some people disagree. However, they are wrong.\n\nIn conclusion, yes.")
    assert predict(fit(rubric_of("counterclaim", "rebuttal", "conclusion")), text).score.tolist() == [1, 1, 1]


@pytest.mark.parametrize("link", ["However", "For example", "Admittedly", "As a result", "On the other hand"])
def test_link_words_on_every_sentence_raise_no_score(grid, link):
    linked = re.sub(r"(?m)(^|(?<=[.?] ))(?=[A-Z])", f"{link}, ", PLAIN)
    assert (predict(grid, linked).score <= predict(grid, PLAIN).score).all()


def test_chopped_sentences_raise_no_score(grid):
    chopped = re.sub(r"((?:\w+ ){6}\w+) (\w)", lambda m: f"{m[1]}. {m[2].upper()}", ESSAY)
    assert (predict(grid, chopped).score <= predict(grid, ESSAY).score).all()


def test_spanish_has_cues_of_its_own():
    view = "Algunos dicen que abrir de noche costaría demasiado dinero al ayuntamiento."
    answer = "Sin embargo, varios vecinos jubilados quieren atender el mostrador gratis."
    text = f"Creo que la biblioteca debería abrir de noche.\n\n{view} {answer}\n\nEn conclusión, conviene abrirla."
    fitted = fit(rubric_of("counterclaim", "rebuttal", scale=YES_OR_NO, language="es"))
    assert shown(fitted, text, "es") == [[view], [answer]]


def test_without_cues_only_what_position_shows_is_taught():
    fitted = fit(rubric_of("thesis reasons", "conclusion", "counterclaim", "evidence", language="de"))
    thesis = "Unsere Bibliothek braucht längere Öffnungszeiten."
    last = "Darum braucht unsere Bibliothek längere Öffnungszeiten."
    text = f"Viele lernen abends. {thesis}\n\nZu Hause ist es laut.\n\nBusse fahren bis zehn.\n\n{last}"
    assert fitted.taught.tolist() == [True, True, False, False]
    assert shown(fitted, text, "de")[:2] == [[thesis], [last]]


@pytest.mark.parametrize("scores", [[2, 2, 2, 3], [4, 4, 4, 3]], ids=["strict", "lenient"])
def test_a_few_scores_teach_strictness(scores):
    fitted = fit(rubric_of("thesis"), [ESSAY, PLAIN] * 4, scores * 2)
    assert predict(fitted, ESSAY).score[0] == scores[0]
    assert fitted.held_out[0, ::2, 0].tolist() == [scores[0]] * 4
    assert set(fitted.held_out[0, 1::2, 0]) <= set(scores)


def test_scores_teach_a_wording_that_no_cue_has():
    chance, nouns = random.Random(0), ["wages", "heating", "lighting", "cleaning", "security", "insurance"]

    def essay(opening):
        sentence = f"{opening} {' and '.join(chance.sample(nouns, 3))} fill the town budget."
        return ESSAY.replace(f"{VIEW} {ANSWER}", sentence)

    openings = ["The mayor grumbles loudly how", "Our budget shows clearly how"]
    rubric = rubric_of("counterclaim", scale=YES_OR_NO)
    fitted = fit(rubric, [essay(opening) for opening in openings * 100], [1, 0] * 100)
    assert predict(fit(rubric), essay(openings[0])).score[0] == 0
    assert [predict(fitted, essay(opening)).score[0] for opening in openings] == [1, 0]
    assert shown(fitted, essay(openings[0]))[0][0].startswith(openings[0])


def test_a_saved_model_gives_the_same_results_in_any_batch(tmp_path):
    essays = [Essay(str(n), text, {"counterclaim": 3 - 2 * (n % 2)}) for n, text in enumerate([ESSAY, PLAIN] * 3)]
    model = rubricate.train(essays, rubric_of("counterclaim", "evidence"), notify=ignore)
    model.save(tmp_path / "model")
    [alone] = rubricate.load(tmp_path / "model").assess([ESSAY])
    assert alone == model.assess([ESSAY, PLAIN])[0]


SCALES = [YES_OR_NO, GRID, {"min": -5, "max": 5}, {"min": 0, "max": 20, "points": [0, 12, 16, 20]}]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([*PARTS.values(), "\n\n", "Conclusion\n", "Dear Mayor,\n", "Well, ", "?"]) | st.text()),
    st.sampled_from(SCALES),
)
def test_any_text_gets_a_score_that_its_evidence_and_reasons_explain(parts, scale):
    rubric = rubric_of(*PARTS, "evidence reasoning", scale=scale)
    fitted = fit(rubric)
    found = predict(fitted, " ".join([*parts, "Done."]))
    assert all(score in rubric.topics[0].scale for score in found.score)
    assert ((found.strength >= 0) & (found.strength <= 1)).all()
    assert (found.evidence.any(axis=0) == (found.score > scale["min"])).all()
    typical = [topic.levels.typical for topic in fitted.scorer.topics]
    assert found.expected - [sum(own.values()) for own in found.reasons] == pytest.approx(typical)


def test_a_strict_teacher_may_give_the_minimum_to_a_move_that_is_there():
    brief = ESSAY.replace(THESIS, "I believe our library should stay open.")
    fitted = fit(rubric_of("thesis"), [ESSAY, brief] * 5, [3, 1] * 5)
    assert predict(fit(rubric_of("thesis")), brief).score[0] > 1
    assert [predict(fitted, text).score[0] for text in (ESSAY, brief)] == [3, 1]


def test_a_class_of_short_essays_needs_less_evidence():
    rubric = rubric_of("evidence")
    alone, in_class = fit(rubric), fit(rubric, [ESSAY] * 30, [np.nan] * 30)
    assert [predict(fitted, ESSAY).score[0] for fitted in (alone, in_class)] == [2, 3]
