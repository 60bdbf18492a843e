import os
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import rubricate
from rubricate.cli import main
from rubricate.errors import ignore

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as a failure.")


def pytest_make_parametrize_id(val, argname):
    """A zip's bytes hold the time, and each process of a parallel run must give its tests the same names."""
    return argname if isinstance(val, bytes) else None


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and session.config.getoption("--no-skips"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["RUBRICATE_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("RUBRICATE_ENCODER", None)
    os.environ.pop("RUBRICATE_ENTAILMENT", None)


@pytest.fixture(scope="session")
def example():
    return Path(str(files("rubricate") / "example"))


@pytest.fixture(scope="session")
def heat_rubric(example):
    return rubricate.Rubric.load(example / "rubric.yaml")


@pytest.fixture(scope="session")
def scored_essays(example, heat_rubric):
    return rubricate.read_essays(example / "scored.csv", heat_rubric)


@pytest.fixture(scope="session")
def new_essays(example, heat_rubric):
    return rubricate.read_essays(example / "new.csv", heat_rubric)


@pytest.fixture(scope="session")
def model(scored_essays, heat_rubric):
    return rubricate.train(scored_essays, heat_rubric)


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "heat.rubricate"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def grid(example):
    return rubricate.Rubric.load(example.with_name("example-argument") / "rubric.yaml")


@pytest.fixture(scope="session")
def arguments(example, grid):
    return rubricate.read_essays(example.with_name("example-argument") / "scored.csv", grid)


@pytest.fixture(scope="session")
def first_pass(grid, arguments):
    """A model that has read the class, and none of its scores."""
    return rubricate.train([rubricate.Essay(essay.id, essay.text) for essay in arguments], grid, notify=ignore)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command line in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rubricate.cli.console.SECONDS_BETWEEN_LINES", float("inf"))  # or a busy machine adds some
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="The browser tests need playwright.")
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    chromium = os.environ.get("RUBRICATE_CHROMIUM") or next(found, None)
    if not chromium:
        pytest.skip("Chromium is not on PATH. Install it, or name it in RUBRICATE_CHROMIUM.")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
