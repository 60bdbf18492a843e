"""The columns that a reader looks for, however a file spells them."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from rubricate.formats.names import quoted


class Headers:
    def __init__(self, names: Collection[str]) -> None:
        self._known = {_plain(name): name for name in names} | {name: name for name in names}

    def meaning(self, header: str) -> str | None:
        return self._known.get(header) or self._known.get(_plain(header))

    def names(self, headers: Iterable[str]) -> list[str]:
        """The headers, with the known ones in our spelling. Raises ValueError if they cannot be used."""
        names = [self.meaning(header) or header for header in headers]
        for name in names:
            if name in self._known and names.count(name) > 1:
                raise ValueError(f"two columns are named {quoted(name)}. Rename or remove one.")
        return names


def _plain(header: str) -> str:
    return re.sub(r"[\s_\ufeff\u200b-]+", " ", unicodedata.normalize("NFKC", header)).strip().casefold()
