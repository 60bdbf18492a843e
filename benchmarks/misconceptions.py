"""Precision and recall of misconception detection on the model-written pairs in misconceptions/.

A pair is a topic and a student's sentence, which a second sentence may follow.
"""

import argparse
import tomllib
from collections import Counter
from pathlib import Path

from rubricate import Rubric
from rubricate.encoders.encoder import NoEncoder, open_encoder
from rubricate.screening.misconceptions import find_misconceptions
from rubricate.text.document import read_documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=["tuning", "held-out"])
    parser.add_argument("--encoder")
    parser.add_argument("--errors", action="store_true", help="print each miss and false alarm")
    options = parser.parse_args()
    encoder = open_encoder(options.encoder)
    path = Path(__file__).with_suffix("") / f"{options.half}.toml"
    counts: Counter[tuple[str, bool]] = Counter()
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["topics"]:
        topic = {"id": "topic", "description": case["description"], "misconceptions": [case["misconception"]]}
        rubric = Rubric.from_dict({"language": case["language"], "topics": [topic]})
        for label in ("wrong", "innocent"):
            documents = read_documents(case[label], rubric.language, NoEncoder())
            for text, slips in zip(case[label], find_misconceptions(rubric, documents, encoder), strict=True):
                counts[label, bool(slips)] += 1
                if options.errors and bool(slips) != (label == "wrong"):
                    print("false alarm:" if slips else "missed:", text)
    found, alarms = counts["wrong", True], counts["innocent", True]
    wrong = found + counts["wrong", False]
    print(f"{counts.total()} pairs, {wrong} wrong: {found} found, {alarms} false alarms")
    print(f"precision {found / max(found + alarms, 1):.3f}, recall {found / wrong:.3f}")


if __name__ == "__main__":
    main()
