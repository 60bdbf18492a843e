import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate.errors import InputError, RubricateWarning
from rubricate.essay import Essay
from rubricate.formats.essays import count_essays, iter_essays, read_essays


@pytest.mark.parametrize(
    "content",
    [
        'id,text,energy\n007,"Heat rises, then cools.",2.5\n',
        "id;text;energy\n007;Heat rises, then cools.;2,5",
        "id\ttext\tenergy\r007\tHeat rises, then cools.\t2.50\r",
        '\ufeffid,text,energy\r\n007,"Heat rises, then cools.","2,5"\r\n',
        " ID ;Text\u00a0;ENERGY;;\n007;Heat rises, then cools.; ２．５ ;;\n;;;;\n\n",
        'id, text, energy\n007, "Heat rises, then cools.", 2.5\n',
        'sep=;\nEnergy, spring term;;\n\nid;text;"energy\n"\n007;Heat rises, then cools.;2,5\n',
        "id;text;energy\n007;Heat rises, then cools.;2,5\nid;text;energy\n",
        "id\ttext\tenergy\r\n007\tHeat rises, then cools.\t2,5\r\n".encode("utf-16"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(save, energy, content):
    path = save("a.csv", content)
    assert read_essays(path, energy) == [Essay("007", "Heat rises, then cools.", {"energy": 2.5})]
    assert count_essays(path) == 1


def test_a_guessed_encoding_is_named(save):
    path = save("a.csv", "id,text\nJosé,The water in the café was far too warm for the coral.\n".encode("cp1252"))
    with pytest.warns(RubricateWarning, match="a.csv is not in UTF-8"):
        assert read_essays(path)[0].id == "José"


def test_an_accent_far_into_a_large_file_is_read(save, monkeypatch):
    monkeypatch.setattr("rubricate.files.SAMPLE_BYTES", 64)
    assert read_essays(save("a.csv", "text\n" + "Ice floats.\n" * 100 + "Café.\n"))[-1].text == "Café."


def test_a_file_that_turns_undecodable_is_named(save, monkeypatch):
    monkeypatch.setattr("rubricate.files.SAMPLE_BYTES", 64)
    with pytest.raises(InputError, match=r"a.csv .* Save it as UTF-8"):
        read_essays(save("a.csv", ("text\n" + "Café au lait.\n" * 100).encode() + b"Caf\xe9.\n"))


def test_one_column_keeps_its_commas_and_gets_ids(save):
    assert read_essays(save("a.csv", "text\nIce, then water.\n")) == [Essay("a-2", "Ice, then water.")]


def test_other_columns_are_all_kept(save):
    [essay] = read_essays(save("a.csv", "id;text;Name, first;note;note;\na;Ice.;Ada;x;y;z\n"))
    assert essay.extra == {"Name, first": "Ada", "note": "x", "note (2)": "y", "column 6": "z"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;work;kind\na;Ice.;text\n", "no 'text' column.*'id', 'work', 'kind'.*Say which holds the essays"),
        ("name,work\nAda,Ice.\n", "no 'text' column.*'name', 'work'"),
        ("", "no 'text' column.*none"),
        ("text,energy,Energy\nIce.,1,2\n", "two columns are named 'energy'"),
        (b"PK\x03\x04" + bytes(range(256)), "is not text"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(save, energy, content, message):
    with pytest.raises(InputError, match=f"a.csv.*{message}"):
        list(iter_essays(save("a.csv", content), energy))


@pytest.mark.parametrize("bad", ['a,"Never closed.', 'a,"Ice" floats.', "a,Ice, then water."])
@pytest.mark.parametrize("last", ["c,Steam.", 'c,"Steam."'])
def test_a_bad_row_does_not_swallow_the_next(save, bad, last):
    a, *others = iter_essays(save("a.csv", f"id,text\n{bad}\nb,Water.\n{last}\n"))
    assert others == [Essay("b", "Water."), Essay("c", "Steam.")]
    assert (a.id, a.text, a.extra) == ("a", "", {"unread": bad})
    assert "a.csv, row 2: " in a.flags[0].message


def test_a_long_essay_fits_in_a_cell(save):
    assert len(read_essays(save("a.csv", "id,text\na," + "x" * 300_000))[0].text) == 300_000


def test_an_endless_line_is_refused(save, monkeypatch):
    monkeypatch.setattr("rubricate.files.LONGEST_TEXT", 10)
    with pytest.raises(InputError, match="line of over 10 characters"):
        read_essays(save("a.csv", "text\n" + "x" * 20))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.text(' \t\r\n,;"aé🌋\u2028\x85'), max_size=4), st.sampled_from(",;\t"))
def test_text_comes_back_exactly(tmp_path_factory, texts, delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    path = tmp_path_factory.getbasetemp() / "exact.csv"
    path.write_bytes(stream.getvalue().encode("utf-8-sig"))
    assert [essay.text for essay in read_essays(path)] == texts


@pytest.mark.parametrize("last", ["b,Water.,1", 'b,"Water.",1'])
def test_the_rest_of_an_essay_with_an_open_quote_makes_no_rows(save, energy, last):
    bad = 'a,"Ice floats.\n\nThen, slowly, it melts.\nThe end.,2'
    a, b = iter_essays(save("a.csv", f"id,text,energy\n{bad}\n{last}\n"), energy)
    assert (a.id, a.extra["unread"], b) == ("a", bad, Essay("b", "Water.", {"energy": 1}))


@pytest.mark.parametrize("row", ["a,Ice floats, then melts.", "a,Ice floats, then melts.,"])
def test_an_essay_cannot_spill_into_the_next_column(save, row):
    with pytest.raises(InputError, match="row 2: the essay seems to run on"):
        read_essays(save("a.csv", f"id,text,class\n{row}\n"))
