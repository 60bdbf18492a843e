import subprocess
import sys
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate.languages import word_lists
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


ESSAY = """Schools shouldn't start before nine, because teenagers don't sleep enough. A study of high schools in
Seattle found that a later start gave students half an hour more of sleep on every night of the week. Their grades rose,
and they weren't late as often as they had been in the year before. Some parents say that it's hard to fit a later day
around their work, but the city can run its buses at other times. I think that the change is worth the trouble."""


@pytest.mark.parametrize(
    ("kind", "marked", "replacement"),
    [
        ("spelling", "We left [becuase] it rained.", "because"),
        ("spelling", "[Becuase] it rained, we left.", "Because"),
        ("spelling", "It harms the [enviorment] too.", "environment"),
        ("spelling", "We read [alot] of books.", "a lot"),
        ("spelling", "Believe in [your self].", "yourself"),
        ("spelling", "Big [citys] are hot.", "cities"),
        ("spelling", "They [selled] the house.", "sold"),
        ("spelling", "I like the [womens] team.", None),
        ("capitals", "It rained. [then] we left.", "Then"),
        ("capitals", "Later [i] went home.", "I"),
        ("capitals", "We met on [friday] at noon.", "Friday"),
        ("capitals", "We stayed in [Because] it rained.", None),
        ("punctuation", "They [dont] care.", "don't"),
        ("punctuation", "I think [its] a shame.", "it's"),
        ("punctuation", "We ate[ ,] and slept.", ","),
        ("punctuation", "It fell[.]Then it broke.", ". "),
        ("punctuation", "[However] we stayed.", "However,"),
        ("punctuation", "It rained. We went back to the [house]", "house."),
        ("grammar", "She ate [a] apple.", "an"),
        ("grammar", "He [have] a car.", "has"),
        ("grammar", "They [wants] a car.", "want"),
        ("grammar", "We can [went] there.", "go"),
        ("grammar", "We saw [the the] film.", "the"),
        ("grammar", "They play with [there] friends.", "their"),
        ("grammar", "It is bigger [then] the others.", "than"),
        ("grammar", "I know [your] going to win.", "you're"),
        ("run_on", "We missed the bus[,] it was early.", None),
        ("fragment", "We stayed in. [Because it was cold.]", None),
        ("fragment", "[We went to the.] Park is nice.", None),
    ],
)
def test_a_slip_is_marked_where_it_is(kind, marked, replacement):
    text, start, end = regex.sub(r"[\[\]]", "", marked), marked.index("["), marked.index("]") - 1
    slips = [(s.kind, s.start, s.end, s.replacement) for s in proofread(read(text), "en") if s.sure]
    assert slips == [(kind, start, end, replacement)]


@pytest.mark.parametrize(
    "text",
    [
        ESSAY,
        "My favourite colour is grey, and her favorite color is gray. We analysed and organized it.",
        "We asked Thandiwe Okonjo and Mr. Szabo about Ouagadougou.",
        'Huck says, "i aint got no frends , they is gone." He is alone.',
        "Since F=ma and v_f = 3.5 m/s, the 20kg cart moved 1,200 cm in 4 s at (x,y).",
        "See https://www.exampel.org/a.b?c=d,e or write to jsmth@exampel.org for it.",
        "Some fruits, e.g. apples, pears, etc. are grown in the U.S. and sold at 9 a.m. daily.",
        "My friend Generic_Name met @PERSON1 and [studnt name] there.",
        "The zooxanthellae and the stroma and the intron were lysed, and the molality and the eluent changed.",
        "The Cost of Plastic\n\nDear Principal,\n\nWe need:\n\n- more bins.\n- in every room.\n\nSincerely,\nAna",
        "We hung a bobber, and the model was . The greater the mass the greater the force.",
        "An hour is a unit, and a European has an honest use for it.",
        "Does he have time? Let it go. She had had enough, and knew that that was true.",
        "When the bell rings, they leave. If it rains, we stay. They work as hard as they can to win.",
        "The city has a summer of its own. The number of people is small.",
        "The \ufb01rst envi\u00adronment wasn\u2019t dry.",
    ],
)
def test_sound_writing_gets_no_mark(text):
    assert shown(text) == []


def test_the_subjects_terms_are_accepted_and_suggested():
    assert shown("We timed the cartt twice.") == [("spelling", "cartt", "cart")]
    assert shown("We timed the cartt twice.", terms={"cartt"}) == []
    assert shown("The zooxanthallae left.", terms={"zooxanthellae"}) == [("spelling", "zooxanthallae", "zooxanthellae")]


def test_a_doubtful_slip_counts_and_is_not_shown():
    slips = proofread(read("Some student in my class is very interest in art."), "en")
    assert {(slip.kind, slip.sure, slip.replacement) for slip in slips} == {("grammar", False, None)}


def test_chopped_and_careless_copies_get_many_marks():
    def kinds(text):
        return Counter(slip.kind for slip in proofread(read(text.replace("\n", " ")), "en"))

    chopped = regex.sub(r"((?:\w+\s){6}\w+)\s(\w)", lambda found: f"{found[1]}. {found[2].upper()}", ESSAY)
    careless = kinds(regex.sub("[,']", "", ESSAY.lower()))
    assert kinds(ESSAY)["fragment"] == 0
    assert kinds(chopped)["fragment"] >= 4
    assert careless["capitals"] >= 5
    assert careless["punctuation"] >= 4


def test_a_removed_sentence_gets_no_mark():
    document = read("We left becuase it rained. They dont care. It was beautifull.")
    kept = document.without(np.array([False, True, False]))
    assert [slip.of(document.text) for slip in proofread(kept, "en")] == ["becuase", "beautifull"]


def test_a_long_essay_is_marked_to_its_end():
    assert len(shown("They say that he have a car. " * 1000)) >= 998


def test_spanish_has_spelling_capitals_and_spacing():
    assert checked_kinds("es-MX") == {"spelling", "capitals", "punctuation"}
    assert shown("La habitacion es acojedora , y me alojé allí. ¿volverías a ducharte?", "es") == [
        ("spelling", "habitacion", "habitación"),
        ("spelling", "acojedora", "acogedora"),
        ("punctuation", " ,", ","),
        ("capitals", "volverías", "Volverías"),
    ]


PIECES = [*ESSAY.split(), *"Ïßİ😀¿'\"(),.?…-[]", "i", "dont", "becuase", "a apple", "the the", "its", "he have", "x=1"]
GAPS = ["", " ", " ", " ", ". ", "\n", "\n\n", "\u200b", "\u0301", "\x00"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from(PIECES) | st.text(max_size=3), st.sampled_from(GAPS))),
    st.sampled_from(["en", "es"]),
)
def test_marks_lie_in_order_within_sentences_and_shown_ones_do_not_overlap(pieces, language):
    document = read("".join(piece + gap for piece, gap in pieces), language)
    slips = proofread(document, language)
    assert [slip.start for slip in slips] == sorted(slip.start for slip in slips)
    assert all(any(span.start <= slip.start < slip.end <= span.end for span in document.spans) for slip in slips)
    assert all(a.end <= b.start for a, b in pairwise(slip for slip in slips if slip.sure))
    assert all(slip.replacement != slip.of(document.text) for slip in slips)
    assert {slip.kind for slip in slips} <= checked_kinds(language)


def test_every_class_that_a_rule_names_is_defined():
    lists = word_lists("en", "proofreading")
    built_in = """START END FINISHED LAST ALONE LONG WORD NUMBER CODE UNKNOWN COMMON TERM NAME NOUN VERB ADJ ADV AUX
    BASE PAST PARTICIPLE ING THIRD SINGULAR PLURAL CC IN JJ JJR JJS MD NN NNP NNS PRP RB TO VB VBD VBG VBN VBP VBZ"""
    patterns = [rule for table in ("classes", "sure", "unsure") for rules in lists[table].values() for rule in rules]
    named = {name for pattern in patterns for name in regex.findall("[A-Z_]+", pattern.partition(" -> ")[0])}
    assert named - {*built_in.split(), *lists["forms"], *lists["words"], *lists["classes"]} == set()


def test_importing_the_checker_loads_no_dictionary():
    code = "import sys, rubricate.proofreading; print(*{'wordfreq', 'textblob', 'lemminflect'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split() == []


def test_a_language_without_rules_gets_no_marks():
    assert checked_kinds("fi") == frozenset()
    assert shown("tämä on lause , jossa on virhe.", "fi") == []


def test_the_dictionary_knows_words_and_how_common_they_are():
    assert commonness("the", "en-GB") > commonness("coral", "en") > commonness("qzxv", "en") == 0
    assert commonness("the", "xx") == 0
    assert [is_word(word, "en") for word in ("colour", "favorite", "recieve")] == [True, True, False]
