"""One request to the server. OpenAI's client retries time-outs, 429 and 5xx, and waits as Retry-After asks."""

import re
import time
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, cast

import httpx2
import openai
from pydantic import BaseModel, Field, ValidationError

from rubricate.reader.settings import KEY_VARIABLE, SecondReader, read_key

RETRIES = 2
CONNECTING = 10  # seconds
LARGEST_REPLY = 2**20  # bytes
SMALLEST_CUT = 1000  # tokens; no server cuts a prompt to fewer, so a lower count means something else
_OVERFLOW = re.compile(r"context[ _](size|length|window)|too (long|many tokens)|maximum (model )?length", re.IGNORECASE)
_PIECE = re.compile(r"\w+")  # each takes a token at least


class Fault(StrEnum):
    """Never the server's own words, which may repeat the key or an essay."""

    UNREACHABLE = "its server could not be reached"
    TIMEOUT = "its server took too long"
    BUSY = "its server is taking no more requests for now"
    BROKEN = "its server had an error"
    UNAUTHORIZED = f"its server did not accept the key in {KEY_VARIABLE}"
    NOT_FOUND = "its server has no such model, or the address has the wrong path"
    REDIRECTED = "its server pointed to another address, to which nothing was sent"
    REJECTED = "its server rejected the request"
    TOO_LONG = "the essay is longer than it can read at once"
    CUT_SHORT = "its reply was cut short"
    UNUSABLE = "its reply had no level with evidence"
    NOT_KEPT = "its reply could not be kept in the cache"
    WAITING = "it has not read this essay yet"


class ReaderError(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class Completion(NamedTuple):
    text: str
    cut_short: bool


class _Message(BaseModel):
    content: str | None = None  # a refusal has none


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None


class _Body(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class ChatClient:
    """It follows no redirect. It uses a proxy only for https to another machine, where the proxy can read nothing."""

    def __init__(self, reader: SecondReader) -> None:
        http = httpx2.Client(follow_redirects=False, trust_env=reader.is_encrypted and not reader.is_loopback)
        self._reader, self._refused = reader, set[str]()
        self._api = openai.OpenAI(
            base_url=reader.base_url,
            # Left to itself, the client would send what the environment holds for an OpenAI account.
            api_key=read_key() or "none",
            default_headers=cast(Any, dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)),
            timeout=httpx2.Timeout(reader.timeout, connect=min(CONNECTING, reader.timeout)),
            max_retries=RETRIES,
            http_client=http,
        )

    def close(self) -> None:
        self._api.close()

    def complete(self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any], tokens: int) -> Completion:
        body = self._post(messages, schema, tokens)
        read = body.usage and body.usage.prompt_tokens
        # Ollama drops the start of a prompt that does not fit, and says so only by its count.
        if read and SMALLEST_CUT <= read < sum(len(_PIECE.findall(own["content"])) for own in messages):
            raise ReaderError(Fault.TOO_LONG)
        return Completion(body.choices[0].message.content or "", body.choices[0].finish_reason == "length")

    def _post(self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any], tokens: int) -> _Body:
        """Servers differ in the options that they take. One that is refused by name is not sent again."""
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        form = {"type": "json_schema", "json_schema": {"name": "reading", "strict": True, "schema": schema}}
        wanted = {limit: tokens, "temperature": 0, "response_format": form}
        options = {name: value for name, value in wanted.items() if name not in self._refused}
        try:
            return _Body.model_validate_json(self._send({"model": self._reader.model, "messages": messages, **options}))
        except openai.APIStatusError as error:
            said = error.message.replace("json_schema", "response_format")
            if (fault := _fault(error)) == Fault.REJECTED and (named := {name for name in options if name in said}):
                self._refused |= named
                return self._post(messages, schema, tokens)
        except (openai.APITimeoutError, httpx2.TimeoutException):
            fault = Fault.TIMEOUT
        except openai.APIConnectionError:
            fault = Fault.UNREACHABLE
        except (openai.OpenAIError, httpx2.HTTPError, ValidationError):
            fault = Fault.BROKEN
        raise ReaderError(fault)

    def _send(self, request: Mapping[str, Any]) -> bytes:
        """A time-out counts only silence, so a reply that never ends needs limits of its own."""
        with self._api.chat.completions.with_streaming_response.create(**request) as response:
            body, deadline = b"", time.monotonic() + self._reader.timeout
            for chunk in response.iter_bytes():
                if len(body := body + chunk) > LARGEST_REPLY or time.monotonic() > deadline:
                    raise ReaderError(Fault.BROKEN if len(body) > LARGEST_REPLY else Fault.TIMEOUT)
            return body


def _fault(error: openai.APIStatusError) -> Fault:
    if (status := error.status_code) == 413 or (status != 429 and _OVERFLOW.search(error.message)):
        return Fault.TOO_LONG
    if status < 400:
        return Fault.REDIRECTED
    known = {
        401: Fault.UNAUTHORIZED,
        403: Fault.UNAUTHORIZED,
        404: Fault.NOT_FOUND,
        408: Fault.TIMEOUT,
        429: Fault.BUSY,
    }
    return known.get(status, Fault.REJECTED if status < 500 else Fault.BROKEN)
