"""What can go wrong through no fault of the program. Each message names the cause and the fix."""

import warnings


class InputError(Exception):
    """A file, rubric, model or encoder that cannot be used."""


class RubricateWarning(UserWarning):
    """Something that the user should know, though the work goes on."""


def warn(message: str) -> None:
    warnings.warn(message, RubricateWarning, stacklevel=3)
