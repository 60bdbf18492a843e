"""Short names that people type."""

from rubricate.errors import InputError
from rubricate.text.document import tidy

LONGEST_NAME = 200


def checked_name(given: str, what: str) -> str:
    if not 0 < len(name := tidy(given)) <= LONGEST_NAME:
        raise InputError(f"Give {what} of 1 to {LONGEST_NAME} characters.")
    return name
