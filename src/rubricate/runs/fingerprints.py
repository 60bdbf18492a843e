"""Names for finished work, which change with anything that could change its results."""

import hashlib
from functools import cache
from pathlib import Path

RESUME_FOLDER = ".{}.resume"  # beside the output that it is named after


def fingerprint(*facts: object) -> str:
    """Each fact is bytes, or has a `repr` that tells all of it. The program's own code always counts."""
    digest = hashlib.sha256(_code())
    for fact in facts:
        digest.update(hashlib.sha256(fact if isinstance(fact, bytes) else repr(fact).encode()).digest())
    return digest.hexdigest()[:32]


@cache
def _code() -> bytes:
    files = sorted(path for path in Path(__file__).parents[1].rglob("*.*") if path.suffix in (".py", ".toml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()
