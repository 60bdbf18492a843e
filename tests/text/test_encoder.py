import os
import shutil
import sqlite3
import subprocess
import sys

import numpy as np
import pytest

import rubricate
from rubricate.encoders import cache, encoder
from rubricate.encoders.encoder import open_encoder

SENTENCES = ["Warm water bleaches coral.", "Hot seas turn reefs white.", "The bus was late again."]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "copy/onnx").mkdir(parents=True)
    for name in (encoder.NETWORK_FILES[0], encoder.TOKENIZER_FILE):
        shutil.copy(encoder.fetch_default() / name, tmp_path / "copy" / name)
    return tmp_path / "copy"


def test_like_meanings_lie_close():
    coral, reef, bus = open_encoder().encode(SENTENCES)
    assert coral @ reef > 0.4 > 0.2 > coral @ bus
    cheap, inexpensive, volcano = open_encoder().embed_words(["cheap", "inexpensive", "volcano"])
    assert cheap @ inexpensive > 0.6 > 0.2 > cheap @ volcano


def test_the_end_of_a_very_long_text_counts():
    start = "and so on " * 200
    one, other = open_encoder().encode([start + "coral reefs bleach " * 30, start + "trains run late " * 30])
    assert one @ other < 0.99


def test_the_cache_spares_the_work_and_holds_no_text(tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICATE_CACHE", str(tmp_path))
    work = []
    cold = open_encoder().encode(SENTENCES, lambda *step: work.append(step))
    warm = open_encoder().encode(SENTENCES, lambda *step: work.append(step))
    assert work == [("Reading sentences", 3, 3)]
    assert np.array_equal(cold, warm)
    assert b"coral" not in (tmp_path / "vectors.sqlite").read_bytes()


def test_the_cache_drops_its_oldest(tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICATE_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_VECTORS", 2)
    open_encoder().encode(SENTENCES)
    assert sqlite3.connect(tmp_path / "vectors.sqlite").execute("SELECT count(*) FROM dated").fetchone() == (2,)


@pytest.mark.parametrize("damage", ["zeroblob(length(vector))", "substr(vector, 1, 7)", "NULL", "'text'", "3"])
def test_a_damaged_vector_is_a_miss(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("RUBRICATE_CACHE", str(tmp_path))
    right, work = open_encoder().encode(SENTENCES), []
    with sqlite3.connect(tmp_path / "vectors.sqlite") as database:
        database.execute(f"UPDATE dated SET vector = {damage} WHERE rowid = 2")
    for _ in range(2):
        assert np.array_equal(open_encoder().encode(SENTENCES, lambda *step: work.append(step)), right)
    assert work == [("Reading sentences", 1, 1)]


def test_a_damaged_table_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda _: tmp_path)
    cache.kept_array("table", lambda: np.ones(100))
    assert cache.kept_array("table", lambda: np.zeros(100)).all()
    data = bytearray((tmp_path / "table.npy").read_bytes())
    data[500] ^= 1
    (tmp_path / "table.npy").write_bytes(data)
    assert not cache.kept_array("table", lambda: np.zeros(100)).any()


def test_vectors_expire_and_can_be_cleared(tmp_path, monkeypatch, run):
    monkeypatch.setenv("RUBRICATE_CACHE", str(tmp_path))
    open_encoder().encode(SENTENCES)
    with sqlite3.connect(tmp_path / "vectors.sqlite") as database:
        database.execute("UPDATE dated SET stored = stored - 31 * 86400 WHERE rowid < 3")
    cache.VectorCache("").expire()
    assert database.execute("SELECT count(*) FROM dated").fetchone() == (1,)
    assert run("cache", "clear").exit_code == 0
    assert not list(tmp_path.iterdir())


def test_off_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("RUBRICATE_CACHE", "off")
    open_encoder().encode(SENTENCES)
    assert not list(tmp_path.iterdir())


def test_a_damaged_cache_costs_only_a_warning(tmp_path, monkeypatch):
    right = open_encoder().encode(SENTENCES)
    monkeypatch.setenv("RUBRICATE_CACHE", str(tmp_path))
    (tmp_path / "vectors.sqlite").write_text("not a database" * 100)
    with pytest.warns(rubricate.RubricateWarning, match="without the cache"):
        assert np.array_equal(open_encoder().encode(SENTENCES), right)


def test_a_model_from_a_folder_opens_where_that_folder_is_missing(folder, heat_rubric, tmp_path):
    model = rubricate.train([], heat_rubric, encoder=folder)
    model.save(tmp_path / "model")
    shutil.rmtree(folder)
    assert rubricate.load(tmp_path / "model").assess(SENTENCES) == model.assess(SENTENCES)


def test_the_wrong_encoder_is_refused(model_file):
    with pytest.raises(rubricate.InputError, match="a different one"):
        rubricate.load(model_file, encoder="none")


def test_a_folder_without_a_working_encoder(folder, tmp_path):
    with pytest.raises(rubricate.InputError, match="no encoder in"):
        open_encoder(tmp_path)
    (folder / encoder.NETWORK_FILES[0]).write_text("half a download")
    with pytest.raises(rubricate.InputError, match="not a working sentence encoder"):
        open_encoder(folder)


def test_with_no_network_and_no_copy_the_error_gives_ways_out_that_work(tmp_path, folder):
    def demo(*options, **settings):
        offline = os.environ | {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"} | settings
        command = [sys.executable, "-m", "rubricate", "demo", *options]
        return subprocess.run(command, env=offline, cwd=tmp_path, capture_output=True, text=True)

    failed = demo()
    assert failed.returncode == 1
    assert "--encoder FOLDER" in failed.stderr
    assert "--encoder none" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert demo("--encoder", "none").returncode == 0
    assert "RUBRICATE_ENTAILMENT=none" in demo("--encoder", folder).stderr
    assert demo("--encoder", folder, RUBRICATE_ENTAILMENT="none").returncode == 0
