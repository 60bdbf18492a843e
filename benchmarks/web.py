"""Time the web app as a teacher and a class would meet it: a real server, SQLite, and no cached vectors.

    python -m benchmarks.web CORPUS

CORPUS holds essays.jsonl and rubric.json, as for quality.py. It needs 180 essays.
"""

import argparse
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx2

from benchmarks.hosting import hosted, post_form, settle
from benchmarks.quality import read_corpus
from rubricate import Essay
from rubricate.workspace import Classwork
from tests.serving import connect, wait_until

ESSAYS, STUDENTS, SCORED, TRIES, ROUNDS = 150, 30, 40, 20, 3


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@dataclass
class Bench:
    """All that is timed goes over HTTP. `work` sets the scene and watches the progress, sparing the server."""

    address: str
    teacher: httpx2.Client
    work: Classwork
    essays: Sequence[Essay]
    drafts: Sequence[Essay]

    def run(self) -> Iterator[tuple[str, float, list[float]]]:
        yield f"First pass on {ESSAYS} essays", 20, [timed(self.first_pass)]
        settle(self.work)
        yield "Next essay, idle", 0.15, [timed(self.next_essay) for _ in range(TRIES)]
        for n in range(SCORED):
            self.score(n)
        settle(self.work)
        rounds = [timed(partial(self.retrain, SCORED + n)) for n in range(ROUNDS)]
        yield f"Retraining on {SCORED} scored essays, until all suggestions are new", 3, rounds
        yield "Next essay, while retraining", 0.15, list(self.while_retraining())
        settle(self.work)
        yield f"{STUDENTS} students submitting at once", 5, self.submit_together()

    @property
    def api(self) -> str:
        return f"/api/v1/assignments/{self.work.id}"

    def first_pass(self) -> None:
        essays = [{"id": essay.id, "text": essay.text} for essay in self.essays]
        self.teacher.post(f"{self.api}/essays", json={"essays": essays}).raise_for_status()
        wait_until(lambda: (now := self.work.get()).assessed == len(essays) or now.status.error)

    def next_essay(self) -> None:
        self.teacher.get(f"/assignments/{self.work.id}/review", follow_redirects=True).raise_for_status()

    def score(self, n: int) -> None:
        (entry,) = self.teacher.get(f"{self.api}/essays", params={"offset": n, "limit": 1}).json()["items"]
        change = {"version": entry["version"], "scores": self.essays[n].scores}
        self.teacher.patch(f"{self.api}/essays/{entry['id']}", json=change).raise_for_status()

    def retrain(self, n: int) -> None:
        self.score(n)
        settle(self.work)

    def while_retraining(self) -> Iterator[float]:
        for n in range(TRIES):
            self.score(SCORED + ROUNDS + n)
            yield timed(self.next_essay)

    def submit_together(self) -> list[float]:
        """Each draft is an essay that the server has never seen, which is the worst case."""
        self.work.update(draft_limit=1)
        self.work.releases.publish()
        links = self.work.releases.issue_links([entry.id for entry in self.work.reviews.entries()[:STUDENTS]])
        with ExitStack() as stack, ThreadPoolExecutor(STUDENTS) as pool:
            sends = []
            for link, draft in zip(links, self.drafts, strict=True):
                student, path = stack.enter_context(connect(self.address)), f"/s/{link.token}/drafts"
                student.get(path).raise_for_status()
                sends.append(partial(post_form, student, path, {"text": draft.text}))
            return list(pool.map(timed, sends))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    essays, rubric = read_corpus(parser.parse_args().corpus)
    if len(essays) < ESSAYS + STUDENTS:
        parser.error(f"the corpus has {len(essays)} essays, and needs {ESSAYS + STUDENTS}")
    essays = random.Random(0).sample(essays, ESSAYS + STUDENTS)
    with TemporaryDirectory() as scratch:
        os.environ["RUBRICATE_CACHE"] = str(Path(scratch, "cache"))
        with hosted(Path(scratch, "data")) as (address, teacher, assignments):
            work = assignments.open(assignments.create("Benchmark", rubric).id)
            bench = Bench(address, teacher, work, essays[:ESSAYS], essays[ESSAYS:])
            settle(work)  # as it would while the teacher finds their files
            print(
                f"{os.cpu_count()} cores, {median(len(e.text.split()) for e in essays):.0f} words in the median essay\n"
            )
            print("| what | tries | median, s | slowest, s | target, s |\n|---|---|---|---|---|")
            for what, target, times in bench.run():
                print(f"| {what} | {len(times)} | {median(times):.3f} | {max(times):.3f} | {target:g} |", flush=True)


if __name__ == "__main__":
    main()
