import os
import secrets
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from rubricate import Essay, Rubric
from rubricate.workspace import Workspace

RUBRIC = {
    "topics": [
        {"id": "surfaces", "description": "Dark roads and roofs absorb sunlight."},
        {"id": "plants", "description": "Trees give shade and cool the air."},
    ]
}
TEXTS = [
    "Black asphalt soaks up the sun all day. Trees shade the street and cool it.",
    "Dark roofs absorb sunlight and get hot. Our town has a great many of them.",
    "Parks are cool because leaves give shade. People walk their dogs there.",
    "I went to the city last summer. We ate noodles beside the quayside.",
]


@pytest.fixture(scope="session")
def postgres():
    """Makes empty databases in a server of its own, which listens only on a socket in its folder."""
    psycopg = pytest.importorskip("psycopg")
    if not (found := sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))):
        pytest.skip("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *words):
            command = [found[-1].with_name(program), "-D", f"{folder}/data", *words]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        def create():
            name = f"test_{secrets.token_hex(4)}"
            with psycopg.connect(host=folder, port=5432, user="test", dbname="postgres", autocommit=True) as server:
                server.execute(f"CREATE DATABASE {name}")
            return f"postgresql://test@/{name}?host={folder}&port=5432"

        run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-c listen_addresses='' -p 5432 -k {folder} -F")
        try:
            yield create
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.getfixturevalue("postgres")() if request.param == "postgresql" else None


@pytest.fixture
def workspace(tmp_path, database):
    with Workspace(tmp_path / "data", database) as workspace:
        yield workspace


@pytest.fixture
def assignments(workspace):
    return workspace.assignments(workspace.accounts.add("Teacher One"))


@pytest.fixture
def rubric():
    return Rubric.from_dict(RUBRIC)


@pytest.fixture
def empty(assignments, rubric):
    return assignments.open(assignments.create("Heat", rubric).id)


@pytest.fixture
def work(empty):
    """Four essays, not yet assessed."""
    empty.intake.add([Essay(f"e{n}", text) for n, text in enumerate(TEXTS)])
    return empty


@pytest.fixture
def ids(work):
    return [entry.id for entry in work.reviews.entries()]


@pytest.fixture
def mark(work):
    def save(essay_id, marks, **options):
        return work.reviews.save(essay_id, work.reviews.get(essay_id).version, marks, **options)

    return save


@pytest.fixture
def stored(workspace):
    """All that the database holds, as text; for SQLite, every byte of its files."""

    def read():
        from rubricate.workspace.storage.tables import Base

        if workspace.store.is_sqlite:  # by another process: closing a file here would drop SQLite's locks on it
            files = workspace.folder.glob("rubricate.sqlite*")
            return subprocess.run(["cat", *files], capture_output=True, check=True).stdout.decode("latin-1")
        with workspace.store.reading() as db:
            return repr([tuple(row) for table in Base.metadata.sorted_tables for row in db.execute(table.select())])

    return read
