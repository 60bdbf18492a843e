"""Which of a page's characters cannot be seen, which are crossed out, and which are a stamp.

Dark print on a bare page is taken on trust. Any other text is judged by drawing the page with it and without it.
"""

from ctypes import addressof
from functools import cached_property
from typing import Any

from pypdfium2 import raw

from rubricate.formats.documents.extraction import is_stamp
from rubricate.formats.documents.pdf_objects import PALE, Box, PageObjects, Print

_MOST_SHAPES = 200  # with more, drawing the page is quicker than holding each against the text
_STAMP = 200  # characters that a scanner or an LMS may print on a scan
_HUGE = 24  # points from the foot of a letter to its top
_RIM = 54  # points from the paper's edge


class PdfLooks:
    def __init__(self, page: Any, objects: PageObjects, text: Any, characters: str) -> None:
        self._page, self._objects, self._text, self._characters = page, objects, text, characters
        self._prints, self._shapes = objects.prints, objects.shapes
        self._pictures, self._rules = objects.pictures, objects.rules

    @cached_property
    def drawing(self) -> Any:
        from rubricate.formats.documents.pdf_drawing import Drawing

        return Drawing(self._page, [own.handle for own in self._prints])

    def stamped(self) -> set[int]:
        """A few words that are no part of the text: at a slant, up a margin, or huge and pale or across it."""
        stamps = [own for own in self._prints if not own.unpainted and self._stands_out(own)]
        self._find_words(stamps)
        words = [word for own in stamps for word in own.words]
        spelled = " ".join("".join(self._characters[n] for n in word) for word in words)
        few = is_stamp(spelled, 45) and sum(map(str.isalpha, spelled)) > 2
        return {n for word in words for n in word} if few else set()

    def words_on(self, box: Box) -> tuple[int, int]:
        """How many are printed on a picture, and how many were recognized in it."""
        self._find_words(prints := [own for own in self._prints if own.box.meets(box)])
        letters = [sum(map(len, own.words)) for own in prints]
        layer = sum(count for own, count in zip(prints, letters, strict=True) if own.unpainted or own.covered)
        return (sum(letters) - layer) // 5, layer // 5

    def _stands_out(self, own: Print) -> bool:
        if is_stamp("", own.angle):
            return True
        paper, box = self._objects.paper, own.box
        if 75 <= own.angle % 180 <= 105:
            return box.right < paper.left + _RIM or box.left > paper.right - _RIM
        if box.height < _HUGE:
            return False
        pale = own.paint[3] < PALE or 0.6 * PALE < min(own.paint[:3]) < 250
        inside = Box(box.left + 5, box.bottom + 5, box.right - 5, box.top - 5)
        across = any(other.box.height < box.height / 2 and other.box.meets(inside) for other in self._prints)
        return across or (pale and box.top < paper.top - paper.height / 4)

    def unseen(self) -> set[int]:
        """A scan's recognized text is not among them: the reader sees it in the picture."""
        doubted = [own for own in self._prints if self._is_doubtful(own)]
        if not doubted:
            return set()
        self._find_words(doubted)
        layer = [own for own in doubted if (own.unpainted or own.covered) and any(map(own.box.meets, self._pictures))]
        typed = len("".join(self._characters.split())) - sum(len(word) for own in layer for word in own.words)
        scan, pictured = self._objects.is_picture and typed < _STAMP, set(map(id, layer))
        doubted = [own for own in doubted if own.words and not (scan and own.unpainted and id(own) in pictured)]
        if not doubted:
            return set()
        # Prints that lie on each other are drawn apart, so that one is not taken for the other.
        groups: dict[tuple[object, ...], list[Print]] = {}
        for own in doubted:
            groups.setdefault((own.covered, own.unpainted, *(part // 128 for part in own.paint)), []).append(own)
        drawing, unseen = self.drawing, set[int]()
        for group in groups.values():
            drawing.show([own.handle for own in group])
            for own in group:
                for word in own.words:
                    box = self._box_of(word)
                    seen = not own.tiny and (drawing.shows(box) or not (box.width or own.unpainted))  # a missing font
                    recognized = id(own) in pictured and (scan or own.unpainted) and drawing.has_writing(box)
                    if not (seen or recognized):
                        unseen.update(word)
        return unseen

    def struck(self) -> set[int]:
        """A line crosses out the letters that it runs through, if it starts and ends with them."""
        crossed = {id(own): own for rule in self._rules[:2000] for own in self._prints if _crosses(rule, own.box)}
        self._find_words(list(crossed.values()))
        words = [(word, self._box_of(word)) for own in crossed.values() for word in own.words]
        struck: set[int] = set()
        for rule in self._rules[:2000] if words else ():
            letters = {
                n: letter
                for word, box in words
                if box.left < rule.right and rule.left < box.right and abs(box.bottom - rule.bottom) < 50
                for n in word
                if _runs_through(rule, letter := Box(*self._text.get_charbox(n, loose=True)))
            }
            if letters:
                span = Box.around(list(letters.values()))
                if max(span.left - rule.left, rule.right - span.right) < span.height:
                    struck.update(letters)
        return struck

    def _is_doubtful(self, own: Print) -> bool:
        if len(self._shapes) > _MOST_SHAPES:
            own.covered = any(map(own.box.meets, self._pictures))
            return True
        near = [shape for shape in self._shapes if shape.box.meets(own.box)]
        own.covered = any(shape.order > own.order for shape in near)
        dark = min(own.paint[:3]) < PALE / 2
        return own.covered or not (own.plain and all(shape.pale and dark for shape in near))

    def _find_words(self, prints: list[Print]) -> None:
        wanted = {addressof(own.handle.contents): own for own in prints if not own.words}
        last = None
        for n, character in enumerate(self._characters if wanted else ""):
            handle = None if character.isspace() else raw.FPDFText_GetTextObject(self._text.raw, n)
            if own := wanted.get(addressof(handle.contents)) if handle else None:
                own.words[-1].append(n) if own is last else own.words.append([n])
            last = own

    def _box_of(self, word: list[int]) -> Box:
        return Box.around([Box(*self._text.get_charbox(n)) for n in {word[0], word[len(word) // 2], word[-1]}])


def _crosses(rule: Box, box: Box) -> bool:
    return box.bottom + 0.2 * box.height < (rule.bottom + rule.top) / 2 < box.top and rule.meets(box)


def _runs_through(rule: Box, letter: Box) -> bool:
    """`letter` has the height of its font, so an underline is in its lowest quarter."""
    level = ((rule.bottom + rule.top) / 2 - letter.bottom) / (letter.height or 1)
    return 0.3 < level < 0.65 and rule.left < (letter.left + letter.right) / 2 < rule.right
