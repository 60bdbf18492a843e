import io
import json

import pytest
from fastapi.testclient import TestClient

from rubricate.formats.results import JsonLinesWriter
from rubricate.web.api.bodies import MOST_ADDED, MOST_ASSESSED, MOST_ASSESSED_CHARACTERS

RUBRIC = {"topics": [{"id": "shade", "description": "Trees cool a street with their shade."}]}
ON, OFF = "Trees cool a street with their shade.", "My bicycle is red."


@pytest.fixture
def api(app, workspace, teacher):
    headers = {"Authorization": f"Bearer {workspace.accounts.issue_api_token(teacher, 'test')}"}
    return TestClient(app, base_url="http://127.0.0.1/api/v1", headers=headers)


@pytest.fixture
def at(api):
    """The path of a new assignment."""
    made = api.post("/assignments", json={"title": "Trees", "rubric": RUBRIC})
    assert made.status_code == 201
    return f"/assignments/{made.json()['id']}"


def refusal(response, status):
    assert (response.status_code, list(response.json())) == (status, ["detail"])
    assert isinstance(response.json()["detail"], str)
    return response.json()["detail"]


def essays(*texts):
    return {"essays": [{"id": f"e{n}", "text": text} for n, text in enumerate(texts)]}


def test_only_a_live_api_token_opens_it(api, client, workspace, teacher):
    assert api.get("/assignments").json() == {"items": [], "total": 0, "next_offset": None}
    workspace.accounts.revoke_api_token(teacher, workspace.accounts.api_tokens(teacher)[0].id)
    session = {"Authorization": f"Bearer {client.cookies['rubricate_session']}"}
    for answer in (
        api.get("/assignments"),
        client.get("/api/v1/assignments"),
        client.get("/api/v1/assignments", headers=session),
        client.post("/api/v1/assignments", content="{", headers={"Content-Type": "application/json"}),
    ):
        assert "API token" in refusal(answer, 401)
        assert answer.headers["WWW-Authenticate"] == "Bearer"


def test_an_assignment_is_listed_read_and_deleted(api, at):
    found = api.get(at).json()
    assert api.get("/assignments").json()["items"] == [found]
    assert api.post("/assignments", json={"title": "Again", "rubric": found["rubric"]}).status_code == 201
    assert api.delete(at).status_code == 204
    refusal(api.get(at), 404)


def test_it_trains_on_scored_essays_and_pages_the_results(api, workspace, heat_rubric, scored_essays, new_essays):
    made = api.post("/assignments", json={"title": "Heat", "rubric": heat_rubric.model_dump(mode="json")})
    at, given = f"/assignments/{made.json()['id']}", [*scored_essays[:20], *new_essays[:3]]
    rows = [{"id": essay.id, "text": essay.text, "scores": dict(essay.scores)} for essay in given]
    for outcome in ("added", "unchanged"):
        arrivals = api.post(f"{at}/essays", json={"essays": rows}).json()["arrivals"]
        assert {arrival["outcome"] for arrival in arrivals} == {outcome}
    assert api.post(f"{at}/training").json()["busy"]
    workspace.work()
    training = api.get(f"{at}/training").json()
    assert (training["status"]["busy"], training["status"]["error"], training["taught"]) == (False, None, 20)
    assert training["cross_validated"][heat_rubric.topics[0].id]["scored"] == 20

    first = api.get(f"{at}/results", params={"limit": 20}).json()
    last = api.get(f"{at}/results", params={"offset": first["next_offset"]}).json()
    assert (first["total"], last["next_offset"]) == (23, None)
    assert [result["id"] for result in first["items"] + last["items"]] == [essay.id for essay in given]


def test_results_are_the_json_lines_rows(api, classwork, new_essays):
    lines, model, at = io.StringIO(), classwork.model(), f"/assignments/{classwork.id}"
    (result,) = model.assess(new_essays[:1])
    JsonLinesWriter(lines, model.rubric).write(result)
    row = json.loads(lines.getvalue())
    sent = {key: row[key] for key in ("id", "text", "extra")}
    assert api.post(f"{at}/assess", json={"essays": [sent]}).json() == {"results": [row]}
    assert api.post(f"{at}/assess-draft", json={"text": row["text"]}).json() == row | {"id": "draft", "extra": {}}
    assert api.get(f"{at}/results", params={"limit": 1}).json()["items"] == [row]


def test_scores_are_set_changed_and_cleared_but_never_from_a_stale_version(api, at):
    essay = f"{at}/essays/{api.post(f'{at}/essays', json=essays(ON)).json()['arrivals'][0]['essay_id']}"
    version = api.get(essay).json()["version"]
    saved = api.patch(essay, json={"version": version, "scores": {"shade": 0}}).json()
    assert (saved["scores"]["shade"]["value"], saved["scores"]["shade"]["by"], saved["checked"]) == (0, "teacher", True)
    refusal(api.patch(essay, json={"version": version, "scores": {"shade": 2}}), 409)
    assert "scale" in refusal(api.patch(essay, json={"version": saved["version"], "scores": {"shade": 7}}), 422)
    assert api.get(f"{at}/essays").json()["items"] == [saved]
    assert "text" not in saved
    cleared = api.patch(essay, json={"version": saved["version"], "scores": {"shade": None}}).json()
    assert (cleared["scores"]["shade"]["by"], cleared["checked"]) == (None, False)


def test_drafts_are_compared_once_there_is_a_model_and_are_not_kept(api, at, workspace):
    drafts = {"before": OFF, "after": f"{OFF} {ON}"}
    assert "being prepared" in refusal(api.post(f"{at}/compare", json=drafts), 409)
    workspace.work()
    revision = api.post(f"{at}/compare", json=drafts).json()["revision"]
    assert revision["scores"][0]["trend"] == "gained"
    assert [edit["kind"] for edit in revision["edits"]] == ["kept", "added"]
    assert "`after`" in refusal(api.post(f"{at}/compare", json=drafts | {"after": " "}), 422)
    assert api.get(at).json()["essays"] == 0


def test_a_bad_essay_does_not_cost_the_batch(api, at, workspace):
    workspace.work()
    body = json.dumps(essays("", "a " * 100_001, f"\ud83d {ON}"))
    answer = api.post(f"{at}/assess", content=body, headers={"Content-Type": "application/json"})
    empty, long, odd = answer.json()["results"]
    assert [result["flags"][0]["kind"] for result in (empty, long)] == ["empty", "too_long"]
    assert odd["text"] == f"\ufffd {ON}"
    assert odd["topics"]["shade"]["score"] is not None


def test_every_refusal_has_one_shape_and_changes_nothing(api, at):
    scored = {"id": "e", "text": ON}
    for path, body, words in [
        ("/assignments", {"title": "Trees", "rubric": {"topcs": []}}, "Did you mean 'topics'"),
        ("/assignments", {"title": "Trees", "rubric": {"topics\ud83d": []}}, "body.rubric"),
        ("/assignments", {"title": " ", "rubric": RUBRIC}, "title"),
        (f"{at}/essays", {"essays": [scored, {"id": "f"}]}, "body.essays.1.text"),
        (f"{at}/essays", {"essays": [scored, scored | {"id": "f", "scores": {"sun": 1}}]}, "no 'sun'"),
        (f"{at}/essays", {"essays": [scored | {"scores": {"shade": float("nan")}}]}, "finite"),
        (f"{at}/essays", {"essays": [scored | {"scores": {"shade": True}}]}, "number"),
        (f"{at}/essays", essays(*[ON] * (MOST_ADDED + 1)), f"at most {MOST_ADDED}"),
        (f"{at}/assess", essays(*[ON] * (MOST_ASSESSED + 1)), f"at most {MOST_ASSESSED}"),
        (f"{at}/assess", essays("a" * MOST_ASSESSED_CHARACTERS, "a"), "limit"),
    ]:
        answer = api.post(path, content=json.dumps(body), headers={"Content-Type": "application/json"})
        assert words in refusal(answer, 422)
    refusal(api.post(f"{at}/essays", content="{", headers={"Content-Type": "application/json"}), 422)
    refusal(api.get(f"{at}/results", params={"limit": 101}), 422)
    refusal(api.get("/nothing"), 404)
    refusal(api.put(at), 405)
    assert [assignment["essays"] for assignment in api.get("/assignments").json()["items"]] == [0]


def test_the_schema_types_every_answer_and_asks_for_the_token(stranger):
    paths = stranger.get("/openapi.json").json()["paths"]
    for operation in (one for path in paths.keys() - {"/healthz"} for one in paths[path].values()):
        assert operation["security"] == [{"HTTPBearer": []}]
        assert "422" not in operation["responses"]
        for status, answer in operation["responses"].items():
            assert status == "204" or "$ref" in answer["content"]["application/json"]["schema"]
