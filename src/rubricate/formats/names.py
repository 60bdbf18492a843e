"""Names as people write them: in a table's headers, and in our messages about them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice

from rubricate.errors import InputError, Notify, Problem, warn

MOST_NAMED = 50


def distinct(names: Iterable[str]) -> list[str]:
    """The names in order, with " (2)", " (3)" and so on after those that repeat an earlier one."""
    taken: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for name in names:
        free = name
        while free.casefold() in taken:
            uses[name] += 1
            free = f"{name} ({uses[name] + 1})"
        taken[free.casefold()] = free
    return list(taken.values())


def id_key(id: str) -> str:
    return unicodedata.normalize("NFC", id).casefold()  # macOS decomposes the accents in a file name


def words(name: str) -> str:
    """The name in lower case, without its punctuation."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold()))


def pick(wanted: str, names: Collection[str]) -> str | None:
    """The one name that is, or else begins with, what the user typed: a form's question is too long to type whole."""
    if wanted in names:
        return wanted
    typed = words(wanted)
    fits = [name for name in names if words(name) == typed] or [name for name in names if words(name).startswith(typed)]
    return fits[0] if typed and len(fits) == 1 else None


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:60]}…")


def listed(names: Collection[str]) -> str:
    shown = ", ".join(map(quoted, islice(names, MOST_NAMED))) or "none"
    return f"{shown} and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else shown


class Headers:
    """The columns that a reader should look for, and who is told about what it guesses or leaves out."""

    def __init__(self, names: Collection[str], notify: Notify = warn) -> None:
        self.notify = notify
        self._known = {_plain(name): name for name in names} | {name: name for name in names}

    def meaning(self, header: str) -> str | None:
        return self._known.get(header) or self._known.get(_plain(header))

    def names(self, headers: Iterable[str]) -> list[str]:
        """The headers, with the known ones in our spelling."""
        names = [self.meaning(header) or header for header in headers]
        for name in names:
            if name in self._known and names.count(name) > 1:
                raise InputError(
                    Problem("same_columns", f"two columns are named {quoted(name)}.", "Rename or remove one.")
                )
        return names


def _plain(header: str) -> str:
    return re.sub(r"[\s_\ufeff\u200b-]+", " ", unicodedata.normalize("NFKC", header)).strip().casefold()
