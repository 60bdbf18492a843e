"""Time every feature through every way in, and print one Markdown table.

CORPUS holds essays.jsonl, with 1,500 rows that have a `text`. Scores are random, under the bundled example's rubric.
A figure is the best wall time of up to three tries. The `encode` row pays for encoding, and the rest read the cache.
A command is a new process, so its start counts. HTTP rows have one client and a real server on SQLite.
"""

import argparse
import os
import re
import sys
import time
import warnings
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed import commands, library
from benchmarks.speed.batches import CLASS_SIZE, SIZES, Corpus
from benchmarks.speed.server import Server
from rubricate import RubricateWarning


def cpu_time() -> float:
    """Of this process, and of its children that have ended."""
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def shown(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.01 else 0}f}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rows", type=re.compile, default="", metavar="REGEX", help="as in 'Python read|HTTP'")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--full", action="store_true", help="fill in the slow cells too")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine; no HTTP rows")
    options = parser.parse_args()
    if os.environ.get("RUBRICATE_CACHE") == "off":
        parser.error("the rows need cached vectors: set RUBRICATE_CACHE to a folder")
    warnings.simplefilter("ignore", RubricateWarning)
    clock = cpu_time if options.cpu else time.perf_counter

    with TemporaryDirectory() as scratch, ExitStack() as stack:
        corpus = Corpus(options.corpus, Path(scratch))
        if len(corpus.essays) < (needed := max([CLASS_SIZE, *map(int, filter(str.isdigit, options.sizes))])):
            parser.error(f"the corpus has {len(corpus.essays):,} essays, and needs {needed:,}")
        batches, warm_up = [corpus.batch(size) for size in dict.fromkeys(options.sizes)], corpus.batch("1")
        for batch in batches:
            words = median(len(text.split()) for text in batch.texts)
            sentences = sum(map(len, batch.documents))  # which fills the cache
            print(f"{SIZES[batch.size]}: {sentences:,} sentences, median {words:,.0f} words", file=sys.stderr)
        ways = {"Python": library.rows(), "command": commands.rows()}
        ways |= {} if options.cpu else {"HTTP": Server(stack, Path(scratch)).rows()}

        print("| way | what |", " | ".join(f"{SIZES[batch.size]}, ms" for batch in batches), "|")
        print("|---|---|" + "--:|" * len(batches))
        for way, rows in ways.items():
            for row in rows:
                sizes = {*row.sizes, *(row.slow if options.full else ())} & {*options.sizes}
                if not (sizes and options.rows.search(f"{way} {row.name}")):
                    continue
                if way == "Python" and warm_up.size in row.sizes:
                    row.prepare(warm_up)()  # imports, templates and tables are loaded on first use
                cells = [shown(row.time(batch, clock)) if batch.size in sizes else "" for batch in batches]
                print(f"| {way} | {row.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
