from dataclasses import replace

import rubricate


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
