"""How long one teacher's save takes while another does the heaviest things that the server allows.

python -m benchmarks.contention CORPUS, where the folder holds essays.jsonl and rubric.json
"""

import json
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.hosting import hosted, post_form, settle
from rubricate import Essay, Rubric
from rubricate.workspace import Workspace, example_rubric
from tests.documents import swollen_pdf
from tests.serving import connect

ROWS, CALLS = 1500, 70


def main(corpus: Path, folder: Path) -> None:
    rubric = Rubric.load(corpus / "rubric.json")
    lines = (corpus / "essays.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [f"{json.loads(line)['text']} Draft {n}." for n, line in enumerate(islice(cycle(lines), ROWS))]
    with hosted(folder) as (address, heavy, assignments), Workspace(folder) as workspace:
        other = workspace.assignments(workspace.accounts.add("Teacher Two"))
        marked = other.open(other.create("Marking", example_rubric()).id)
        essay = marked.intake.add([Essay("1", "Trees give shade.")]).arrivals[0].essay_id
        settle(marked)
        bearer = {"Authorization": f"Bearer {workspace.accounts.issue_api_token(other.teacher, 'benchmark')}"}
        marker, path = connect(address, headers=bearer), f"/api/v1/assignments/{marked.id}/essays/{essay}"
        scores = count()

        def during(name: str, action: Callable[[], object]) -> None:
            waits, start = [], time.perf_counter()
            with ThreadPoolExecutor(1) as thread:
                running, version = thread.submit(action), marker.get(path).json()["version"]
                while not (waits and running.done()):
                    change, began = {"version": version, "scores": {"plants": next(scores) % 3}}, time.perf_counter()
                    version = marker.patch(path, json=change).raise_for_status().json()["version"]
                    waits.append(time.perf_counter() - began)
                    time.sleep(0.1)
                running.result()
            print(
                f"| {name} | {time.perf_counter() - start:.1f} | {median(waits):.2f} | {max(waits):.2f} |", flush=True
            )

        def upload(id: str, name: str, data: bytes) -> None:
            post_form(heavy, f"/assignments/{id}/uploads", {}, files={"files": (name, data)})

        def rows(name: Callable[[int], str]) -> bytes:
            return "\n".join(json.dumps({"id": name(n), "text": text}) for n, text in enumerate(texts)).encode()

        def assess_at_once(id: str) -> None:
            batch = {"essays": [{"id": str(n), "text": text} for n, text in enumerate(texts[:5])]}
            with ThreadPoolExecutor(CALLS) as threads:
                for answer in threads.map(
                    lambda _: heavy.post(f"/api/v1/assignments/{id}/assess", json=batch), range(CALLS)
                ):
                    answer.raise_for_status()

        print("| while another teacher | takes, s | median save, s | slowest save, s |\n|---|---|---|---|")
        same, work = (assignments.open(assignments.create(title, rubric).id) for title in ("Same", "Distinct"))
        here = f"/assignments/{work.id}"
        during(f"uploads {ROWS:,} rows with one id", lambda: upload(same.id, "a.jsonl", rows(lambda _: "same")))
        during("deletes them at once", lambda: heavy.delete(f"/api/v1/assignments/{same.id}").raise_for_status())
        during(f"uploads {ROWS:,} distinct rows", lambda: upload(work.id, "a.jsonl", rows(str)))
        during("has them assessed", lambda: settle(work))
        during("releases them", lambda: post_form(heavy, f"{here}/students/release", {"unchecked": 1, "unproven": 1}))
        during("downloads their report", lambda: heavy.get(f"{here}/export/report.html").raise_for_status())
        during(f"makes {CALLS} calls to assess at once", lambda: assess_at_once(work.id))
        during("uploads a PDF that would take gigabytes", lambda: upload(work.id, "a.pdf", swollen_pdf()))
        during("deletes the assignment", lambda: heavy.delete(f"/api/v1{here}").raise_for_status())


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["RUBRICATE_CACHE"] = f"{scratch}/cache"
        main(Path(sys.argv[1]), Path(scratch, "data"))
