from dataclasses import replace

import pytest

import rubricate

MATTER = (
    "Ana Ruiz\nPeriod 3\n\n{}\n\nWorks Cited\n\nOke, T. (1987). Dark roofs and pavement absorb sunlight. Routledge."
)
GRID = [
    {"id": "t", "title": "Thesis", "description": "Takes a position."},
    {"id": "c", "title": "Spelling", "description": "Words are spelt correctly."},
    {"id": "m", "title": "On time", "description": "Handed in on time."},
]


def test_it_suggests_each_unscored_essay_once_and_no_scored_or_empty_one(model, scored_essays, new_essays):
    chosen = rubricate.suggest(model, [*scored_essays, rubricate.Essay("blank", ""), *new_essays], 50)
    assert sorted(essay.id for essay in chosen) == [essay.id for essay in new_essays]


def test_an_essay_with_nothing_to_teach_comes_last(heat_rubric, new_essays):
    idle = replace(new_essays[0], id="idle", text="My cousin plays the violin.")
    assert rubricate.suggest(rubricate.train([], heat_rubric), [idle, *new_essays], 13)[-1] is idle


def test_the_command_prints_ids(run, example):
    done = run(
        "suggest", example / "scored.csv", example / "new.csv", "--rubric", example / "rubric.yaml", "--count", 3
    )
    assert done.exit_code == 0
    assert len(set(done.stdout.split()) & {f"essay-{n}" for n in range(61, 73)}) == 3


def test_front_and_back_matter_does_not_sway_the_choice(model, new_essays):
    framed = [replace(essay, text=MATTER.format(essay.text)) for essay in new_essays]
    plain, other = ([essay.id for essay in rubricate.suggest(model, own, 12)] for own in (new_essays, framed))
    assert plain == other


def test_without_content_topics_it_gives_the_essays_that_lack_a_score_to_learn_from(new_essays):
    model = rubricate.train([], rubricate.Rubric.from_dict({"topics": GRID}))
    essays = [replace(new_essays[0], scores={"t": 1, "c": 2}), *new_essays[1:]]
    assert rubricate.suggest(model, essays, 2) == essays[1:3]


def test_references_are_for_content_topics_and_never_front_or_back_matter():
    roofs = {"id": "roofs", "description": "Dark roofs and pavement absorb sunlight."}
    texts = ["Black tar soaks up the sun all day long.", "My cousin plays the violin in town."]
    written = [*map(MATTER.format, texts), MATTER.partition("{}")[2]]
    essays = [
        rubricate.Essay(str(n), text, dict.fromkeys(("roofs", "t", "c"), score))
        for n, (text, score) in enumerate(zip(written, (2, 0, 2), strict=True))
    ]
    with pytest.warns(rubricate.RubricateWarning, match="Not learning from essay 2"):
        found = rubricate.suggest_references(essays, rubricate.Rubric.from_dict({"topics": [*GRID, roofs]}))
    assert {id: [reference.text for reference in own] for id, own in found.items()} == {"roofs": texts[:1]}


def test_a_rubric_with_no_content_topic_has_no_references():
    with pytest.raises(rubricate.InputError, match=r"this rubric has none \(Thesis is a move: thesis;"):
        rubricate.suggest_references([], rubricate.Rubric.from_dict({"topics": GRID}))
