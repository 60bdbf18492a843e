"""Whatever the server does, each essay gets a result, which says if the reader was not used."""

import json
import logging
import socket
import threading
from dataclasses import replace

import pytest

import rubricate
from rubricate.errors import InputError, ignore

GOOD = {"heat": {"sentences": [1], "comment": "Clear.", "level": 2}, "salt": {"sentences": [], "level": 0}}
TEXTS = [f"Heat melts {n} cubes of ice." for n in range(2, 8)]


def error(status, message="no", **headers):
    return status, {"error": {"message": message}}, headers


def levels(result):
    return {id: own.level for id, own in result.second_reading.opinions.items()}


PASSING = {
    "429": error(429),
    "500": error(500),
    "503": (503, b"<html>Loading</html>", {}),
    "hung up": None,
    "prose": "The essay is quite good.",
    "broken JSON": '{"heat": {"level": 2, "sentences": [1',
}


@pytest.mark.parametrize("fault", PASSING.values(), ids=PASSING)
def test_what_may_pass_is_tried_again(read, stub, fault):
    stub.script = [fault, GOOD]
    assert levels(read()[0]) == {"heat": 2, "salt": 0}
    assert len(stub.asked) == 2


LASTING = {
    "429": (error(429), 3, "no more requests"),
    "429 for an hour": (error(429, **{"Retry-After": 3600}), 1, "no more requests"),
    "500": (error(500), 3, "had an error"),
    "400": (error(400), 1, "rejected"),
    "401": (error(401), 1, "RUBRICATE_READER_KEY"),
    "404": (error(404, "model 'stub' not found"), 1, "no such model"),
    "hung up": (None, 3, "could not be reached"),
    "a web page": ((200, b"<html>Welcome</html>", {}), 1, "had an error"),
    "no choices": ((200, {"choices": []}, {}), 1, "had an error"),
    "a body that stops": ((200, b'{"choi', {"Content-Length": 99}), 1, "had an error"),
    "a huge body": ("x" * 2**21, 1, "had an error"),
    "a refusal": ((200, {"choices": [{"message": {"content": None, "refusal": "No."}}]}, {}), 2, "no level"),
    "prose": ("I would give it a 2.", 2, "no level"),
    "deep JSON": ('{"a":' * 5000, 2, "no level"),
    "llama.cpp's context": (error(400, "request (4390 tokens) exceeds the available context size"), 1, "longer than"),
    "OpenAI's context": (error(400, "This model's maximum context length is 8192. Lower max_tokens."), 1, "longer"),
}


@pytest.mark.parametrize(("fault", "requests", "said"), LASTING.values(), ids=LASTING)
def test_then_it_scores_without_the_reader_and_says_so(read, stub, plain, fault, requests, said):
    stub.script, problems = [fault], []
    [result] = read(notify=problems.append)
    assert replace(result, second_reading=None) == plain.assess([result.text])[0]
    assert said in result.second_reading.caveat
    assert [said in str(problem) for problem in problems] == [True]
    assert len(stub.asked) == requests

    stub.script = [GOOD]
    assert levels(read()[0]) == {"heat": 2, "salt": 0}  # a failure is not kept


def test_it_waits_as_long_as_retry_after_says(read, stub, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    stub.script = [error(429, **{"Retry-After": 7}), GOOD]
    assert levels(read()[0])
    assert sum(waits) == pytest.approx(7, abs=1)


def test_a_server_that_never_answers(read, stub):
    over = threading.Event()
    stub.script = [lambda _: over.wait() and None]
    assert "took too long" in read(timeout=0.05)[0].second_reading.caveat
    over.set()


def test_a_server_that_is_not_running(plain):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        reader = rubricate.SecondReader(f"http://127.0.0.1:{unheard.getsockname()[1]}", "stub")
        with pytest.warns(rubricate.RubricateWarning, match="6 essays: its server could not be reached"):
            assert all(result.topics["heat"].score is not None for result in plain.with_reader(reader).assess(TEXTS))


def test_a_failing_server_is_given_up_but_not_for_bad_replies(read, stub):
    stub.script = [error(401)]
    assert all(result.second_reading.caveat for result in read(*TEXTS))
    assert len(stub.asked) == 3
    stub.script = [lambda asked: GOOD if "7 cubes" in asked.prompt else "Hmm."]
    assert [bool(levels(result)) for result in read(*TEXTS)] == [False] * 5 + [True]


@pytest.mark.parametrize(("start", "least"), [('{"heat": {"comm', 2), ("<think>First", 10), (None, 10)])
def test_a_reply_that_is_cut_short_gets_more_room(read, stub, start, least):
    stub.script = [stub.completion(start, "length")]
    assert "cut short" in read()[0].second_reading.caveat
    assert stub.asked[1].body["max_tokens"] >= least * stub.asked[0].body["max_tokens"]


def test_a_prompt_that_was_silently_cut_is_not_believed(read, stub):
    text = " ".join(f"Trial {n} melted {n * 3} grams in {n + 7} minutes." for n in range(150))
    stub.script = [stub.completion(GOOD, usage={"prompt_tokens": 1026})]
    assert "longer than" in read(text)[0].second_reading.caveat
    stub.script = [stub.completion(GOOD, usage={"prompt_tokens": 3000})]
    assert levels(read(text)[0])


def test_an_option_that_the_server_refuses_is_not_sent_again(read, stub):
    def picky(asked):
        refused = [name for name in ("max_tokens", "temperature", "response_format") if name in asked.body]
        return error(400, f"Unsupported parameter: '{refused[0]}'") if refused else GOOD

    stub.script = [picky]
    assert all(map(levels, read(*TEXTS[:2])))
    assert len(stub.asked) == 5
    assert set(stub.asked[-1].body) == {"model", "messages", "max_completion_tokens"}


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure! {{here}} it is:\n```json\n{json.dumps(GOOD)}\n```\nI hope that helps.",
        f'<think>Perhaps {{"heat": {{"level": 0}}}}</think>{json.dumps(GOOD)}',
        {"scores": GOOD},
        {"Heat": {"sentences": "1", "level": "full"}, "salt": {"level": "0", "comment": ["odd"]}, "neat": {"level": 0}},
    ],
)
def test_a_server_that_ignores_the_schema(read, stub, reply):
    stub.script = [reply]
    assert levels(read()[0]) == {"heat": 2, "salt": 0}


@pytest.mark.parametrize(
    "heat",
    [
        *({"sentences": cited, "level": 2} for cited in ([], [0], [3], [-1], [1.5], [True], ["Heat"], None, [10**400])),
        *({"sentences": [1], "level": level} for level in (3, -1, True, None, "great", "NaN", [2], float("inf"))),
        2,
    ],
    ids=lambda given: str(given)[:40],
)
def test_a_level_off_the_scale_or_without_evidence_is_not_used(read, stub, plain, heat):
    stub.script = [{**GOOD, "heat": heat}]
    [result] = read()
    assert levels(result) == {"salt": 0}
    assert "heat" in result.second_reading.caveat
    assert result.topics["heat"] == plain.assess([result.text])[0].topics["heat"]


@pytest.mark.parametrize(
    ("comment", "kept"),
    [
        ('You wrote "heat from the AIR", so it\'s clear.', 'You wrote "heat from the AIR", so it\'s clear.'),
        ("Good: “the sun warms the ice”.", ""),
        ("Good: 'the sun warms the ice'.", ""),
        ("Two\nlines\x1b[2J \u202eback\ud800", "Two lines[2J back"),
        ("word " * 200, ""),
        ("text", ""),
    ],
    ids=range(6),
)
def test_comments_are_one_plain_line_and_quote_only_the_essay(read, stub, comment, kept):
    stub.script = [stub.everywhere(1, comment)]
    assert read()[0].second_reading.opinions["heat"].draft_comment == kept


def test_a_redirect_is_not_followed(read, stub, elsewhere):
    stub.script = [(307, b"", {"Location": f"{elsewhere.url}/chat/completions"})]
    assert "another address" in read()[0].second_reading.caveat
    assert not elsewhere.asked


def test_a_proxy_is_not_used(read, stub, elsewhere, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, elsewhere.url.removesuffix("/v1"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert levels(read()[0])
    assert not elsewhere.asked


def test_only_its_own_key_is_sent_and_it_is_never_kept_or_logged(read, stub, monkeypatch, caplog, tmp_path):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "another-account")
    monkeypatch.setenv("RUBRICATE_READER_KEY", "made-up-key\n")
    caplog.set_level(logging.DEBUG)
    stub.script, problems = [GOOD, error(401, "Incorrect API key provided: made-up-key")], []
    results = read(*TEXTS[:2], notify=problems.append)
    assert stub.asked[0].headers["Authorization"] == "Bearer made-up-key"
    assert "another-account" not in str(stub.asked[0].headers)
    assert "made-up-key" not in f"{results}{problems}{caplog.text}{stub.reader()}"
    assert b"made-up-key" not in (tmp_path / "cache" / "vectors.sqlite").read_bytes()

    monkeypatch.delenv("RUBRICATE_READER_KEY")
    read(notify=ignore)
    assert "another-account" not in str(stub.asked[-1].headers)
    monkeypatch.setenv("RUBRICATE_READER_KEY", "made-up\u200bkey")
    with pytest.raises(InputError, match="Copy the key again"):
        read()
