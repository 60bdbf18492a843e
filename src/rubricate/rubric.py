"""The rubric: what is scored, and on which scales."""

import difflib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from itertools import filterfalse
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.files import read_text, unique_keys
from rubricate.kinds import ASPECTS, CONTENT, KIND_OF, KINDS, MANUAL, MOVE, SKILL, Kind, Nature, infer_nature
from rubricate.languages.detection import detect_language
from rubricate.methods import ORGANIZATION as ORGANIZATION
from rubricate.scale import LARGEST, STORED, Scale, level_of

RESERVED_COLUMNS = ("id", "text", ORGANIZATION, "functions", "spans")
NOT_YAML = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".docx", ".odt", ".html", ".htm", ".pdf", ".zip")
LONGEST_GIST = 120  # characters
FEWEST_IN_PROSE = 5  # words
WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)


def _bounded(weight: float, info: ValidationInfo) -> float:
    if info.context != STORED and weight and not 1 / LARGEST <= weight <= LARGEST:
        raise ValueError(f"this should be 0, or from {1 / LARGEST:f} to {LARGEST:,.0f}")
    return weight


def _one_of(given: object, known: Collection[str], what: str) -> str:
    if (name := str(given).strip().lower()) not in known:
        raise ValueError(f"'{given}' is not {what}. Use one of {', '.join(known)}")
    return name


def _kind(given: object) -> str:
    return _one_of(given, KINDS, "a kind")


def _aspects(given: object) -> object:
    """A list, or text such as "spelling, grammar"."""
    names = re.findall(r"[^\s,;]+", given) if isinstance(given, str) else given
    if not isinstance(names, list | tuple):
        return given
    return tuple(dict.fromkeys(_one_of(name, KIND_OF, "a move or a skill") for name in names))


Weight = Annotated[float, Field(ge=0), AfterValidator(_bounded)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def gist(description: str) -> str:
    """A long description's first sentences, short enough to quote. A single sentence is never cut."""
    words = " ".join(description.split())
    ends = [found.start() for found in re.finditer(r"(?<=[a-z]{3})[.;]\s(?=[A-Z])|;\s", words)]
    if len(words) > LONGEST_GIST and ends:
        words = words[: max((end for end in ends if end <= LONGEST_GIST), default=ends[0])]
    return words.removesuffix(".")


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        for key in given:
            if key not in cls.model_fields:
                close = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                fix = f"Did you mean '{close[0]}'?" if close else f"Use {', '.join(cls.model_fields)}."
                raise ValueError(f"'{key}' is not a key here. {fix}")
        return {key: value for key, value in given.items() if value is not None}  # a key left blank


class Reference(_Part):
    """A sentence that would earn full marks. `essay` names the student essay that it was taken from."""

    text: Text
    essay: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str) else given


class Topic(_Part):
    """`ranges` leads from a level's score to the lowest that it covers, as in {10: 9} for "Excellent (9-10)"."""

    id: Text
    description: Text
    title: Text | None = None
    scale: Scale = Scale(min=0, max=2, step=1)
    levels: dict[str, float] = {}
    descriptors: dict[float, Text] = {}
    ranges: dict[float, float] = {}
    show_descriptors: bool = False
    weight: Weight = 1
    references: tuple[Reference, ...] = ()
    misconceptions: tuple[Text, ...] = ()
    feedback: dict[float, Text] = {}
    example: Text | None = None
    manual: bool = False
    kind: Annotated[Kind, BeforeValidator(_kind)] | None = None
    aspects: Annotated[tuple[str, ...], BeforeValidator(_aspects)] = ()

    @model_validator(mode="before")
    @classmethod
    def _scale_from_levels(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and isinstance(given.get("levels"), Mapping) and not given.get("scale"):
            with suppress(ValidationError):  # a level that is not a number is reported under its own name
                if scores := TypeAdapter(list[FiniteFloat]).validate_python(list(given["levels"].values())):
                    scale = Scale.through(scores)
                    if ranges := TypeAdapter(dict[FiniteFloat, FiniteFloat]).validate_python(given.get("ranges") or {}):
                        scale = Scale(min=min(scale.min, *ranges.values()), max=scale.max)
                    return {**given, "scale": scale}
        return given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.id.lower() in RESERVED_COLUMNS:
            raise ValueError(f"'{self.id}' names another column of the essays. Choose a different id")
        if len({name.strip().casefold() for name in self.levels}) < len(self.levels):
            raise ValueError("two levels have the same name. Give each its own")
        if self.example and not WEB_ADDRESS.fullmatch(self.example):
            raise ValueError("example should be a link with no spaces, starting with https:// or http://")
        scored = [
            *((f"the level '{name}'", score) for name, score in self.levels.items()),
            *(("a descriptor", score) for score in self.descriptors),
            *(("a piece of feedback", score) for score in self.feedback),
            *(("a range", score) for ends in self.ranges.items() for score in ends),
        ]
        for what, score in scored:
            if score not in self.scale:
                raise ValueError(f"{what} has the score {score:g}, but the scale is {self.scale}. Change one of them")
        if any(low >= top for top, low in self.ranges.items()):
            raise ValueError("a range leads from a level's score down to the lowest that it covers, as in {10: 9}")
        return self

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.manual and self.kind not in (None, MANUAL):
            raise ValueError(f"it is manual, but its kind is {self.kind}. Remove one of the two")
        kind = self.given_kind
        if kind and (stray := [aspect for aspect in self.aspects if KIND_OF[aspect] != kind]):
            fix = f"Use {', '.join(ASPECTS[kind])}" if kind in ASPECTS else "Remove the aspects, or change the kind"
            raise ValueError(f"'{stray[0]}' is a {KIND_OF[stray[0]]}, but this is a {kind} topic. {fix}")
        if kind == MOVE and not self.nature.aspects:
            raise ValueError(f"its wording does not say which move it is. Name one of {', '.join(ASPECTS[MOVE])}")
        return self

    @property
    def given_kind(self) -> Kind | None:
        """None leaves it to be inferred."""
        return MANUAL if self.manual else self.kind or next((KIND_OF[aspect] for aspect in self.aspects), None)

    @property
    def nature(self) -> Nature:
        """Its kind and aspects: as the rubric sets them, or else as its wording suggests."""
        kind = self.given_kind
        if kind and (self.aspects or kind not in ASPECTS):
            return Nature(kind, self.aspects)
        best_first = (self.descriptors[score] for score in sorted(self.descriptors, reverse=True))
        return infer_nature(self.name, (self.description, *best_first), kind)

    def level_of(self, score: float) -> float:
        return level_of(score, self.ranges, (*self.levels.values(), *self.descriptors))

    @property
    def gist(self) -> str:
        return gist(self.description)

    @property
    def name(self) -> str:
        """What a reader is shown."""
        return self.title or self.id


_ORGANIZATION = Topic(id="-", description="-", title="Organization", kind=SKILL, aspects=(ORGANIZATION,))


class Organization(_Part):
    """With no scale, the structure is shown and not scored."""

    scale: Scale | None = None
    weight: Weight = 1


class Rubric(_Part):
    prompt: str | None = None
    language: Text = "en"
    topics: tuple[Topic, ...] = ()
    organization: Organization | None = None
    sources: tuple[Text, ...] = ()

    @classmethod
    def load(cls, path: str | PathLike[str], notify: Notify = warn) -> Self:
        """Read a YAML or JSON file. `rubricate.read_rubric` also reads spreadsheets and documents."""
        if Path(path).suffix.lower() in NOT_YAML:
            raise InputError(f"{path} is not YAML or JSON, which Rubric.load reads. Use rubricate.read_rubric.")
        return cls.from_dict(_parse(Path(path), notify), str(path))

    @classmethod
    def from_dict(cls, given: object, origin: str = "The rubric") -> Self:
        if not isinstance(given, Mapping):
            raise InputError(
                Problem("not_a_rubric", f"{origin} is not a rubric: it needs a list of `topics`.", place=origin)
            )
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = (_place(fault["loc"], given) + _reword(fault["type"], fault["msg"]) for fault in error.errors())
            raise InputError(*(Problem("bad_rubric", f"{origin}{fault}", place=origin) for fault in faults)) from error

    @classmethod
    def stored(cls, data: object) -> Self:
        return cls.model_validate(data, context=STORED)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.topics and self.organization is None:
            raise ValueError("there is nothing to assess. Add `topics`, `organization: {}` or both")
        if twice := [id for id, n in Counter(topic.id.casefold() for topic in self.topics).items() if n > 1]:
            raise ValueError(f"two topics have the id '{twice[0]}'. Give each its own")
        return self

    @model_validator(mode="after")
    def _infer_language(self, info: ValidationInfo) -> Self:
        """Where none is given, the wording's. What was stored stays as it was then."""
        if "language" not in self.model_fields_set and info.context != STORED:
            self.__dict__["language"] = detect_language(self.wording) or self.language
        return self

    def without_references(self, dropped: Callable[[Reference], bool]) -> Self:
        topics = (t.model_copy(update={"references": tuple(filterfalse(dropped, t.references))}) for t in self.topics)
        return self.model_copy(update={"topics": tuple(topics)})

    def pinned(self) -> Self:
        """With every topic's kind and aspects written in, so that a change in how they are inferred leaves it alone."""
        topics = (t.model_copy(update=t.nature._asdict() | {"manual": t.nature.kind == MANUAL}) for t in self.topics)
        return self.model_copy(update={"topics": tuple(topics)})

    @property
    def wording(self) -> str:
        """What it says in its own words, from the most telling down."""
        parts = [self.prompt, *(topic.description for topic in self.topics)]
        parts += [own.text for topic in self.topics for own in topic.references]
        return "\n".join(filter(None, parts))

    @property
    def in_latin_letters(self) -> bool:
        letters = [letter for topic in self.scored_topics for letter in topic.description if letter.isalpha()]
        return 2 * sum("LATIN" in unicodedata.name(letter, "") for letter in letters) >= len(letters)

    @property
    def is_terse(self) -> bool:
        """Whether its wording is mere headings, whose language is a guess: "El Niño" may head an English criterion."""
        return self.in_latin_letters and all(len(line.split()) < FEWEST_IN_PROSE for line in self.wording.splitlines())

    @property
    def content_topics(self) -> tuple[Topic, ...]:
        return tuple(topic for topic in self.topics if topic.nature.kind == CONTENT)

    @property
    def scored_topics(self) -> tuple[Topic, ...]:
        """The topics that a model scores: all but the manual ones."""
        return tuple(topic for topic in self.topics if topic.nature.kind != MANUAL)

    @property
    def criteria(self) -> tuple[Topic, ...]:
        """Every score column: the topics, then organization if it has a scale."""
        if not (own := self.organization) or not own.scale:
            return self.topics
        keys = {"id": ORGANIZATION, "description": "", "scale": own.scale, "weight": own.weight}
        return *self.topics, _ORGANIZATION.model_copy(update=keys)

    @property
    def shows_structure(self) -> bool:
        return bool(self.organization) or any(ORGANIZATION in topic.nature.aspects for topic in self.topics)

    @property
    def scales(self) -> dict[str, Scale]:
        return {topic.id: topic.scale for topic in self.criteria}

    @property
    def kinds(self) -> dict[str, tuple[Topic, ...]]:
        """What it asks a model for: each kind of topic, with those that are to be scored."""
        groups: dict[str, tuple[Topic, ...]] = {}
        for topic in self.scored_topics:
            groups[topic.nature.kind] = (*groups.get(topic.nature.kind, ()), topic)
        return groups | ({ORGANIZATION: self.criteria[len(self.topics) :]} if self.organization else {})


def _parse(path: Path, notify: Notify) -> object:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    text = read_text(path, notify)
    try:
        # YAML 1.2 leaves levels named Yes and No as words, and refuses a key that is given twice.
        if path.suffix.lower() != ".json":
            return YAML(typ="safe", pure=True).load(text)
        return json.loads(text, object_pairs_hook=unique_keys)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read: {error}. Correct it there.") from error
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: {getattr(error, 'problem', error)}. "
            "Use plain spaces, not tabs or no-break ones, and put quotation marks around text that has a colon in it."
        ) from error


def _place(location: tuple[int | str, ...], given: Mapping[str, Any]) -> str:
    parts = [f" no. {part + 1}" if isinstance(part, int) else f", {part}" for part in location if part != "[key]"]
    match location, given.get("topics"):
        case ("topics", int(n), *_), [*topics] if isinstance(topics[n], Mapping) and topics[n].get("title"):
            parts[:2] = [f", criterion '{topics[n]['title']}'"]
        case ("topics", int(n), *_), [*topics] if isinstance(topics[n], Mapping) and topics[n].get("id"):
            parts[:2] = [f", topic '{topics[n]['id']}'"]
    return "".join(parts)


def _reword(kind: str, message: str) -> str:
    plain = {
        "missing": "this is missing. Add it",
        "extra_forbidden": "this is not a key here. Use min, max and step",
        "string_too_short": "this is empty. Fill it in",
        "string_type": "this should be text. Put quotation marks around it",
        "float_parsing": "this should be a number, as in 2 or 0.5",
        "float_type": "this should be a number, as in 2 or 0.5",
        "greater_than_equal": "this should be 0 or more",
        "bool_parsing": "this should be true or false",
        "dict_type": "this should be keys with values, as in {key: value}",
        "tuple_type": "this should be a list, as in [first, second]",
        "model_type": "this should be keys with values, as in {key: value}",
    }
    fault = plain.get(kind, message.removeprefix("Value error, ").replace("Input should", "this should"))
    return f": {fault}{'' if fault.endswith(('.', '?')) else '.'}"
