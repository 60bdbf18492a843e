import pytest

from rubricate.errors import InputError
from rubricate.files import read_text, replacing


def test_an_output_appears_whole_or_not_at_all(save, tmp_path):
    path = save("out.csv", "old")

    def interrupted():
        with replacing(path) as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    with replacing(path) as scratch:
        scratch.write_text("new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(InputError, match="Give a file name"), replacing(tmp_path):
        pass


def test_punctuation_is_not_taken_for_an_encoding(save):
    assert read_text(save("a.txt", "1+1-2 and ~{ab~}")) == "1+1-2 and ~{ab~}"


def test_an_oversized_document_is_refused(save, monkeypatch):
    monkeypatch.setattr("rubricate.files.LONGEST_TEXT", 10)
    with pytest.raises(InputError, match="over 10 characters"):
        read_text(save("a.txt", "Ice.\n" * 3))
