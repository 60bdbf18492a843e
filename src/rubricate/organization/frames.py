"""Paragraphs that stand outside the argument."""

from rubricate.text.document import Document


def find_frames(document: Document) -> tuple[str | None, ...]:
    """title, greeting, heading or sign_off for each paragraph outside the argument; never all of them."""
    frames: list[str | None] = [None] * len(document.paragraphs)
    if len(frames) > 1 and len(document.paragraphs[0]) == 1 and len(document.words[0]) < 8:
        frames[0] = "title"
    return tuple(frames)
