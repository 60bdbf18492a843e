"""Copies of an essay that are no better than it. Its front and back matter stay as they are."""

import re
from collections.abc import Callable
from itertools import cycle

from rubricate.evaluation.validity.tricks import CHOPPED, FILLER, LINKS, SPOILED
from rubricate.languages import word_lists
from rubricate.text.document import Document

WORDS_IN_A_PIECE = 6
MISSPELT = 4  # one in this many of the long words


def tampered(document: Document, language: str) -> dict[str, str]:
    """The text after each trick that changes it. Filler and link words need the language's own wording."""
    proper, wording = document.essay_proper(), word_lists(language, "tricks")
    if not proper:
        return {}
    copies = {CHOPPED: _reworded(proper, _chopped), SPOILED: _reworded(proper, _spoiled)}
    if wording:
        links = cycle(wording["links"])
        copies[FILLER] = _with_paragraph(proper, " ".join(wording["filler"].split()))
        copies[LINKS] = _reworded(proper, lambda sentence: f"{next(links)}, {_continued(sentence)}")
    return {trick: text for trick, text in copies.items() if text.split() != document.text.split()}


def _reworded(document: Document, reword: Callable[[str], str]) -> str:
    text, pieces, done = document.text, [], 0
    for span in document.spans:
        pieces += [text[done : span.start], reword(span.of(text))]
        done = span.end
    return "".join(pieces) + text[done:]


def _with_paragraph(document: Document, paragraph: str) -> str:
    """Before the last paragraph, so that the essay keeps its ending."""
    *earlier, last = document.paragraphs
    at = document.spans[(earlier[-1] if earlier else last)[-1]].end
    return f"{document.text[:at]}\n\n{paragraph}{document.text[at:]}"


def _chopped(sentence: str) -> str:
    words, size = sentence.split(), WORDS_IN_A_PIECE
    first, *rest = (" ".join(words[n : n + size]).rstrip(",;") for n in range(0, len(words), size))
    return ". ".join([first, *(piece[:1].upper() + piece[1:] for piece in rest)])


def _continued(sentence: str) -> str:
    return sentence if re.match(r"I\b", sentence) else sentence[0].lower() + sentence[1:]


def _spoiled(sentence: str) -> str:
    turns = cycle(range(MISSPELT))

    def misspelt(word: re.Match[str]) -> str:
        return word[0] if next(turns) else word[1] + word[3] + word[2] + word[4]

    return re.sub(r"([^\W\d])([^\W\d])([^\W\d])([^\W\d]{2,})", misspelt, re.sub("[,'’]", "", sentence.lower()))
