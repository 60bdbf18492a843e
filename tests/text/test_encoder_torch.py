import json
import shutil

import numpy as np
import pytest

import rubricate
from rubricate.claims import entailment
from rubricate.encoders import hub
from rubricate.encoders.encoder import open_encoder
from rubricate.encoders.graph import GraphBuilder

pytest.importorskip("sentence_transformers", reason="These tests need the torch extra.")

NAME = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = ["Warm water bleaches coral.", "Hot seas turn reefs white.", "Late again.", "", "and so on " * 200 + "fin"]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(hub.download(NAME, None), tmp_path / "copy")


def test_it_agrees_with_the_same_network_in_onnx():
    ours, default = open_encoder(NAME), open_encoder()
    assert (ours.encode(SENTENCES) * default.encode(SENTENCES)).sum(axis=1).min() > 0.95
    words = ["cheap", "photosynthesis", "zooxanthellae"]
    assert (ours.embed_words(words) * default.embed_words(words)).sum(axis=1).min() > 0.9


def test_neither_batch_nor_cache_matters(monkeypatch):
    encoder = open_encoder(NAME)
    together = encoder.encode(SENTENCES)
    monkeypatch.setenv("RUBRICATE_CACHE", "off")
    assert np.allclose(np.concatenate([encoder.encode([own]) for own in SENTENCES]), together, atol=1e-6)


def test_the_end_of_a_very_long_text_counts():
    start = "and so on " * 200
    one, other = open_encoder(NAME).encode([start + "coral reefs bleach " * 30, start + "trains run late " * 30])
    assert one @ other < 0.99


def test_a_model_records_the_commit_and_opens_with_no_request(heat_rubric, tmp_path, monkeypatch):
    model = rubricate.train([], heat_rubric, encoder=f"{NAME}@main")
    assert model.encoder.id.name == NAME
    assert hub.COMMIT.fullmatch(model.encoder.id.revision)
    model.save(tmp_path / "model")
    monkeypatch.delattr(hub, "_snapshot")
    assert rubricate.load(tmp_path / "model").assess(SENTENCES[:3]) == model.assess(SENTENCES[:3])


def test_a_folder_gives_what_sentence_transformers_gives(folder):
    from sentence_transformers import SentenceTransformer

    assert open_encoder(folder).id.digest == open_encoder(NAME).id.digest
    (folder / "1_Pooling/config.json").write_text(json.dumps({"word_embedding_dimension": 384, "pooling_mode": "max"}))
    theirs = SentenceTransformer(str(folder)).encode(SENTENCES[:3], normalize_embeddings=True)
    assert np.allclose(open_encoder(folder).encode(SENTENCES[:3]), theirs, atol=1e-5)


def test_the_entailment_model_gives_what_transformers_gives(monkeypatch):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    source = {"pretrained_model_name_or_path": entailment.NAME, "revision": entailment.REVISION}
    tokenizer, theirs = (
        AutoTokenizer.from_pretrained(**source),
        AutoModelForSequenceClassification.from_pretrained(**source),
    )
    texts = [*SENTENCES[:3], "Warm water does not bleach coral.", "When the sea warms by 2 °C, " * 6 + "reefs die."]
    pairs = [(premise, hypothesis) for premise in texts for hypothesis in texts]
    with torch.inference_mode():
        chances = torch.cat([theirs(**tokenizer(*pair, return_tensors="pt")).logits for pair in pairs]).softmax(1)
    wanted = chances[:, [theirs.config.label2id[name] for name in ("contradiction", "entailment")]].logit().numpy()
    monkeypatch.setenv("RUBRICATE_CACHE", "off")
    assert np.median(abs(entailment.open_entailment().judge(pairs) - wanted)) < 0.25  # log odds run from -8 to 8

    def unquantized(graph, rows, layer):
        weight, bias = graph.weights(layer)
        return graph.op("Add", graph.op("MatMul", rows, weight.T), bias)

    monkeypatch.setattr(GraphBuilder, "linear", unquantized)
    folder = hub.fetch_pinned(entailment.NAME, entailment.REVISION, entailment.WEIGHTS_FILE).parent
    assert np.allclose(entailment.EntailmentModel(folder).judge(pairs), wanted, atol=0.002)
