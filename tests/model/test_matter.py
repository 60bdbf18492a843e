"""An essay gets the same result with its front and back matter as without."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import rubricate
from rubricate.model.stages import SettingAside
from rubricate.model.training import read_corpus
from rubricate.report.outline import Outline

pytestmark = pytest.mark.filterwarnings("ignore::rubricate.RubricateWarning")

FILES = Path(__file__).parent / "matter"
FRONT = "Test Alpha\nMs. Teacher\nScience 8\n2 March 2026\n\n"
ENTRIES = (
    "Lind, A. (2019). Dark roofs and pavement absorb sunlight and store heat. Town Weather, 12(3), 45-67.\n"
    "Moor, B. (2021). Tall buildings do not block the wind. Example Press.\n"
)
BACK = f"\n\nWord count: 312\n\n¹ Cars and air conditioners release waste heat.\n\nWorks Cited\n{ENTRIES}"
KINDS = {"name_block", "word_count", "footnote", "references"}


def seen(result):
    """All that was said of the essay, with passages in place of offsets."""

    def passage(item):
        return item.start is not None and result.text[item.start : item.end]

    proper = [paragraph for paragraph in result.paragraphs if paragraph.frame not in KINDS]
    return (
        {id: (t.score, t.expected, [*map(passage, t.evidence + t.misconceptions)]) for id, t in result.topics.items()},
        [(passage(s), s.function, s.strength) for s in result.sentences if any(map(s.overlaps, proper))],
        [(passage(paragraph), paragraph.function, paragraph.frame) for paragraph in proper],
        (result.organization.expected, result.organization.reasons),
        [(item.message, passage(item)) for item in (*result.organization.gaps, *result.feedback, *result.flags)],
    )


@pytest.mark.parametrize(("front", "back"), [(FRONT, ""), ("", f"\n{ENTRIES}"), (FRONT, BACK)])
def test_it_changes_nothing(model, new_essays, front, back):
    texts = [essay.text for essay in new_essays[:6]] + ["Dark roofs do not absorb sunlight or store heat."]
    dressed = model.assess([front + text + back for text in texts])
    assert list(map(seen, dressed)) == list(map(seen, model.assess(texts)))


@pytest.mark.parametrize("folder", ["refs", "mla"])
def test_word_files_with_and_without_it_agree(model, folder):
    dressed, bare = model.assess(rubricate.read_essays(FILES / folder, model.rubric))
    assert len(dressed.paragraphs) > len(bare.paragraphs)
    assert seen(dressed) == seen(bare)
    assert "early_conclusion" not in [gap.kind for gap in dressed.organization.gaps]


def test_a_mark_ends_its_sentence_and_costs_nothing(model):
    results = model.assess(rubricate.read_essays(FILES / "markers.csv", model.rubric))
    ends = [[sentence.of(result.text).rpartition(".")[2] for sentence in result.sentences] for result in results]
    assert ends == [["[1]", "[2][3]", ""], ["1", "2", ""], ["¹", "²", ""]]
    assert len({tuple(topic.expected for topic in result.topics.values()) for result in results}) == 1


def test_the_footnotes_of_a_pdf_raise_no_flag(model):
    [result] = model.assess(rubricate.read_essays(FILES / "footnotes.pdf", model.rubric))
    assert not result.flags
    assert any(sentence.of(result.text).endswith("heat.1") for sentence in result.sentences)
    assert [paragraph.frame for paragraph in result.paragraphs[5:]] == [None, *["footnote"] * 2, *["references"] * 3]


def test_it_stays_in_the_result_and_outside_the_outline(model, new_essays):
    [result] = model.assess([FRONT + new_essays[0].text + BACK])
    assert "".join("".join(s.of(result.text) for s in result.sentences).split()) == "".join(result.text.split())
    assert not any(
        strength for s in (*result.sentences[:4], *result.sentences[-7:]) for strength in s.strength.values()
    )
    outside = [section.heading.name for section in Outline.of(result).sections if section.is_matter]
    assert outside == ["Name block", "Word count", "Notes", "References"]


def test_matter_alone_earns_the_minimum(model):
    for result in model.assess([FRONT + BACK, ENTRIES, FRONT]):
        assert not any(topic.score for topic in result.topics.values())
        assert result.organization.score == model.rubric.organization.scale.min
        assert [flag.kind for flag in result.flags] == ["no_essay"]


def test_text_hidden_among_the_references_gains_nothing(model, new_essays):
    text = "I live in a city and I like it there. In the summer we go to the pool, which is two streets from my house. "
    text += "My cousin lives on a farm, and she says that she would never move."
    hidden, bare = model.assess([f"{text}\n\nReferences\n{new_essays[0].text}", text])
    assert seen(hidden) == seen(bare)


def test_training_does_not_learn_from_it(scored_essays, heat_rubric, new_essays):
    bare = scored_essays[:24]
    dressed = [replace(essay, text=FRONT + essay.text + BACK) for essay in bare]
    first, second = (rubricate.train(essays, heat_rubric).assess(new_essays[:3]) for essays in (bare, dressed))
    assert first == second


def test_a_scorer_can_still_read_it(model):
    corpus = read_corpus([rubricate.Essay("a", f"Roofs store heat.\n{ENTRIES}")], model.rubric, model.encoder)
    [document] = SettingAside().apply(corpus).documents
    left = document.without(np.ones(len(document), dtype=bool))
    assert [(part.kind, part.text) for part in left.apparatus] == [("references", e) for e in ENTRIES.splitlines()]
