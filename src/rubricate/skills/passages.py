"""How well each sentence shows a skill. The score comes from the whole text, and these point to examples of it."""

from collections.abc import Sequence

import numpy as np

from rubricate.kinds.nature import MECHANICS
from rubricate.numeric import Floats, sigmoid
from rubricate.proofreading import commonness
from rubricate.skills.measures import Gauge
from rubricate.skills.prose import Prose, style_of


def sentence_logits(prose: Prose, gauge: Gauge) -> dict[str, Floats]:
    """By skill. A sentence with slips in it is a poor example of any."""
    style, lengths = style_of(prose.language), prose.lengths
    known = [set(prose.known(words)) for words in prose.document.words]

    def among(words: frozenset[str]) -> Floats:
        return np.array([len(words.intersection(own)) for own in prose.document.words])

    def slips(kinds: Sequence[str]) -> Floats:
        return np.array([sum(own[k, True] + gauge.unsure * own[k, False] for k in kinds) for own in prose.slips])

    rare = np.array([sum(0 < commonness(word, prose.language) < gauge.rare for word in own) for own in known])
    links, leads = np.array([min(len(own), 2) for own in prose.links]), np.zeros(len(lengths))
    leads[[rows.start for rows in prose.document.paragraphs if len(rows) > 1]] = 1
    fullness = np.minimum(lengths / (2 * gauge.shortest), 1) - np.maximum(lengths / gauge.longest - 1, 0)
    faults = {aspect: slips(kinds) for aspect, kinds in MECHANICS.items()}
    signs = {
        "organization": 2 * leads + links / 2 - 1,
        "cohesion": 1.5 * links + among(style.builders) / 4 - 1,
        "vocabulary": np.sqrt(rare) - 1,
        "variety": np.sqrt(among(style.builders)) - 0.5,
        "tone": np.sqrt(rare) / 2 - 2 * among(style.informal) - among(style.reader),
        "length": np.zeros(len(lengths)),
        **{aspect: 0.5 - 2 * own for aspect, own in faults.items()},
    }
    return {aspect: own + fullness - sum(faults.values()) / 2 for aspect, own in signs.items()}


def strengths(logits: dict[str, Floats], aspects: Sequence[str]) -> Floats:
    return sigmoid(np.mean([logits[aspect] for aspect in aspects or logits], axis=0))
