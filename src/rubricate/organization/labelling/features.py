"""What a sentence is to the learner: where it stands, its cues, its meaning, and what the rules made of it."""

from collections.abc import Sequence

import numpy as np

from rubricate.essay import SENTENCE_FUNCTIONS
from rubricate.numeric import Floats, Ints
from rubricate.organization.labelling.argument import Argument, bucket

OPENING_BUCKETS = 4096
SIZE_OF_MEANING = 2.0  # a feature's size sets how freely its weight moves, since all weights pay the same penalty

# These number the rows of stored weights.
_SIGNS = (
    "concluding", "wrapping", "opinion", "stance", "preview", "point", "adding", "example", "opposing", "conceding",
    "contrast", "continuing", "supposing", "background", "reason", "solution", "suggestion", "signpost", "question",
    "quotation", "number", "list", "fragment", "heading", "title", *SENTENCE_FUNCTIONS,
)  # fmt: skip
_CUE_COLUMN = {sign: n for n, sign in enumerate(_SIGNS[: -len(SENTENCE_FUNCTIONS)])}
_LABEL_COLUMN = {label: n for n, label in enumerate(SENTENCE_FUNCTIONS, len(_CUE_COLUMN))}


def describe(argument: Argument, ruled: Sequence[str]) -> Floats:
    """A row for each sentence: itself, its neighbours, and its block."""
    count = len(argument)
    signs = np.zeros((count, len(_SIGNS)))
    width = len(_SIGNS)
    known = (cues & _CUE_COLUMN.keys() for cues in argument.cues)
    signs.flat[[n * width + _CUE_COLUMN[cue] for n, cues in enumerate(known) for cue in cues]] = 1
    signs.flat[[n * width + _LABEL_COLUMN[label] for n, label in enumerate(ruled)]] = 1

    starts = np.array([block.start for block in argument.blocks])
    sizes = np.array([len(block) for block in argument.blocks])
    block = np.repeat(np.arange(len(sizes)), sizes)
    row = np.arange(count)
    size, place = sizes[block], row - starts[block]
    first, last = block == 0, block == len(sizes) - 1
    meanings = argument.meanings
    others = np.add.reduceat(meanings, starts)[block] - meanings
    measures = np.array(
        [
            np.log1p([len(words) for words in argument.words]) - 3,
            argument.centrality,
            argument.of_prompt,
            3 * argument.likeness(argument.blocks[0]) - 2,
            3 * argument.likeness(argument.blocks[-1]) - 2,
            3 * np.einsum("ij,ij->i", meanings, others) / size - 1,
            3 * np.append(0, np.einsum("ij,ij->i", meanings[1:], meanings[:-1])) - 1,
            place == 0,
            place == 1,
            place == size - 1,
            place / size,
            np.log(size) - 1.5,
            2 * row / count - 1,
            1 / (1 + row),
            1 / (count - row),
            np.full(count, argument.flat),
            np.full(count, np.log(count) - 3),
            np.ones(count),
        ]
    ).T
    own = np.hstack([signs, measures])
    padded = np.zeros((count + 2, own.shape[1]))
    padded[1:-1] = own
    return np.hstack(
        [
            own,
            own * first[:, None],
            measures * last[:, None],
            0.5 * padded[:-2] * (place > 0)[:, None],
            0.5 * padded[2:] * (place < size - 1)[:, None],
            0.5 * signs[starts[block]],
            np.add.reduceat(signs, starts)[block] / size[:, None],
            SIZE_OF_MEANING * meanings,
        ]
    )


def openings(argument: Argument) -> Ints:
    """The numbers that stand for each sentence's first word, first two and first three: the class's own cues."""
    return np.array([[bucket(" ".join(words[:n]), OPENING_BUCKETS) for n in (1, 2, 3)] for words in argument.words])
