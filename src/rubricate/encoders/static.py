"""The encoder of a fast model: a sentence is the weighted sum of its tokens' vectors, looked up in a table."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from rubricate.encoders.cache import kept_array
from rubricate.encoders.encoder import (
    DEFAULT_DIGEST,
    DEFAULT_NAME,
    DEFAULT_REVISION,
    SETTING,
    TOKEN_TABLE,
    EncoderId,
    TabulatedEncoder,
    fetch_default,
    open_encoder,
    sum_tokens,
)
from rubricate.encoders.recipe import TOKENIZER_FILE, read_recipe
from rubricate.encoders.tokenizer import Tokenizer
from rubricate.errors import InputError
from rubricate.numeric import Floats
from rubricate.runtime import Progress, silent

# The default's vocabulary has single characters up to here, then words from the commonest down.
FIRST_WORD = 1996
HALF_WEIGHT_AT, LEAST_WEIGHT = 150, 0.1  # a common word counts less, and its rank says how common it is


class StaticEncoder:
    """The network runs only to make the table, once on each computer."""

    id = EncoderId(DEFAULT_NAME, DEFAULT_REVISION, f"static-{DEFAULT_DIGEST}")

    def __init__(self, tokenizer: Path, source: Path | None) -> None:
        self._tokenizer, self._source = Tokenizer(tokenizer), source
        self._table: Floats = np.empty(0)

    @classmethod
    def open(cls, source: str | os.PathLike[str] | None = None, progress: Progress = silent) -> Self:
        source = source or os.environ.get(SETTING) or DEFAULT_NAME
        if source == DEFAULT_NAME:
            return cls(fetch_default(progress) / TOKENIZER_FILE, None)
        folder = Path(source).expanduser().resolve()
        if not (recipe := read_recipe(folder)) or recipe.digest() != DEFAULT_DIGEST:
            raise InputError(f"A fast model needs the default encoder, or a folder with a copy of it, not {source}.")
        return cls(folder / TOKENIZER_FILE, folder)

    def encode(self, sentences: Sequence[str], progress: Progress = silent) -> Floats:
        return sum_tokens(map(self._tokenizer.split, sentences), self._tokenizer, self._weighted)

    def embed_words(self, words: Sequence[str]) -> Floats:
        return sum_tokens(map(self._tokenizer.split_word, words), self._tokenizer, self._rows)

    def reads(self, language: str) -> bool:
        return language.lower().startswith("en")

    def prepare(self, progress: Progress = silent) -> None:
        def tabulate() -> Floats:
            encoder = open_encoder(self._source or DEFAULT_NAME)
            assert isinstance(encoder, TabulatedEncoder)
            return encoder.tabulate(progress)

        if not len(self._table):
            self._table = kept_array(TOKEN_TABLE, tabulate)

    def _rows(self, tokens: list[int]) -> Floats:
        self.prepare()
        return self._table[tokens].astype(np.float32)

    def _weighted(self, tokens: list[int]) -> Floats:
        rank = np.maximum(np.array(tokens, dtype=np.float32) - FIRST_WORD, 0)
        weighted: Floats = self._rows(tokens) * np.maximum(rank / (rank + HALF_WEIGHT_AT), LEAST_WEIGHT)[:, None]
        return weighted
