"""Every route that the app has, tried by those who must not get in. A new route is private until it is listed here."""

import subprocess
from dataclasses import dataclass

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from rubricate import Essay, Rubric
from rubricate.web.app import create_app
from rubricate.web.settings import Settings
from rubricate.workspace import File, Marks
from rubricate.workspace.storage.tables import Base, TokenRow

PUBLIC = {"/healthz", "/openapi.json", "/sign-in", "/sign-in/{token}", "/sign-out"}
MOUNTS = {"/static", "/static/report"}
STUDENTS = {"/s/{token}", "/s/{token}/drafts", "/s/{token}/drafts/typed"}
SECRET = "Quokka"
RUBRIC = Rubric.from_dict({"topics": [{"id": "shade", "description": "Trees give shade."}]})
FORM = {"version": "1", "title": "Changed", "score:shade": "0", "text": "Another draft, about trees."}


@dataclass
class Owned:
    """A teacher, and one of each thing that a path can name."""

    teacher: object
    bearer: dict
    names: dict


def furnish(workspace, teacher, word):
    assignments, accounts = workspace.assignments(teacher), workspace.accounts
    work = assignments.open(assignments.create(word, RUBRIC).id)
    upload = work.intake.upload([File(f"{word}.txt", f"{word} trees give shade.".encode())])
    work.intake.add([Essay("other", "Classmate's words.")])
    work.intake.upload([File("marks.csv", f"name,shade\n{word} Example,1".encode())])
    workspace.work()
    for entry in work.reviews.entries():
        work.reviews.save(entry.id, entry.version, Marks({"shade": 2}))
    work.update(draft_limit=5)
    work.releases.publish()
    link = work.releases.issue_links()[0]
    workspace.student(link.token).submit(f"{word} trees give much shade.")
    bearer = {"Authorization": f"Bearer {accounts.issue_api_token(teacher, word)}"}
    names = {"assignment_id": work.id, "essay_id": link.essay_id, "upload_id": upload.id, "token": link.token}
    names |= {"student_id": work.roster.all()[0].id, "sheet_id": work.sheets.all()[0].id}
    names |= {"criterion": 1}
    work.bank.add(f"{word} is a fine word.", "shade")
    names |= {"comment_id": work.bank.all()[0].id}
    names |= {"original_id": next(iter(work.originals.names(link.essay_id)))}
    return Owned(teacher, bearer, names | {"token_id": accounts.api_tokens(teacher)[0].id, "file": "report.html"})


@pytest.fixture
def owner(workspace, teacher):
    return furnish(workspace, teacher, SECRET)


@pytest.fixture
def routes(app):
    found = list(iter_route_contexts(app.routes))
    assert {route.path for route in found if not route.methods} == MOUNTS
    assert {route.path for route in found} >= PUBLIC | STUDENTS
    return [(method, route.path) for route in found for method in sorted(route.methods or ())]


@pytest.fixture
def private(routes):
    return [(method, path) for method, path in routes if path not in PUBLIC | STUDENTS]


def send(client, method, path, names, **options):
    """A KeyError means that a path names a new kind of thing: give `furnish` one."""
    body = {} if method == "GET" else {"json": {}} if path.startswith("/api/") else {"data": FORM}
    return client.request(method, path.format_map(names), follow_redirects=False, **body, **options)


def stored(workspace):
    """Every row, but for the sessions that the tests themselves start."""
    with workspace.store.reading() as db:
        tables = [table for table in Base.metadata.sorted_tables if table is not TokenRow.__table__]
        tokens = TokenRow.__table__.select().filter_by(kind="api")
        return [db.execute(query).all() for query in (tokens, *(table.select() for table in tables))]


def test_the_owner_gets_in(owner, private, client):
    for method, path in private:
        if method == "GET":
            answer = send(client, method, path, owner.names, headers=owner.bearer)
            assert answer.status_code in (200, 303), path
            assert not answer.headers.get("Location", "").startswith("/sign-in"), path


@pytest.mark.parametrize("who", ["stranger", "student"])
def test_strangers_and_students_are_turned_away(who, owner, private, stranger, workspace):
    if who == "student":
        token = owner.names["token"]
        assert stranger.get(f"/s/{token}").status_code == 200
        assert stranger.get(f"/sign-in/{token}").status_code == 401
        stranger.cookies["rubricate_session"], stranger.headers["Authorization"] = token, f"Bearer {token}"
    before = stored(workspace)
    for method, path in private:
        answer = send(stranger, method, path, owner.names)
        assert answer.status_code == 401 or answer.headers.get("Location", "").startswith("/sign-in"), (method, path)
        assert SECRET not in answer.text, (method, path)
    assert stored(workspace) == before


def test_another_teacher_finds_nothing(owner, private, visit, workspace):
    other = furnish(workspace, workspace.accounts.add("Teacher Two"), "Wombat")
    client, before = visit(other.teacher), stored(workspace)
    through_their_own = owner.names | {"assignment_id": other.names["assignment_id"]}
    for method, path in private:
        if path.format_map(owner.names) != path.format_map(other.names):
            answer = send(client, method, path, owner.names, headers=other.bearer)
            assert (answer.status_code, SECRET in answer.text) == (404, False), (method, path)
        elif method == "GET":
            assert SECRET not in send(client, method, path, owner.names, headers=other.bearer).text, path
        if path.format_map(through_their_own) != path.format_map(other.names):
            answer = send(client, method, path, through_their_own, headers=other.bearer)
            assert (answer.status_code in (404, 422), SECRET in answer.text) == (True, False), (method, path)
    assert stored(workspace) == before


def test_a_cookie_opens_no_api_route_and_a_token_no_page(owner, private, client, stranger):
    for method, path in private:
        if path.startswith("/api/"):
            assert send(client, method, path, owner.names).status_code == 401, (method, path)
        else:
            answer = send(stranger, method, path, owner.names, headers=owner.bearer)
            assert answer.status_code == 401 or answer.headers["Location"].startswith("/sign-in"), (method, path)


def test_a_link_opens_only_its_own_essay_and_only_until_it_is_revoked(owner, routes, stranger, client, workspace):
    theirs = [(method, path) for method, path in routes if path in STUDENTS]
    for method, path in theirs:
        answer = send(stranger, method, path, owner.names)
        assert (answer.status_code < 400, "Classmate" in answer.text) == (True, False), (method, path)
    workspace.assignments(owner.teacher).open(owner.names["assignment_id"]).releases.revoke_links()
    for method, path in theirs:
        for visitor, token in ((stranger, owner.names["token"]), (client, owner.names["essay_id"])):
            answer = send(visitor, method, path, {"token": token})
            assert (answer.status_code, SECRET in answer.text) == (404, False), (method, path)


def test_public_routes_show_nobodys_work(owner, routes, stranger):
    for method, path in routes:
        if path in PUBLIC:
            answer = send(stranger, method, path, owner.names)
            assert (answer.status_code < 500, SECRET in answer.text) == (True, False), (method, path)


@pytest.mark.parametrize("headers", [{}, {"X-CSRF-Token": "wrong"}])
def test_every_form_needs_its_csrf_token(headers, owner, routes, client, workspace):
    del client.headers["X-CSRF-Token"]
    before = stored(workspace)
    for method, path in routes:
        if method not in ("GET", "HEAD") and not path.startswith("/api/"):
            assert send(client, method, path, owner.names, headers=headers).status_code == 403, (method, path)
    assert stored(workspace) == before


def test_every_route_but_the_health_check_refuses_another_host(owner, routes, client):
    for method, path in routes:
        answer = send(client, method, path, owner.names, headers=owner.bearer | {"Host": "elsewhere.example"})
        assert answer.status_code == (200 if path == "/healthz" else 400), (method, path)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("essays.example", 200),
        ("ESSAYS.example:443", 200),
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("essays.example.elsewhere.example", 400),
        ("localhost.elsewhere.example", 400),
        ("", 400),
    ],
)
def test_only_loopback_and_the_public_host_are_answered(host, status, workspace):
    client = TestClient(create_app(workspace, Settings("https://essays.example")))
    assert client.get("/sign-in", headers={"Host": host, "X-Forwarded-Host": "essays.example"}).status_code == status


def test_passwords_and_tokens_are_stored_hashed(owner, visit, workspace):
    password, accounts = "four plain little words", workspace.accounts
    accounts.set_password(owner.teacher, password)
    client = visit()
    client.post("/sign-in", data={"name": owner.teacher.name, "password": password})
    session, api_token = client.cookies["rubricate_session"], owner.bearer["Authorization"].split()[1]
    secrets = [password, session, api_token, owner.names["token"], accounts.issue_link(owner.teacher)]
    # By another process: closing a file here would drop SQLite's locks on it.
    files = [path for path in workspace.folder.rglob("*") if path.is_file()]
    kept = subprocess.run(["cat", *files], capture_output=True, check=True).stdout
    assert b"$argon2id$" in kept
    assert [secret for secret in secrets if secret.encode() in kept] == []
