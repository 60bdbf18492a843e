import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate import Rubric
from rubricate.kinds import ASPECTS, KIND_OF, Nature, infer_nature

CASES = """
content | Evidence for evolution
content | Organization of the cell
content | t1 | Tone in Macbeth's soliloquy is analysed
content | t1 | Discusses sources of error
content | Structure | Describes the double helix and base pairing.
content | Word choice | Analyses how Dickens's word choice creates sympathy.
content | Photosynthesis | Explained clearly, with relevant details and examples.
content | t1 | Gives two pieces of evidence for the Big Bang.
content | Estructura de la célula
content | 光合作用 | 植物利用光能。
thesis | Thesis/Claim | States an arguable claim and previews the reasons.
thesis | t1 | Introduces a precise claim about the effects of social media on teenagers.
reasoning | Reasoning | Explains how each piece of evidence proves the claim.
counterclaim | Counterclaim | An opposing view is acknowledged.
counterclaim rebuttal | Counterclaim | Presents an opposing view and rebuts it.
counterclaim rebuttal | Contraargumento | Reconoce la postura contraria y la rebate.
rebuttal | t1 | The writer answers the opposing view.
spelling punctuation grammar | SPaG
spelling punctuation grammar | Mechanics | Sentences have few errors.
spelling punctuation | Conventions | Spelling and punctuation are correct.
vocabulary variety tone | Style | A formal tone. | Varied sentences. | Vague word choice.
organization | Organisation | Has a thesis, topic sentences and a concluding paragraph.
vocabulary | wordChoice
variety | sentence_variety
spelling | ORTOGRAFIA
manual | Handed in on time
manual | Diagram of the water cycle | Arrows show evaporation.
manual | Format | 12 point font and one-inch margins.
manual | Esfuerzo
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_the_wording_gives_the_kind_and_aspects(case):
    label, heading, *wording = case.split(" | ")
    aspects = tuple(name for name in label.split() if name in KIND_OF)
    assert infer_nature(heading, tuple(wording)) == (KIND_OF[aspects[0]] if aspects else label, aspects)


def test_the_bundled_example_is_content(example):
    topics = Rubric.load(example / "rubric.yaml").topics
    assert {infer_nature(topic.name, (topic.description,)).kind for topic in topics} == {"content"}


PIECES = st.sampled_from([*KIND_OF, "style", "introduction", "of", "the", "analyses", "coral", "effort", "."])
TEXTS = st.lists(PIECES | st.text(max_size=5), max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, st.lists(TEXTS, max_size=3))
def test_any_wording_gives_aspects_that_fit_its_kind(heading, wording):
    kind, aspects = infer_nature(heading, tuple(wording))
    assert bool(aspects) == (kind in ASPECTS)
    assert [KIND_OF[aspect] for aspect in set(aspects)] == [kind] * len(aspects)
    assert infer_nature(heading, tuple(wording), kind) == (kind, aspects)


def test_a_label_is_in_plain_words():
    natures = Nature("move", ("thesis",)), Nature("skill", ("variety", "tone")), Nature("manual")
    assert [own.label for own in natures] == ["a move: thesis", "a skill: sentence variety, tone", "yours to score"]


def test_inference_loads_no_numpy():
    code = "import sys, rubricate.kinds as k; k.infer_nature('Thesis', ()); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_topic_is_read_by_its_title_or_else_its_id_and_by_its_descriptors():
    topics = [
        {"id": "spelling", "description": "Few slips."},
        {"id": "length", "title": "Pendulum", "description": "A longer one swings more slowly."},
        {"id": "c", "description": "Row C", "descriptors": {0: "Missing.", 2: "A defensible thesis."}},
        {"id": "d", "description": "Handed in on time."},
    ]
    rubric = Rubric.from_dict({"topics": topics})
    assert [topic.kind for topic in rubric.pinned().topics] == ["skill", "content", "move", "manual"]
    assert list(rubric.kinds) == ["skill", "content", "move"]
