"""What Word works out from styles: which text is hidden, and the numbers of list items."""

import re
from collections import defaultdict

from rubricate.formats.documents.extraction import BULLET, numeral, whole
from rubricate.formats.documents.package import Element, attribute

_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_MOST_ANCESTORS = 20  # styles can be based on each other in a circle


def value(element: Element | None, *path: str) -> str | None:
    """The setting at `path`. A switch that is merely present is on."""
    found = None if element is None else element.find("/".join("{*}" + step for step in path))
    return None if found is None else attribute(found, "val", "1")


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in root.iterchildren("{*}style")}
        self._known: dict[tuple[str | None, ...], str | None] = {}

    def value(self, name: str | None, *path: str) -> str | None:
        if (key := (name, *path)) not in self._known:
            found = None
            for _ in range(_MOST_ANCESTORS):
                if found is not None or (style := self._styles.get(name or "")) is None:
                    break
                found, name = value(style, *path), value(style, "basedOn")
            self._known[key] = found
        return self._known[key]

    def hides(self, run: Element, paragraph_style: str | None) -> bool:
        properties = run.find("{*}rPr")
        switch = (
            value(properties, "vanish")
            or self.value(value(properties, "rStyle"), "rPr", "vanish")
            or self.value(paragraph_style, "rPr", "vanish")
        )
        return switch in ("1", "true", "on")


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._levels = {
            (attribute(scheme, "abstractNumId"), whole(attribute(level, "ilvl"), 0)): (
                value(level, "numFmt") or "",
                (value(level, "lvlText") or "")[:40],
                whole(value(level, "start") or "", 1),
            )
            for scheme in root.iterchildren("{*}abstractNum")
            for level in scheme.iterchildren("{*}lvl")
        }
        lists = {attribute(item, "numId"): item for item in root.iterchildren("{*}num")}
        self._schemes = {name: value(item, "abstractNumId") or "" for name, item in lists.items()}
        self._restarts = {
            (name, whole(attribute(override, "ilvl"), 0)): whole(start, 1)
            for name, item in lists.items()
            for override in item.iterchildren("{*}lvlOverride")
            if (start := value(override, "startOverride"))
        }
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)

    def next_marker(self, properties: Element | None) -> str:
        style = value(properties, "pStyle")
        name, level = (
            value(properties, "numPr", key) or self._styles.value(style, "pPr", "numPr", key) or ""
            for key in ("numId", "ilvl")
        )
        scheme, depth = self._schemes.get(name), min(whole(level, 0), 8)
        if scheme is None or (scheme, depth) not in self._levels:
            return ""
        kind, pattern, start = self._levels[scheme, depth]
        counts = self._counts[scheme] = {n: count for n, count in self._counts[scheme].items() if n <= depth}
        counts[depth] = self._restarts.pop((name, depth), counts.get(depth, start - 1) + 1)

        def number(found: re.Match[str]) -> str:
            n = int(found[1]) - 1
            kind, _, start = self._levels.get((scheme, n), ("", "", 1))
            return numeral(counts.get(n, start), _NUMERALS.get(kind, "1"))

        return {"bullet": BULLET, "none": ""}.get(kind, re.sub("%([1-9])", number, pattern))
