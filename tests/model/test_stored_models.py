"""Model files as releases wrote them, trained on a few of the bundled essays, with the results that they gave then."""

import json
from pathlib import Path

import pytest

import rubricate

FILES = sorted((Path(__file__).parent / "formats").glob("*.rubricate"))
DENIAL = "Dark roofs and pavement do not absorb sunlight or store heat. Tall buildings block the wind."


@pytest.fixture(scope="module")
def texts(new_essays, heat_rubric):
    pasted = " ".join(topic.description for topic in heat_rubric.topics)
    return [essay.text for essay in new_essays[:3]] + [f"{DENIAL}\n\n{pasted}"]


def figures(result):
    topics = {
        id: [found.score, found.expected, found.confidence, [[span.start, span.end] for span in found.evidence]]
        for id, found in result.topics.items()
    }
    return topics | {"organization": [result.organization.score, result.organization.expected, None, []]}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_gives_the_scores_and_evidence_that_it_did(path, texts, tmp_path):
    """The quantized encoder differs a little between processors, which can tip a score that was near the line."""
    stored = rubricate.load(path)
    tolerance, most_tipped = (0.15, 2) if stored.runs_a_network else (1e-4, 0)
    results, tipped = stored.assess(texts), 0
    for result, then in zip(results, json.loads(path.with_suffix(".json").read_text()), strict=True):
        for column, (score, expected, confidence, evidence) in figures(result).items():
            old = then["scores"][column]
            assert expected == pytest.approx(old[1], abs=tolerance)
            assert confidence == pytest.approx(None if column in stored.provisional else old[2], abs=tolerance)
            tipped += [score, evidence] != old[::3]
        tipped += [sentence.function for sentence in result.sentences] != then["functions"].split()
    assert tipped <= most_tipped

    stored.save(tmp_path / "again")
    assert rubricate.load(tmp_path / "again").assess(texts) == results
