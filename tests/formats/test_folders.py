import pytest

from rubricate.errors import InputError, RubricateWarning
from rubricate.essay import Essay
from rubricate.formats.essays import count_essays, iter_essays, read_essays
from rubricate.formats.sources import essay_files

BINARY = bytes(range(256))


def test_a_text_file_keeps_its_line_ends(save):
    path = save("ada.v2.TXT", "\ufeffIce melts.\r\n\r\nSeas rise.")
    assert read_essays(str(path)) == [Essay("ada.v2", "Ice melts.\r\n\r\nSeas rise.")]


def test_a_folder_is_read_in_natural_order_without_system_files(save, tmp_path):
    for name in ("e10.txt", "E2.md", "late/e1.txt", ".DS_Store", "~$e2.txt", "Thumbs.db", "__MACOSX/e2.txt"):
        save(name, "")
    assert read_essays(tmp_path) == [Essay("E2", ""), Essay("e10", ""), Essay("late/e1", "")]
    assert [path.name for path in essay_files(tmp_path)] == ["E2.md", "e10.txt", "e1.txt"]
    assert count_essays(tmp_path) == 3


def test_a_bad_file_is_flagged_in_assessing_and_refused_in_training(save, tmp_path):
    paths = [save("a.txt", BINARY), save("b.png", BINARY), save("c.txt", "Ice.")]
    for sources in (tmp_path, paths):
        a, b, c = iter_essays(sources)
        assert (a.flags[0].kind, b.flags[0].kind, c) == ("unreadable", "unsupported", Essay("c", "Ice."))
    with pytest.raises(InputError, match=r"a\.txt is not text"):
        read_essays(tmp_path)


def test_training_names_a_stray_file_and_goes_on(save, tmp_path):
    save("a.txt", "Ice.")
    save("results.csv", "id,text\na,Ice.\n")
    with pytest.warns(RubricateWarning, match=r"Left out: .*results\.csv"):
        assert read_essays(tmp_path) == [Essay("a", "Ice.")]


def test_essays_with_one_id_are_all_kept_and_named(save):
    with pytest.warns(RubricateWarning, match="these ids: 'a'"):
        essays = read_essays([save("a.txt", "Ice."), save("b.csv", "id,text\na,Water.\n")])
    assert essays == [Essay("a", "Ice."), Essay("a", "Water.")]


def test_input_with_nothing_to_read_is_refused(save, tmp_path):
    with pytest.raises(InputError, match="is empty"):
        iter_essays(tmp_path)
    with pytest.raises(InputError, match=r"Cannot read .*absent\.txt"):
        iter_essays([save("a.txt", "Ice."), tmp_path / "absent.txt"])
    with pytest.raises(InputError, match=r"a\.png is a photo, which cannot be read"):
        list(iter_essays(save("a.png", BINARY)))
