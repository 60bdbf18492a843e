import logging
import socket

import pytest
from fastapi import HTTPException
from fastapi.testclient import TestClient

from rubricate.web.app import create_app
from rubricate.web.limits import RateLimit
from rubricate.web.settings import Settings

PASSWORD = "a few plain words"


def test_a_link_signs_in_once(workspace, teacher, visit):
    link = f"/sign-in/{workspace.accounts.issue_link(teacher)}"
    assert "Start an assignment" in visit().get(link).text
    assert visit().get(link).status_code == 401


def test_a_password_is_set_used_and_changed(client, visit):
    assert client.post("/account/password", data={"password": PASSWORD, "again": "other"}).status_code == 422
    assert "is saved" in client.post("/account/password", data={"password": PASSWORD, "again": PASSWORD}).text
    other, given = visit(), {"name": "teacher one", "password": PASSWORD}
    assert other.post("/sign-in", data=given | {"next": "/account"}).url.path == "/account"
    assert other.post("/sign-in", data=given | {"next": "//localhost/account"}).url.path == "/"
    change = {"password": PASSWORD * 2, "again": PASSWORD * 2}
    assert client.post("/account/password", data=change | {"current": "wrong"}).status_code == 422
    client.post("/account/password", data=change | {"current": PASSWORD})
    assert other.get("/").url.path == "/sign-in"


def test_signing_out_ends_the_session_itself(client):
    session = client.cookies["rubricate_session"]
    client.post("/sign-out")
    assert client.get("/", headers={"Cookie": f"rubricate_session={session}"}).url.path == "/sign-in"


def test_wrong_passwords_are_limited(stranger):
    answers = [stranger.post("/sign-in", data={"name": " " * n + "Nobody", "password": "x"}) for n in range(11)]
    assert [answer.status_code for answer in answers] == [401] * 10 + [429]
    assert "Too many wrong passwords" in answers[-1].text
    assert "Retry-After" in answers[-1].headers


def test_a_limit_lifts_in_time_and_spares_others():
    now = [0]
    limit = RateLimit(1, 60, "tries", lambda: now[0])
    limit.spend("a")
    limit.spend("b")
    limit.refund("b")
    limit.spend("b")
    with pytest.raises(HTTPException, match="in 1 minute"):
        limit.spend("a")
    now[0] = 60
    limit.spend("a")


def test_a_token_is_shown_once_and_can_be_revoked(client, workspace, teacher):
    assert 'id="secret"' in client.post("/account/tokens", data={"label": "Script"}).text
    assert 'id="secret"' not in client.get("/account").text
    client.post(f"/account/tokens/{workspace.accounts.api_tokens(teacher)[0].id}/revoke")
    assert not workspace.accounts.api_tokens(teacher)


def test_a_form_must_come_from_our_page(client):
    token = client.headers.pop("X-CSRF-Token")
    for data, site in [({}, "same-origin"), ({"csrf": "é"}, "same-origin"), ({"csrf": token}, "same-site")]:
        assert client.post("/sign-out", data=data, headers={"Sec-Fetch-Site": site}).status_code == 403
    assert client.post("/sign-out", data={"csrf": token}).status_code == 200


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:1", 200), ("[::1]:1", 200), ("localhost.test", 400), ("", 400)]
)
def test_the_host_is_checked(stranger, host, status):
    answer = stranger.get("/sign-in", headers={"Host": host})
    assert answer.status_code == status
    assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
    assert (answer.headers["Cache-Control"], answer.headers["Referrer-Policy"]) == ("no-store", "no-referrer")


def test_behind_tls_cookies_are_secure(workspace):
    url = "https://essays.test"
    answer = TestClient(create_app(workspace, Settings(url)), base_url=url).get("/sign-in")
    assert answer.headers["Set-Cookie"].startswith("__Host-")
    assert "Secure" in answer.headers["Set-Cookie"]
    assert "Strict-Transport-Security" in answer.headers


def test_only_a_teacher_may_send_much_and_no_length_need_be_declared(workspace, teacher):
    app = create_app(workspace, Settings(request_limit=1000, upload_limit=5000))
    client = TestClient(app, base_url="http://127.0.0.1")

    def send(size):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return client.post("/new/paste", content=iter([b"text=", b"x" * size]), headers=form).status_code

    assert send(2000) == 413
    client.get(f"/sign-in/{workspace.accounts.issue_link(teacher)}")
    assert (send(2000), send(6000)) == (403, 413)


def test_a_fault_of_ours_gets_a_page_and_gives_nothing_away(app):
    app.add_api_route("/fault", lambda: 1 / 0)
    answer = TestClient(app, base_url="http://127.0.0.1", raise_server_exceptions=False).get("/fault")
    assert answer.status_code == 500
    assert "Something went wrong" in answer.text
    assert "Zero" not in answer.text
    assert "Content-Security-Policy" in answer.headers


def test_the_access_log_holds_no_link(stranger, caplog):
    with caplog.at_level(logging.INFO, "rubricate.access"):
        for path in ("/sign-in/secret", "/s/secret", "/s/secret/astray"):
            stranger.get(path)
    assert "GET /sign-in/{token} 401" in caplog.text
    assert "secret" not in caplog.text


def test_serve_explains_what_it_cannot_do(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        busy = run("serve", "--data", "data", "--port", port)
        astray = run("serve", "--data", "data", "--port", port, "--public-url", "https://essays.test/app")
    assert (busy.exit_code, astray.exit_code) == (1, 1)
    assert f"Port {port} is in use" in busy.stderr
    assert "with no path" in astray.stderr
