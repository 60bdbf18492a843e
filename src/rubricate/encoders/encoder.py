"""The sentence encoder: where it comes from, and how it is run."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from threading import Lock, Thread
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from rubricate.encoders import multilingual
from rubricate.encoders.cache import VectorCache, kept_array
from rubricate.encoders.hub import download, downloaded, fetch_files, hub_name, pinned_folder
from rubricate.encoders.networks import BuiltNetwork, Network, OnnxNetwork
from rubricate.encoders.recipe import NETWORK_FILES, QUANTIZED, TOKENIZER_FILE, USUAL_LIMIT, Recipe, read_recipe
from rubricate.encoders.tokenizer import Tokenizer
from rubricate.errors import InputError
from rubricate.numeric import Floats, unit
from rubricate.runtime import Progress, cores, silent

DEFAULT_NAME = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_DIGEST = "6ea94d8f890e7e0ec326cd8e75eacdcbed9611a0c3d7cbff4e5eac08969213a8"
TOKEN_TABLE = f"tokens-{DEFAULT_DIGEST[:16]}"
NONE = "none"
SETTING = "RUBRICATE_ENCODER"
LARGEST_ENGLISH_VOCABULARY = 60_000  # encoders of many languages have 100,000 tokens and more
CHUNK = 512  # sentences between two writes to the cache, and two reports of progress
SAMPLE = 256  # tokens whose mean stands for that of a whole vocabulary

_opening = Lock()


@dataclass(frozen=True, slots=True)
class EncoderId:
    """What a model file says of its encoder. `digest` recognizes the same files wherever they lie."""

    name: str
    revision: str | None
    digest: str


class Encoder(Protocol):
    id: EncoderId

    def encode(self, sentences: Sequence[str], progress: Progress = silent) -> Floats:
        """A row of unit length for each sentence."""

    def embed_words(self, words: Sequence[str]) -> Floats:
        """A row of unit length for each word, out of context. A word met before costs next to nothing."""

    def reads(self, language: str) -> bool:
        """Whether it can be expected to know this language."""

    def prepare(self, progress: Progress = silent) -> None:
        """Do now, in plain sight, the work that is done once per computer."""


class NoEncoder:
    """Vectors of no dimensions, which leave the character n-grams to work alone."""

    id = EncoderId(NONE, None, "")

    def encode(self, sentences: Sequence[str], progress: Progress = silent) -> Floats:
        return np.zeros((len(sentences), 0), dtype=np.float32)

    def embed_words(self, words: Sequence[str]) -> Floats:
        return self.encode(words)

    def reads(self, language: str) -> bool:
        return False

    def prepare(self, progress: Progress = silent) -> None:
        pass


class NeuralEncoder:
    """A word is the sum of its tokens, each run through the network alone, less what all tokens have in common.

    Tokens are run when first met: a whole vocabulary would take a large network many minutes.
    """

    def __init__(self, recipe: Recipe, identity: EncoderId) -> None:
        self.id = identity
        self._limit = recipe.limit
        self._tokenizer = Tokenizer(recipe.folder / TOKENIZER_FILE)
        self._network: Network = (
            OnnxNetwork(recipe.network, recipe.pooling)
            if recipe.network and recipe.pooling
            else BuiltNetwork(recipe, identity.digest)
        )
        (self._width,) = self._run([[]])[0].shape
        self._met: dict[int, Floats] = {}

    def encode(self, sentences: Sequence[str], progress: Progress = silent) -> Floats:
        return self._cached(self.id.digest, sentences, self._tokenizer.split, progress)

    def embed_words(self, words: Sequence[str]) -> Floats:
        split = map(self._tokenizer.split_word, words)
        return sum_tokens(split, self._tokenizer, self._embed_tokens) if words else self.encode(())

    def reads(self, language: str) -> bool:
        return language.lower().startswith("en") or self._tokenizer.size > LARGEST_ENGLISH_VOCABULARY

    def prepare(self, progress: Progress = silent) -> None:
        pass

    def _embed_tokens(self, tokens: list[int]) -> Floats:
        if new := sorted({token for token in tokens if token not in self._met}):
            self._met.update(zip(new, self._alone(new) - self._common, strict=True))
        return np.array([self._met[token] for token in tokens])

    @cached_property
    def _common(self) -> Floats:
        sample = np.linspace(0, self._tokenizer.size - 1, SAMPLE, dtype=int)
        return np.asarray(self._alone(sample.tolist()).mean(axis=0))

    def _alone(self, tokens: list[int]) -> Floats:
        return self._cached(f"tokens-{self.id.digest}", list(map(str, tokens)), lambda token: [int(token)], silent)

    def _cached(self, key: str, texts: Sequence[str], split: Callable[[str], list[int]], progress: Progress) -> Floats:
        """Always in the precision that the cache keeps, so that a warm cache changes nothing."""
        store, precision = VectorCache(key), self._network.precision
        distinct = dict.fromkeys(texts)
        vectors = store.get(distinct)
        missing = [text for text in distinct if text not in vectors]
        for start in range(0, len(missing), CHUNK):
            chunk = missing[start : start + CHUNK]
            rows = self._run([split(text) for text in chunk])
            fresh = {text: row.astype(precision).tobytes() for text, row in zip(chunk, rows, strict=True)}
            store.put(fresh)
            vectors |= fresh
            progress("Reading sentences", start + len(chunk), len(missing))
        stored = np.frombuffer(b"".join(vectors[text] for text in texts), dtype=precision)
        return stored.reshape(len(texts), self._width).astype(np.float32)

    def _run(self, texts: Sequence[list[int]]) -> list[Floats]:
        """A long text goes window by window, so that none of it is cut off."""
        windows = [self._tokenizer.windows(tokens, self._limit) for tokens in texts]
        pooled = iter(self._network.run([window for own in windows for window in own], cores()))
        return [unit(np.sum(list(islice(pooled, len(own))), axis=0)) for own in windows]


class TabulatedEncoder(NeuralEncoder):
    """The default, which is small enough to run its whole vocabulary once and keep the table."""

    _table: Floats = np.empty(0)

    def prepare(self, progress: Progress = silent) -> None:
        if not len(self._table):
            self._table = kept_array(TOKEN_TABLE, lambda: self.tabulate(progress))

    def _embed_tokens(self, tokens: list[int]) -> Floats:
        self.prepare()
        return self._table[tokens].astype(np.float32)

    def tabulate(self, progress: Progress) -> Floats:
        size = self._tokenizer.size
        table = np.empty((size, self._width), dtype=np.float32)
        for start in range(0, size, CHUNK):
            stop = min(start + CHUNK, size)
            table[start:stop] = self._run([[token] for token in range(start, stop)])
            progress("Preparing the encoder (once only)", stop, size)
        return np.asarray(table - table.mean(axis=0), dtype=np.float16)


def sum_tokens(split: Iterable[list[int]], tokenizer: Tokenizer, embed: Callable[[list[int]], Floats]) -> Floats:
    """Each text as the sum of its tokens' vectors, at unit length."""
    pieces = [own or tokenizer.opening or [0] for own in split]
    tokens, columns = np.unique(np.fromiter(chain.from_iterable(pieces), dtype=np.int64), return_inverse=True)
    starts = np.cumsum([0, *map(len, pieces)])
    counts = csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(pieces), len(tokens)))
    return unit(counts @ embed(tokens.tolist()))


def open_encoder(source: str | os.PathLike[str] | None = None, progress: Progress = silent) -> Encoder:
    """A hub's OWNER/NAME[@REVISION], a folder, or "none". Without `source`, RUBRICATE_ENCODER or the English one."""
    return _open(source or os.environ.get(SETTING) or DEFAULT_NAME, None, progress)


def open_early() -> None:
    """Begin to open the English one on another thread, unless another is set. Nothing is downloaded or reported."""

    def work() -> None:
        with _opening, suppress(InputError):
            _default(folder)

    folder = pinned_folder(DEFAULT_NAME, DEFAULT_REVISION)
    if not os.environ.get(SETTING) and (folder / NETWORK_FILES[0]).is_file():
        Thread(target=work).start()


def _open(source: str | os.PathLike[str], digest: str | None, progress: Progress) -> Encoder:
    """A `digest` that is wanted says in which form to run the weights."""
    if source == NONE:
        return NoEncoder()
    if source in (DEFAULT_NAME, f"{DEFAULT_NAME}@{DEFAULT_REVISION}"):
        folder = fetch_default(progress)
        with _opening:
            return _default(folder)
    with _blaming(source):
        pinned = (multilingual.NAME, f"{multilingual.NAME}@{multilingual.REVISION}")
        if source in pinned and digest in (None, multilingual.DIGEST):
            return _multilingual(multilingual.fetch(progress))
        if named := hub_name(source):
            folder = downloaded(*named) or download(*named)
            return _open_folder(folder, named[0], folder.name, digest)
        folder = Path(source).expanduser().resolve()
        return _open_folder(folder, str(folder), None, digest)


def reopen_encoder(
    wanted: EncoderId, source: str | os.PathLike[str] | None = None, progress: Progress = silent
) -> Encoder:
    """The encoder that a model was trained with: from `source`, or from where it was then."""
    if wanted.name == NONE and source is None:
        return NoEncoder()
    if source is None and wanted.revision is None and Path(wanted.name).is_dir():
        source = Path(wanted.name)
    source = source or os.environ.get(SETTING) or _source_at_hand(wanted)
    if source == wanted.name and wanted.revision:
        source = f"{wanted.name}@{wanted.revision}"
    encoder = _open(source, wanted.digest, progress)
    if encoder.id.digest != wanted.digest:
        raise InputError(
            f"This model was trained with the encoder {_spelled(wanted)}, and {_spelled(encoder.id)} is a different "
            "one. Name the right one with `--encoder`, or train again."
        )
    return encoder


def _source_at_hand(wanted: EncoderId) -> str:
    """A model file may come from anyone, so it can cause no download but a default's."""
    if wanted.digest == DEFAULT_DIGEST:
        return DEFAULT_NAME
    if wanted.digest == multilingual.DIGEST:
        return multilingual.NAME
    with _blaming(wanted.name):
        if downloaded(wanted.name, wanted.revision):
            return _spelled(wanted)
    fix = f"To download it, add `--encoder {_spelled(wanted)}`" if wanted.revision else "Add `--encoder FOLDER`"
    raise InputError(f"This model was trained with the encoder {wanted.name}, which is not on this computer. {fix}.")


def _spelled(identity: EncoderId) -> str:
    return f"{identity.name}@{identity.revision}" if identity.revision else identity.name


def _open_folder(folder: Path, name: str, revision: str | None, digest: str | None) -> Encoder:
    built = bool(digest and digest.startswith(QUANTIZED))
    recipe = read_recipe(folder, quantized=built or digest is None, onnx=not built)
    if recipe is None:
        raise InputError(
            f"There is no encoder in {name}. It needs {TOKENIZER_FILE}, and {NETWORK_FILES[0]}, model.onnx or "
            "model.safetensors; pickled weights (.bin) are never loaded. Name such a folder, or OWNER/NAME on "
            f"Hugging Face, or use `--encoder {NONE}`."
        )
    return _load(recipe, EncoderId(name, revision, recipe.digest()))


@lru_cache(maxsize=2)
def _load(recipe: Recipe, identity: EncoderId) -> Encoder:
    return (TabulatedEncoder if identity.digest == DEFAULT_DIGEST else NeuralEncoder)(recipe, identity)


@contextmanager
def _blaming(source: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # the libraries raise plain Exceptions
        raise InputError(f"The files of {source} are not a working sentence encoder: {error}") from error


@cache
def _default(folder: Path) -> Encoder:
    network, tokenizer = folder / NETWORK_FILES[0], folder / TOKENIZER_FILE
    recipe = Recipe(tokenizer.parent, network, "mean", USUAL_LIMIT, (network, tokenizer))
    with _blaming(recipe.folder):
        return TabulatedEncoder(recipe, EncoderId(DEFAULT_NAME, DEFAULT_REVISION, recipe.digest()))


@cache
def _multilingual(folder: Path) -> Encoder:
    """Its files are known by their commit, since reading them all for a checksum takes as long as a class does."""
    recipe = read_recipe(folder, onnx=False)
    assert recipe
    return NeuralEncoder(recipe, EncoderId(multilingual.NAME, multilingual.REVISION, multilingual.DIGEST))


def fetch_default(progress: Progress = silent) -> Path:
    otherwise = f"add `--encoder FOLDER`. Or use `--encoder {NONE}`, which goes by spelling alone and is less accurate."
    files = (TOKENIZER_FILE, NETWORK_FILES[0])
    return fetch_files(DEFAULT_NAME, DEFAULT_REVISION, files, "the sentence encoder", "23 MB", otherwise, progress)
