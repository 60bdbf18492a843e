"""Reproduce the figures of docs/reference/figures.md through `rubricate.evaluate`, and print them as Markdown.

CORPORA holds SUITE/NAME/essays.jsonl and rubric.json. A row has `id`, `text`, `fold`, `scores`, and perhaps `spans`.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import rubricate
from rubricate.essay import LabelledSpan
from rubricate.evaluation.figures import LOSSES, Figure
from rubricate.evaluation.tables import NAMES, TextTable, figure
from rubricate.methods import methods_for

CONTENT = (
    "default",
    *(f"knn-annotation:space={space},k=50" for space in ("sbert", "tfidf")),
    *(f"knn-mil:space={space},k=50" for space in ("sbert", "tfidf", "lsa")),
    *(f"knn-mil:space={space},k=50,aggregate=mean" for space in ("sbert", "tfidf")),
    *(f"knn-manual:space={space}" for space in ("sbert", "tfidf")),
    "olr",
)
ORGANIZATION = tuple(
    name for name in methods_for("organization") if name not in ("hp", "hs")
)  # these two are other names for variants
SUITES = {
    "localize": ("content", CONTENT, ("auc", "r", "qwk")),
    "languages": ("content", ("default",), ("auc", "r", "qwk")),
    "score": ("content", ("default",), ("r", "qwk")),
    "organization": ("organization", ORGANIZATION, (*LOSSES, "qwk")),
}


def read_corpus(folder: Path) -> tuple[list[rubricate.Essay], rubricate.Rubric]:
    with (folder / "essays.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    essays = [
        rubricate.Essay(
            row["id"],
            row["text"],
            row["scores"],
            {"fold": row["fold"]},
            spans=tuple(LabelledSpan(start, end, topic) for topic, start, end in row["spans"])
            if "spans" in row
            else None,
        )
        for row in rows
    ]
    return essays, rubricate.Rubric.load(folder / "rubric.json")


def measure(folder: Path, half: str, methods: Sequence[str]) -> dict[str, dict[str, Figure]]:
    """One method at a time, since the tables need no significance tests."""
    essays, rubric = read_corpus(folder)
    figures = {}
    for method in methods:
        chosen = {"content": [], "organization": [], half: [method]}
        found = rubricate.evaluate(
            essays, rubric, **chosen, fold_column="fold", learn_spans=False, curve=False, tricks=False
        )
        figures[method] = getattr(found, half)[0].mean
    return figures


def markdown(grid: TextTable) -> str:
    rows = (grid.header, ["---"] * len(grid.header), *grid.rows)
    return f"## {grid.caption}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these corpora alone")
    parser.add_argument("--methods", nargs="+", metavar="METHOD", help="these methods in place of the suite's")
    options = parser.parse_args()

    found = [
        path.parent for suite in options.suites for path in sorted(options.corpora.glob(f"{suite}/*/essays.jsonl"))
    ]
    if not (found := [folder for folder in found if not options.only or folder.name in options.only]):
        parser.error(f"{options.corpora} has no such SUITE/NAME/essays.jsonl")
    for suite in dict.fromkeys(folder.parent.name for folder in found):
        half, methods, measures = SUITES[suite]
        methods = options.methods or methods
        corpora = {folder.name: measure(folder, half, methods) for folder in found if folder.parent.name == suite}
        header = ["method", *(f"{corpus} {NAMES[name]}" for corpus in corpora for name in measures)]
        rows = [
            [f"`{m}`", *(figure(own[m].get(name)) for own in corpora.values() for name in measures)] for m in methods
        ]
        print(markdown(TextTable(suite, header, rows)), flush=True)


if __name__ == "__main__":
    try:
        main()
    except rubricate.InputError as error:
        raise SystemExit(str(error)) from error
