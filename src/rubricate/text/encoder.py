"""The sentence encoder: where it comes from, and how it is run."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from rubricate.errors import InputError
from rubricate.numeric import Floats, unit
from rubricate.progress import Progress, silent
from rubricate.text.cache import VectorCache, kept_array

DEFAULT_NAME = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
NONE = "none"
NETWORK_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER_FILE = "tokenizer.json"
WINDOW = 254  # tokens in one pass, besides the two that frame them
LARGEST_ENGLISH_VOCABULARY = 60_000  # encoders of many languages have 100,000 tokens and more
CHUNK = 512  # sentences between two writes to the cache, and two reports of progress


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
        """A row of unit length for each word, out of context. It is looked up, so it costs next to nothing."""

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


class OnnxEncoder:
    """Quantized weights make a vector depend on its batch, so each sentence goes alone, with a thread per core."""

    def __init__(self, network: Path, tokenizer: Path, name: str, revision: str | None) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports to its maker unless told before it loads
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self.id = EncoderId(
                name, revision, hashlib.sha256(network.read_bytes() + tokenizer.read_bytes()).hexdigest()
            )
            self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
            self._inputs = [given.name for given in self._session.get_inputs()]
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self._frame = self._tokenizer.encode("", padding=None).ids
            self._width = len(self._run([]))
        except Exception as error:  # both libraries raise plain Exceptions
            raise InputError(f"{network} and {tokenizer} are not a working sentence encoder: {error}") from error
        self._table: Floats = np.empty(0)

    def encode(self, sentences: Sequence[str], progress: Progress = silent) -> Floats:
        store = VectorCache(self.id.digest)
        distinct = dict.fromkeys(sentences)
        vectors = store.get(distinct)
        missing = [sentence for sentence in distinct if sentence not in vectors]
        with ThreadPoolExecutor(_cores()) as pool:
            for start in range(0, len(missing), CHUNK):
                chunk = missing[start : start + CHUNK]
                fresh = dict(zip(chunk, pool.map(self._encode_one, chunk), strict=True))
                store.put(fresh)
                vectors |= fresh
                progress("Reading sentences", start + len(chunk), len(missing))
        halves = np.frombuffer(b"".join(vectors[sentence] for sentence in sentences), dtype="<f2")
        return halves.reshape(len(sentences), self._width).astype(np.float32)

    def embed_words(self, words: Sequence[str]) -> Floats:
        self.prepare()
        pieces = [self._tokens(word) or [self._frame[0]] for word in words]
        starts = np.cumsum([0, *map(len, pieces)])[:-1]
        rows = self._table[[piece for word in pieces for piece in word]].astype(np.float32)
        return unit(np.add.reduceat(rows, starts)) if words else rows

    def reads(self, language: str) -> bool:
        return language.lower().startswith("en") or self._tokenizer.get_vocab_size() > LARGEST_ENGLISH_VOCABULARY

    def prepare(self, progress: Progress = silent) -> None:
        if not len(self._table):
            self._table = kept_array(f"tokens-{self.id.digest[:16]}", lambda: self._tabulate(progress))

    def _tabulate(self, progress: Progress) -> Floats:
        """Every token of the vocabulary through the network alone, less what they all have in common."""
        size = self._tokenizer.get_vocab_size()
        table = np.empty((size, self._width), dtype=np.float32)
        with ThreadPoolExecutor(_cores()) as pool:
            for start in range(0, size, CHUNK):
                stop = min(start + CHUNK, size)
                table[start:stop] = list(pool.map(self._run, ([token] for token in range(start, stop))))
                progress("Preparing the encoder (once only)", stop, size)
        return np.asarray(table - table.mean(axis=0), dtype=np.float16)

    def _encode_one(self, sentence: str) -> bytes:
        """Always in half precision, as the cache keeps it, so that a warm cache changes nothing."""
        return self._run(self._tokens(sentence)).astype("<f2").tobytes()

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(
            text, padding=None, truncation=None, add_special_tokens=False, encode_special_tokens=True
        ).ids

    def _run(self, tokens: list[int]) -> Floats:
        """The mean of all the token vectors. A long text goes window by window, so that none of it is cut off."""
        first, last = self._frame
        states = []
        for start in range(0, len(tokens) or 1, WINDOW):
            ids = np.array([[first, *tokens[start : start + WINDOW], last]], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            states.append(self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].sum(axis=0))
        return unit(sum(states[1:], states[0]))


def open_encoder(source: str | os.PathLike[str] | None = None) -> Encoder:
    """The default encoder, the one in a folder, or "none". RUBRICATE_ENCODER stands in for an absent `source`."""
    source = source or os.environ.get("RUBRICATE_ENCODER") or DEFAULT_NAME
    if source == NONE:
        return NoEncoder()
    if source == DEFAULT_NAME:
        return _default()
    folder = Path(source).expanduser().resolve()
    network = next((folder / name for name in NETWORK_FILES if (folder / name).is_file()), None)
    if network is None or not (folder / TOKENIZER_FILE).is_file():
        raise InputError(
            f"There is no encoder in {source}. Name a folder that holds {TOKENIZER_FILE} and {NETWORK_FILES[0]} "
            f"(or model.onnx), or use `--encoder {NONE}`."
        )
    return OnnxEncoder(network, folder / TOKENIZER_FILE, str(folder), None)


def reopen_encoder(wanted: EncoderId, source: str | os.PathLike[str] | None = None) -> Encoder:
    """The encoder that a model was trained with: from `source`, or from where it was then."""
    if wanted.name == NONE and source is None:
        return NoEncoder()
    if source is None and wanted.revision is None:  # trained from a folder, which may not be on this computer
        source = wanted.name if Path(wanted.name).is_dir() else None
    encoder = open_encoder(source)
    if encoder.id.digest != wanted.digest:
        raise InputError(
            f"This model was trained with the encoder {wanted.name}, and {encoder.id.name} is a different one. "
            "Name the right one with `--encoder`, or train again."
        )
    return encoder


@cache
def _default() -> OnnxEncoder:
    return OnnxEncoder(_fetch(NETWORK_FILES[0]), _fetch(TOKENIZER_FILE), DEFAULT_NAME, DEFAULT_REVISION)


def _fetch(filename: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        # With a commit for its revision, a file that is already here costs no request.
        return Path(hf_hub_download(DEFAULT_NAME, filename, revision=DEFAULT_REVISION, token=False))
    except Exception as error:  # which errors it raises depends on the HTTP library beneath
        raise InputError(
            f"The sentence encoder is not on this computer, and could not be downloaded ({type(error).__name__}). "
            f"Connect to the internet and try again: it is 23 MB, needed once. Or copy {TOKENIZER_FILE} and "
            f"{NETWORK_FILES[0]} from https://huggingface.co/{DEFAULT_NAME}/tree/{DEFAULT_REVISION} into a folder "
            f"and add `--encoder FOLDER`. Or use `--encoder {NONE}`, which works on character n-grams alone and is "
            "less accurate."
        ) from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
