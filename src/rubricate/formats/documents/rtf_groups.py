"""RTF's syntax: groups in braces, which hold control words and text."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from rubricate.errors import InputError
from rubricate.formats.documents import limits
from rubricate.formats.documents.limits import within

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n][^\\{}]*)", re.DOTALL
)
_UNUSED = re.compile(rb"(?:\\\*)?\\(?:stylesheet|list(?:override)?table|latentstyles|nonshppict|shprslt|info)\b")
_BRACE = re.compile(rb"(?:[^\\{}]++|\\.)*+([{}])", re.DOTALL)
_MOST_DEPTH = 200


class Word(NamedTuple):
    name: str
    number: int | None = None


@dataclass(slots=True)
class RtfGroup:
    """Text is still bytes, since the font in force says how it is encoded."""

    items: list["RtfGroup | Word | bytes"] = field(default_factory=list)

    @property
    def name(self) -> str:
        """Its first control word, after any star."""
        return next((own.name for own in self.items[:2] if isinstance(own, Word) and own.name != "*"), "")

    @property
    def optional(self) -> bool:
        """A star tells a program to skip the group, unless it knows it."""
        return self.items[:1] == [Word("*")]

    @property
    def words(self) -> dict[str, int]:
        return {own.name: own.number or 0 for own in self.items if isinstance(own, Word)}

    @property
    def data(self) -> bytes:
        return b"".join(own for own in self.items if isinstance(own, bytes))

    def groups(self) -> Iterator["RtfGroup"]:
        """Those inside it, at any depth."""
        for own in self.items:
            if isinstance(own, RtfGroup):
                yield own
                yield from own.groups()


def parse(data: bytes, place: str) -> RtfGroup:
    within(data.count(b"\\") + data.count(b"{"), 2 * limits.MOST_TAGS, "control words", place)
    open_groups, at = [RtfGroup()], max(0, data.find(b"{"))
    while token := _TOKEN.search(data, at):
        (name, number, code, symbol, brace, text), at = token.groups(), token.end()
        items = open_groups[-1].items
        if brace == b"{" and _UNUSED.match(data, at):
            at = _end_of_group(data, at)
        elif brace == b"{":
            open_groups.append(group := RtfGroup())
            items.append(group)
            within(len(open_groups), _MOST_DEPTH, "groups inside each other", place)
        elif brace and len(open_groups) <= 2:
            return open_groups[-1]
        elif brace:
            open_groups.pop()
        elif name == b"bin":
            items.append(data[at : (at := at + max(0, int(number or 0)))].hex().encode())
        elif name or (symbol and symbol not in b"\\{}"):
            items.append(Word((name or symbol).decode("latin-1"), int(number) if number else None))
        else:
            items.append(text.translate(None, b"\r\n") if text else symbol or bytes.fromhex(code.decode()))
    raise InputError(f"{place} is damaged: its end is missing. Ask for it again.")


def _end_of_group(data: bytes, at: int) -> int:
    """Most of a file from Word is tables that say nothing of its text."""
    depth = 1
    while depth and (brace := _BRACE.match(data, at)):
        depth, at = depth + (1 if brace[1] == b"{" else -1), brace.end()
    return len(data) if depth else at


def encoding(page: int) -> str:
    with suppress(LookupError):
        return codecs.lookup({10000: "mac_roman", 65001: "utf-8"}.get(page, f"cp{page}")).name
    return "cp1252"
