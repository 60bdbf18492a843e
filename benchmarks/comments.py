"""Measure how often the comment bank's offers are right, and time the review page.

    python -m benchmarks.comments CORPUS...

Each CORPUS holds essays.jsonl and rubric.json, as for quality.py. The simulated teacher has one comment for each label
that people marked, and puts it on the first marked sentence of each essay. In a corpus with no marked spans, there is a
comment for each score of the first topic, on the whole answer. An offer is right if its sentence has that label.
"""

import argparse
import re
import time
from collections import defaultdict
from html import unescape
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from benchmarks.quality import read_corpus
from rubricate import Essay
from rubricate.essay import Span
from rubricate.web.app import create_app
from rubricate.workspace import Workspace

ESSAYS, TIMED = 150, 20


def due(essay: Essay) -> dict[str, list[Span]]:
    if essay.spans is None:
        return {f"Scored {next(iter(essay.scores.values())):g}": [Span(0, len(essay.text))]}
    spans: dict[str, list[Span]] = defaultdict(list)
    for span in sorted(essay.spans, key=lambda span: span.start):
        spans[span.label].append(span)
    return spans


def measure(workspace: Workspace, corpus: Path) -> None:
    essays, rubric = read_corpus(corpus)
    teacher = workspace.accounts.add("Teacher")
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create(corpus.name, rubric).id)
    work.intake.add([Essay(essay.id, essay.text) for essay in essays[:ESSAYS]])
    workspace.work()
    client = TestClient(create_app(workspace), base_url="http://127.0.0.1", follow_redirects=False)
    client.get(f"/sign-in/{workspace.accounts.issue_link(teacher)}", follow_redirects=True)
    client.headers["X-CSRF-Token"] = client.cookies["rubricate_csrf"]
    times: dict[str, list[float]] = defaultdict(list)

    def ask(name: str, path: str, data: dict[str, str] | None = None):
        start = time.process_time()
        answer = client.request("POST" if data else "GET", f"/assignments/{work.id}{path}", data=data)
        times[name].append(time.process_time() - start)
        assert answer.status_code < 400, answer.text
        return answer

    offered = right = wanted = 0
    known: set[str] = set()
    by_key = {essay.id: essay for essay in essays}
    for entry in work.reviews.entries():
        here, comments = f"/essays/{entry.id}", due(by_key[entry.key])
        ask("queue", "/review")
        found = re.findall(r'name="(opening|seen|shown:[^"]*)" value="([^"]*)"', ask("essay", here).text)
        form = {unescape(name): unescape(value) for name, value in found}
        ask("bank", "/comments.json")
        for offer in ask("offers", f"{here}/offers.json").json():
            offered += 1
            right += any(map(Span(offer["start"], offer["end"]).overlaps, comments.get(offer["words"], ())))
        wanted, known = wanted + len(known & comments.keys()), known | comments.keys()
        for n, (words, [first, *_]) in enumerate(comments.items()):
            form |= {f"passage:{n}": words, f"place:{n}": f"{first.start}-{first.end}", f"bank:passage:{n}": "on"}
        ask("typing", f"{here}/unsaved", form)
        ask("save", here, form)
        ask("bank page", "/comments")
    slowest = ", ".join(f"{name} {median(own[-TIMED:]) * 1000:.0f}" for name, own in times.items())
    shares = f"{right / max(offered, 1):.0%} | {right / max(wanted, 1):.0%}"
    print(f"| {corpus.name} | {len(times['essay'])} | {len(known)} | {offered} | {shares} | {slowest} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    print(
        f"| corpus | essays | comments | offers | right | of those due | CPU ms, last {TIMED} essays |\n"
        + "|---" * 7
        + "|"
    )
    for corpus in parser.parse_args().corpora:
        with TemporaryDirectory() as folder, Workspace(folder) as workspace:
            measure(workspace, corpus)


if __name__ == "__main__":
    main()
