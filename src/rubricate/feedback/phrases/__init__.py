"""The default wording: one TOML file for each language, beside this one."""

import tomllib
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files

from rubricate.text.document import language_code


@lru_cache  # bounded, since a browser may name the language
def phrases_for(language: str) -> Mapping[str, str]:
    """Each phrase under "table.key". English stands in for whatever the language's file lacks."""
    wanted = ("en.toml", f"{language_code(language)}.toml")
    present = {file.name: file for file in files(__name__).iterdir()}
    return {
        f"{table}.{key}": phrase
        for name in wanted
        if name in present
        for table, phrases in tomllib.loads(present[name].read_text(encoding="utf-8")).items()
        for key, phrase in phrases.items()
    }


def words_for(language: str, *tables: str) -> dict[str, str]:
    """The phrases of these tables, under their keys alone. A later table's take precedence."""
    phrases = [(*name.split(".", 1), phrase) for name, phrase in phrases_for(language).items()]
    return {key: phrase for wanted in tables for table, key, phrase in phrases if table == wanted}
