"""Fitting a method to some topics, and letting the teacher's scores choose between kinds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from rubricate.errors import Problem, ignore
from rubricate.grading.trust import teaches
from rubricate.methods import find_method
from rubricate.numeric import Floats, Ints
from rubricate.rubric import Topic
from rubricate.scoring import WORDING, Config, Corpus, Fit, Method, Scorer, TrainingSet
from rubricate.text.document import Document
from rubricate.text.spool import each, taken

FOLDS = 5
FEWEST_TO_SWITCH = 15  # scored essays
LEAST_GAIN, LEAST_T = 0.02, 2.0  # of the squared error, and in standard errors


@dataclass(frozen=True)
class TopicFit:
    """`scores` and `held_out` have a place for each essay of the corpus. `columns` are the scorer's."""

    topic: Topic
    method: Method
    scorer: Scorer | None
    columns: tuple[str, ...]
    scores: Floats
    held_out: Floats  # (score, expected) x essays
    fell_back: bool = False
    switched: bool = False

    @property
    def provisional(self) -> bool:
        return self.scorer is not None and (self.fell_back or not teaches(self.scores))

    def beats(self, other: "TopicFit") -> bool:
        """Clearly, and on the same essays: a teacher should not see a topic change its kind by chance."""
        own, theirs = ((fit.held_out[1] - self.scores) ** 2 for fit in (self, other))
        if len(gains := (theirs - own)[~np.isnan(theirs - own)]) < FEWEST_TO_SWITCH:
            return False
        return bool(gains.mean() > max(LEAST_GAIN * np.nanmean(theirs), LEAST_T * gains.std() / len(gains) ** 0.5))


def learn(corpus: Corpus, config: Config) -> list[TopicFit]:
    """In the order of the methods, and then of the rubric."""
    rivals, fits = config.rivals(corpus.rubric), dict[str, TopicFit]()
    contested = {topic.id for topics in rivals.values() for topic in topics}
    for method in config.methods:
        if topics := corpus.rubric.kinds.get(method.kind):
            measured = not config.scores_only or any(topic.id in contested for topic in topics)
            fits |= {fit.topic.id: fit for fit in _fit(corpus, method, topics, measured)}
    for kind, tried in rivals.items():
        if open := [t for t in tried if np.isfinite(fits[t.id].scores).sum() >= FEWEST_TO_SWITCH and fits[t.id].scorer]:
            for rival in _fit(replace(corpus, notify=ignore), find_method(kind), open, measured=True):
                if rival.scorer and rival.beats(fits[rival.topic.id]):
                    fits[rival.topic.id] = replace(rival, switched=True)
    return list(fits.values())


def training_set(corpus: Corpus, method: Method, topics: Sequence[Topic] = (), measured: bool = False) -> TrainingSet:
    """What a method is given: unless told otherwise, every topic of its kind. Scores that are all the same are none."""
    topics = topics or corpus.rubric.kinds[method.kind]
    scores = corpus.score_table(topics)
    hidden = [corpus.hidden(n, method.screened, method.proofread) for n in range(len(corpus.documents))]
    usable = np.array([not own.all() for own in hidden], dtype=bool)
    usable &= ~np.isnan(scores).all(axis=1) | (not method.scored_only)
    documents = taken(each(Document.without, corpus.documents, hidden), np.flatnonzero(usable).tolist())
    essays, scores = list(compress(corpus.essays, usable)), scores[usable]
    return TrainingSet(
        *(corpus.rubric, corpus.encoder, essays, documents, corpus.progress, corpus.notify),
        topics=topics,
        scores=np.where([teaches(column) for column in scores.T], scores, np.nan),
        folds=_folds(documents, scores),
        rows=np.flatnonzero(usable),
        measured=measured,
    )


def _fit(corpus: Corpus, method: Method, topics: Sequence[Topic], measured: bool) -> Iterator[TopicFit]:
    training = training_set(corpus, method, topics, measured)
    nothing = Fit(None, training.nothing_held_out(), taught=False)
    scorer, held_out, learned = nothing if method.scored_only and training.unscored.all() else method(training)
    taught, wording = np.broadcast_to(learned, len(topics)), None
    if method.falls_back and not taught.all():
        unmarked = [replace(essay, spans=None) for essay in training.essays]
        bare = replace(training, essays=unmarked, scores=np.full_like(training.scores, np.nan))
        if (wording := find_method(method.kind)(bare).scorer) and measured and not training.unscored[~taught].all():
            worded = wording.predict(training.documents, training.encoder)
            held_out = np.where(taught, held_out, [[own.score for own in worded], [own.expected for own in worded]])
    placed = np.full((3, len(corpus.essays), len(topics)), np.nan)
    placed[:, training.rows] = training.score_table(topics), *held_out
    for n, topic in enumerate(topics):
        own, columns = scorer if taught[n] else wording, tuple(each.id for each in topics)
        yield TopicFit(topic, method, own, columns, placed[0, :, n], placed[1:, :, n], fell_back=not taught[n])


def notes_on(fits: Sequence[TopicFit], any_essays: bool) -> Iterator[Problem]:
    for method in {fit.method.kind: fit.method for fit in fits}.values():
        own = [fit for fit in fits if fit.method.kind == method.kind]
        if any_essays and (ids := [fit.topic.id for fit in own if fit.scorer and not teaches(fit.scores)]):
            cause = f"No scores, or all the same, for {', '.join(ids)}: falling back on {method.basis}."
            yield Problem("no_scores", cause, facts={"topics": ids})
        if method.learns_from and (ids := [fit.topic.id for fit in own if fit.fell_back]):
            cause = f"Too few {method.learns_from} to learn from for {', '.join(ids)}: falling back on {WORDING}."
            yield Problem("too_little_material", cause, facts={"topics": ids})
        if any_essays and method.holds:
            yield Problem(
                "exposure", f"This model holds {method.holds}.", "Share its file only as you would share the essays."
            )
    for fit in fits:
        if fit.switched:
            cause = f"{fit.topic.name} is scored as {fit.topic.nature.label}, which agrees better with your scores."
            yield Problem(
                "switched", cause, "To keep it as it was, set its kind in the rubric.", facts={"topics": [fit.topic.id]}
            )
        if not fit.scorer:
            yield Problem(
                "unmeasured", f"{fit.topic.name} gets no score. {why_unscored(fit)}", facts={"topics": [fit.topic.id]}
            )


def why_unscored(fit: TopicFit) -> str:
    if fit.method.scored_only:
        return "This method needs essays with different scores to learn from."
    return "It cannot be measured in the rubric's language."


def _folds(documents: Sequence[Document], scores: Floats) -> Ints:
    """Deal the essays out in order of score, so that the folds are alike. Copies of one essay stay together."""
    order = np.lexsort((np.nansum(scores, axis=1), np.isnan(scores).sum(axis=1)))
    place: dict[int, int] = {}
    folds = np.zeros(len(documents), dtype=np.int64)
    for n in order:
        folds[n] = place.setdefault(hash(frozenset(documents[n].words)), len(place)) % FOLDS
    return folds
