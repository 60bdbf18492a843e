"""What Word works out from styles: the properties of text, and the numbers of list items."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rubricate.formats.documents.extraction import BULLET, numeral, whole
from rubricate.formats.documents.package import MOST_ANCESTORS, Element, attribute, tag

Properties = dict[str, Element]

ON = ("1", "true", "on")
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def value(element: Element | None, *path: str) -> str | None:
    """The setting at `path`. A switch that is merely present is on."""
    found = None if element is None else element.find("/".join("{*}" + step for step in path))
    return None if found is None else attribute(found, "val", "1")


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in root.iterchildren("{*}style")}
        self._defaults = root.find("{*}docDefaults")
        usual = (name for name, style in self._styles.items() if attribute(style, "default") in ON)
        self.default = next((name for name in usual if attribute(self._styles[name], "type") == "paragraph"), None)
        self._known: dict[tuple[str | None, ...], str | None] = {}
        self._inherited: dict[tuple[str | None, ...], Properties] = {}

    def lineage(self, name: str | None) -> Iterator[Element]:
        """The style, and then those that it is based on."""
        for _ in range(MOST_ANCESTORS):
            if (style := self._styles.get(name or "")) is None:
                return
            yield style
            name = value(style, "basedOn")

    def value(self, name: str | None, *path: str) -> str | None:
        if (key := (name, *path)) not in self._known:
            found = (value(style, *path) for style in self.lineage(name))
            self._known[key] = next((setting for setting in found if setting is not None), None)
        return self._known[key]

    def settings(self, own: Element | None, *names: str | None, kind: str = "rPr") -> Properties:
        """The properties in force: the document's defaults, then those of each style in turn, then an element's own."""
        if (key := (kind, *names)) not in self._inherited:
            defaults = [] if self._defaults is None else list(self._defaults)
            sources = [*defaults, *(style for name in names for style in reversed(list(self.lineage(name))))]
            self._inherited[key] = {tag(part): part for source in sources for part in source.iterfind(f"{{*}}{kind}/*")}
        return self._inherited[key] | {tag(part): part for part in (() if own is None else own)}


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        schemes = {attribute(scheme, "abstractNumId"): scheme for scheme in root.iterchildren("{*}abstractNum")}
        styled = {value(scheme, "styleLink"): name for name, scheme in schemes.items() if value(scheme, "styleLink")}
        lists = {attribute(item, "numId"): item for item in root.iterchildren("{*}num")}
        self._schemes = {name: value(item, "abstractNumId") or "" for name, item in lists.items()}
        self._levels: dict[tuple[str, int], tuple[str, str, int]] = {}
        for name, item in lists.items():
            if link := value(schemes.get(self._schemes[name]), "numStyleLink"):  # a list style holds its levels
                self._schemes[name] = styled.get(link, "")
            for level in (*schemes.get(self._schemes[name], item).iter("{*}lvl"), *item.iter("{*}lvl")):
                self._levels[name, whole(attribute(level, "ilvl"), 0)] = (
                    value(level, "numFmt") or "",
                    (value(level, "lvlText") or "")[:40],
                    whole(value(level, "start") or "", 1),
                )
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
        if scheme is None or (name, depth) not in self._levels:
            return ""
        kind, pattern, start = self._levels[name, depth]
        counts = self._counts[scheme] = {n: count for n, count in self._counts[scheme].items() if n <= depth}
        counts[depth] = self._restarts.pop((name, depth), counts.get(depth, start - 1) + 1)

        def number(found: re.Match[str]) -> str:
            n = int(found[1]) - 1
            kind, _, start = self._levels.get((name, n), ("", "", 1))
            return numeral(counts.get(n, start), _NUMERALS.get(kind, "1"))

        return {"bullet": BULLET, "none": ""}.get(kind, re.sub("%([1-9])", number, pattern))
