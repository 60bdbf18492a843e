"""A database as the first release wrote it, with what it showed then. Its models use no encoder, and so are exact."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import MetaData, create_engine, select

from rubricate.workspace import Workspace
from rubricate.workspace.storage.backup import restore
from rubricate.workspace.storage.store import DATABASE_FILE, Store, migrations

BACKUP = Path(__file__).parent / "formats" / "0001.backup"
THEN = json.loads(BACKUP.with_suffix(".json").read_text())


def shown(result):
    return result and {
        "scores": {id: [t.score, [[s.start, s.end] for s in t.evidence]] for id, t in result.topics.items()},
        "total": result.total,
        "feedback": [item.message for item in result.feedback],
    }


def opened(workspace):
    assignments = workspace.assignments(workspace.accounts.check_password("Teacher One", "a few plain words"))
    return assignments.open(assignments.all()[0].id)


def check_whole(workspace):
    work = opened(workspace)
    results = work.reviews.results()
    assert list(map(shown, results)) == [essay["teacher"] for essay in THEN["essays"]]
    assert list(map(shown, work.assess([r.text for r in results]))) == [essay["assessed"] for essay in THEN["essays"]]
    assert [entry.drafts for entry in work.reviews.entries()] == [0, 1, 0, 0, 0]
    (upload,) = work.intake.uploads()
    assert (len(upload.arrivals), str(upload.problems[0])[:8], str(upload.notes[0])[:10]) == (
        5,
        "odd.csv:",
        "class.csv:",
    )


@pytest.fixture
def upgraded(tmp_path, database):
    """The stored rows in a live database of the first schema, opened by this release."""
    store = Store(tmp_path / "data", database)
    with closing(sqlite3.connect(shutil.copy(BACKUP, tmp_path / DATABASE_FILE))) as copy:
        old, tables = create_engine("sqlite://", creator=lambda: copy), MetaData()
        tables.reflect(old, only=lambda name, _: name != "alembic_version")
        with old.connect() as source, store.writer.begin() as target:
            command.upgrade(migrations(target), "0001")
            for table in tables.sorted_tables:
                if rows := [dict(row) for row in source.execute(select(table)).mappings()]:
                    target.execute(table.insert(), rows)
    store.engine.dispose()
    with Workspace(tmp_path / "data", database) as workspace:
        yield workspace


def test_a_database_opens_whole(upgraded):
    check_whole(upgraded)
    pages = [upgraded.student(essay["link"]).page() for essay in THEN["essays"]]
    assert [shown(page.result) for page in pages] == [essay["student"] for essay in THEN["essays"]]
    assert "Trees give shade" in pages[1].drafts[0].result.text
    assert upgraded.accounts.by_api_token(THEN["api_token"])


def test_a_backup_restores_whole(workspace):
    restore(workspace.store, BACKUP, with_access=True)
    check_whole(workspace)
    assert workspace.accounts.by_api_token(THEN["api_token"])


def test_a_student_who_saw_another_grade_is_marked(upgraded):
    drifted = [bool(own["student"]) and own["student"]["total"] != own["teacher"]["total"] for own in THEN["essays"]]
    assert [entry.outdated for entry in opened(upgraded).reviews.entries()] == drifted
    assert any(drifted)
