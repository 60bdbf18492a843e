from dataclasses import replace

import numpy as np

from rubricate.encoders.encoder import NoEncoder
from rubricate.proofreading import proofread
from rubricate.skills.measures import Gauge, measures_of
from rubricate.text.document import read_documents

TEXT = "The blorptide rose. We saw teh boat.\n\nIt sank."


def read(text=TEXT):
    return read_documents([text], "en", NoEncoder())[0]


def test_an_essay_is_proofread_once_unless_it_or_the_terms_differ():
    slips = proofread(read(), "en")
    assert proofread(read(), "en") is slips
    assert len(proofread(read(), "en", {"teh"})) == len(slips) - 1
    assert len(proofread(read().without(np.array([False, True, False])), "en")) == len(slips) - 1
    assert len(proofread(read(TEXT.replace("teh", "the")), "en")) == len(slips) - 1


def test_measures_are_taken_once_unless_the_slips_vectors_or_gauge_differ():
    document = read()
    found = measures_of(document, "en", Gauge())
    assert measures_of(read(), "en", Gauge()) is found
    assert measures_of(document, "en", Gauge(long=3))["long"] > found["long"]
    assert measures_of(replace(document, corrections=proofread(document, "en")), "en", Gauge())["spelling"] < 0
    assert measures_of(replace(document, vectors=np.ones((3, 4))), "en", Gauge())["focus"] == 2
