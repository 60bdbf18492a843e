"""Each content and organization method alone, on essays that are already segmented, encoded and screened."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial

from threadpoolctl import threadpool_limits

from benchmarks.speed.batches import CLASS_SIZE, RUBRIC, Batch, Corpus
from benchmarks.speed.rows import FEW, Action, Row
from rubricate import Essay, scoring
from rubricate.content.methods import ContentSettings
from rubricate.encoders.encoder import open_encoder
from rubricate.essay import LabelledSpan
from rubricate.kinds import CONTENT
from rubricate.methods import ORGANIZATION, methods_for
from rubricate.model.proofreading import Proofreading
from rubricate.model.routing import Scoring
from rubricate.model.stages import Labelling, Screening
from rubricate.model.training import read_corpus
from rubricate.screening.padding import PaddingFinder

METHODS = {
    **{f"content `{name}`": ContentSettings(name).configured() for name in methods_for(CONTENT)},
    **{f"content `knn-mil`, {space}": ContentSettings("knn-mil", space).configured() for space in ("tfidf", "lsa")},
    # The variants differ only in how they take an average.
    **{f"organization `{name}`": own for name, own in methods_for(ORGANIZATION).items() if "-" not in name},
}
TRAINING = {"sizes": FEW, "slow": ("1500",), "once": True}


def rows() -> Iterator[Row]:
    for name, method in METHODS.items():
        timed = Timed(method)
        yield Row(f"{name}: train", timed.train, **TRAINING)
        yield Row(f"{name}: {'label and score' if method.kind == ORGANIZATION else 'score'}", timed.score)


@dataclass
class Timed:
    """Whatever it scores, it has learned from one class."""

    method: scoring.Method
    learned: dict[str, tuple[Labelling | None, Scoring]] = field(default_factory=dict)

    def train(self, batch: Batch) -> Action:
        corpus = _screened(batch.corpus, batch.size)
        if self.method.learns_from == "spans":
            corpus = replace(corpus, essays=list(map(_marked, corpus.essays)))

        def action() -> None:
            config = scoring.Config([self.method], scores_only=self.method.kind == CONTENT)
            with threadpool_limits(1):  # as in `train`
                labelling, labelled = Labelling.fit(Proofreading.fit(corpus, config)[1], config)
                self.learned[batch.size] = labelling, Scoring.fit(labelled, scoring.Config([self.method]))[0]

        return action

    def score(self, batch: Batch) -> Action:
        if (size := str(CLASS_SIZE)) not in self.learned:
            self.train(batch.corpus.batch(size))()
        labelling, learned = self.learned[size]
        corpus, scorer = scoring.Corpus(RUBRIC, open_encoder(), (), batch.documents), learned.routes[0].scorer
        if labelling is None:
            return partial(scorer.predict, corpus.documents, corpus.encoder)
        if self.method.proofread:
            corpus = replace(corpus, void=[document.set_aside for document in corpus.documents])
            proofreading = Proofreading(PaddingFinder.of(RUBRIC.language, corpus.encoder))
            return lambda: scorer.predict(labelling.apply(proofreading.apply(corpus)).documents, corpus.encoder)
        return lambda: scorer.predict(labelling.apply(corpus).documents, corpus.encoder)


@cache
def _screened(corpus: Corpus, size: str) -> scoring.Corpus:
    config = scoring.Config([METHODS["content `default`"]])
    return Screening.fit(read_corpus(corpus.batch(size).pupils, RUBRIC), config)[1]


def _marked(essay: Essay) -> Essay:
    """With a made-up mark for each topic that has points."""
    step = len(essay.text) // len(RUBRIC.topics)
    earned = [(n * step, topic.id) for n, topic in enumerate(RUBRIC.topics) if essay.scores[topic.id]]
    return replace(essay, spans=tuple(LabelledSpan(start, start + 1, id) for start, id in earned))
