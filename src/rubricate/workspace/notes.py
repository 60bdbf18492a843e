"""The library's warnings, gathered for the teacher."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rubricate.errors import RubricateWarning

_turn = threading.RLock()  # the warning filters belong to the whole process, and so does the PDF reader


@contextmanager
def noted() -> Iterator[list[str]]:
    """Another thread's warnings may be about another teacher's students, and are passed on."""
    notes: list[str] = []
    thread = threading.get_ident()
    with _turn, warnings.catch_warnings(action="always", category=RubricateWarning):
        show = warnings.showwarning

        def note(message: Warning | str, *others: Any, **named: Any) -> None:
            if threading.get_ident() == thread and isinstance(message, RubricateWarning):
                notes.append(str(message))
            else:
                show(message, *others, **named)

        warnings.showwarning = note
        yield notes
