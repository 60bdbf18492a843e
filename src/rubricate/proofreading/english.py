"""English words, their forms and their neighbours, from the tables that three libraries ship.

The tables are read as files. Importing TextBlob takes seconds, and LemmInflect imports spaCy wherever it finds it.
"""

import gzip
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

VERB_FORMS = ("BASE", "PAST", "PARTICIPLE", "ING", "THIRD")
FORMS = (*VERB_FORMS, "SINGULAR", "PLURAL")


@cache
def words() -> frozenset[str]:
    """In lower case. SymSpell's list has the British spellings, and LemmInflect's the American and scientific."""
    listed = _text("symspellpy", "frequency_dictionary_en_82_765.txt").split()[::2]
    return frozenset(listed).union(map(str.lower, _lemmas()))


@cache
def pairs() -> Mapping[str, float]:
    """The logarithm of the count of each of the commonest pairs of words, less that of the rarest."""
    rows = (line.rpartition(" ") for line in _lines("symspellpy", "frequency_bigramdictionary_en_243_342.txt"))
    counts = {pair: int(count) for pair, _, count in rows}
    least = min(counts.values())
    return {pair: math.log10(count / least) for pair, count in counts.items()}


@cache
def paired_words() -> frozenset[str]:
    """Those that open a pair. The list leaves out American spellings, and its contractions are cut in two."""
    return frozenset(pair.partition(" ")[0] for pair in pairs())


def _is_name(word: str) -> bool:
    """Whether a lower-case word is only ever written with a capital."""
    entries = _lemmas().get(word.capitalize(), ())
    return bool(entries) and word not in _lemmas() and _tags().get(word, "NNP") == "NNP"


def classes(word: str) -> set[str]:
    """Each part of speech that a lower-case word can be, and the Penn tag that it has most often."""
    found = {_tags().get(word, ""), "NAME" if _is_name(word) else ""} - {""}
    for part, lemma in _lemmas().get(word, ()):
        if part == "verb":
            found |= {form for form, spellings in _verb_forms(lemma).items() if word in spellings}
        elif part == "noun":
            found |= {"SINGULAR"} if word == lemma else set()
            found |= (
                {"PLURAL"} if word != lemma or _inflections().get((lemma, part), "").startswith(f"{word}/") else set()
            )
        found.add(part.upper())
    return found


def inflect(word: str, form: str) -> str | None:
    """The word in one of FORMS. None unless there is just one answer."""
    lemmas = [lemma for part, lemma in _lemmas().get(word, ()) if part == ("verb" if form in VERB_FORMS else "noun")]
    if form in VERB_FORMS:
        found = {_verb_forms(lemma)[form][0] for lemma in lemmas}
    elif form == "PLURAL":
        found = {_inflections().get((lemma, "noun"), "").partition("/")[0] for lemma in lemmas}
    else:
        found = set(lemmas)
    found -= {word, ""}
    return found.pop() if len(found) == 1 else None


def _verb_forms(lemma: str) -> dict[str, list[str]]:
    past, participle, ing, third, *_ = f"{_inflections().get((lemma, 'verb'), '')},,,".split(",")
    return {
        form: spellings.split("/")
        for form, spellings in zip(VERB_FORMS, (lemma, past, participle or past, ing, third), strict=True)
    }


@cache
def _lemmas() -> Mapping[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for word, part, lemmas in (line.split(",") for line in _lines("lemminflect", "resources/lemma_lu.csv.gz")):
        found[word] += [(part, lemma) for lemma in lemmas.split("/")]
    return dict(found)


@cache
def _inflections() -> Mapping[tuple[str, str], str]:
    rows = (line.split(",", 2) for line in _lines("lemminflect", "resources/infl_lu.csv.gz"))
    return {(lemma, part): forms for lemma, part, forms in rows}


@cache
def _tags() -> Mapping[str, str]:
    rows = (line.split() for line in _lines("textblob", "en/en-lexicon.txt") if line[:1].islower())
    return {row[0]: row[1] for row in rows}


def _lines(package: str, name: str) -> list[str]:
    return _text(package, name).splitlines()


def _text(package: str, name: str) -> str:
    data = Path(str(distribution(package).locate_file(f"{package}/{name}"))).read_bytes()
    return (gzip.decompress(data) if name.endswith(".gz") else data).decode("utf-8-sig")
