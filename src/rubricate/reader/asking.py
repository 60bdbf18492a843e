"""Asking about many essays: from the cache where it can, once more where that may help, and otherwise going without."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from rubricate.errors import Problem
from rubricate.languages import counted
from rubricate.reader.cache import ReplyCache
from rubricate.reader.client import ChatClient, Fault, ReaderError
from rubricate.reader.excerpts import digest_of
from rubricate.reader.replies import Judgement, read_reply
from rubricate.reader.request import ReadingRequest
from rubricate.reader.settings import SecondReader
from rubricate.runtime import ASKING, Progress

TOKENS, TOKENS_PER_TOPIC, TOKENS_TO_THINK = 50, 100, 4000
MOST_IN_A_ROW = 3  # essays on which the server fails, before the rest are not tried
OF_THE_ESSAY = (Fault.TOO_LONG, Fault.CUT_SHORT, Fault.UNUSABLE, Fault.REJECTED)  # the next may fare better


@dataclass(frozen=True, slots=True)
class ReaderAnswer:
    judgements: Mapping[str, Judgement] = field(default_factory=dict)
    fault: Fault | None = None


def ask(reader: SecondReader, requests: Sequence[ReadingRequest], progress: Progress) -> list[ReaderAnswer]:
    """`progress` hears how many requests there will be before the first is sent."""
    keys = [_key(reader, request) for request in requests]
    replies = {key: reply.decode() for key, reply in ReplyCache().get(keys).items()}
    waiting = {key: own for key, own in zip(keys, requests, strict=True) if key not in replies and own.excerpt.rows}
    faults: dict[str, Fault] = {}
    for key, outcome in reader.send(waiting, progress) if waiting else ():
        if isinstance(outcome, Fault):
            faults[key] = outcome
        else:
            replies[key] = outcome
    return [
        ReaderAnswer(read_reply(replies.get(key, ""), request), faults.get(key))
        for key, request in zip(keys, requests, strict=True)
    ]


def problems_in(answers: Sequence[ReaderAnswer]) -> Iterator[Problem]:
    for fault, count in Counter(answer.fault for answer in answers if answer.fault).items():
        if fault == Fault.WAITING:
            continue
        cause = f"Going without the second reader for {counted(count, 'essay')}: {fault}."
        yield Problem("unread", cause, facts={"essays": count, "fault": fault.name.lower()})


def _key(reader: SecondReader, request: ReadingRequest) -> str:
    return digest_of(json.dumps([reader.base_url, reader.model, request.messages, request.schema, request.shown]))


def send_in_turn(
    reader: SecondReader, requests: Mapping[str, ReadingRequest], progress: Progress
) -> Iterator[tuple[str, str | Fault]]:
    run: list[Fault] = []
    with closing(ChatClient(reader)) as client:
        progress(ASKING, 0, len(requests))
        for done, (key, request) in enumerate(requests.items(), 1):
            outcome = run[-1] if len(run) >= MOST_IN_A_ROW else fetch(client, key, request)
            run = [*run, outcome][-MOST_IN_A_ROW:] if isinstance(outcome, Fault) and outcome not in OF_THE_ESSAY else []
            yield key, outcome
            progress(ASKING, done, len(requests))


def fetch(client: ChatClient, key: str, request: ReadingRequest) -> str | Fault:
    """A reply that is of some use is kept."""
    if not isinstance(outcome := _outcome(client, request), Fault):
        ReplyCache().keep(key, outcome, request.shown)
    return outcome


def _outcome(client: ChatClient, request: ReadingRequest) -> str | Fault:
    """A second try is told more firmly, and gets more room if the first ran out."""
    tokens = TOKENS + TOKENS_PER_TOPIC * len(request.topics)
    try:
        for attempt in (request, replace(request, insistent=True)):
            text, cut_short = client.complete(attempt.messages, attempt.schema, tokens)
            if read_reply(text, request):
                return text
            thinking = not text.strip() or text.lstrip().startswith("<think>")
            tokens += (tokens + TOKENS_TO_THINK * thinking) * cut_short
    except ReaderError as error:
        if error.fault == Fault.TOO_LONG and request.examples:
            return _outcome(client, replace(request, examples=()))
        return error.fault
    return Fault.CUT_SHORT if cut_short else Fault.UNUSABLE
