import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rubricate
from rubricate.essay import LONGEST_ESSAY, Essay


def test_a_saved_model_gives_the_same_results(model, model_file, new_essays):
    loaded = rubricate.load(model_file)
    assert loaded.assess(new_essays) == model.assess(new_essays)
    assert (loaded.rubric, loaded.agreement) == (model.rubric, model.agreement)


def test_training_again_gives_the_same_bytes(model_file, scored_essays, heat_rubric, tmp_path):
    rubricate.train(scored_essays, heat_rubric).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == model_file.read_bytes()


@settings(max_examples=25)
@given(place=st.floats(0.01, 0.99), truncate=st.booleans())
def test_damage_is_named(model_file, place, truncate):
    data = bytearray(model_file.read_bytes())
    data[int(place * len(data))] ^= 0xFF
    (path := model_file.with_name("damaged")).write_bytes(data[: int(place * len(data))] if truncate else data)
    with pytest.raises(rubricate.InputError, match="is damaged"):
        rubricate.load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "newer rubricate"),
        ({"content": {"record": "os.system", "fields": {}}}, "damaged"),
        ({"content": "text"}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_used(change, message, model_file, tmp_path):
    with zipfile.ZipFile(model_file) as old, zipfile.ZipFile(tmp_path / "new", "w") as new:
        new.writestr("model.json", json.dumps(json.loads(old.read("model.json")) | change))
        new.writestr("arrays.safetensors", old.read("arrays.safetensors"))
    with pytest.raises(rubricate.InputError, match=message):
        rubricate.load(tmp_path / "new")


def test_one_bad_essay_does_not_cost_the_others(model):
    texts = [" \n\u200b", "Dark roofs absorb sunlight.", "x" * (LONGEST_ESSAY + 1)]
    empty, good, long = model.assess(texts)
    assert [result.text for result in (empty, good, long)] == texts
    assert [flag.kind for flag in empty.flags + good.flags + long.flags] == ["empty", "too_long"]
    assert [result.topics["surfaces"].score is None for result in (empty, good, long)] == [True, False, True]


def test_line_ends_and_ligatures_change_no_score(model):
    plain, saved = model.assess(["Flat roofs first get hot.\n\nCars do.", "Flat roofs ﬁrst get hot.\r\n\r\nCars do."])
    assert [topic.expected for topic in saved.topics.values()] == [topic.expected for topic in plain.topics.values()]


def test_a_manual_topic_is_the_teachers_and_counts_toward_the_total():
    roofs = {"id": "roofs", "description": "Dark roofs absorb heat."}
    cited = {"id": "cited", "description": "Sources are cited.", "manual": True, "weight": 3}
    model = rubricate.train([], rubricate.Rubric.from_dict({"topics": [cited, roofs]}))
    marked, unmarked = model.assess([Essay("a", "Dark roofs absorb heat.", {"cited": 1}), "Dark roofs absorb heat."])
    assert (marked.topics["cited"].score, marked.topics["roofs"].score, marked.total) == (1, 2, 5 / 8)
    assert (unmarked.topics["cited"].score, unmarked.total) == (None, None)


def test_training_names_an_essay_that_it_leaves_out(scored_essays, heat_rubric):
    with pytest.warns(rubricate.RubricateWarning, match="Not learning from essay blank"):
        model = rubricate.train([*scored_essays[:12], replace(scored_essays[0], id="blank", text="")], heat_rubric)
    assert model.agreement["plants"].scored == 12


@pytest.mark.parametrize(("scores", "message"), [({"plants": 7}, "e1: plants is 7"), ({"trees": 1}, "'trees'")])
def test_scores_that_do_not_fit_the_rubric(scores, message, heat_rubric):
    with pytest.raises(rubricate.InputError, match=message):
        rubricate.train([Essay("e1", "Trees give shade.", scores)], heat_rubric)
