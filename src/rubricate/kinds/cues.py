"""A criterion's wording as cues: the phrases that point to a kind, and the words that name a subject."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rubricate.kinds.nature import CONTENT, KIND_OF, KINDS, MANUAL, SKILL, Kind, Nature
from rubricate.languages import CODES, word_lists

SURE, LOOSE = 3, 1  # a word that is in no list probably names a subject, and is a loose cue for content
LONGEST = 6  # words in a phrase
CHOICE = re.compile(r"\(([^()]*)\)")
CLAUSE_END = re.compile(r"[.;!?\n]")

Words = tuple[str, ...]


class Cue(NamedTuple):
    words: Words
    nature: Nature
    weight: int
    is_subject: bool = False  # what the student writes about, whatever it would mean elsewhere

    @property
    def kind(self) -> Kind:
        return CONTENT if self.is_subject else self.nature.kind

    @property
    def is_support(self) -> bool:
        """Content criteria ask for reasons and examples too."""
        return any(aspect in ("reasons", "evidence", "reasoning") for aspect in self.nature.aspects)


class CueLists:
    """One language's kinds.toml."""

    def __init__(self, lists: Mapping[str, Any]) -> None:
        self._ending = re.compile(rf"(?<=\w{{4}})(?:{'|'.join(lists['endings'].split())}){{1,4}}$")
        self._plain = set(map(self._root, _words(lists["plain"])))
        self._links, self._articles = _words(lists["links"]), _words(lists["articles"])
        self._studying = set(_phrases(lists["studying"]))
        self._cues = {
            words: Cue(words, nature, weight)
            for table, weight in (("loose", LOOSE), ("sure", SURE))
            for meaning, phrases in lists[table].items()
            for nature in [nature_named(meaning)]
            for words in _phrases(phrases)
        } | {words: Cue(words, Nature(CONTENT), SURE) for words in self._studying}

    def read(self, text: str) -> list[Cue]:
        return [cue for clause in CLAUSE_END.split(text) for cue in self._read_clause(_words(clause))]

    def fit(self, text: str) -> int:
        """How many of its words are known, with a cue counting double."""
        return sum((not self._is_subject(word)) + ((word,) in self._cues) for word in _words(text))

    def _read_clause(self, words: Words) -> Iterator[Cue]:
        """A cue is itself the subject in "the structure of DNA", and so is a skill in "analyses the word choice".

        In "a thesis about Rome" or "a drawing of a cell" it is not, and the subject that follows does not count.
        """
        at, studying, settled = 0, False, False
        while at < len(words):
            if cue := self._cue_at(words, at):
                studying = studying or cue.words in self._studying
                end = at + len(cue.words)
                rest = words[end : end + 3]
                firm = cue.weight == SURE and not cue.is_support
                studied = studying and cue.kind in (SKILL, MANUAL)
                cue = cue._replace(is_subject=studied or (not firm and self._leads_to_subject(rest)))
                settled = settled or (firm and cue.kind != CONTENT and any(word in self._links for word in rest[:1]))
                yield cue
            elif not settled and self._is_subject(words[at]):
                yield Cue((words[at],), Nature(CONTENT), LOOSE)
            at += len(cue.words) if cue else 1

    def _cue_at(self, words: Words, at: int) -> Cue | None:
        return next(filter(None, (self._cues.get(words[at : at + n]) for n in range(LONGEST, 0, -1))), None)

    def _leads_to_subject(self, rest: Words) -> bool:
        named = [word for word in rest[1:] if word not in self._articles]
        return bool(named) and rest[0] in self._links and self._is_subject(named[0])

    def _is_subject(self, word: str) -> bool:
        return len(word) > 2 and (word,) not in self._cues and self._root(word) not in self._plain

    def _root(self, word: str) -> str:
        return self._ending.sub("", word)


def find_cues(text: str) -> list[Cue]:
    """In order and each once. A rubric need not be in its essays' language, so the one that fits best is taken."""
    return list(dict.fromkeys(max(_languages(), key=lambda lists: lists.fit(text)).read(text)))


@cache
def _languages() -> list[CueLists]:
    return [CueLists(lists) for code in CODES if (lists := word_lists(code, "kinds"))]


def nature_named(meaning: str) -> Nature:
    """A kind, or aspects apart by spaces."""
    aspects = tuple(meaning.split())
    return next((Nature(kind) for kind in KINDS if kind == meaning), None) or Nature(KIND_OF[aspects[0]], aspects)


def _phrases(listed: str) -> Iterator[Words]:
    return (_words(own) for phrase in listed.split(",") if phrase.strip() for own in _spelt_out(phrase))


def _spelt_out(phrase: str) -> list[str]:
    if not (choice := CHOICE.search(phrase)):
        return [phrase]
    ends = _spelt_out(phrase[choice.end() :])
    return [phrase[: choice.start()] + option + end for option in choice[1].split("|") for end in ends]


def _words(text: str) -> Words:
    return tuple(word for chunk in text.split() for word in _folded(chunk))


@lru_cache(maxsize=10_000)
def _folded(chunk: str) -> Words:
    """Without case, accents or a plural ending, and with one spelling for "organize" and "organise"."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", chunk.replace("&", " and ")))
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", bare).casefold().replace("z", "s"))
    return tuple(re.sub(r"(?<=\w{4})es?$|(?<=\w{3})s$", "", word) for word in words)
