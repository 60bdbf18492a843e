import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.formats.essays import iter_essays, read_essays


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_line_is_an_essay(save, energy, encoding):
    path = save("a.ndjson", '\n{"ID": 7, "text": "Café.", "energy": 0, "marks": [["x", 0, 1]]}\r\n'.encode(encoding))
    assert read_essays(path, energy) == [Essay("7", "Café.", {"energy": 0}, {"marks": [["x", 0, 1]]})]


def test_blanks_are_not_scores_and_extra_is_safe_to_write(save, energy):
    path = save("a.jsonl", '{"id": null, "text": null, "energy": NaN, "x": [NaN, 1e999]}')
    assert read_essays(path, energy) == [Essay("a-1", "", {}, {"x": [None, "1e999"]})]


def test_an_empty_file_has_no_essays(save):
    assert read_essays(save("a.jsonl", "")) == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": "Cut', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'"Ice."', "not a JSON object"),
        (b'{"text": ["Ice."]}', "one string"),
        (b'{"essay": "Ice."}', "no 'text' column"),
        (b'{"text": "Ice.", "text": "Water."}', "given twice"),
        (b'{"text": "Caf\xe9."}', "not UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_costs_only_itself(save, line, message):
    path = save("a.jsonl", line + '\n{"id": "b", "text": "Café."}\n'.encode())
    bad, good = iter_essays(path)
    assert good == Essay("b", "Café.")
    assert (bad.id, bad.text, bad.flags[0].kind) == ("a-1", "", "unreadable")
    assert bad.extra
    with pytest.raises(InputError, match=f"a.jsonl, line 1: .*{message}"):
        read_essays(path)


def test_a_file_with_no_text_column_is_refused(save):
    with pytest.raises(InputError, match=r"no 'text' column.*'id', 'essay'"):
        list(iter_essays(save("a.jsonl", '{"id": 1, "essay": "Ice."}\n' * 2)))


def test_essays_are_read_as_they_are_needed(save):
    path = save("a.jsonl", '{"text": "Ice."}\n')
    essays = iter_essays(path)
    next(essays)
    with path.open("a") as stream:
        stream.write('{"text": "Water."}\n')
    assert next(essays).text == "Water."


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.text() | st.text("\u2028\x85\r\n\ufeff "), max_size=4), st.booleans())
def test_text_comes_back_exactly(tmp_path_factory, texts, escape):
    path = tmp_path_factory.getbasetemp() / "exact.jsonl"
    path.write_bytes("".join(json.dumps({"text": text}, ensure_ascii=escape) + "\n" for text in texts).encode())
    assert [essay.text for essay in read_essays(path)] == texts
