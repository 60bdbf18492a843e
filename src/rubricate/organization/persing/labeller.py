"""The paper's heuristics: each cue is a vote, and the label with most votes wins."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from rubricate.errors import Problem
from rubricate.languages import language_code, word_lists
from rubricate.scoring import Corpus
from rubricate.text.document import Document, Structure, tidy
from rubricate.text.words import split_words

_LISTS = word_lists("en", "persing")
CUES = {label: set(words.split()) for label, words in _LISTS["cues"].items()}
TRANSITIONS = [" ".join(phrase.split()) for phrase in _LISTS["transitions"].split(",")]
STOP_WORDS = frozenset(_LISTS["stop_words"].split())
PROMPT_VOTES = 2.5  # for a sentence whose content words are all in the prompt
EDGE = 3  # sentences at either end of a paragraph, where a main idea votes

# Rare labels come first: "however" and "for example" are transitions too, which would erase rebuttal and support.
SENTENCE_TIES = (
    *("rebuttal", "solution", "suggestion", "support", "main_idea"),
    *("conclusion", "thesis", "prompt", "transition", "elaboration"),
)
PARAGRAPHS = {"I": "introduction", "B": "body", "C": "conclusion", "R": "rebuttal"}
PARAGRAPH_VOTES = {
    "thesis": "IC",
    "prompt": "IC",
    "elaboration": "IB",
    "support": "B",
    "conclusion": "BC",
    "suggestion": "BC",
    "rebuttal": "BR",
    "solution": "BR",
}

_TRANSITION = re.compile(f" (?:{'|'.join(TRANSITIONS)}) ")


@dataclass(frozen=True)
class HeuristicLabeller:
    prompt_words: tuple[str, ...]

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        if language_code(language := corpus.rubric.language) != "en":
            cause = f"The cue words of Persing et al.'s methods are English, and the rubric's language is {language}."
            corpus.notify(Problem("english_cues", cause, facts={"language": language}))
        return cls(tuple(sorted(_content(split_words(tidy(corpus.rubric.prompt or ""))))))

    def label(self, documents: Sequence[Document]) -> list[Structure]:
        return [self._structure(document) for document in documents]

    def _structure(self, document: Document) -> Structure:
        groups = [
            [self._sentence(document.words[n], first=n == rows[0], last=n == rows[-1]) for n in rows]
            for rows in document.paragraphs
        ]
        paragraphs = tuple(_paragraph(own, first=n == 0, last=n == len(groups) - 1) for n, own in enumerate(groups))
        return Structure(tuple(label for own in groups for label in own), paragraphs, (None,) * len(groups))

    def _sentence(self, words: Sequence[str], *, first: bool, last: bool) -> str:
        distinct, content = set(words), _content(words)
        votes: dict[str, float] = {label: len(cues & distinct) for label, cues in CUES.items()}
        votes["prompt"] = first + PROMPT_VOTES * len(content.intersection(self.prompt_words)) / max(len(content), 1)
        votes["transition"] = ("?" in distinct) + bool(_TRANSITION.search(f" {' '.join(words)} "))
        votes["thesis"] += first
        votes["conclusion"] += last
        return max(SENTENCE_TIES, key=votes.__getitem__) if any(votes.values()) else "elaboration"


def _paragraph(sentences: Sequence[str], *, first: bool, last: bool) -> str:
    votes = Counter("I" if first else "C" if last else "BR")
    votes.update("".join(PARAGRAPH_VOTES.get(label, "") for label in sentences))
    votes.update("BCR" * sentences[:EDGE].count("main_idea") + "IB" * sentences[-EDGE:].count("main_idea"))
    # Every vote for R comes with one for B, so R can only win a tie.
    ties = "IRBC" if "rebuttal" in sentences or "solution" in sentences else "IBCR"
    return PARAGRAPHS[max(ties, key=votes.__getitem__)]


def _content(words: Iterable[str]) -> set[str]:
    return {word for word in words if word[0].isalnum()} - STOP_WORDS
