"""Pages and API calls, over HTTP. Each column has an assignment that holds its essays."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from unittest.mock import patch

import httpx2

from benchmarks.hosting import csrf_token, hosted, post_form, settle
from benchmarks.speed.batches import GRID, RUBRIC, Batch
from benchmarks.speed.rows import CLASSES, FEW, Action, Row
from benchmarks.speed.writing import student_name
from rubricate import Essay, Rubric
from rubricate.encoders.cache import VectorCache
from rubricate.workspace import Classwork
from rubricate.workspace.assignments.teacher import Assignments

MOST_ADDED, MOST_ASSESSED, MOST_MATCHED, SCORED = 500, 100, 300, 40
PAGES = (
    "",
    "/review",
    "/essays/{essay}",
    "/essays/{essay}/offers.json",
    "/comments",
    "/class",
    "/class/students/{student}",
    "/criteria/1",
    "/criteria/1/essays/{essay}",
    "/consistency",
    "/learning",
    "/rubric",
    "/uploads",
    "/students",
    "/students/{essay}/drafts",
    "/export",
    "/settings",
)
CALLS = ("", "/essays", "/essays/{essay}", "/training", "/results")
SLOW = {"sizes": FEW, "slow": ("1500",)}


class Server:
    """Starts when first needed, with a copy of the vector cache, since deleting an assignment empties it."""

    def __init__(self, stack: ExitStack, scratch: Path) -> None:
        self._stack, self._scratch = stack, scratch
        self._assignments: dict[Batch, Classwork] = {}
        self._grids: dict[Batch, Classwork] = {}
        self._links: dict[Batch, str] = {}

    def rows(self) -> Iterator[Row]:
        yield Row(f"`POST API/essays`, until trained on {SCORED} and all assessed", self._first_pass, once=True)
        for path in ("/", "/new", "/account", "/api/v1/assignments"):
            yield Row(f"`GET {path}`", partial(self._get, path))
        for path in (*(f"A{page}" for page in PAGES), *(f"API{call}" for call in CALLS)):
            yield Row(f"`GET {path}`", partial(self._get, path))
        for file in ("scores.xlsx", "report.html", "feedback.zip"):
            yield Row(f"`GET A/export/{file}`", partial(self._get, f"A/export/{file}"), **SLOW)
        yield Row("`POST A/export`, a grade sheet", self._grades)
        yield Row("`GET /s/{token}`", lambda b: self._get(self._link(b), b))
        yield Row(
            "`POST /s/{token}/drafts`", self._draft, ("1", *CLASSES), once=True
        )  # the long essay is over its limit
        yield Row("`PATCH API/essays/{essay}`, until retrained", self._score, **SLOW, once=True)
        yield Row("`POST A/essays/{essay}/overrule`", self._overrule, once=True)
        yield Row(f"`POST A/criteria/scores`, up to {MOST_ADDED}", self._criterion, once=True)
        yield Row("`POST A/class`, a pasted list", self._paste, once=True)
        yield Row("`GET A/class`, with a question for each", partial(self._get, "A/class"))
        yield Row(f"`POST A/class/matches`, up to {MOST_MATCHED}", self._match, once=True)
        yield Row("grid: `POST API/essays`, until trained and all assessed", self._grid, **SLOW, once=True)
        yield Row("grid: `POST API/training`, until retrained", self._grid_again, **SLOW, once=True)
        yield Row("`POST A/uploads`, a Moodle zip, until assessed", self._upload, **SLOW, once=True)
        # The rest come last, since they drop their essays' vectors from the cache.
        yield Row(f"`POST API/assess`, {MOST_ASSESSED} at a time", self._assess, **SLOW)
        yield Row("`POST API/assess-draft`", lambda b: self._post(b, "assess-draft", text=b.texts[0]), ("1", "long"))
        yield Row(
            "`POST API/compare`", lambda b: self._post(b, "compare", before=b.revised, after=b.texts[0]), ("1", "long")
        )
        yield Row("`DELETE API`", lambda b: partial(self._send, "DELETE", self._path("API", b)), once=True)

    @cached_property
    def _host(self) -> tuple[httpx2.Client, Assignments]:
        (cache := self._scratch / "cache").mkdir()
        for file in VectorCache("").folder.glob("vectors.sqlite*"):
            shutil.copy(file, cache)
        with patch.dict(os.environ, RUBRICATE_CACHE=str(cache)):
            _, teacher, assignments = self._stack.enter_context(hosted(self._scratch / "data"))
        teacher.get("/")  # for the cookie that forms need
        return teacher, assignments

    def _send(self, method: str, path: str, **options: object) -> httpx2.Response:
        return self._host[0].request(method, path, follow_redirects=True, **options).raise_for_status()

    def _create(self, rubric: Rubric = RUBRIC) -> Classwork:
        assignments = self._host[1]
        settle(work := assignments.open(assignments.create("Benchmark", rubric).id))
        return work

    def _work(self, batch: Batch) -> Classwork:
        if batch not in self._assignments:
            self._first_pass(batch)()
        return self._assignments[batch]

    def _path(self, pattern: str, batch: Batch) -> str:
        work, (head, slash, rest) = self._work(batch), pattern.partition("/")
        root = {"A": f"/assignments/{work.id}", "API": f"/api/v1/assignments/{work.id}", "": ""}[head]
        first = work.reviews.entries()[0]
        return root + slash + rest.format(essay=first.id, student=first.student_id)

    def _link(self, batch: Batch) -> str:
        if batch not in self._links:
            (work := self._work(batch)).update(draft_limit=1)
            work.releases.publish()
            (link,) = work.releases.issue_links([work.reviews.entries()[0].id])
            self._links[batch] = f"/s/{link.token}"
        return self._links[batch]

    def _first_pass(self, batch: Batch) -> Action:
        work = self._assignments[batch] = self._create()
        return self._add(work, batch.essays)

    def _grid(self, batch: Batch) -> Action:
        work = self._grids[batch] = self._create(GRID)
        return self._add(work, batch.graded[: len(batch.essays)])

    def _grid_again(self, batch: Batch) -> Action:
        if batch not in self._grids:
            self._grid(batch)()
        work = self._grids[batch]
        return lambda: (self._send("POST", f"/api/v1/assignments/{work.id}/training"), settle(work))

    def _add(self, work: Classwork, given: Sequence[Essay]) -> Action:
        essays = [_body(essay) | {"scores": essay.scores if n < SCORED else {}} for n, essay in enumerate(given)]

        def action() -> None:
            for n in range(0, len(essays), MOST_ADDED):
                self._send("POST", f"/api/v1/assignments/{work.id}/essays", json={"essays": essays[n : n + MOST_ADDED]})
            settle(work)

        return action

    def _get(self, pattern: str, batch: Batch) -> Action:
        return partial(self._send, "GET", self._path(pattern, batch))

    def _post(self, batch: Batch, call: str, **body: object) -> Action:
        return partial(self._send, "POST", self._path(f"API/{call}", batch), json=body)

    def _assess(self, batch: Batch) -> Action:
        essays = list(map(_body, batch.essays))
        calls = [
            self._post(batch, "assess", essays=essays[n : n + MOST_ASSESSED])
            for n in range(0, len(essays), MOST_ASSESSED)
        ]
        return lambda: [call() for call in calls]

    def _grades(self, batch: Batch) -> Action:
        form = {"allow": ["unchecked", "provisional", "flagged"], "download": True}
        files = {"sheet": ("worksheet.csv", batch.file("worksheet.csv").read_bytes())}
        return partial(post_form, self._host[0], self._path("A/export", batch), form, files=files)

    def _draft(self, batch: Batch) -> Action:
        return partial(post_form, self._host[0], f"{self._link(batch)}/drafts", {"text": batch.revised})

    def _score(self, batch: Batch) -> Action:
        work, path, topic = self._work(batch), self._path("API/essays/{essay}", batch), RUBRIC.topics[0].id
        change = {
            "version": self._send("GET", path).json()["version"],
            "scores": {topic: (batch.essays[0].scores[topic] + 1) % 3},
        }
        return lambda: (self._send("PATCH", path, json=change), settle(work))

    def _form(self, batch: Batch, page: str, fields: dict[str, object]) -> Action:
        settle(self._work(batch))
        return partial(post_form, self._host[0], self._path(page, batch), fields)

    def _overrule(self, batch: Batch) -> Action:
        ruling = {"kind": "off_topic", "message": "", "passages": [{"start": 0, "end": 1}]}
        return self._form(batch, "A/essays/{essay}/overrule", {"rulings": json.dumps([ruling]), "tab": "benchmark"})

    def _criterion(self, batch: Batch) -> Action:
        settle(work := self._work(batch))
        topic, entries = RUBRIC.topics[1].id, work.reviews.entries()[-MOST_ADDED:]
        given = [(own.id, own.scores[topic].value if own.scores[topic].by == "teacher" else None) for own in entries]
        edits = [{"essay": id, "column": topic, "was": was, "score": 1} for id, was in given]
        path, body = self._path("A/criteria/scores", batch), {"version": work.get().version, "edits": edits}
        return partial(self._send, "POST", path, json=body, headers={"X-CSRF-Token": csrf_token(self._host[0])})

    def _paste(self, batch: Batch) -> Action:
        names = (f"{student_name(int(essay.id))} {10_000 + int(essay.id)}" for essay in batch.essays)
        return self._form(batch, "A/class", {"names": "\n".join(names)})

    def _match(self, batch: Batch) -> Action:
        doubts = [own for own in self._work(batch).roster.doubts() if own.likely][:MOST_MATCHED]
        return self._form(batch, "A/class/matches", {f"who:{own.student.id}": own.candidates[0].id for own in doubts})

    def _upload(self, batch: Batch) -> Action:
        work, files = self._create(), {"files": ("moodle.zip", batch.file("moodle.zip").read_bytes())}
        return lambda: (post_form(self._host[0], f"/assignments/{work.id}/uploads", {}, files=files), settle(work))


def _body(essay: Essay) -> dict[str, object]:
    return {"id": student_name(int(essay.id)), "text": essay.text}
