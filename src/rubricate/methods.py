"""Every scoring method. A module offers its own as METHODS, and is imported only when the search reaches it."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from rubricate.errors import InputError
from rubricate.kinds import SKILL

if TYPE_CHECKING:
    from rubricate.scoring import Method

DEFAULT = "default"
ORGANIZATION = "organization"  # a skill, but with methods of its own
MODULES = [
    "rubricate.content.pooled.model",
    "rubricate.skills.model",
    "rubricate.moves.model",
    "rubricate.content.hellman.knn",
    "rubricate.content.hellman.olr",
    "rubricate.organization.persing.methods",
]


def all_methods() -> Iterator[tuple[str, "Method"]]:
    for module in MODULES:
        yield from import_module(module).METHODS.items()


def methods_for(kind: str) -> dict[str, "Method"]:
    return {DEFAULT: find_method(kind)} | {name: method for name, method in all_methods() if method.kind == kind}


def find_method(kind: str, name: str = DEFAULT) -> "Method":
    if (kind, name) == (ORGANIZATION, DEFAULT):
        return replace(find_method(SKILL), kind=ORGANIZATION, rivals=())
    if found := next((method for own, method in all_methods() if (own, method.kind) == (name, kind)), None):
        return found
    raise InputError(f"There is no {kind} method '{name}'. Use one of {', '.join(methods_for(kind))}.")
