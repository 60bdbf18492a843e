"""Count the keys and clicks that it takes to enter a corpus's scores by each route, and time the pages.

    python -m benchmarks.marking CORPUS...

Each CORPUS holds essays.jsonl and rubric.json, as for quality.py, with a score in every column. The simulated teacher
knows the scores. tests/web/test_criteria_page.py plays the same steps in a browser.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from benchmarks.quality import read_corpus
from rubricate import Essay, Rubric
from rubricate.grading.scorecard import Column, columns_of
from rubricate.web.app import create_app
from rubricate.web.review_sheet import MOST_BUTTONS
from rubricate.workspace import Assignments, Classwork, Marks, Workspace
from rubricate.workspace.marking.criteria import StudentAnswer, are_answers
from rubricate.workspace.marking.fields import figure

ESSAYS, ANSWERS, TRIES = 150, 100, 7

Scores = Mapping[str, Mapping[str, float]]  # by student and column


@dataclass(frozen=True)
class Press:
    key: str


@dataclass(frozen=True)
class Click:
    selector: str
    leaves: bool = False  # for another page


Step = Press | Click
Method = Callable[[int, Sequence[StudentAnswer], Sequence[float], Column], Iterator[Step]]


def typed(score: float, column: Column) -> Iterator[Step]:
    yield from map(Press, figure(score))
    if not column.scale.levels or any(len(figure(level)) > 1 for level in column.scale.levels):
        yield Press("Enter")


def by_keys(number: int, answers: Sequence[StudentAnswer], scores: Sequence[float], column: Column) -> Iterator[Step]:
    """Pull out all but those with the commonest score, and give it. Then the same for those that are left."""
    waiting = dict(zip(ascii_lowercase, scores, strict=False))
    while waiting:
        ((commonest, _),) = Counter(waiting.values()).most_common(1)
        waiting = {letter: score for letter, score in waiting.items() if score != commonest}
        yield from map(Press, waiting)
        yield from typed(commonest, column)


def by_mouse(number: int, answers: Sequence[StudentAnswer], scores: Sequence[float], column: Column) -> Iterator[Step]:
    """Click its own score for each that differs from the commonest, and then the group's."""
    ((commonest, _),) = Counter(scores).most_common(1)
    for answer, score in zip(answers, scores, strict=True):
        if score != commonest:
            yield Click(f'[data-essay="{answer.essay.id}"] button[value="{figure(score)}"]')
    yield Click(f'.group:has(#group-{number}) footer button[value="{figure(commonest)}"]')


def by_opening(
    number: int, answers: Sequence[StudentAnswer], scores: Sequence[float], column: Column
) -> Iterator[Step]:
    """Never overrule a suggestion without opening the whole essay, and score it there."""
    agreed = []
    for answer, score in zip(answers, scores, strict=True):
        if score == answer.excerpt.suggested:
            agreed.append(score)
        else:
            yield Click(f'[data-essay="{answer.essay.id}"] .whose')
            yield from typed(score, column)
    if agreed:
        yield from typed(agreed[0], column)


def by_criterion(work: Classwork, truth: Scores, method: Method) -> Iterator[Step]:
    """From the tab to the last score. Essays that the page holds back are not included."""
    for column in columns_of(work.get().rubric):
        if column.number == 1:
            yield Click(".tabs >> text=By criterion", leaves=True)
        else:
            yield Press("Enter") if method is by_keys else Click("#onward", leaves=True)
        for number, answers in enumerate(work.criteria.groups(column.number).groups, 1):
            yield from method(number, answers, [truth[own.essay.key][column.id] for own in answers], column)


def every_score(essays: int, rubric: Rubric) -> int:
    """On the Review page: its tab, then a key for each score and Enter for each essay."""
    return 1 + essays * (len(rubric.criteria) + 1) if essays else 0


def with_suggestions(workspace: Workspace, work: Classwork, truth: Scores, retrain_every: int) -> int:
    """On the Review page, in the queue's order: a click for each suggestion that is wrong, and Enter for each essay."""
    steps = 1
    while queue := work.queue.entries():
        for entry in queue[:retrain_every]:
            steps += 1 + sum(own.suggested != truth[entry.key][id] for id, own in entry.scores.items())
            work.reviews.save(entry.id, entry.version, Marks(truth[entry.key]))
        workspace.work()
    return steps


def page_times(client: TestClient, work: Classwork, truth: Scores) -> Iterator[tuple[str, list[tuple[float, float]]]]:
    """Wall and CPU seconds, with the app in this process. It leaves every essay scored."""
    here, version, columns = f"/assignments/{work.id}", work.get().version, columns_of(work.get().rubric)

    def timed(path: str, body: object = None) -> tuple[float, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        client.request("POST" if body else "GET", here + path, json=body).raise_for_status()
        return time.perf_counter() - wall, time.process_time() - cpu

    def afresh() -> tuple[float, float]:
        work.criteria.regroup(1)
        return timed("/criteria/1")

    def save(column: Column, answers: Sequence[StudentAnswer]) -> tuple[float, float]:
        own = [(answer.essay.id, truth[answer.essay.key][column.id]) for answer in answers]
        edits = [{"essay": id, "column": column.id, "was": None, "score": score} for id, score in own]
        return timed("/criteria/scores", {"version": version, "edits": edits})

    yield "A criterion, grouped afresh", [afresh() for _ in range(TRIES)]
    yield "A criterion, as it was left", [timed("/criteria/1") for _ in range(TRIES)]
    yield "A whole essay", [timed(f"/criteria/1/essays/{entry.id}") for entry in work.reviews.entries()[:TRIES]]
    yield "Saving a group", [save(c, answers) for c in columns for answers in work.criteria.groups(c.number).groups]
    yield "The check of consistency", [timed("/consistency") for _ in range(TRIES)]


def unscored_class(
    workspace: Workspace, assignments: Assignments, rubric: Rubric, essays: Sequence[Essay]
) -> Classwork:
    work = assignments.open(assignments.create("Benchmark", rubric).id)
    work.intake.add([Essay(essay.id, essay.text) for essay in essays])
    workspace.work()
    return work


def measure(workspace: Workspace, corpus: Path, retrain_every: int) -> list[str]:
    """Prints the corpus's row of counts, and returns its rows of times."""
    essays, rubric = read_corpus(corpus)
    essays = essays[: ANSWERS if are_answers([essay.text for essay in essays]) else ESSAYS]
    if not all(0 < len(scale.levels) <= MOST_BUTTONS for scale in rubric.scales.values()):
        raise SystemExit(f"{corpus} has a scale whose scores have no buttons, so the routes cannot be compared.")
    teacher, truth = workspace.accounts.add("Teacher"), {essay.id: essay.scores for essay in essays}
    new_class = partial(unscored_class, workspace, workspace.assignments(teacher), rubric, essays)
    work, by_hand = new_class(), every_score(len(essays), rubric)
    held = every_score(len(work.criteria.groups(1).held), rubric)
    counts = [len(list(by_criterion(work, truth, method))) + held for method in (by_keys, by_mouse, by_opening)]
    counts.insert(0, with_suggestions(workspace, new_class(), truth, retrain_every))
    client = TestClient(create_app(workspace), base_url="http://127.0.0.1")
    client.get(f"/sign-in/{workspace.accounts.issue_link(teacher)}")
    client.headers["X-CSRF-Token"] = client.cookies["rubricate_csrf"]
    times = []
    for page, tries in page_times(client, work, truth):
        wall, cpu = ([1000 * seconds for seconds in own] for own in zip(*tries, strict=True))
        times.append(f"| {corpus.name} | {page} | {median(cpu):.0f} | {median(wall):.0f} | {max(wall):.0f} |")
    cells = " | ".join(f"{count} ({count / by_hand:.0%})" for count in counts)
    print(f"| {corpus.name} | {len(essays)} | {by_hand} | {cells} | {len(work.consistency.pairs())} |", flush=True)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--retrain-every", type=int, default=10, metavar="N", help="essays, on the Review page")
    options, times = parser.parse_args(), []
    routes = "every score | with suggestions | by criterion, keys | by criterion, mouse | by criterion, opening"
    print(f"| corpus | essays | {routes} | uneven pairs |\n{'|---' * 8}|")
    for corpus in options.corpora:
        with TemporaryDirectory() as scratch, Workspace(Path(scratch)) as workspace:
            times += measure(workspace, corpus, options.retrain_every)
    print(
        "\n| corpus | page | median CPU, ms | median wall, ms | slowest wall, ms |", "|---" * 5 + "|", *times, sep="\n"
    )


if __name__ == "__main__":
    main()
