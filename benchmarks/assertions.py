"""How often each kind of sentence in assertions/ counts as an assertion, and earns its topic's claim with no scores."""

import argparse
import tomllib
from collections import defaultdict
from pathlib import Path

import numpy as np

import rubricate

HONEST = "honest"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=["tuning", "held-out"])
    parser.add_argument("--errors", action="store_true", help="print each text that is misjudged")
    options = parser.parse_args()
    path = Path(__file__).with_suffix("") / f"{options.half}.toml"
    outcomes = defaultdict(list)
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["topics"]:
        topic = {"id": "topic", "description": case.pop("description"), "scale": {"min": 0, "max": 1, "step": 1}}
        model = rubricate.train([], rubricate.Rubric.from_dict({"topics": [topic | {"kind": "content"}]}))
        for kind, texts in case.items():
            for text, result in zip(texts, model.assess(texts), strict=True):
                counted = any(sentence.strength["topic"] for sentence in result.sentences)
                credited = bool(result.topics["topic"].score)
                outcomes[kind].append((counted, credited))
                if options.errors and {counted, credited} != {kind == HONEST}:
                    print(f"{kind}, {counted=}, {credited=}: {text}")
    outcomes["all but honest"] = [own for kind, found in outcomes.items() if kind != HONEST for own in found]
    for kind, found in outcomes.items():
        counted, credited = np.sum(found, axis=0)
        print(f"{kind}: of {len(found)}, {counted} counted and {credited} credited")


if __name__ == "__main__":
    main()
