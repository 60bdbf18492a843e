"""A criterion's kind and aspects, from its wording.

A criterion about writing is worded in the few words that all rubrics share, and one about content brings in its
subject's own. So its heading and its wording each share out a vote among the kinds, by their cues.
"""

from collections.abc import Sequence
from functools import lru_cache

from rubricate.kinds.cues import SURE, Cue, find_cues
from rubricate.kinds.nature import CONTENT, MANUAL, MOVE, SKILL, Kind, Nature

PLACEHOLDER = "Fill this in"  # a starter rubric's row, which cannot be scored until the teacher has written it
# Points that go to no kind, so that a lone loose cue has less than a whole vote. A heading needs fewer words.
HEADING_DOUBT, WORDING_DOUBT = 0.4, 1.0
# Moves mention each other ("explains how the evidence supports the claim"), so only these are asked for together.
COMPANIONS = {
    "hook": ("thesis",),
    "thesis": ("evidence",),
    "reasons": ("evidence",),
    "evidence": ("reasoning", "citations"),
    "counterclaim": ("rebuttal",),
}


@lru_cache(maxsize=4096)
def infer_nature(heading: str, wording: tuple[str, ...], kind: Kind | None = None) -> Nature:
    """`wording` is the description and then the descriptors, the best first. A given `kind` is kept."""
    texts = [text for text in dict.fromkeys(wording) if text != heading]
    named, described = find_cues(heading), find_cues("\n".join(texts))
    kind = kind or (MANUAL if "".join(wording).startswith(PLACEHOLDER) else _vote(named, described))
    if kind not in (MOVE, SKILL):
        return Nature(kind)
    asked = find_cues("\n".join(texts[:1]))
    named, asked, described = ([cue for cue in cues if cue.nature.kind == kind] for cues in (named, asked, described))
    return Nature(kind, _aspects(named, asked or described, described, kind))


def _vote(named: Sequence[Cue], described: Sequence[Cue]) -> Kind:
    if _is_about_heading(named, described):
        return CONTENT
    if named and all(cue.kind == CONTENT for cue in named):
        described = [cue for cue in described if not cue.is_support]
    if any("organization" in cue.nature.aspects for cue in named):  # moves are then the parts to be organized
        described = [cue._replace(nature=Nature(SKILL)) if cue.kind == MOVE else cue for cue in described]
    votes: dict[Kind, float] = {CONTENT: 0}  # the first wins a tie
    for cues, doubt in ((named, HEADING_DOUBT), (described, WORDING_DOUBT)):
        total = doubt + sum(cue.weight for cue in cues)
        for cue in cues:
            votes[cue.kind] = votes.get(cue.kind, 0) + cue.weight / total
    return max(votes, key=lambda kind: round(votes[kind], 6))


def _is_about_heading(named: Sequence[Cue], described: Sequence[Cue]) -> bool:
    """As in "Tone: analyses the poet's tone", where the wording takes the heading only as the student's subject."""
    aspects = set(_listed(named))
    echoes = [cue for cue in described if aspects.intersection(cue.nature.aspects)]
    return bool(echoes) and all(cue.kind == CONTENT for cue in described)


def _aspects(named: Sequence[Cue], asked: Sequence[Cue], described: Sequence[Cue], kind: Kind) -> tuple[str, ...]:
    """The heading's come first. A broad one such as "Style" keeps those described, and `asked` may add more."""
    sure = [cue for cue in asked if cue.weight == SURE]
    mentioned, more = _listed(_narrow(described)), _listed(_narrow(sure))
    main = [aspect for cue in named for aspect in cue.nature.aspects if _narrow([cue]) or aspect in mentioned]
    if kind == MOVE:
        main = main or _listed(named) or _listed(sure or asked)[:1]
        more = [other for aspect in main for other in COMPANIONS.get(aspect, ()) if other in more]
    return tuple(dict.fromkeys([*main, *more] or _listed(named or sure or _narrow(asked) or asked)))


def _narrow(cues: Sequence[Cue]) -> list[Cue]:
    return [cue for cue in cues if len(cue.nature.aspects) == 1]


def _listed(cues: Sequence[Cue]) -> list[str]:
    return list(dict.fromkeys(aspect for cue in cues for aspect in cue.nature.aspects))
