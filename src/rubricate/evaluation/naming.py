"""Content methods that carry their options in their names, as in knn-mil:space=tfidf,k=50."""

from collections.abc import Mapping, Sequence
from typing import Any

from rubricate.content.methods import ContentSettings
from rubricate.errors import InputError
from rubricate.kinds import CONTENT
from rubricate.methods import find_method

SPOKEN = ("space", "k", "aggregate", "references")  # a background is too long to be part of a name


def parse_content(names: Sequence[str], shared: Mapping[str, Any] = {}) -> list[ContentSettings]:
    """Each of the `shared` options goes to every method that takes it and does not name its own."""
    shared = {option: value for option, value in shared.items() if value != getattr(ContentSettings, option)}
    methods, used = [], set[str]()
    for name in names:
        method, own = _parse(name)
        taken = {option: value for option, value in shared.items() if option in find_method(CONTENT, method).options}
        if (taken | own).get("space") != "lsa":
            taken.pop("background", None)
        used |= taken.keys()
        methods.append(ContentSettings(method, **taken | own))
    if unused := shared.keys() - used:
        raise InputError(f"The option '{min(unused)}' applies to none of the chosen content methods. Leave it out.")
    return methods


def name_of(settings: ContentSettings) -> str:
    """The method, its space, and each option that is not at its default."""
    shown = (option for option in SPOKEN if option in settings.configured().options)
    options = [
        f"{option}={value}"
        for option in shown
        if (value := getattr(settings, option)) != getattr(ContentSettings, option) or option == "space"
    ]
    background = f" with {len(settings.background):,} background texts" if settings.background else ""
    return f"{settings.method}:{','.join(options)}{background}" if options else settings.method


def _parse(name: str) -> tuple[str, dict[str, Any]]:
    method, _, rest = name.replace(" ", "").partition(":")
    options: dict[str, Any] = {}
    for part in filter(None, rest.split(",")):
        option, _, value = part.partition("=")
        if option not in SPOKEN or not value:
            raise InputError(
                f"Cannot read '{part}' in the content method '{name}'. "
                f"Write it as in knn-mil:space=tfidf,k=50, with any of {', '.join(SPOKEN)}."
            )
        options[option] = int(value) if option == "k" and value.isdecimal() else value
    return method, options
