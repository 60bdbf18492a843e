import tomllib
from dataclasses import replace
from importlib.resources import files
from string import Formatter

import pytest

from rubricate.errors import InputError
from rubricate.essay import LabelledSpan, Span
from rubricate.feedback.advice import advise, first_steps
from rubricate.result import Gap, OrganizationResult, Reason, Result, Sentence, TopicResult
from rubricate.rubric import Rubric

FIRST, SECOND = Span(0, 10), Span(11, 21)
SLIP = LabelledSpan(0, 10, "Secret error.")
STRUCTURE = OrganizationResult()


def advice(found, structure=STRUCTURE, settings=None, **topics):
    listed = [{"id": id, "description": "Seas warm.", **topics.get(id, {})} for id in found]
    rubric = Rubric.from_dict({"topics": listed, **(settings or {})})
    sentences = (Sentence(0, 10, None, {"a": 0.5}), Sentence(11, 21, None, {"a": 0.9}))
    return advise(rubric, Result("e", "Seas warm. Fish swim.", found, sentences, (), structure, None, (), (), {}))


def test_the_largest_gain_leads_and_praise_is_at_the_strongest_sentence():
    found = {"a": TopicResult(2, evidence=(FIRST, SECOND)), "b": TopicResult(0), "c": TopicResult(0)}
    items = advice(found | {"d": TopicResult(1, evidence=(FIRST,))}, c={"weight": 3}, d={"weight": 2})
    assert [(item.topic, item.kind, item.start) for item in items] == [
        ("c", "missing", None),
        ("d", "partial", 0),
        ("b", "missing", None),
        ("a", "strength", 11),
    ]
    assert first_steps(items) == [0, 1, 2]


def test_a_misconception_is_never_praised():
    items = advice({"a": TopicResult(2, evidence=(FIRST,)), "b": TopicResult(0, misconceptions=(SLIP,))})
    assert [(item.kind, item.start) for item in items] == [("misconception", 0)]


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("score", [0, 1, 2])
def test_a_title_hides_the_answers(language, score):
    topic = {"title": "Heat", "description": "Secret.", "descriptors": {1: "Secret.", 2: "Secret."}}
    found = {"a": TopicResult(score, evidence=(SECOND,), misconceptions=(SLIP,))}
    items = advice(found, settings={"language": language}, a=topic)
    assert items
    assert all("Heat" in item.message and "Secret" not in item.message for item in items)


def test_a_titled_topic_quotes_its_descriptors_if_the_teacher_says_so():
    topic = {"title": "Heat", "descriptors": {2: "Gives the cause."}, "show_descriptors": True}
    assert advice({"a": TopicResult(1, evidence=(FIRST,))}, a=topic)[0].message.endswith("Gives the cause.")


def test_the_teachers_words_and_link():
    topic = {"feedback": {0: "Say why."}, "descriptors": {2: "Gives the cause."}, "example": "https://example.org/a"}
    [item] = advice({"a": TopicResult(0)}, a=topic)
    assert (item.message, item.link) == ("Say why.", "https://example.org/a")
    assert "may not" in advice({"a": TopicResult(0, provisional=True)}, a=topic)[0].message
    assert advice({"a": TopicResult(1, evidence=(FIRST,))}, a=topic)[0].message.endswith("Gives the cause.")


def test_a_link_must_lead_to_the_web():
    with pytest.raises(InputError, match="topic 'a': example should be a link"):
        advice({"a": TopicResult(0)}, a={"example": "javascript:x"})


def test_untitled_topics_are_named_by_their_description_in_varied_words():
    messages = {item.message for item in advice({f"d{n}": TopicResult(0) for n in range(8)})}
    assert len(messages) == 8
    assert all("Seas warm" in message for message in messages)


def test_no_score_gets_no_feedback():
    assert advice({"a": TopicResult()}) == ()


def test_structure_is_advised_only_when_the_rubric_asks():
    weak = OrganizationResult(1, 1, (Reason("links", "", -0.3),), (Gap("no_thesis", "Add one."),))
    asked = {"organization": {"scale": {"min": 1, "max": 4}}}
    assert advice({"a": TopicResult()}, weak) == ()
    assert [item.kind for item in advice({"a": TopicResult()}, weak, asked)] == ["no_thesis", "weak_links"]
    assert advice({"a": TopicResult()}, replace(weak, score=4, gaps=()), asked) == ()


def test_every_language_has_the_same_keys_and_placeholders():
    def shape(file):
        return {
            (table, key): {name for _, name, _, _ in Formatter().parse(phrase) if name}
            for table, phrases in tomllib.loads(file.read_text(encoding="utf-8")).items()
            for key, phrase in phrases.items()
        }

    folder = files("rubricate.languages")
    translations = list(folder.glob("*/feedback.toml"))
    assert len(translations) > 1
    assert all(shape(file) == shape(folder / "en" / "feedback.toml") for file in translations)
