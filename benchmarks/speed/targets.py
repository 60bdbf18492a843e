"""The speeds that the project holds itself to. Each is timed as a user meets it, beside what it is measured against.

CORPUS holds rubric.json and essays.jsonl, whose rows have a `text` and `scores`. Times are the best of a few tries.
"""

import argparse
import compileall
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import rubricate

OURS = (sys.executable, "-m", "rubricate")
Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu:.2f} s of CPU, {self.megabytes:,.0f} MB)"


def run(command: Command, cached: bool) -> Cost:
    start = time.perf_counter()
    with TemporaryFile() as log:
        environment = os.environ | ({} if cached else {"RUBRICATE_CACHE": "off"})
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=log, stderr=log, env=environment).pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode()[-2000:])
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def by_turns(commands: Sequence[Command], tries: int, cached: bool = False) -> list[Cost]:
    """The best of each, so that a busy spell falls on all alike."""
    return list(map(min, zip(*([run(own, cached) for own in commands] for _ in range(tries)), strict=True)))


@dataclass(frozen=True)
class Trial:
    corpus: Path
    scratch: Path
    peer: list[str]
    count: int | None

    @property
    def rubric(self) -> Path:
        return self.corpus / "rubric.json"

    def rows(self, count: int) -> Iterator[dict[str, object]]:
        """The corpus over again, where it has too few."""
        with (self.corpus / "essays.jsonl").open(encoding="utf-8") as lines:
            for n, own in enumerate(islice(cycle(map(json.loads, lines)), count)):
                yield {"id": str(n), "text": own["text"], **own["scores"]}

    def essays(self, count: int) -> Path:
        with (path := self.scratch / f"{count}.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row) + "\n" for row in self.rows(count))
        return path

    def training(self, program: Command, count: int, name: str = "model") -> Command:
        return [*program, "train", self.essays(count), "--rubric", self.rubric, "-o", self.scratch / name]


def start(trial: Trial) -> Iterator[str]:
    """One essay from a cold start, beside --peer, which is another release. The goal is to be no slower."""
    programs, one, commands = {"this": OURS, "peer": trial.peer}, trial.essays(1), []
    for name, program in filter(lambda pair: pair[1], programs.items()):
        run(trial.training(program, trial.count or 150, name), cached=True)
        commands.append([*program, "assess", one, "--model", trial.scratch / name, "-o", trial.scratch / "out.jsonl"])
    yield from map("{}: {}".format, programs, by_turns(commands, 10))


def evaluate(trial: Trial) -> Iterator[str]:
    """`evaluate` beside `train`, on 150 essays. The goal is 3 times as long."""
    count = trial.count or 150
    evaluating = [*OURS, "evaluate", trial.essays(count), "--rubric", trial.rubric, "-o", trial.scratch / "out.html"]
    for cached in (True, False):
        trained, evaluated = by_turns([trial.training(OURS, count), evaluating], 3 if cached else 1, cached)
        ratio = evaluated.seconds / trained.seconds
        yield f"{'cached' if cached else 'no cache'}: train {trained}, evaluate {evaluated}, {ratio:.2f} times"


def pages(trial: Trial) -> Iterator[str]:
    """The pages of a class of 1,500, of which 40 are scored. The goal is 0.2 s for the overview."""
    from benchmarks.hosting import hosted, settle
    from benchmarks.speed.writing import student_name

    rubric, names = rubricate.read_rubric(trial.rubric), list(map(student_name, range(trial.count or 1500)))
    read = zip(names, rubricate.read_essays(trial.essays(len(names)), rubric), strict=True)
    essays = [rubricate.Essay(name, own.text, own.scores if n < 40 else {}) for n, (name, own) in enumerate(read)]
    with hosted(trial.scratch / "data") as (_, teacher, assignments):
        work = assignments.open(assignments.create("Benchmark", rubric).id)
        work.intake.add(essays)
        work.roster.paste("\n".join(f"{name} {10_000 + n}" for n, name in enumerate(names)))  # a question for each
        settle(work)
        time.sleep(5)  # the worker goes on to rank the essays
        for page in ("", "/class", "/review", "/criteria/1", "/consistency", "/learning", "/students", "/export"):
            times = []
            for _ in range(4):
                before = time.perf_counter()
                teacher.get(f"/assignments/{work.id}{page}", follow_redirects=True).raise_for_status()
                times.append(time.perf_counter() - before)
            yield f"{page or 'overview'}: {times[0]:.2f} s at first, then {min(times[1:]):.2f} s"


def memory(trial: Trial) -> Iterator[str]:
    """Training on 39,110 essays. The goal, for organization, is 1,500 MB."""
    yield str(run(trial.training(OURS, trial.count or 39_110), cached=True))


def fast(trial: Trial) -> Iterator[str]:
    """`train --fast` on 500 essays, beside --peer, which is the recipe. The goal is half its speed."""
    count = trial.count or 500
    recipe = [[*trial.training(trial.peer, count, "peer"), "--space", "tfidf"]] if trial.peer else []
    ours, *theirs = by_turns([[*trial.training(OURS, count), "--fast"], *recipe], 3)
    yield f"this: {ours}"
    yield from (f"peer: {own}, so this has {own.seconds / ours.seconds:.2f} of its speed" for own in theirs)


TARGETS: dict[str, Callable[[Trial], Iterator[str]]] = {
    own.__name__: own for own in (start, evaluate, pages, memory, fast)
}


def main() -> None:
    listed = "\n".join(f"{name:9} {own.__doc__}" for name, own in TARGETS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed.targets",
        description=f"{__doc__}\n{listed}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--peer", type=shlex.split, default=[], metavar="COMMAND")
    parser.add_argument("--essays", type=int, metavar="N", help="another number of them")
    options = parser.parse_args()
    compileall.compile_dir(Path(rubricate.__file__).parent, quiet=1)  # as an installer does
    with TemporaryDirectory() as scratch:
        for line in TARGETS[options.target](Trial(options.corpus, Path(scratch), options.peer, options.essays)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
