import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from rubricate import InputError
from rubricate.encoders import encoder, hub
from rubricate.encoders.encoder import EncoderId, open_encoder, reopen_encoder

COMMIT = "0123456789" * 4
TEXT = ["Warm water makes the coral expel its algae, and so the whole reef turns white."]


@pytest.fixture(autouse=True)
def fetched(monkeypatch, tmp_path):
    """A stand-in for the hub, which serves the default's files under any name and notes each request."""
    files = {name: encoder.fetch_default() / name for name in (encoder.NETWORK_FILES[0], encoder.TOKENIZER_FILE)}
    calls = []

    def snapshot(name, revision, patterns):
        calls.append((name, revision))
        (tmp_path / COMMIT / "onnx").mkdir(parents=True, exist_ok=True)
        for file in files.keys() & patterns:
            shutil.copy(files[file], tmp_path / COMMIT / file)
        return tmp_path / COMMIT

    monkeypatch.setattr(hub, "_snapshot", snapshot)
    monkeypatch.chdir(tmp_path)
    return calls


@pytest.fixture
def folder():
    return hub.download("some/encoder", None)


def write(path, settings):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(settings))


def test_a_hub_name_is_pinned_to_its_commit(fetched):
    assert open_encoder("some/encoder@v2").id == EncoderId("some/encoder", COMMIT, encoder.DEFAULT_DIGEST)
    assert fetched == [("some/encoder", "v2"), ("some/encoder", COMMIT)]


@pytest.mark.parametrize("source", ["./a", "../a", "/a/b", "~/a", "a", "a/b/", "a/b/c", r"C:\a", "here/a", Path("a/b")])
def test_a_mistyped_folder_is_not_sent_to_the_hub(source, fetched):
    Path("here").mkdir()
    with pytest.raises(InputError, match="no encoder in"):
        open_encoder(source)
    assert not fetched


def test_a_model_file_downloads_only_what_the_user_names(fetched):
    wanted = EncoderId("some/encoder", COMMIT, "digest")
    with pytest.raises(InputError, match=f"--encoder some/encoder@{COMMIT}"):
        reopen_encoder(wanted)
    with pytest.raises(InputError, match="--encoder FOLDER"):
        reopen_encoder(EncoderId("some/encoder", None, "digest"))
    assert not fetched
    with pytest.raises(InputError, match="a different one"):
        reopen_encoder(wanted, "some/encoder")
    assert fetched[0] == ("some/encoder", COMMIT)


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("1_Pooling/config.json", {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}),
        ("1_Pooling/config.json", {"pooling_mode": "cls"}),
        ("sentence_bert_config.json", {"max_seq_length": 8}),
    ],
)
def test_pooling_and_length_are_honoured(folder, file, settings):
    write(folder / file, settings)
    other, default = open_encoder(folder), open_encoder()
    assert other.id.digest != default.id.digest
    assert 0.2 < other.encode(TEXT)[0] @ default.encode(TEXT)[0] < 0.98


def test_words_are_embedded_on_demand(folder):
    write(folder / "sentence_bert_config.json", {"max_seq_length": 128})
    other, words = open_encoder(folder), ["cheap", "zooxanthellae", ""]
    other.prepare(lambda *step: pytest.fail("There is nothing to prepare."))
    together = other.embed_words(words)
    assert (together * open_encoder().embed_words(words)).sum(axis=1).min() > 0.98
    assert np.array_equal(other.embed_words(words[1:2])[0], together[1])
    assert other.embed_words([]).shape == (0, 384)


def test_pickles_are_refused_and_so_are_networks_that_cannot_be_run(folder):
    (folder / encoder.NETWORK_FILES[0]).rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="never loaded"):
        open_encoder(folder)
    save_file({"shared.weight": np.zeros((2, 2))}, folder / "model.safetensors")
    write(folder / "config.json", {"model_type": "t5"})
    with pytest.raises(InputError, match=r"'t5', which rubricate cannot run .* runs bert, "):
        open_encoder(folder)


def test_an_encoder_with_code_of_its_own_is_refused(folder):
    write(folder / "modules.json", [{"type": "custom.Transformer", "path": ""}])
    with pytest.raises(InputError, match="never run"):
        open_encoder(folder)


def test_damaged_settings(folder):
    (folder / "modules.json").write_text("{")
    with pytest.raises(InputError, match="not a working sentence encoder"):
        open_encoder(folder)
