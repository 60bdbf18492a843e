"""The README, the changelog and the pages under docs/, as their readers see them."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [path.relative_to(ROOT).as_posix() for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])]


@cache
def tokens(page: str):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def inline(page: str, kind: str):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]


def plain(token) -> str:
    return "".join(child.content if child.type != "softbreak" else " " for child in token.children)


def anchors(page: str) -> set[str]:
    """As GitHub makes them."""
    own = tokens(page)
    headings = (plain(own[n + 1]) for n, token in enumerate(own) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def blocks(page: str) -> Iterator[tuple[str, str]]:
    """The language and text of each example. An indented one is a command."""
    for token in tokens(page):
        if token.type in ("fence", "code_block"):
            yield token.info or "sh", token.content


def rows(page: str) -> Iterator[list[str]]:
    """The cells of every table, less its header."""
    cells = None
    for token in tokens(page):
        if token.type == "td_open" and cells is None:
            cells = []
        elif token.type == "inline" and cells is not None:
            cells.append(plain(token))
        elif token.type == "tr_close" and cells is not None:
            yield cells
            cells = None


def prose(page: str) -> str:
    return " ".join(plain(token) for token in tokens(page) if token.type == "inline")
