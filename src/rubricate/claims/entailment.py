"""The entailment model: where it comes from, how it is run, and what is kept of its answers."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from threading import Condition, Lock
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from rubricate.claims import deberta
from rubricate.encoders.cache import VectorCache
from rubricate.encoders.encoder import CHUNK, NONE
from rubricate.encoders.hub import fetch_files
from rubricate.encoders.networks import open_built
from rubricate.encoders.recipe import TOKENIZER_FILE, WEIGHTS_FILE
from rubricate.encoders.tokenizer import Tokenizer
from rubricate.encoders.weights import WeightsFile
from rubricate.errors import InputError, Problem
from rubricate.files import explained
from rubricate.numeric import Floats
from rubricate.runtime import Progress, cores, silent

NAME, REVISION = "cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"
DIGESTS = {
    TOKENIZER_FILE: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
    WEIGHTS_FILE: "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
}
SIZE = "292 MB"
SETTING = "RUBRICATE_ENTAILMENT"
CONTRADICTION, ENTAILMENT = range(2)  # the columns of an answer
LONGEST_PAIR = 128  # tokens
MOST_KEPT = 20_000  # answers in memory
CACHE_KEY = f"entailment-{REVISION}"

_ANSWER = np.dtype([("question", "<u8"), ("logits", "<f4", 3)])
_OTHERWISE = (
    f"set {SETTING} to that folder. Or set {SETTING}={NONE} to go on without it: the scores are then marked as not "
    "checked for correctness."
)
_SOURCES = (
    f"Copy {' and '.join(DIGESTS)} from https://huggingface.co/{NAME}/tree/{REVISION} into a folder, and {_OTHERWISE}"
)


class EntailmentModel:
    """Each pair goes through the network alone, so its answer owes nothing to the others."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer(folder / TOKENIZER_FILE)
        self._path, self._weights = folder / WEIGHTS_FILE, WeightsFile(folder / WEIGHTS_FILE)
        # With no cache on disk, each split of an evaluation would ask everything again.
        self._answer = cached(LRUCache[int, Floats](MOST_KEPT), lambda own: _number(str(own)), Lock())(self._run)

    @cached(LRUCache[Any, Any](2), condition=Condition())
    def session(self) -> Any:
        """Opening it is slow, and leaves Python free, so a caller with other work can have a thread do it."""
        return open_built(CACHE_KEY, lambda: deberta.build_graph(self._path, LONGEST_PAIR))

    def judge(self, pairs: Sequence[tuple[str, str]], converse: bool = False, progress: Progress = silent) -> Floats:
        """For each sentence and statement, the log odds that the first contradicts and that it entails the second.

        With `converse`, the statement is the premise. All a sentence's answers are cached as one, to be erased as one.
        """
        store = VectorCache(CACHE_KEY)
        questions = {own: _number(f"{converse} {own}") for own in {statement for _, statement in pairs}}
        known: dict[str, dict[int, Floats]] = {sentence: {} for sentence, _ in pairs}
        for sentence, stored in store.get(known).items():
            known[sentence] = {int(question): logits for question, logits in np.frombuffer(stored, _ANSWER)}
        missing = [pair for pair in dict.fromkeys(pairs) if questions[pair[1]] not in known[pair[0]]]
        for start in range(0, len(missing), CHUNK):
            chunk = missing[start : start + CHUNK]
            tokens = [self._tokens(*(pair[::-1] if converse else pair)) for pair in chunk]
            with ThreadPoolExecutor(cores()) as pool:
                for (sentence, statement), logits in zip(chunk, pool.map(self._answer, tokens), strict=True):
                    known[sentence][questions[statement]] = logits
            store.put({own: np.array(list(known[own].items()), _ANSWER).tobytes() for own, _ in chunk})
            progress("Checking claims", start + len(chunk), len(missing))
        found = [known[sentence][questions[statement]] for sentence, statement in pairs]
        against, within, beside = np.array(found, dtype=float).reshape(-1, 3).T
        return np.column_stack([against - np.logaddexp(within, beside), within - np.logaddexp(against, beside)])

    def _tokens(self, premise: str, hypothesis: str) -> list[int]:
        """Where the two are too long, the longer is cut."""
        opening, closing = self._tokenizer.opening, self._tokenizer.closing
        first, second = self._tokenizer.split(premise), self._tokenizer.split(hypothesis)
        room = LONGEST_PAIR - len(opening) - 2 * len(closing)
        first = first[: max(room // 2, room - len(second))]
        return [*opening, *first, *closing, *second[: room - len(first)], *closing]

    def _run(self, tokens: list[int]) -> Floats:
        embeddings = self._weights.embeddings(tokens)
        return np.asarray(self.session().run(None, deberta.inputs(embeddings, LONGEST_PAIR))[0][0])


def open_entailment(progress: Progress = silent) -> EntailmentModel | None:
    """From the folder that RUBRICATE_ENTAILMENT names, or else from the hub. None where the user has turned it off."""
    source = os.environ.get(SETTING)
    if source == NONE:
        return None
    return _load(_verified(Path(source).expanduser()) if source else _download(progress))


def forget_answers(sentences: Iterable[str]) -> None:
    VectorCache(CACHE_KEY).forget(sentences)


_load = cache(EntailmentModel)


def _download(progress: Progress) -> Path:
    return fetch_files(NAME, REVISION, list(DIGESTS), "the model that checks claims", SIZE, _OTHERWISE, progress)


@cache
def _verified(folder: Path) -> Path:
    for name, digest in DIGESTS.items():
        if not (path := folder / name).is_file():
            raise InputError(Problem("no_entailment", f"{SETTING} is {folder}, which has no {name}.", _SOURCES))
        with explained(path, "read"), path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                raise InputError(Problem("no_entailment", f"{path} is damaged, or is another model's.", _SOURCES))
    return folder


def _number(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
