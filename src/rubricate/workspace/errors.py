"""Refusals. Each is an InputError, with a message that can be shown as it is."""

from rubricate.errors import InputError


class NotFoundError(InputError):
    """It does not exist, or it is someone else's: the caller cannot tell which."""


class ConflictError(InputError):
    """The work is not in the state that the caller assumed. Nothing was changed."""


class LimitError(InputError):
    """Too much, or too often."""
