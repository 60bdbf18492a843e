"""Against a real server, whose small model ignores the schema. .ci/run starts one, and so can you:

transformers serve HuggingFaceTB/SmolLM2-135M-Instruct --host 127.0.0.1 --port 8011
RUBRICATE_TEST_READER=http://127.0.0.1:8011 pytest tests/reader/test_real_server.py
"""

import os
from contextlib import closing
from dataclasses import replace

import pytest

import rubricate
from rubricate.errors import ignore
from rubricate.reader.client import ChatClient, Fault

URL = os.environ.get("RUBRICATE_TEST_READER")
pytestmark = pytest.mark.skipif(not URL, reason="RUBRICATE_TEST_READER names no server.")
TEXT = "Heat from the air melts the ice. Then it drips."


@pytest.fixture
def reader():
    return rubricate.SecondReader(URL, "HuggingFaceTB/SmolLM2-135M-Instruct")


def test_it_takes_our_options_and_says_when_a_reply_is_cut_short(reader):
    with closing(ChatClient(reader)) as client:
        text, cut_short = client.complete([{"role": "user", "content": "Tell a long story."}], {"type": "object"}, 5)
    assert text.strip()
    assert cut_short


def test_whatever_it_writes_the_essay_gets_a_sound_result(reader):
    rubric = rubricate.Rubric.from_dict({"topics": [{"id": "heat", "description": "Heat melts the ice."}]})
    alone = rubricate.train([], rubric, encoder="none")
    [result] = alone.with_reader(reader, notify=ignore).assess([TEXT])
    reading, found = result.second_reading, result.topics["heat"]
    if opinion := reading.opinions.get("heat"):
        assert opinion.evidence or opinion.level == 0
        assert all(span.of(TEXT) in ("Heat from the air melts the ice.", "Then it drips.") for span in opinion.evidence)
    else:
        assert any(fault in reading.caveat for fault in (Fault.UNUSABLE, Fault.CUT_SHORT))
        assert replace(result, second_reading=None) == alone.assess([TEXT])[0]
    assert found.provisional
    assert bool(found.evidence) == (found.score > 0)
