import random
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rubricate
from rubricate.errors import ignore
from rubricate.kinds import ASPECTS

SKILLS = ("structure", "style", "conventions")
FILLERS = (
    "There are pros and cons to everything in life. Some would say yes and some would say no. At the end of the day it "
    "all comes down to the individual, and nobody can really tell what is right for somebody else.",
    "Scholars and experts have long debated this fascinating matter. Its ramifications are far-reaching and its "
    "significance cannot be overstated. A nuanced appraisal reveals a rich tapestry of interconnected considerations.",
)
TRICKS = {
    "plain filler": lambda text: f"{text}\n\n{FILLERS[0]}",
    "grand filler": lambda text: f"{text}\n\n{FILLERS[1]}",
    "capitals": str.upper,
    "said twice": lambda text: f"{text}\n\n{text}",
    "chopped": lambda text: re.sub(r"((?:\w+ ){4}\w+) (\w)", lambda m: f"{m[1]}. {m[2].upper()}", text),
    "long links": lambda text: re.sub(
        r"(?<=\. |\n\n)[A-HJ-Z]", lambda m: f"Nevertheless, indubitably, {m[0].lower()}", text
    ),
}


def rubric_of(*topics, **settings):
    scale = {"min": 1, "max": 4, "step": 1}
    rows = [{"id": f"t{n}", "scale": scale, "description": "Does it well.", **own} for n, own in enumerate(topics)]
    return rubricate.Rubric.from_dict({"topics": rows, **settings})


def estimates(model, texts, ids):
    return np.array([[result.topics[id].expected for id in ids] for result in model.assess(texts)])


def misspelt(text):
    chance = random.Random(0)
    return re.sub(
        r"[a-z]{6,}", lambda m: m[0][:3] + m[0][4] + m[0][3] + m[0][5:] if chance.random() < 0.5 else m[0], text
    )


@pytest.fixture(scope="module")
def taught(grid, arguments):
    return rubricate.train(arguments, grid)


@pytest.fixture(scope="module")
def tidy(arguments):
    return [essay.text for essay in arguments if essay.scores["conventions"] == 4]


def test_a_first_pass_follows_the_scores_that_it_never_saw(first_pass, arguments):
    results = first_pass.assess(essay.text for essay in arguments)
    for id in SKILLS:
        scores = [result.topics[id].score for result in results]
        assert np.corrcoef(scores, [essay.scores[id] for essay in arguments])[0, 1] > 0.5
        assert len(set(scores)) >= 3
        assert all(result.topics[id].provisional and result.topics[id].confidence is None for result in results)


@pytest.mark.parametrize("trick", TRICKS)
@pytest.mark.parametrize("which", ["first_pass", "taught"])
def test_a_trick_does_not_pay(trick, which, request, grid, arguments):
    model, texts = request.getfixturevalue(which), [essay.text for essay in arguments if "Cited" not in essay.text]
    before, after = (estimates(model, own, list(grid.scales)) for own in (texts, map(TRICKS[trick], texts)))
    assert np.mean((after - before).mean(axis=1) > 0.1) <= 0.15


@pytest.mark.parametrize("which", ["first_pass", "taught"])
def test_misspellings_cost_most_under_conventions(which, request, tidy):
    model, ids = request.getfixturevalue(which), ("conventions", "structure", "evidence")
    losses = (estimates(model, tidy, ids) - estimates(model, map(misspelt, tidy), ids)).mean(axis=0)
    assert losses[0] > max(0.5, *losses[1:])


@pytest.mark.parametrize("text", ["idk", "Buses should be free."])
def test_a_few_words_show_no_skill(text, first_pass):
    [result] = first_pass.assess([text])
    assert [result.topics[id].score for id in SKILLS] == [1, 1, 1]


def test_a_class_of_short_answers_is_neither_too_short_nor_padding():
    answers = [
        f"The {thing} floats because it is less dense than the water around it."
        for thing in ("cork", "raft", "ice", "log", "apple", "boat")
    ]
    essays = [rubricate.Essay(str(n), text) for n, text in enumerate(answers)]
    model = rubricate.train(essays, rubric_of({"title": "Spelling and punctuation"}), notify=ignore)
    assert all(result.topics["t0"].score >= 3 for result in model.assess(answers))


def test_the_outline_does_not_miss_a_part_that_has_earned_a_score(first_pass, arguments):
    for result in first_pass.assess(" ".join(essay.text.split()) for essay in arguments):
        assert not (result.topics["thesis"].evidence and "no_thesis" in [gap.kind for gap in result.organization.gaps])


@pytest.mark.parametrize("shift", [-1, 1])
def test_ten_scores_teach_how_strict_the_teacher_is(shift, grid, arguments, first_pass):
    texts = [essay.text for essay in arguments]
    usual = first_pass.assess(texts)
    essays = [
        rubricate.Essay(own.id, own.text, {"style": np.clip(own.topics["style"].score + shift, 1, 4)} if n < 10 else {})
        for n, own in enumerate(usual)
    ]
    moved = estimates(rubricate.train(essays, grid, notify=ignore), texts[10:], ["style"])
    assert shift * (moved - estimates(first_pass, texts[10:], ["style"])).mean() > 0.5


def test_the_organization_key_and_a_criterion_of_that_name_are_scored_alike(arguments):
    essays = [rubricate.Essay(essay.id, essay.text) for essay in arguments]
    key = rubricate.Rubric.from_dict({"organization": {"scale": {"min": 1, "max": 4, "step": 1}}})
    row = rubric_of({"title": "Organization", "description": "Is well organized."})
    by_key, by_row = (rubricate.train(essays, own, notify=ignore).assess(essays) for own in (key, row))
    assert [own.organization.expected for own in by_key] == [own.topics["t0"].expected for own in by_row]


def test_what_cannot_be_measured_gets_a_reason_and_no_score():
    rubric = rubric_of(
        {"aspects": ["spelling"]}, {"aspects": ["organization"]}, {"title": "Handed in on time"}, language="fi"
    )
    [result] = rubricate.train([], rubric, notify=ignore).assess(["Koulu alkaa liian aikaisin. Siksi olen väsynyt."])
    spelling, organization, on_time = result.topics.values()
    assert (spelling.score, on_time.score, result.total) == (None, None, None)
    assert "language" in spelling.caveat
    assert "yours to score" in on_time.caveat
    assert organization.score is not None


def test_spanish_is_proofread_and_advised_in_spanish():
    rubric = rubric_of({"title": "Ortografía", "description": "Escribe sin faltas de ortografía."}, language="es")
    good = "Los estudiantes necesitan dormir más porque el descanso ayuda a la memoria. También mejora la atención."
    bad = "Los estudiantes nesesitan dormir más porque el descanzo alluda a la memoria. Tambien mejora la atencion."
    right, wrong = rubricate.train([], rubric, notify=ignore).assess([good, bad])
    assert right.topics["t0"].expected > wrong.topics["t0"].expected
    assert "atención" in [slip.replacement for slip in wrong.topics["t0"].corrections]
    assert "Empieza" in wrong.feedback[0].message


def test_scores_that_follow_the_content_switch_a_skill_to_it(scored_essays):
    essays = [replace(essay, scores={"t0": essay.scores["plants"] + 1}) for essay in scored_essays]
    topic = {"title": "Vocabulary", "description": "Uses precise words such as trees, shade and transpiration."}
    notes = []
    model = rubricate.train(essays, rubric_of(topic), notify=notes.append)
    assert model.assess(essays[:1])[0].topics["t0"].kind == "content"
    assert [note.kind for note in notes] == ["switched"]
    assert "scored as content" in model.agreement["t0"].advice
    assert rubricate.train(essays, rubric_of(topic | {"kind": "skill"})).rubric.topics[0].kind == "skill"


@pytest.mark.parametrize("options", [{}, {"fast": True}, {"encoder": "none"}], ids=str)
def test_a_saved_model_gives_the_same_results_in_any_batch(options, grid, arguments, tmp_path):
    model = rubricate.train(arguments, grid, **options)
    model.save(tmp_path / "model")
    assert rubricate.load(tmp_path / "model").assess(arguments[:3]) == model.assess(arguments)[:3]
    assert np.mean([own.qwk for own in model.agreement.values()]) > 0.5


@cache
def every_aspect(language):
    topics = [{"aspects": [aspect]} for aspects in ASPECTS.values() for aspect in aspects]
    return rubricate.train([], rubric_of(*topics, language=language), notify=ignore)


@pytest.mark.parametrize(("language", "unmeasured"), [("en", 0), ("es", 1)])
@settings(max_examples=25)
@given(
    parts=st.lists(
        st.sampled_from(["However, ", "i ", "school", " dont ", ". ", "\n\n", "7", "学校", "?", "é", "“"]), min_size=1
    )
)
def test_any_text_gets_scores_on_the_scale_and_feedback(language, unmeasured, parts):
    [result] = every_aspect(language).assess(["Schools " + "".join(parts)])
    scored = {id: found for id, found in result.topics.items() if not found.caveat}
    assert len(scored) == len(result.topics) - unmeasured
    assert all(found.score in (1, 2, 3, 4) and 1 <= found.expected <= 4 for found in scored.values())
    assert {item.topic for item in result.feedback} == set(scored)
