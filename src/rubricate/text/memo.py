"""Work on a whole essay that several scorers, splits or rounds of training would each do again."""

import hashlib
from collections.abc import Callable, Hashable, Sized
from threading import Lock
from typing import TypeVar, cast

from cachetools import LRUCache, cached

from rubricate.text.document import Document

MOST_ITEMS = 150_000  # in all that one function has found: some 4,000 essays' worth, or 30 MB

Work = TypeVar("Work", bound=Callable[..., Sized])

_kept: list[LRUCache[Hashable, Sized]] = []
_lock = Lock()


def remembered(work: Work) -> Work:
    """For a function of a document's sentences, slips and vectors, and of other arguments that can be hashed.

    Every caller gets the same object, so none may change it.
    """
    _kept.append(kept := LRUCache[Hashable, Sized](MOST_ITEMS, lambda found: len(found) + 1))
    return cast(Work, cached(kept, _key, _lock)(work))


def forget() -> None:
    with _lock:
        for kept in _kept:
            kept.clear()


def _key(document: Document, *others: Hashable) -> Hashable:
    """A digest stands for the document, so that no essay is held."""
    spans = [(span.start, span.end) for span in document.spans]
    slips = [(slip.start, slip.end, slip.kind, slip.sure) for slip in document.corrections]
    digest = hashlib.sha256(ascii((document.text, spans, document.sentences, document.paragraphs, slips)).encode())
    digest.update(document.vectors.tobytes())
    return digest.digest(), *others
