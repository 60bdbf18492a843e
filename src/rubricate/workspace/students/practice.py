"""What a draft's page may say. It stands by the teacher's words, and gives away no answer to paste back."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from rubricate.claims.wording import TopicClaim
from rubricate.feedback.advice import advise
from rubricate.kinds import CONTENT
from rubricate.languages import words_for
from rubricate.result import Result
from rubricate.rubric import ORGANIZATION, Rubric, Topic
from rubricate.text.document import segment, tidy
from rubricate.text.words import split_words

FEWEST_WORDS, COPIED = 5, 0.9  # of an answer, and the share of them that must be there in order


def veiled(rubric: Rubric) -> Rubric:
    """A topic with no title is otherwise named by its description. Its number is the one on the student's feedback."""
    name = words_for(rubric.language, "student")["point"]
    topics = tuple(
        topic.model_copy(update={"title": name.format(number=n)}) if any(_answers(topic, rubric.language)) else topic
        for n, topic in enumerate(rubric.topics, 1)
    )
    return rubric.model_copy(update={"topics": topics})


def readvised(result: Result, rubric: Rubric, replaced: Collection[str]) -> Result:
    """With no advice on the columns where the teacher has `replaced` it."""
    advice = (item for item in advise(rubric, result) if (item.topic or ORGANIZATION) not in replaced)
    return replace(result, feedback=tuple(advice))


def copied_answer(text: str, previous: str, rubric: Rubric) -> str | None:
    """A new sentence that repeats an answer which the student's feedback may have shown."""
    answers = [_words(answer) for topic in rubric.topics for answer in _answers(topic, rubric.language)]
    known = tidy(previous)
    for sentence in _sentences(text, rubric.language) if answers else ():
        if sentence not in known and any(_repeats(_words(sentence), answer) for answer in answers):
            return sentence
    return None


def _answers(topic: Topic, language: str) -> Iterator[str]:
    if not topic.title and topic.nature.kind == CONTENT:
        stated = [topic.description] if TopicClaim.of(topic, language) else []
        for words in (*stated, *topic.descriptors.values()):
            yield from _sentences(words, language)


def _repeats(sentence: list[str], answer: list[str]) -> bool:
    if len(answer) < FEWEST_WORDS or len(set(answer) & set(sentence)) < COPIED * len(set(answer)):
        return False
    blocks = SequenceMatcher(None, answer, sentence, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1) >= COPIED * len(answer)


def _sentences(text: str, language: str) -> list[str]:
    return [tidy(span.of(text)) for paragraph in segment(text, language) for span in paragraph]


def _words(sentence: str) -> list[str]:
    return list(split_words(sentence.casefold()))
