"""Which content method to use, and with which options."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import TYPE_CHECKING

from rubricate.errors import InputError
from rubricate.kinds import CONTENT
from rubricate.methods import DEFAULT, find_method, methods_for

if TYPE_CHECKING:
    from rubricate.scoring import Method

CHOICES = {
    "space": ("tfidf", "lsa", "sbert"),
    "aggregate": ("max", "mean"),
    "references": ("rubric", "student", "combined"),
}


@dataclass(frozen=True)
class ContentSettings:
    """With no `k`, it is chosen in training. `background` holds texts to fit LSA on, in place of the essays."""

    method: str = DEFAULT
    space: str = "sbert"
    k: int | None = None
    aggregate: str = "max"
    references: str = "combined"
    background: Sequence[str] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.background, str) or not all(isinstance(text, str) for text in self.background):
            raise InputError("The background must be a list of texts, even for one: background=[text].")
        object.__setattr__(self, "background", tuple(self.background))
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"The content {name} cannot be '{value}'. Use one of {', '.join(choices)}.")
        if self.k is not None and (type(self.k) is not int or self.k < 1):
            raise InputError(f"k is {self.k!r}, but must be a whole number from 1. Leave it out to have it chosen.")
        taken = find_method(CONTENT, self.method).options
        for option in fields(self)[1:]:
            if getattr(self, option.name) != option.default and option.name not in taken:
                takers = ", ".join(name for name, own in methods_for(CONTENT).items() if option.name in own.options)
                raise InputError(
                    f"The option '{option.name}' does not apply to the content method '{self.method}'. "
                    f"Leave it out, or use {takers}."
                )
        if self.background and self.space != "lsa":
            raise InputError(f"A background is for the space lsa, not {self.space}. Leave it out, or use lsa.")

    def configured(self) -> "Method":
        method = find_method(CONTENT, self.method)
        if not method.options:
            return method
        return replace(method, fit=partial(method.fit, settings=self), vectors=self.space == "sbert")
