"""`rubricate serve` on a teacher's own computer."""

import mimetypes
import socket
import sys
import webbrowser
from contextlib import ExitStack
from importlib.resources import files
from pathlib import PurePath
from queue import SimpleQueue

import pytest
from fastapi.testclient import TestClient

from rubricate.cli import listening
from rubricate.web.app import STATIC_TYPES, create_app
from rubricate.workspace import Workspace
from tests.serving import PATIENCE, serving

serve = sys.modules["rubricate.cli.serve"]  # as an attribute, that name is the command


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.fixture
def opened(monkeypatch):
    """The addresses that the browser was sent to."""
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(webbrowser, "open", (addresses := SimpleQueue()).put)
    return addresses


@pytest.fixture
def start(run, opened, monkeypatch):
    """A server that stops as soon as it has started, and has done whatever is to happen `meanwhile`."""
    monkeypatch.setattr(listening, "USUAL_PORTS", [free_port()])

    def start(*options, meanwhile=lambda: None):
        monkeypatch.setattr(serve, "_run", lambda *given: meanwhile())
        return run("serve", "--data", "data", *options)

    return start


def signs_in(link, folder="data"):
    with Workspace(folder) as workspace:
        return workspace.accounts.redeem_link(link.strip().rpartition("/")[2]) is not None


def test_the_browser_is_signed_in_and_the_printed_link_still_works(start, opened):
    printed = start().stdout
    assert printed.startswith(f"http://127.0.0.1:{listening.USUAL_PORTS[0]}/sign-in/")
    assert signs_in(opened.get(timeout=PATIENCE))
    assert signs_in(printed)


@pytest.mark.parametrize("options", [["--no-browser"], ["--public-url", "https://essays.test"], []])
def test_no_browser_opens_when_told_not_to_or_hosted_or_with_no_screen(start, monkeypatch, options):
    monkeypatch.setattr(serve, "Thread", None)
    if not options:
        monkeypatch.setattr(serve, "_has_screen", lambda: False)
    assert signs_in(start(*options).stdout)


def test_a_taken_port_gives_way_to_the_next_and_then_to_any(start, taken, monkeypatch):
    monkeypatch.setattr(listening, "USUAL_PORTS", [taken, following := free_port()])
    assert f":{following}/" in start().stdout
    monkeypatch.setattr(listening, "USUAL_PORTS", [taken])
    assert f":{taken}/" not in start().stdout != ""


def test_a_port_that_was_named_or_that_a_proxy_expects_is_not_swapped(start, taken, monkeypatch):
    monkeypatch.setattr(listening, "USUAL_PORTS", [taken, free_port()])
    for refused in (start("--port", taken), start("--public-url", "https://essays.test")):
        assert (refused.exit_code, f"Port {taken} is in use" in refused.stderr) == (1, True)


def test_a_second_start_opens_the_first_server_and_a_killed_one_is_forgotten(start, opened, tmp_path):
    with serving(tmp_path / "data") as (process, address):
        again = start(
            "--database", "sqlite:///data/rubricate.sqlite", meanwhile=lambda: pytest.fail("A second server ran.")
        )
        assert (again.exit_code, "started earlier" in again.stderr) == (0, True)
        assert (link := opened.get(timeout=PATIENCE)).startswith(f"{address}/sign-in/")
        assert signs_in(link)
        for options in (["--port", free_port()], ["--public-url", "https://essays.test"]):
            refused = start(*options)
            assert (refused.exit_code, f"running already with this data, at {address}" in refused.stderr) == (1, True)
        process.kill()
        process.wait()
    assert "Press Ctrl-C" in start().stderr


def test_scripts_keep_their_type_whatever_the_system_calls_them(workspace):
    for suffix in STATIC_TYPES:
        mimetypes.add_type("text/plain", suffix)
    client = TestClient(create_app(workspace), base_url="http://127.0.0.1")
    served = [path for path in (files("rubricate.web") / "static").iterdir() if path.is_file()]
    types = {(PurePath(path).suffix, client.get(f"/static/{path.name}").headers["Content-Type"]) for path in served}
    assert {(suffix, kind.partition(";")[0]) for suffix, kind in types} == set(STATIC_TYPES.items())


def test_a_start_waits_for_a_server_that_is_stopping(workspace, monkeypatch):
    monkeypatch.setattr(listening, "USUAL_PORTS", [free_port()])
    wanted, is_free = listening.Listening("127.0.0.1", None, None, None), listening._is_free
    with ExitStack() as first:
        _, listener = first.enter_context(listening.one_server(workspace.store, wanted))
        listener.close()
        monkeypatch.setattr(listening, "_is_free", lambda server: is_free(server) and not first.close())
        with listening.one_server(workspace.store, wanted) as (_, second):
            assert second
