"""What the person who runs the server decides."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from rubricate.errors import InputError

MEGABYTE = 1_000_000
LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True, slots=True)
class Settings:
    """`public_url` is the address at a proxy. Nobody may send over `request_limit` bytes until signed in."""

    public_url: str | None = None
    request_limit: int = 5 * MEGABYTE
    upload_limit: int = 200 * MEGABYTE

    def __post_init__(self) -> None:
        if self.public_url is not None and not _is_origin(self.public_url):
            raise InputError(
                f"The public URL {self.public_url} cannot be used. "
                "Give a scheme and a host with no path, as in https://essays.example.org."
            )

    @property
    def hosts(self) -> set[str | None]:
        return {*LOOPBACK, urlsplit(self.public_url).hostname} if self.public_url else {*LOOPBACK}

    @property
    def secure(self) -> bool:
        return urlsplit(self.public_url or "").scheme == "https"


def _is_origin(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not extras
