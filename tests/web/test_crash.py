from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx2

from rubricate import Essay, Rubric
from rubricate.workspace import Marks, Workspace
from tests.serving import connect, serving, wait_until

RUBRIC = {"topics": [{"id": "shade", "description": "Trees give shade.", "scale": {"max": 1_000_000}}]}
WRITERS = 4


def test_a_killed_server_loses_no_acknowledged_score_and_resumes_its_work(tmp_path):
    with Workspace(tmp_path) as workspace:
        assignments = workspace.assignments(workspace.accounts.add("Teacher One"))
        bearer = {"Authorization": f"Bearer {workspace.accounts.issue_api_token(assignments.teacher, 'test')}"}
        work = assignments.open(assignments.create("Trees", Rubric.from_dict(RUBRIC)).id)
        work.intake.add([Essay(f"e{n}", f"We have {n + 2} trees. They give shade.") for n in range(WRITERS + 1)])
        at, entries = f"/api/v1/assignments/{work.id}", work.reviews.entries()[:WRITERS]
    acknowledged = {entry.id: 0 for entry in entries}

    def keep_saving(api, entry):
        version = entry.version
        with suppress(httpx2.TransportError):
            for score in count(1):
                answer = api.patch(f"{at}/essays/{entry.id}", json={"version": version, "scores": {"shade": score}})
                version, acknowledged[entry.id] = answer.raise_for_status().json()["version"], score

    with serving(tmp_path) as (process, address), connect(address, headers=bearer) as api, ThreadPoolExecutor() as pool:
        writers = [pool.submit(keep_saving, api, entry) for entry in entries]
        try:
            wait_until(lambda: min(acknowledged.values()) >= 3 or any(writer.done() for writer in writers))
        finally:
            process.kill()
        for writer in writers:
            writer.result()

    with serving(tmp_path) as (_, address), connect(address, headers=bearer) as api:
        for essay_id, score in acknowledged.items():
            kept = api.get(f"{at}/essays/{essay_id}").json()["scores"]["shade"]
            assert kept["by"] == "teacher"
            assert kept["value"] in (score, score + 1)  # a save can commit, and its answer be lost
        wait_until(lambda: not api.get(at).json()["status"]["busy"])
        training = api.get(f"{at}/training").json()
        assert (training["status"]["error"], training["taught"]) == (None, WRITERS)
        assert api.get(at).json()["assessed"] == WRITERS + 1


def test_a_server_killed_during_a_save_loses_nothing_even_if_the_tab_is_closed(page, host, app, workspace, teacher):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Trees", Rubric.from_dict(RUBRIC)).id)
    essay_id = work.intake.add([Essay("e", "Trees give shade.")]).arrivals[0].essay_id
    workspace.work()
    with serving(workspace.folder) as (process, address):

        def kill(route):
            process.kill()
            process.wait()
            route.continue_()

        url = f"{address}/assignments/{work.id}/essays/{essay_id}"
        page.goto(url)
        page.route(f"{url}/unsaved", lambda route: route.abort())
        page.route(url, kill)
        page.keyboard.type("75cMy words")
        page.click("#save")
        page.wait_for_selector("#progress:text('Not saved')")
        assert (page.url, page.is_visible("#offline"), page.input_value("#comment")) == (url, True, "My words")
    again = page.context.new_page()
    page.close()
    with host(app, int(address.rpartition(":")[2])):
        again.goto(url)
        again.wait_for_selector("#resumed")
        with again.expect_navigation():
            again.click("#save")
    assert work.reviews.get(essay_id).marks == Marks({"shade": 75}, comment="My words")
