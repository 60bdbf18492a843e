"""Counts and spreads that describe how an essay is written, by the aspect that a teacher would call them."""

import numpy as np

from rubricate.numeric import Floats, unit
from rubricate.organization.coherence.terms import Coded, Vocabulary
from rubricate.text.document import Document

ENDINGS = tuple('.?!"”。？！।؟')


def measure(document: Document, coded: Coded, vocabulary: Vocabulary) -> dict[str, list[float]]:
    lengths, total = coded.lengths, len(coded.words)
    lines = np.add.reduceat(lengths, [rows.start for rows in document.paragraphs])
    paragraphs = lines[lines >= min(coded.tuning.shortest_paragraph, lines.max())]
    distinct = np.unique(coded.words)
    others = vocabulary.essays[vocabulary.find(distinct)]
    others = np.where(others >= 2, others, 0)
    text, vectors = " ".join(document.sentences), document.vectors.astype(np.float64)
    focus: Floats = vectors @ unit(vectors.mean(axis=0))
    return {
        "development": [*np.log([total, len(lengths), len(distinct)])],
        "paragraphs": [
            *np.log([len(paragraphs), paragraphs.min(), paragraphs.mean()]),
            paragraphs.std() / paragraphs.mean(),
            paragraphs.max() / total,
            sum(len(rows) == 1 for rows in document.paragraphs) / len(lines),
        ],
        "sentences": [
            *np.log([lengths.mean(), lengths.max()]),
            lengths.std() / lengths.mean(),
            np.mean(lengths > 45),
            np.mean(lengths < 6),
            sum(not sentence[:1].islower() for sentence in document.sentences) / len(lengths),
            sum(sentence.endswith(ENDINGS) for sentence in document.sentences) / len(lengths),
            (text.count(",") / total) ** 0.5,
            ((text.count(" ,") + text.count(" .") + text.count(",") - text.count(", ")) / total) ** 0.5,
        ],
        "links": [
            sum("," in sentence[:25] for sentence in document.sentences) / len(lengths),
            len(set(coded.words[coded.starts])) / len(lengths),
        ],
        "focus": [focus.mean(), focus.std()],
        "wording": [
            len(distinct) / total**0.5,
            coded.letters.mean(),
            np.mean(coded.letters > 7),
            np.mean(others == 0),
            np.mean(others < 0.03 * vocabulary.total),
            np.log1p(others).mean(),
        ],
    }
