"""Fitting a rubric to the language that its class writes in, and to the one that it is worded in."""

from collections.abc import Sequence

import numpy as np

from rubricate.encoders import multilingual
from rubricate.encoders.encoder import Encoder
from rubricate.errors import Notify, Problem
from rubricate.kinds import CONTENT, MANUAL, Nature
from rubricate.kinds.cues import nature_named
from rubricate.languages import language_code, word_lists
from rubricate.languages.detection import detect_language, prevailing_language
from rubricate.numeric import Floats
from rubricate.proofreading import checked_kinds
from rubricate.rubric import Rubric, Topic
from rubricate.text.document import tidy

ALIKE, ALIKE_AS_HEADING = 0.62, 0.9  # cosines of a criterion with a typical one. In doubt, it is content.
HEADING_SHARE = 0.3  # a word or two alone is often mistranslated


def in_class_language(rubric: Rubric, essays: Sequence[str], notify: Notify) -> Rubric:
    """Or a French class would be proofread as English. A language that was plainly set by hand is left alone."""
    stated = language_code(rubric.language)
    if not (checked_kinds(stated) or stated == detect_language(rubric.wording)):
        return rubric
    if (found := prevailing_language(essays, stated)) == stated:
        return rubric
    cause = f"Most of the essays are in the language '{found}', so they are read as that, and not as '{stated}'."
    notify(Problem("class_language", cause, f"Set the rubric's language to {found}.", facts={"language": found}))
    return rubric.model_copy(update={"language": found})


def words_tell_kinds(topics: Sequence[Topic]) -> bool:
    criteria = "\n".join(f"{topic.title or ''} {topic.description}" for topic in topics)
    return bool(word_lists(detect_language(criteria) or "en", "kinds"))


def with_kinds_by_meaning(rubric: Rubric, encoder: Encoder) -> Rubric:
    """Where no word list can tell a criterion's kind, "Grammar" would be scored as a subject to write about."""
    if encoder.id.digest != multilingual.DIGEST or words_tell_kinds(rubric.topics):
        return rubric
    return rubric.model_copy(update={"topics": tuple(_with_kind(topic, encoder) for topic in rubric.topics)})


def _with_kind(topic: Topic, encoder: Encoder) -> Topic:
    if topic.given_kind or topic.references or topic.misconceptions:
        return topic
    if (nature := _nearest_nature(topic, encoder)).kind == CONTENT:
        return topic
    return topic.model_copy(update=nature._asdict() | {"manual": nature.kind == MANUAL})


def _nearest_nature(topic: Topic, encoder: Encoder) -> Nature:
    typical = word_lists("en", "criteria")
    names = list({**typical["headings"], **typical["descriptions"]})
    headings = [[own.strip() for own in typical["headings"].get(name, "").split(",") if own] for name in names]
    descriptions = [typical["descriptions"].get(name, []) for name in names]

    def likeness(text: str, groups: Sequence[Sequence[str]]) -> Floats:
        [vector] = encoder.encode([tidy(text)])
        cosines = iter(encoder.encode([own for group in groups for own in group]) @ vector)
        return np.array([max((next(cosines) for _ in group), default=0) for group in groups])

    best = topic.descriptors[max(topic.descriptors)] if topic.descriptors else None
    described = topic.description if topic.description != topic.title else best
    if not described:
        votes, enough = likeness(topic.description, headings), ALIKE_AS_HEADING
    else:
        votes, enough = likeness(described, descriptions), ALIKE
        if topic.title:  # a heading can only add
            votes += HEADING_SHARE * np.maximum(likeness(topic.title, headings) - votes, 0)
    return nature_named(names[votes.argmax()]) if votes.max() >= enough else Nature(CONTENT)
