"""Each page's examples are run in order, in a folder that holds the files that the page speaks of."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import rubricate
from rubricate.cli import main
from rubricate.errors import ignore
from rubricate.workspace import Workspace
from tests.docs.manual import PAGES, ROOT, blocks, inline
from tests.documents import docx, paragraph, zipped
from tests.serving import serving

API = "docs/reference/api.md"
MOODLE = ROOT / "tests" / "exports" / "moodle-4.5" / "individual"
ELSEWHERE = re.compile(r"\bserve\b|--reader\b|://")  # it never ends, or needs a server: it is parsed, and not run
PASSWORD = "a long password\n" * 2
SCORED, NEW = 12, 2  # of the bundled essays
TOPICS = ("surfaces", "plants")


def commands(script):
    """The words of each call of rubricate. A line that only installs or starts something else has none."""
    for line in script.replace("\\\n", " ").splitlines():
        if line.strip().startswith("rubricate "):
            yield shlex.split(line, comments=True)[1:]


def parse(words, command=main):
    """As the command line does, but without running anything."""
    if isinstance(command, click.Group) and words and not words[0].startswith("-"):
        assert words[0] in command.commands, words
        parse(words[1:], command.commands[words[0]])
    elif words:
        with CliRunner().isolation(input="y\n"):
            command.make_context(command.name, list(words))


def write_table(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, rows[0])
        table.writeheader()
        table.writerows(rows)


@pytest.fixture(scope="module")
def demo(example, heat_rubric, tmp_path_factory):
    """What `rubricate demo` leaves, cut down to a few essays and topics."""
    folder = tmp_path_factory.mktemp("demo")
    rubric = heat_rubric.model_dump(mode="json", exclude_defaults=True)
    rubric["topics"] = [topic for topic in rubric["topics"] if topic["id"] in TOPICS]
    (folder / "rubric.yaml").write_text(json.dumps(rubric), encoding="utf-8")
    for name, count in (("scored.csv", SCORED), ("new.csv", NEW)):
        with (example / name).open(encoding="utf-8", newline="") as file:
            write_table(folder / name, list(csv.DictReader(file))[:count])
    return folder


@pytest.fixture(autouse=True)
def _apart(monkeypatch, tmp_path):
    monkeypatch.setenv("RUBRICATE_ENTAILMENT", "none")
    monkeypatch.setenv("RUBRICATE_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("RUBRICATE_DATABASE", raising=False)


@pytest.fixture(scope="module")
def proven(example, heat_rubric):
    """A model that may give grades."""
    rubric = heat_rubric.model_copy(update={"topics": heat_rubric.topics[:1], "organization": None})
    essays = rubricate.read_essays(example / "scored.csv", rubric, notify=ignore)
    return rubricate.train(essays, rubric, encoder="none", notify=ignore)


def downloads(page, text):
    """What the page's LMS gives, made up for one student unless a live site wrote it."""
    if "canvas" in page:
        sheet = 'Student,ID,Section,Essay 1 (9)\nPoints Possible,,,10\n"Example, Ada",42,A,\n'
        return {"submissions.zip": zipped({"exampleada_42_1_essay.txt": text}), "Grades.csv": sheet.encode()}
    if "blackboard" in page:
        work = zipped({"Essay_ada_attempt_2024-01-01-10-00-00_essay.txt": text})
        return {"gradebook.zip": work, "grades.xls": b'"Username"\t"Essay [Total Pts: 5 Score] |1"\n"ada"\t""\n'}
    if "brightspace" in page:
        header = "OrgDefinedId,Last Name,First Name,Essay Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator"
        work = zipped({"301-7 - Ada Example - Jan 5, 2024 930 AM/essay.txt": text})
        return {"download.zip": work, "grades.csv": f"{header}\n#301,Example,Ada,,#\n".encode()}
    if "google" in page:
        responses = f'Timestamp,Username,Your question\n2024-01-01,ada,"{text}"\n'
        return {"responses.csv": responses.encode(), "drive.zip": zipped({"Ada.docx": docx(paragraph(text))})}
    return {path.name: path.read_bytes() for path in MOODLE.iterdir()}


@pytest.fixture
def folder(page, run, demo, proven, new_essays):
    if page == "README.md":  # it starts with a folder of documents, and the demo beside it
        shutil.copytree(demo, "rubricate-demo")
        Path("essays").mkdir()
        for essay in new_essays[:NEW]:
            Path("essays", f"{essay.id}.txt").write_text(essay.text, encoding="utf-8")
        return
    with Workspace(os.environ["RUBRICATE_DATA"]) as workspace:
        workspace.accounts.add("teacher")  # as the first `serve` does
    shutil.copytree(demo, ".", dirs_exist_ok=True)
    for name, data in downloads(page, "Dark roofs soak up the sun and store its heat.").items():
        Path(name).write_bytes(data)
    for name in ("essay.rubricate", "class.rubricate"):
        proven.save(name)


def load_table(text):
    """A grid is a rubric, and a table with a text holds essays. The ratings are for the next command."""
    Path("ratings.csv").write_text(text, encoding="utf-8")
    if "Criterion," in text:
        assert rubricate.read_rubric("ratings.csv").topics
    elif "text" in text.partition("\n")[0].split(","):
        assert all(essay.scores for essay in rubricate.read_essays("ratings.csv", rubricate.Rubric.load("rubric.yaml")))


@pytest.mark.filterwarnings("ignore::rubricate.RubricateWarning")
@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("page", [page for page in PAGES if page != API and any(blocks(page))])
def test_examples_work(page):
    for language, text in blocks(page):
        if language == "sh":
            for words in commands(text):
                parse(words)
                if not ELSEWHERE.search(" ".join(words)) and "/lti" not in page:
                    check_command(words)
        elif language == "python":
            program = compile(text, page, "exec")
            if not ELSEWHERE.search(text):
                exec(program, {})
        elif language == "yaml":
            Path("example.yaml").write_text(text, encoding="utf-8")
            assert rubricate.Rubric.load("example.yaml").topics
        elif language == "csv":
            load_table(text)
        elif language == "json":
            json.loads(text)


def check_command(words):
    done = CliRunner().invoke(main, words, input=PASSWORD, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    options = dict(pairwise(words))
    assert "-o" not in options or Path(options["-o"]).stat().st_size
    if sheet := options.get("--gradebook"):
        assert re.search(r"\d\.\d\d", Path(sheet).with_stem(f"{Path(sheet).stem}-filled").read_text(encoding="utf-8"))


@pytest.mark.skipif(not all(map(shutil.which, ("bash", "curl", "jq"))), reason="The example needs bash, curl and jq.")
def test_the_apis_first_run(tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICATE_ENCODER", "none")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    [(_, script)] = blocks(API)
    with Workspace(os.environ["RUBRICATE_DATA"]) as workspace:
        workspace.accounts.add("Teacher One")
    with serving(tmp_path / "data") as (_, address):
        program = f'rubricate() {{ {shlex.quote(sys.executable)} -m rubricate "$@"; }}'
        assert "http://127.0.0.1:8000" in script
        script = "\n".join(["set -eo pipefail", program, script.replace("http://127.0.0.1:8000", address)])
        done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert '"id":"e3","score":' in done.stdout
    assert '"trend":"gained"' in done.stdout


def options_of(command):
    own = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
    return own.union(*map(options_of, getattr(command, "commands", {}).values()))


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_and_options_in_the_text_exist(page):
    known = options_of(main) | {"--help"}
    for code in (own.content for own in inline(page, "code_inline")):
        if code.startswith("--"):
            assert set(re.findall(r"--[\w-]+", code)) <= known
        for words in commands(code):
            try:
                parse(words)
            except click.BadParameter:  # a sentence may leave out an argument, or put a name in its place
                assert {word for word in words if word.startswith("--")} <= known


def test_every_command_is_in_the_reference():
    code = (own.content for own in inline("docs/reference/commands.md", "code_inline"))
    named = {words[0] for own in code for words in commands(own)}
    assert set(main.commands) <= named
