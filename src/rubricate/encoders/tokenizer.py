"""Text to token numbers, with nothing cut off and nothing padded."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any


class Tokenizer:
    """Special tokens that a student types, such as [SEP], are read as plain text."""

    def __init__(self, path: Path) -> None:
        import tokenizers

        inner: Any = tokenizers.Tokenizer.from_file(str(path))
        if hasattr(inner, "compile"):
            inner = inner.compile()
            self._encode = partial(inner.encode, padding=None, truncation=None, encode_special_tokens=True)
        else:  # tokenizers before version 1, which transformers requires
            inner.no_padding()
            inner.no_truncation()
            inner.encode_special_tokens = True
            self._encode = partial(inner.encode)
        self.size: int = inner.get_vocab_size()
        framed, bare = self._encode("a").ids, self.split("a")
        start = framed.index(bare[0])
        self.opening: list[int] = framed[:start]
        self.closing: list[int] = framed[start + len(bare) :]

    def split(self, text: str) -> list[int]:
        ids: list[int] = self._encode(text, add_special_tokens=False).ids
        return ids

    @lru_cache(maxsize=50_000)  # noqa: B019 (a process has few tokenizers)
    def split_word(self, word: str) -> list[int]:
        return self.split(word)

    def windows(self, tokens: list[int], limit: int) -> list[list[int]]:
        """One or more stretches of at most `limit` tokens, counting the special ones that frame each."""
        room = limit - len(self.opening) - len(self.closing)
        return [
            [*self.opening, *tokens[start : start + room], *self.closing] or [0]
            for start in range(0, len(tokens) or 1, room)
        ]
