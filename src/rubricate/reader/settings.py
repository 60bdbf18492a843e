"""Which language model to ask, and where. A model file never holds this."""

import ipaddress
import math
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from rubricate.errors import InputError, Problem, how_to_install
from rubricate.runtime import Progress

if TYPE_CHECKING:
    from rubricate.reader.client import Fault
    from rubricate.reader.request import ReadingRequest

KEY_VARIABLE = "RUBRICATE_READER_KEY"
# No user name, query or fragment: a key in one would be stored and shown, and parsers differ on where the host ends.
_ADDRESS = re.compile(r"https?://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/[\w./~%:@+-]*)?", re.IGNORECASE | re.ASCII)
_RELAYED = re.compile(r"[:-]cloud$", re.IGNORECASE)  # Ollama hands such a model's requests on to its own servers


@dataclass(frozen=True)
class SecondReader:
    """A server that speaks OpenAI's chat API, and the name of one of its models. Making one contacts nothing.

    `remote` is your consent to essays leaving this machine. A key comes from RUBRICATE_READER_KEY at each use.
    """

    url: str
    model: str
    _: KW_ONLY
    remote: bool = False
    timeout: float = 300  # seconds for one request

    def __post_init__(self) -> None:
        if not _is_address(self.url):
            fix = f"Write it as in http://localhost:11434/v1. A key goes in the variable {KEY_VARIABLE}, and not here."
            raise InputError(Problem("reader_address", "The reader's address cannot be used.", fix))
        if not (self.model.strip() and self.model.isprintable()):
            raise InputError(Problem("reader_model", "The reader needs the name of one of its server's models."))
        if not 0 < self.timeout < math.inf:
            raise InputError(Problem("reader_timeout", "The reader's timeout must be a number of seconds above 0."))
        if not (self.is_local or self.remote is True):
            cause = f"Essays would leave this machine for {self.destination}."
            raise InputError(Problem("reader_consent", cause, "If your school allows that, pass remote=True."))
        read_key()  # a mistake in it should not wait for the first request
        if not find_spec("openai"):
            fix = how_to_install("reader")
            raise InputError(Problem("reader_extra", "A second reader needs the `reader` extra.", fix))

    @property
    def base_url(self) -> str:
        """With the usual path where there is none, and without the end that the client adds."""
        url = self.url.rstrip("/").removesuffix("/chat/completions")
        return url if urlsplit(self.url).path.strip("/") else f"{url}/v1"

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_loopback(self) -> bool:
        """No other name is looked up: what it points to could change."""
        with suppress(ValueError):
            return ipaddress.ip_address(self.host).is_loopback
        return self.host == "localhost"

    @property
    def is_local(self) -> bool:
        return self.is_loopback and not _RELAYED.search(self.model)

    @property
    def is_encrypted(self) -> bool:
        return urlsplit(self.url).scheme == "https"

    @property
    def destination(self) -> str:
        """Where essays go, for the teacher."""
        if self.is_loopback:
            return f"{self.model} on this machine" if self.is_local else f"{self.model} in Ollama's cloud"
        return f"{self.model} at {self.host}" + ("" if self.is_encrypted else ", unencrypted")

    def send(self, requests: "Mapping[str, ReadingRequest]", progress: Progress) -> "Iterator[tuple[str, str | Fault]]":
        """For each request's key, the reply or why there is none."""
        from rubricate.reader.asking import send_in_turn

        return send_in_turn(self, requests, progress)


def read_key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{KEY_VARIABLE} has a character that no key has. Copy the key again.")
    return key


def _is_address(url: str) -> bool:
    with suppress(ValueError):
        return bool(_ADDRESS.fullmatch(url)) and urlsplit(url).port != 0
    return False
