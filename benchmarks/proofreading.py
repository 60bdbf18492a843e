"""Prints a random sample of the marks that students are shown, to be read; or how each kind's rate follows scores."""

import argparse
import json
import random
from pathlib import Path

import numpy as np

from rubricate.proofreading import checked_kinds, proofread
from rubricate.text.document import Document, consecutive, segment, tidy
from rubricate.text.words import split_words

CONTEXT = 60  # characters on each side of a mark


def mark_corpus(folder):
    """The corpus's language, and each of its rows with that essay's marks."""
    rubric = json.loads((folder / "rubric.json").read_text(encoding="utf-8"))
    language = rubric.get("language", "en")
    wording = [rubric.get("prompt") or "", *(topic["description"] for topic in rubric.get("topics", ()))]
    terms = set(split_words(" ".join(wording)))
    with (folder / "essays.jsonl").open(encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    return language, [(row, proofread(unencoded(row["text"], language), language, terms)) for row in rows]


def unencoded(text, language):
    layout = segment(text, language)
    spans = tuple(span for paragraph in layout for span in paragraph)
    sentences = tuple(tidy(span.of(text)) for span in spans)
    words = tuple(map(split_words, sentences))
    return Document(spans, sentences, words, np.zeros((len(spans), 0)), consecutive(layout), text)


def print_sample(folder, size, kinds, chance):
    _, marked = mark_corpus(folder)
    shown = [(row["text"], slip) for row, slips in marked for slip in slips if slip.sure]
    shown = [(text, slip) for text, slip in shown if not kinds or slip.kind in kinds]
    for text, slip in chance.sample(shown, min(size, len(shown))):
        before, after = text[max(0, slip.start - CONTEXT) : slip.start], text[slip.end : slip.end + CONTEXT]
        passage = f"{before}«{slip.of(text)}»{after}".replace("\r", "").replace("\n", "¶")
        print(folder.name, slip.kind, passage, repr(slip.replacement), sep=" | ")


def print_correlations(folder, scores):
    language, marked = mark_corpus(folder)
    words = np.array([len(row["text"].split()) for row, _ in marked])
    columns = {name: [row["scores"][name] for row, _ in marked] for name in scores if name in marked[0][0]["scores"]}
    print(f"{folder.name}: kind | marks | per 100 words", *(f"r with {name}" for name in columns), sep=" | ")
    for kind in sorted(checked_kinds(language)):
        for name, sureness in {"sure": {True}, "unsure": {False}, "both": {True, False}}.items():
            rate = (
                100 * np.array([sum(s.kind == kind and s.sure in sureness for s in own) for _, own in marked]) / words
            )
            figures = [rate.mean(), *(np.corrcoef(rate, column)[0, 1] for column in columns.values())]
            print(kind, name, *(f"{figure:.2f}" for figure in figures), sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="folders with essays.jsonl and rubric.json")
    parser.add_argument("--sample", type=int, default=40, help="marks from each corpus")
    parser.add_argument("--kinds", nargs="+", help="sample only these")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scores", nargs="+", help="print correlations with these scores instead")
    options = parser.parse_args()
    for corpus in options.corpora:
        if options.scores:
            print_correlations(corpus, options.scores)
        else:
            print_sample(corpus, options.sample, options.kinds, random.Random(options.seed))
