import numpy as np

from rubricate.proofreading import checked_kinds, commonness, is_word, proofread
from rubricate.text.document import Document, consecutive, segment, tidy
from rubricate.text.words import split_words


def read(text, language="en"):
    layout = segment(text, language)
    spans = tuple(span for paragraph in layout for span in paragraph)
    sentences = tuple(tidy(span.of(text)) for span in spans)
    words = tuple(map(split_words, sentences))
    return Document(spans, sentences, words, np.zeros((len(spans), 0)), consecutive(layout), text)


def shown(text, language="en", terms=()):
    slips = proofread(read(text, language), language, terms)
    return [(slip.kind, slip.of(text), slip.replacement) for slip in slips if slip.sure]


def test_spelling_capitals_and_spacing_are_marked():
    assert shown("We left becuase it rained. then we ate , and slept.") == [
        ("spelling", "becuase", "because"),
        ("capitals", "then", "Then"),
        ("punctuation", " ,", ","),
    ]


def test_a_language_without_rules_gets_no_marks():
    assert checked_kinds("fi") == frozenset()
    assert shown("tämä on lause , jossa on virhe.", "fi") == []


def test_the_dictionary_knows_words_and_how_common_they_are():
    assert commonness("the", "en-GB") > commonness("coral", "en") > commonness("qzxv", "en") == 0
    assert commonness("the", "xx") == 0
    assert [is_word(word, "en") for word in ("colour", "favorite", "recieve")] == [True, True, False]
