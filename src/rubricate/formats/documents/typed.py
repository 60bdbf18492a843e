"""Text from an LMS's editor, which may be HTML. An essay that only mentions tags is not."""

import re

from rubricate.errors import InputError
from rubricate.essay import Flag
from rubricate.formats.capped import capped
from rubricate.formats.documents.extraction import UNREADABLE, Extraction
from rubricate.formats.documents.limits import too_costly

_NAMES = "p|div|br|span|font|h[1-6]|[ou]l|li|table|blockquote|pre|strong|em|[abiu]|html|body|meta|style|figure|img"
_TAG = rf"</?(?:{_NAMES})(?:\s[^<>]*)?/?>"
_OPENING = re.compile(rf"(?i)(?!</)(?:{_TAG}|<!doctype html|<!--)")
_CLOSING = re.compile(rf"(?i)(?:</(?:{_NAMES})>|<br ?/?>|<img\s[^<>]*/>|-->)(?:\s|&nbsp;)*+\Z")
_BREAK = re.compile(r"(?i)[.!?\"”)](?:&nbsp;|</\w+>)*+ ?<(?:br ?/?|div|p)>")
_MENTION = re.compile(rf"(?i)\w[ ,]+[\"'“‘`(]?<(?:{_NAMES})>[\"'”’`)]?(?:[ ,.]|$)|^<\w+> ")
_DEFINITION = re.compile(r"<\w+> [a-z]")


def is_markup(text: str) -> bool:
    """It is wrapped in tags, or they break it between its sentences, and are never spoken of as words."""
    if "<" not in text:
        return False
    wrapped = _OPENING.match(text := text.strip()) and _CLOSING.search(text[-2000:])
    return bool((wrapped and not _DEFINITION.match(text)) or (_BREAK.search(text) and not _MENTION.search(text)))


def read_typed(text: str, place: str) -> Extraction:
    """The page that the text shows, or else the text as it is."""
    if not is_markup(text):
        return Extraction(text)
    from rubricate.formats.documents.html import read_markup

    try:
        return capped(too_costly(place), read_markup, text, place)
    except InputError as error:
        return Extraction("", (Flag(UNREADABLE, str(error)),))
