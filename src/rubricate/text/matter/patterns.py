"""What the finders share. An essay may cite in one language and argue in another, so the words of all are used."""

from functools import cached_property
from typing import Any, NamedTuple, cast

import regex

from rubricate.languages import CODES, word_lists


class Stretch(NamedTuple):
    """The lines of one paragraph."""

    kind: str
    rows: range


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._compiled, name)


def compile_later(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    """These patterns are slow to compile, and most essays need few of them."""
    return cast("regex.Pattern[str]", _Uncompiled(pattern, flags))


def any_of(*keys: str) -> str:
    """A pattern for these entries of every matter.toml. It is safe in a verbose pattern."""
    entries = (own[key] for code in CODES if (own := word_lists(code, "matter")) for key in keys)
    return "(?i:" + "|".join(entries).replace(" ", r"\s") + ")"


def is_finished(line: str) -> bool:
    return line.rstrip("\"'”’»)]").endswith((".", "!", "?", "…"))


def heading_of(*keys: str) -> regex.Pattern[str]:
    return compile_later(rf"[#*_ ]*(?:(?:\d{{1,2}}|[IVX]{{1,4}})[.)]?\s+)?{any_of(*keys)}[*_:.;\s-]*")


PARTICLE = any_of("particle").replace("(?i:", "(?:")
SHORT_LINE = 60  # characters; a longer line is no heading, and may have been wrapped
CAPITALIZED = r"\p{Lu}[\p{L}\p{M}'’_-]*+"
URL = r"(?:https?://|www\.|doi:\s?|\b[\w-]{2,40}\.(?:com|org|net|edu|gov)\b)\S*+(?:(?<=[./-])\s[\p{Ll}\d]\S*+)*+"
