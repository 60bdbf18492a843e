"""The promises of docs/architecture.md. That student text stays text is tested with each output format."""

import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit, logsumexp

import rubricate
from rubricate.encoders import encoder


def test_a_score_above_the_minimum_has_evidence_and_falls_without_it(model, new_essays):
    for result in model.assess(new_essays):
        for id, topic in result.topics.items():
            assert bool(topic.evidence) == (topic.score > 0)
            if topic.evidence:
                shown = {span.start for span in topic.evidence}
                rest = "\n\n".join(s.of(result.text) for s in result.sentences if s.start not in shown)
                assert model.assess([rest])[0].topics[id].expected < topic.expected


def test_the_score_can_be_recomputed_from_the_strengths(model, new_essays):
    scorer = model.scoring.routes[0].scorer
    for result in model.assess(new_essays):
        # Sentences that are read together share their strengths, and count once.
        units = {tuple(sentence.strength.values()): sentence for sentence in result.sentences}.values()
        for (id, topic), link, soft in zip(result.topics.items(), scorer.links, scorer.softness, strict=True):
            pooled = np.array([soft * logsumexp(logit([s.strength[id] for s in units]) / soft)])
            assert link.expected(pooled)[0] == pytest.approx(topic.expected, abs=1e-3)
            assert link.score(pooled)[0] == topic.score


def test_a_result_depends_on_the_essay_and_the_model_alone(model, new_essays, scored_essays, monkeypatch):
    together = model.assess(new_essays)
    assert model.assess(scored_essays + new_essays[::-1])[:-13:-1] == together
    monkeypatch.setenv("RUBRICATE_CACHE", "off")
    monkeypatch.setattr("rubricate.runtime.core_limit", 1)
    assert [model.assess([essay])[0] for essay in new_essays] == together


def test_what_rests_on_no_scores_is_marked_provisional(heat_rubric, model):
    [result] = rubricate.train([], heat_rubric).assess(["Dark roofs absorb sunlight."])
    assert all(topic.provisional for topic in result.topics.values())
    assert result.organization.provisional
    assert not any(topic.provisional for topic in model.assess([result.text])[0].topics.values())


def test_a_model_says_how_far_to_trust_it(scored_essays, heat_rubric):
    chance = np.random.default_rng(0)
    essays = [
        replace(
            e, scores={"plants": e.scores["plants"], "surfaces": chance.integers(3), "machines": n < 2, "action": 1}
        )
        for n, e in enumerate(scored_essays)
    ]
    with pytest.warns(rubricate.RubricateWarning, match="(buildings, action|organization): falling back"):
        model = rubricate.train(essays, heat_rubric)
    assert {topic.id: model.agreement[topic.id].verdict for topic in heat_rubric.topics} == {
        "plants": "Good",
        "surfaces": "Weak",
        "machines": "Too few examples",
        "buildings": "No scores",
        "action": "All scores the same",
    }
    assert model.provisional == ("buildings", "action", "organization")


def test_copies_of_an_essay_do_not_flatter_the_agreement(scored_essays):
    rubric = rubricate.Rubric.from_dict({"topics": [{"id": "luck", "description": "Says something."}]})
    chance = np.random.default_rng(0)
    essays = [replace(essay, scores={"luck": chance.integers(3)}) for essay in scored_essays]
    assert rubricate.train(essays * 3, rubric).agreement["luck"].qwk < 0.3


def test_a_model_file_is_data_and_holds_no_essay(model, model_file, scored_essays):
    with zipfile.ZipFile(model_file) as archive:
        assert archive.namelist() == ["model.json", "arrays.safetensors"]
        manifest, contents = json.loads(archive.read("model.json")), b"".join(map(archive.read, archive.namelist()))
    assert manifest["format_version"] == 2
    assert manifest["encoder"]["fields"]["revision"] == encoder.DEFAULT_REVISION
    wording = model.rubric.model_dump_json()
    sentences = [s.of(r.text) for r in model.assess(scored_essays) for s in r.sentences if s.end - s.start > 15]
    assert [s for s in sentences if s.encode() in contents and s not in wording] == []


def test_nothing_leaves_the_machine(model, tmp_path):
    """Python's sockets are watched. ONNX Runtime has its own, and leaves a device id behind when it uses them."""
    watched = (
        "import os, sys\n"
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and os._exit(9))\n"
        "from rubricate.cli import main\n"
        "main(['demo'])"
    )
    from huggingface_hub.constants import HF_HUB_CACHE

    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache"), "HF_HUB_CACHE": HF_HUB_CACHE}
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name} | home
    assert subprocess.run([sys.executable, "-c", watched], cwd=tmp_path, env=environment).returncode == 0
    assert not list(tmp_path.rglob("*onnxruntime*"))
