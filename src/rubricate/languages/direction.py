"""Which way a text runs. Browsers and Word go by its first letter, which misleads in Arabic that opens with "DNA"."""

import regex

RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")


def runs_right_to_left(text: str) -> bool:
    """By most of its words."""
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return False
    words = text.split()
    return sum(bool(RIGHT_TO_LEFT.search(word)) - bool(LEFT_TO_RIGHT.search(word)) for word in words) >= 0


def closed_off(name: str) -> str:
    """With a mark after it, if it needs one. Or "1 / 2" after a name in Arabic would be shown as "2 / 1"."""
    return name + "\u200e" * bool(RIGHT_TO_LEFT.search(name))


def direction(text: object) -> str:
    """As HTML's `dir`. It is "auto" where that is right, so that a box still follows what is typed into it."""
    if runs_right_to_left(text := str(text)):
        return "rtl"
    backward = None if text.isascii() else RIGHT_TO_LEFT.search(text)
    return "ltr" if backward and not LEFT_TO_RIGHT.search(text, 0, backward.start()) else "auto"
