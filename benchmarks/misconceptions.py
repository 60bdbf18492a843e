"""Precision and recall of misconception detection on the model-written pairs in misconceptions/.

A pair is a topic and a student's sentence, which a second sentence may follow.
"""

import argparse
import tomllib
from collections import Counter
from pathlib import Path

import rubricate
from rubricate.result import UNSURE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=["tuning", "held-out"])
    parser.add_argument("--encoder")
    parser.add_argument("--errors", action="store_true", help="print each miss and false alarm")
    options = parser.parse_args()
    path = Path(__file__).with_suffix("") / f"{options.half}.toml"
    counts: Counter[tuple[str, bool]] = Counter()
    unsure: Counter[str] = Counter()
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["topics"]:
        topic = {
            "id": "topic",
            "kind": "content",
            "description": case["description"],
            "misconceptions": [case["misconception"]],
        }
        rubric = rubricate.Rubric.from_dict({"language": case["language"], "topics": [topic]})
        model = rubricate.train([], rubric, encoder=options.encoder)
        for label in ("wrong", "innocent"):
            for text, result in zip(case[label], model.assess(case[label]), strict=True):
                slips = result.topics["topic"].misconceptions
                counts[label, bool(slips)] += 1
                unsure[label] += not slips and result.topics["topic"].caveat == UNSURE
                if options.errors and bool(slips) != (label == "wrong"):
                    print("false alarm:" if slips else "missed:", text)
    found, alarms = counts["wrong", True], counts["innocent", True]
    wrong = found + counts["wrong", False]
    print(f"{counts.total()} pairs, {wrong} wrong: {found} found, {alarms} false alarms")
    print(f"precision {found / max(found + alarms, 1):.3f}, recall {found / wrong:.3f}")
    print(f"of the rest, {unsure['wrong']} wrong and {unsure['innocent']} innocent are marked for the teacher")


if __name__ == "__main__":
    main()
