"""The kinds of topic, and the moves and skills that there are."""

from typing import Final, Literal, NamedTuple

Kind = Literal["content", "move", "skill", "manual"]
CONTENT: Final = "content"
MOVE: Final = "move"
SKILL: Final = "skill"
MANUAL: Final = "manual"
KINDS: tuple[Kind, ...] = (CONTENT, MOVE, SKILL, MANUAL)
ASPECTS: dict[str, tuple[str, ...]] = {
    MOVE: ("hook", "thesis", "reasons", "evidence", "reasoning", "counterclaim", "rebuttal", "conclusion", "citations"),
    SKILL: (
        "organization",
        "cohesion",
        "vocabulary",
        "variety",
        "tone",
        "grammar",
        "spelling",
        "punctuation",
        "length",
    ),
}
# The kinds of slip that each mechanical skill is about.
MECHANICS = {
    "spelling": ("spelling",),
    "punctuation": ("capitals", "punctuation", "run_on", "fragment"),
    "grammar": ("grammar", "run_on", "fragment"),
}
KIND_OF: dict[str, Kind] = {aspect: kind for kind in KINDS for aspect in ASPECTS.get(kind, ())}


class Nature(NamedTuple):
    """`aspects` are the moves or skills that the criterion asks for, the main one first. Other kinds have none."""

    kind: Kind
    aspects: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """For the teacher, as in "a move: thesis"."""
        name = {CONTENT: "content", MOVE: "a move", SKILL: "a skill", MANUAL: "yours to score"}[self.kind]
        aspects = ", ".join("sentence variety" if aspect == "variety" else aspect for aspect in self.aspects)
        return f"{name}: {aspects}" if aspects else name
