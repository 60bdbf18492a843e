"""A page as it is shown, with some of its text and without it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image
from pypdfium2 import raw

from rubricate.formats.documents.look import LEAST_CONTRAST

_PIXELS = 1200  # along the longer side
_INK = 0.75  # how much of its colour a thin stroke keeps at that size


class Drawing:
    """`prints` are the text objects to leave out, until they are shown. A box is left, bottom, right and top."""

    def __init__(self, page: Any, prints: Sequence[Any]) -> None:
        self._page = page
        self._left, _, _, self._top = page.get_bbox()
        self._scale = _PIXELS / max(*page.get_size(), 1)
        _switch(prints, on=False)
        self._bare = self._shown = self._draw()

    def show(self, prints: Sequence[Any]) -> None:
        _switch(prints, on=True)
        self._shown = self._draw()
        _switch(prints, on=False)

    def shows(self, box: Sequence[float]) -> bool:
        """Whether what was last shown makes a difference there."""
        part = self._part(box)
        change = np.abs(self._shown[part].astype(np.int16) - self._bare[part])
        return bool(change.max(initial=0) >= _INK * LEAST_CONTRAST)

    def has_writing(self, box: Sequence[float]) -> bool:
        """Whether the page's pictures have dark marks on light paper there."""
        grey = self._bare[self._part(box)].mean(axis=2)
        return bool(grey.size and (paper := np.quantile(grey, 0.75)) > 128 and grey.min() < paper - 2 * LEAST_CONTRAST)

    def part(self, box: Sequence[float]) -> Image.Image | None:
        """What is there, without the text."""
        pixels = self._bare[self._part(box)]
        return Image.fromarray(pixels[:, :, ::-1]) if pixels.size else None

    def _draw(self) -> Any:
        return self._page.render(self._scale, may_draw_forms=False).to_numpy()[:, :, :3].copy()

    def _part(self, box: Sequence[float]) -> tuple[slice, slice]:
        left, bottom, right, top = box
        edges = np.array([self._top - top, self._top - bottom, left - self._left, right - self._left]) * self._scale
        pixels = np.clip(np.nan_to_num(edges) + np.array([0, 1, 0, 1]), 0, _PIXELS).astype(int)
        return slice(*pixels[:2]), slice(*pixels[2:])


def _switch(prints: Sequence[Any], on: bool) -> None:
    for handle in prints:
        raw.FPDFPageObj_SetIsActive(handle, on)
