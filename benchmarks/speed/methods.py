"""Each content and organization method alone, on essays that are already segmented, encoded and screened."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial

from threadpoolctl import threadpool_limits

from benchmarks.speed.batches import CLASS_SIZE, RUBRIC, Batch, Corpus
from benchmarks.speed.rows import FEW, Action, Row
from rubricate import Essay
from rubricate.content.methods import OPTIONS, ContentSettings
from rubricate.encoders.encoder import open_encoder
from rubricate.essay import LabelledSpan
from rubricate.model.learning import Course, learn_content, learn_organization
from rubricate.model.training import read_course
from rubricate.organization.methods import METHODS

CONTENT = {
    **{f"`{method}`": ContentSettings(method) for method in OPTIONS},
    **{f"`knn-mil`, {space}": ContentSettings("knn-mil", space) for space in ("tfidf", "lsa")},
}
ORGANIZATION = [name for name in METHODS if "-" not in name]  # the variants differ only in how they take an average
TRAINING = {"sizes": FEW, "slow": ("1500",), "once": True}


def rows() -> Iterator[Row]:
    for name, settings in CONTENT.items():
        method = Method(learn_content, settings)
        yield Row(f"content {name}: train", method.train, **TRAINING)
        yield Row(f"content {name}: score", method.mark)
    for name in ORGANIZATION:
        method = Method(learn_organization, name)
        yield Row(f"organization `{name}`: train", method.train, **TRAINING)
        yield Row(f"organization `{name}`: label and score", method.estimate)


@dataclass
class Method:
    """Whatever it scores, it has learned from one class."""

    learn: Callable[..., tuple]
    choice: ContentSettings | str
    learned: dict[str, tuple] = field(default_factory=dict)

    def train(self, batch: Batch) -> Action:
        course = _course(batch.corpus, batch.size)
        if self.choice == ContentSettings("knn-annotation"):
            course = replace(course, essays=list(map(_marked, course.essays)))

        def action() -> None:
            with threadpool_limits(1):  # as in `train`
                self.learned[batch.size] = self.learn(course, self.choice)

        return action

    def mark(self, batch: Batch) -> Action:
        marker, _ = self._taught(batch.corpus)
        return partial(marker.scorer.mark, batch.documents, open_encoder())

    def estimate(self, batch: Batch) -> Action:
        (labeller, scorer, _), documents = self._taught(batch.corpus), batch.documents
        return lambda: scorer.estimate(documents, labeller.label(documents))

    def _taught(self, corpus: Corpus) -> tuple:
        if (size := str(CLASS_SIZE)) not in self.learned:
            self.train(corpus.batch(size))()
        return self.learned[size]


@cache
def _course(corpus: Corpus, size: str) -> Course:
    course = read_course(corpus.batch(size).pupils, RUBRIC)
    _ = course.screened  # kept from here on
    return course


def _marked(essay: Essay) -> Essay:
    """With a made-up mark for each topic that has points."""
    step = len(essay.text) // len(RUBRIC.topics)
    earned = [(n * step, topic.id) for n, topic in enumerate(RUBRIC.topics) if essay.scores[topic.id]]
    return replace(essay, spans=tuple(LabelledSpan(start, start + 1, id) for start, id in earned))
