"""The default wording: one TOML file for each language, beside this one."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from rubricate.text.document import language_code


@cache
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
