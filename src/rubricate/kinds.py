"""What a criterion asks for: something said, a part of an argument, a quality of the text, or what no text shows."""

from typing import Final, Literal, NamedTuple

Kind = Literal["content", "move", "skill", "manual"]
CONTENT: Final = "content"
MOVE: Final = "move"
SKILL: Final = "skill"
MANUAL: Final = "manual"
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


class Nature(NamedTuple):
    """`aspects` are the moves or skills that the criterion asks for, the main one first. Other kinds have none."""

    kind: Kind
    aspects: tuple[str, ...] = ()
