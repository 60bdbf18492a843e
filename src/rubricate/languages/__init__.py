"""Each language's wording and word lists: a folder of TOML files, named after its code. Any file may be absent."""

import tomllib
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any

_FILES = {
    (folder.name, file.name): file
    for folder in files(__name__).iterdir()
    if folder.is_dir()
    for file in folder.iterdir()
}
# Where a text fits two languages equally well, it is taken for the earlier.
CODES = tuple(dict.fromkeys(["en", "es", "fr", "de", "pt", "it", *sorted(code for code, _ in _FILES)]))


@lru_cache
def language_code(language: str) -> str:
    """es for es-MX."""
    return language.lower().replace("_", "-").partition("-")[0]


@lru_cache  # bounded, since a browser may name the language
def word_lists(language: str, name: str) -> Mapping[str, Any]:
    """Empty where the language has no such file."""
    file = _FILES.get((language_code(language), f"{name}.toml"))
    return tomllib.loads(file.read_text(encoding="utf-8")) if file else {}


def in_any_language(key: str) -> list[str]:
    """This entry of every words.toml that has it."""
    return [own[key] for code in CODES if key in (own := word_lists(code, "words"))]


@lru_cache
def phrases_for(language: str) -> Mapping[str, str]:
    """Each phrase of the feedback under "table.key". English stands in for whatever the language lacks."""
    tables = (pair for own in ("en", language) for pair in word_lists(own, "feedback").items())
    return {f"{table}.{key}": phrase for table, phrases in tables for key, phrase in phrases.items()}


def words_for(language: str, *tables: str) -> dict[str, str]:
    """The phrases of these tables, under their keys alone. A later table's take precedence."""
    phrases = [(*name.split(".", 1), phrase) for name, phrase in phrases_for(language).items()]
    return {key: phrase for wanted in tables for table, key, phrase in phrases if table == wanted}


def counted(count: int, noun: str) -> str:
    """For the teacher's messages, which are in English."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
