"""How often a criterion's kind is inferred rightly, on the model-written and model-labelled criteria in kinds/.

A line is `label | title | description | descriptors, the best first`. The label is a kind, or else the aspects that
would do as the main one. The description, where there is none, is the best descriptor or else the title.
"""

import argparse
from collections import Counter
from pathlib import Path

from rubricate.kinds import KIND_OF, KINDS, infer_nature


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=["tuning", "held-out"])
    parser.add_argument("--errors", action="store_true", help="print each criterion that goes wrong")
    options = parser.parse_args()
    path = Path(__file__).with_suffix("") / f"{options.half}.txt"
    cases: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for line in path.read_text(encoding="utf-8").splitlines():
        label, title, *wording = (part.strip() for part in line.split("|"))
        kind = KIND_OF.get(label.split()[0], label)
        nature = infer_nature(title, tuple(filter(None, wording)))
        checks = dict.fromkeys([kind, "all kinds"], nature.kind == kind)
        if nature.kind == kind != label:
            checks["main aspect"] = nature.aspects[0] in label.split()
        cases.update(checks.keys())
        right.update(name for name, passed in checks.items() if passed)
        if options.errors and not all(checks.values()):
            print(f"{nature.label} <- {line}")
    for name in (*KINDS, "all kinds", "main aspect"):
        print(f"{name:12} {right[name]:3} of {cases[name]:3}  {right[name] / cases[name]:.0%}")


if __name__ == "__main__":
    main()
