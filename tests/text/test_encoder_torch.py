"""Our graphs against the libraries whose weights they run."""

from functools import partial

import numpy as np
import pytest

from rubricate.claims import entailment
from rubricate.encoders import graph, hub, multilingual, networks
from rubricate.encoders.encoder import EncoderId, open_encoder, reopen_encoder
from rubricate.encoders.recipe import read_recipe

library = pytest.importorskip("sentence_transformers", reason="These tests need sentence-transformers.")

SENTENCES = ["Warm water bleaches coral.", "Hot seas turn reefs white.", "Late again.", "and on to reefs " * 25]


def as_first_released(folder):
    return reopen_encoder(EncoderId(str(folder), None, read_recipe(folder, quantized=False).digest()))


def test_the_multilingual_default_gives_what_sentence_transformers_gives():
    long = "and on to reefs " * 20  # within its 128 tokens, past which the library cuts a text off
    texts = [*SENTENCES[:3], long, "温暖的海水使珊瑚白化。", "الماء الدافئ يبيض المرجان"]
    folder = hub.download(multilingual.NAME, multilingual.REVISION)
    theirs = library.SentenceTransformer(str(folder)).encode(texts, normalize_embeddings=True)
    assert (open_encoder(multilingual.NAME).encode(texts) * theirs).sum(axis=1).min() > 0.995
    assert np.allclose(as_first_released(folder).encode(texts), theirs, atol=1e-6)


@pytest.mark.parametrize(
    ("family", "pooling"),
    [
        *[("bert", "max"), ("roberta", "mean"), ("xlm-roberta", "cls")],
        *[("camembert", "mean"), ("mpnet", "mean"), ("distilbert", "mean")],
    ],
)
def test_each_family_gives_what_sentence_transformers_gives(family, pooling, tmp_path):
    from sentence_transformers.sentence_transformer.modules import Dense, Normalize, Pooling, Transformer
    from transformers import AutoConfig, AutoModel, AutoTokenizer, set_seed

    set_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2, "initializer_range": 0.3}
    AutoModel.from_config(AutoConfig.for_model(family, vocab_size=31_000, **sizes)).save_pretrained(tmp_path / "bare")
    AutoTokenizer.from_pretrained("sentence-transformers/all-mpnet-base-v2").save_pretrained(tmp_path / "bare")
    steps = [Transformer(str(tmp_path / "bare")), Pooling(16, pooling), Dense(16, 8), Normalize()]
    (theirs := library.SentenceTransformer(modules=steps)).save(str(tmp_path / "whole"))
    assert np.allclose(as_first_released(tmp_path / "whole").encode(SENTENCES), theirs.encode(SENTENCES), atol=1e-5)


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

    monkeypatch.setattr(graph, "GraphBuilder", partial(graph.GraphBuilder, quantized=False))
    monkeypatch.setattr(networks, "kept_array", lambda name, make: make())  # the kept graph is the quantized one
    folder = hub.fetch_pinned(entailment.NAME, entailment.REVISION, entailment.WEIGHTS_FILE).parent
    assert np.allclose(entailment.EntailmentModel(folder).judge(pairs), wanted, atol=0.002)
