"""What each skill rests on before there are any scores. Only the proportions of the weights matter."""

from collections.abc import Mapping, Sequence

import numpy as np

from rubricate.kinds.nature import MECHANICS
from rubricate.languages import language_code
from rubricate.languages.grammar import SCRIPTS, UNSPACED
from rubricate.numeric import Floats
from rubricate.proofreading import checked_kinds
from rubricate.skills.measures import MEASURES
from rubricate.skills.prose import style_of

# Teachers' scores for different skills go closely together, so each also rests on the writing as a whole.
WRITING = {
    "ideas": 2, "range": 1, "rare": 1, "long": 1, "idiom": 2, "spelling": 2, "capitals": 1, "stops": 0.5,
    "punctuation": 1, "grammar": 3, "run_on": 1, "fragment": 1, "sprawl": 1, "choppiness": 1, "structures": 1,
    "links": 0.5, "overuse": 1, "paragraphs": 1,
}  # fmt: skip
SKILLS: Mapping[str, Mapping[str, float]] = {
    "organization": {"paragraphs": 3, "balance": 1, "links": 2, "overuse": 1, "ideas": 2, "closing": 0.5, "focus": 0},
    "cohesion": {"links": 3, "overuse": 2, "paragraphs": 1, "sprawl": 1, "choppiness": 1, "ideas": 1, "focus": 0},
    "vocabulary": {"range": 2, "rare": 4, "long": 1, "idiom": 1},
    "variety": {"structures": 3, "commas": 1, "choppiness": 2, "sprawl": 1, "run_on": 1, "fragment": 1},
    "tone": {"formality": 3, "distance": 2, "long": 1},
    "grammar": {"grammar": 4, "oddity": 2, "idiom": 1, "run_on": 1, "fragment": 1},
    "spelling": {"spelling": 1},
    "punctuation": {"capitals": 3, "punctuation": 3, "stops": 1, "run_on": 1, "fragment": 1},
    "length": {"words": 2, "statements": 1, "ideas": 1},
}
OWN_SHARE = 0.45
# Slips in spelling and punctuation are left out, so that they do not cost again under a thesis or evidence.
EXPRESSION = {"ideas": 3, "range": 1, "rare": 2, "long": 1, "idiom": 2, "grammar": 2, "sprawl": 1, "choppiness": 1}


def prior_weights(aspects: Sequence[str]) -> Floats:
    """For each of MEASURES. A criterion that names no skill in particular is about the writing as a whole."""
    own = [_shares(SKILLS[aspect]) for aspect in aspects] or [_shares(WRITING)]
    weights: Floats = OWN_SHARE * np.mean(own, axis=0) + (1 - OWN_SHARE) * _shares(WRITING)
    return weights


def expression_weights() -> Floats:
    return _shares(EXPRESSION)


def own_reasons(aspects: Sequence[str]) -> set[str]:
    """The reasons that belong to these skills. The others are shown together, as the writing as a whole."""
    return {MEASURES[name].reason for own in [SKILLS[aspect] for aspect in aspects] or [WRITING] for name in own}


def measurable(aspect: str, language: str) -> bool:
    if aspect in MECHANICS:
        return aspect in checked_kinds(language)
    if aspect in ("cohesion", "tone", "variety"):
        return bool(style_of(language).links)
    return aspect != "vocabulary" or SCRIPTS.get(language_code(language)) not in UNSPACED


def _shares(weights: Mapping[str, float]) -> Floats:
    return np.array([weights.get(name, 0) / sum(weights.values()) for name in MEASURES])
