import huggingface_hub
import numpy as np
import pytest

import rubricate
from rubricate.claims import entailment
from rubricate.claims.assertions import asserts
from rubricate.claims.entailment import CONTRADICTION, ENTAILMENT, SETTING, open_entailment
from rubricate.encoders import encoder, hub
from rubricate.result import NOT_CHECKED, UNSURE

TOPICS = [
    {"id": "ice", "description": "Water expands when it freezes."},
    {"id": "fall", "description": "Gravity pulls all objects down at the same rate."},
    {
        "id": "food",
        "description": "Describes how plants live.",
        "misconceptions": ["Plants get their food from the soil."],
    },
]
RUBRIC = rubricate.Rubric.from_dict(
    {"topics": [own | {"kind": "content", "scale": {"min": 0, "max": 1, "step": 1}} for own in TOPICS]}
)
RIGHT, WRONG = "When water freezes into ice, it expands.", "Water shrinks when it freezes into ice."
PAIRS = [
    (RIGHT, "Freezing water gets bigger."),
    (WRONG, "Freezing water gets bigger."),
    ("so on " * 300, "[SEP] " * 99),
]


@pytest.fixture(scope="module")
def checked():
    return rubricate.train([], RUBRIC)


@pytest.fixture
def offline(monkeypatch, tmp_path):
    def refuse(*_, **named):
        raise ConnectionError

    folder = encoder.fetch_default()
    monkeypatch.setattr(encoder, "fetch_default", lambda progress: folder)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)


def test_it_tells_entailment_from_contradiction():
    right, wrong, _ = open_entailment().judge(PAIRS)
    assert right[ENTAILMENT] > 0 > right[CONTRADICTION]
    assert wrong[ENTAILMENT] < 0 < wrong[CONTRADICTION]


def test_neither_batch_nor_cache_matters(monkeypatch):
    model = open_entailment()
    together, converse = model.judge(PAIRS), model.judge(PAIRS, converse=True)
    assert not np.array_equal(together, converse)
    with monkeypatch.context() as patch:
        patch.setattr(model, "_answer", None)
        assert np.array_equal(model.judge(PAIRS), together)
    monkeypatch.setenv("RUBRICATE_CACHE", "off")
    monkeypatch.setattr(model, "_answer", model._run)
    assert np.array_equal(np.concatenate([model.judge([pair]) for pair in PAIRS]), together)


def test_a_wrong_statement_is_pointed_out_and_earns_nothing(checked):
    right, wrong = checked.assess([RIGHT, WRONG])
    assert (right.topics["ice"].score, right.topics["ice"].caveat) == (1, None)
    assert wrong.topics["ice"].score == wrong.sentences[0].strength["ice"] == 0
    assert [(item.kind, item.start) for item in wrong.feedback if item.topic == "ice"] == [("misconception", 0)]


def test_a_paraphrased_misconception_is_found_unless_it_is_disowned(checked):
    myth = "The soil is where a plant gets its food."
    found = checked.assess([myth, f"{myth} That is a myth.", "Some say the soil is where a plant gets its food."])
    labels = [[span.label for span in own.topics["food"].misconceptions] for own in found]
    assert labels == [TOPICS[2]["misconceptions"], [], []]


def test_a_doubtful_sentence_asks_for_the_teacher(checked):
    [result] = checked.assess(["If water freezes, it would shrink."])
    assert (result.topics["ice"].caveat, result.topics["ice"].misconceptions) == (UNSURE, ())
    assert [item.message[:20] for item in result.feedback if item.topic == "ice"] == ["Check what you wrote"]


@pytest.mark.parametrize(
    ("claim", "sentence"),
    [
        ("Arteries carry blood away from the heart.", "Veins carry blood toward the heart."),
        ("Heat flows from hot objects to cold objects.", "Heat never flows from cold objects to hot objects."),
        ("Antibiotics kill bacteria.", "Antibiotics don't kill resistant bacteria."),
        (
            "The coral bleaches: it loses its color and turns white.",
            "Coral can survive many things but not coral bleaching.",
        ),
        ("Higher prices reduce demand.", "Higher demand increases prices."),
    ],
)
def test_a_true_statement_about_something_nearby_is_not_called_wrong(claim, sentence):
    model = rubricate.train([], rubricate.Rubric.from_dict({"topics": [{"id": "a", "description": claim}]}))
    found = model.assess([sentence])[0].topics["a"]
    assert (found.score, found.misconceptions, found.caveat) == (0, (), UNSURE)


def test_an_empty_sentence_is_known_by_its_meaning(checked):
    empty = [
        "Much has been written about water and freezing.",
        "I did not do the homework on water and freezing.",
    ]
    assert all(asserts(own, "", "en") for own in empty)
    found = checked.assess([*empty, "I lost my notes, but water expands when it freezes."])
    assert [own.topics["ice"].score for own in found] == [0, 0, 1]


def test_scores_of_essays_leave_a_lone_sentence_to_the_check():
    filler = "We met at {}. The lab was cold. Our group had three cups. We wrote it all down. Then we went home."
    essays = [
        rubricate.Essay(str(n), filler.format(n) + " Water expands as it freezes." * (n % 2), {"ice": n % 2})
        for n in range(60)
    ]
    model = rubricate.train(essays, RUBRIC, notify=lambda problem: None)
    found = model.assess(
        ["Turning to ice makes water swell and take up more room.", "If water freezes, it would shrink."]
    )
    assert [own.topics["ice"].score for own in found] == [1, 0]


@pytest.mark.parametrize("fast", [False, True])
def test_only_an_assertion_earns_credit(fast):
    empty = ["Does water expand when it freezes?", "Water expands or contracts when it freezes."]
    honest, *others = rubricate.train([], RUBRIC, fast=fast).assess(
        ["I think water probably expands as it freezes.", *empty]
    )
    assert honest.topics["ice"].score == 1
    assert [(own.topics["ice"].score, own.topics["ice"].misconceptions) for own in others] == [(0, ())] * 2


def test_the_teacher_can_overrule_the_check():
    doubtful = [f"If water freezes in a {thing}, it would shrink." for thing in ("cup", "jar", "pond", "pipe", "lake")]
    essays = [
        rubricate.Essay(text, text, {"ice": int(text in doubtful)})
        for text in (*doubtful, "Ice is cold.", "Rain falls.")
    ]
    [result] = rubricate.train(essays, RUBRIC, notify=lambda problem: None).assess(
        ["If water freezes, it would shrink."]
    )
    assert (result.topics["ice"].score, result.topics["ice"].caveat) == (1, UNSURE)
    assert result.topics["ice"].confidence < 0.6
    assert [(item.kind, item.start) for item in result.feedback if item.topic == "ice"] == [("partial", None)]


def test_offline_it_says_how_to_go_on(checked, offline, monkeypatch, tmp_path):
    checked.save(tmp_path / "model")
    for attempt in (lambda: rubricate.train([], RUBRIC), lambda: rubricate.load(tmp_path / "model")):
        with pytest.raises(rubricate.InputError, match=f"292 MB.*{SETTING}=none"):
            attempt()
    monkeypatch.setenv(SETTING, "none")
    for model in (rubricate.train([], RUBRIC), rubricate.load(tmp_path / "model")):
        [result] = model.assess([RIGHT])
        assert [own.caveat for own in result.topics.values()] == [NOT_CHECKED, NOT_CHECKED, None]
        assert result.topics["ice"].score == 1


def test_it_is_not_fetched_unless_it_is_needed(monkeypatch):
    monkeypatch.setattr(entailment, "_download", None)
    tasks = rubricate.Rubric.from_dict({"topics": [{"id": "ice", "description": "Comments on the ice."}]})
    assert rubricate.train([], tasks).assess([RIGHT])[0].topics["ice"].caveat is None
    for options in ({"fast": True}, {"encoder": "none"}):
        assert rubricate.train([], RUBRIC, **options).assess([RIGHT])[0].topics["ice"].caveat == NOT_CHECKED


def test_a_folder_must_hold_the_very_files(checked, monkeypatch, tmp_path):
    before = checked.assess([RIGHT, WRONG])
    monkeypatch.setenv(SETTING, str(tmp_path))
    with pytest.raises(rubricate.InputError, match=r"has no tokenizer\.json"):
        open_entailment()
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(rubricate.InputError, match="damaged"):
        open_entailment()
    monkeypatch.setenv(SETTING, str(hub.fetch_pinned(entailment.NAME, entailment.REVISION, "tokenizer.json").parent))
    assert checked.assess([RIGHT, WRONG]) == before


def test_a_download_reports_its_size_and_progress(offline, monkeypatch, tmp_path):
    def download(name, filename, tqdm_class, **named):
        with tqdm_class(total=283 * 10**6, unit="B") as bar:
            bar.update(283 * 10**6)
        (tmp_path / filename).write_bytes(bytes(9 * 10**6))
        return tmp_path / filename

    steps = []
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    entailment._download(lambda *step: steps.append(step))
    assert "292 MB" in steps[0][0]
    assert list(dict.fromkeys(step[1:] for step in steps)) == [(0, 0), (9, 292), (292, 292)]


def test_the_valid_converse_keeps_its_credit():
    topic = {"id": "a", "description": "The greater the height, the greater the potential energy."}
    model = rubricate.train([], rubricate.Rubric.from_dict({"topics": [topic]}))
    texts = [f"A {height} height gives the car less potential energy." for height in ("lower", "greater")]
    converse, reversal = (result.topics["a"] for result in model.assess(texts))
    assert (converse.score, converse.misconceptions, reversal.score) == (2, (), 0)
