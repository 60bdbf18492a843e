"""How much is read before a file is refused. Each limit is far above real use."""

from rubricate.errors import InputError

MOST_FILE_BYTES = 100_000_000
MOST_MARKUP_BYTES = 30_000_000
MOST_TAGS = 1_000_000
MOST_CHARACTERS = 1_000_000
MOST_PAGES = 500
MOST_UNPACKED_BYTES = 4_000_000_000
MOST_ENTRIES = 20_000
MOST_DIRECTORY_BYTES = 8_000_000
MOST_NESTING = 3


def within(amount: int, limit: int, unit: str, place: str) -> None:
    if amount > limit:
        raise InputError(f"{place} has over {limit:,} {unit}. Check that it is the right file, or split it.")


def too_costly(place: str) -> InputError:
    return InputError(
        f"{place} takes more memory or time to read than any essay should. Save it again as DOCX or text."
    )
