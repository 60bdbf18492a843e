import json

import pytest

from rubricate.errors import InputError
from rubricate.essay import Essay, LabelledSpan
from rubricate.formats.essays import iter_essays, read_essays

MARKED = Essay("a", "Ice melts.", functions=(LabelledSpan(0, 10, "thesis"),))


def test_functions_are_a_list_in_json_lines(save):
    path = save("a.jsonl", '{"id": "a", "text": "Ice melts.", "functions": [["thesis", 0, 10.0]]}')
    assert read_essays(path) == [MARKED]


def test_functions_are_json_text_in_a_cell_that_may_be_blank(save):
    path = save("a.csv", 'id,text,Functions\na,Ice melts.,"[[""thesis"", 0, 10]]"\nb,Hi.,\n')
    assert read_essays(path) == [MARKED, Essay("b", "Hi.")]


@pytest.mark.parametrize(
    ("functions", "message"),
    [
        ([["claim", 0, 3]], "'claim', which is not a function. Use one of 'lead'"),
        ([["thesis", 0, 11]], "from 0 to 11, but the text runs from 0 to 10"),
        ([["thesis", -1, 3]], "from -1 to 3"),
        ([["thesis", 3, 3]], "put the start before the end"),
        ([["thesis", True, 3]], "has the entry"),
        (["thesis", 0, 3], "has the entry 'thesis'"),
        ("[thesis, 0, 3]", "not valid JSON"),
        (7, "Write a JSON list"),
    ],
)
def test_bad_functions_stop_training_and_flag_an_assessed_essay(save, functions, message):
    path = save("a.jsonl", json.dumps({"text": "Ice melts.", "functions": functions}))
    with pytest.raises(InputError, match=f"line 1: functions .*{message}"):
        read_essays(path)
    [essay] = iter_essays(path)
    assert (essay.text, essay.functions, essay.flags[0].kind) == ("Ice melts.", (), "bad_spans")


@pytest.mark.parametrize(
    ("cell", "spans"), [(None, None), ("", None), ([], ()), ([["energy", 0, 3]], (LabelledSpan(0, 3, "energy"),))]
)
def test_unmarked_differs_from_marked_with_nothing(save, energy, cell, spans):
    [essay] = read_essays(save("a.jsonl", json.dumps({"text": "Ice.", "spans": cell, "spans_2": cell})), energy)
    assert (essay.spans, essay.second_spans, essay.extra) == (spans, spans, {})
