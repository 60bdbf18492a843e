import random
import subprocess
import sys

import pytest
from alembic import command

from rubricate.essay import Ruling, Span
from rubricate.workspace import InputError, Marks, NotFoundError, Workspace
from rubricate.workspace.storage import backup
from rubricate.workspace.storage.store import migrations


def test_the_migrations_match_the_tables(workspace):
    workspace.store.migrate()
    with workspace.store.engine.begin() as connection:
        command.check(migrations(connection))
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(InputError, match="newer"):
        workspace.store.migrate()


def test_sqlite_is_durable_and_private(tmp_path):
    with Workspace(tmp_path / "data") as workspace, workspace.store.engine.connect() as connection:
        names = ("journal_mode", "synchronous", "foreign_keys", "secure_delete")
        assert [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names] == ["wal", 2, 1, 1]
        assert not any(path.stat().st_mode & 0o077 for path in (workspace.folder, *workspace.folder.iterdir()))


def test_backup_and_restore(run, tmp_path, workspace, database, work, ids, mark):
    here = ["--data", workspace.folder, *(["--database", database] if database else [])]
    mark(ids[0], Marks({"plants": 2}))
    work.overrulings.add(ids[3], [Ruling("off_topic", "", (Span(0, 30),))])
    workspace.work()
    before = work.reviews.all()
    assert run("backup", "copy", *here).exit_code == run("backup", "copy", *here).exit_code == 0
    assert not (tmp_path / "copy").stat().st_mode & 0o077
    mark(ids[0], Marks({"plants": 0}))

    assert "--replace" in run("restore", "copy", *here).stderr
    (tmp_path / "cut").write_bytes((tmp_path / "copy").read_bytes()[:20_000])
    assert "not a backup" in run("restore", "cut", "--replace", *here).stderr
    assert "not a backup" in run("backup", "cut", *here).stderr
    assert work.reviews.get(ids[0]).marks.scores == {"plants": 0}
    assert run("restore", "copy", "--replace", *here).exit_code == 0
    assert work.reviews.all() == before

    assert run("restore", "copy", "--data", "elsewhere").exit_code == 0
    with Workspace(tmp_path / "elsewhere") as other:
        moved = other.assignments(other.accounts.named("Teacher One")).open(work.id)
        assert moved.reviews.all() == before
        assert moved.assess(["Trees cool."]) == work.assess(["Trees cool."])


def test_a_backup_is_of_one_moment(tmp_path, workspace, work, ids, mark, monkeypatch):
    copy = backup._copy

    def copy_while_saving(source, target):
        source.exec_driver_sql("SELECT * FROM teachers").all()
        mark(ids[0], Marks({"plants": 2}))
        copy(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(backup, "_copy", copy_while_saving)
        backup.back_up(workspace.store, tmp_path / "copy")
    backup.restore(workspace.store, tmp_path / "copy", replace=True)
    assert work.reviews.get(ids[0]).marks == Marks()


def test_admin_commands(run, monkeypatch):
    monkeypatch.setenv("RUBRICATE_DATA", "data")
    monkeypatch.delenv("RUBRICATE_DATABASE", raising=False)
    assert "no teachers" in run("backup", "copy").stderr
    assert "postgresql://" in run("admin", "list", "--database", "nonsense").stderr
    monkeypatch.setattr("click.prompt", lambda *_, **__: "a few plain words")
    assert [run("admin", "add", "Teacher One").exit_code for _ in range(2)] == [0, 1]
    assert run("admin", "list").stdout == "Teacher One\t0 assignments\n"
    token = run("admin", "token", "teacher one").stdout.strip()
    with Workspace("data") as workspace:
        assert workspace.accounts.by_api_token(token)
        assert run("admin", "reset", "Teacher One").exit_code == 0
        assert workspace.accounts.by_api_token(token) is None
        link = run("admin", "link", "Teacher One", "--public-url", "https://example.org/").stdout.strip()
        assert not workspace.accounts.redeem_link(link.removeprefix("https://example.org/sign-in/")).has_password
    assert run("admin", "remove", "Teacher One", "--yes").exit_code == 0


@pytest.mark.parametrize("database", [None])
def test_any_flipped_bit_in_a_backup_is_found(tmp_path, workspace, work):
    backup.back_up(workspace.store, tmp_path / "copy")
    whole = (tmp_path / "copy").read_bytes()
    places = [whole.index(b"asphalt"), len(whole) - 1, len(whole) - 40, *random.Random(0).sample(range(len(whole)), 30)]
    for damaged in (whole[:-48], *(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places)):
        (tmp_path / "damaged").write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            backup.restore(workspace.store, tmp_path / "damaged", replace=True)


def test_a_restore_revives_no_way_in_unless_asked(tmp_path, workspace, assignments, work):
    accounts, teacher = workspace.accounts, assignments.teacher
    accounts.set_password(teacher, "the lost password")
    link, token = work.releases.issue_links()[0].token, accounts.issue_api_token(teacher, "old")
    backup.back_up(workspace.store, tmp_path / "copy")
    accounts.reset(teacher, "a few plain words")
    backup.restore(workspace.store, tmp_path / "copy", replace=True)
    assert (accounts.by_api_token(token), accounts.check_password(teacher.name, "the lost password")) == (None, None)
    with pytest.raises(NotFoundError):
        workspace.student(link)
    backup.restore(workspace.store, tmp_path / "copy", replace=True, with_access=True)
    assert accounts.by_api_token(token)
    assert workspace.student(link).page().name == "e0"


KILLED = """
import os, sys
from pathlib import Path
from rubricate.workspace import Workspace
from rubricate.workspace.storage.scratch import sweep_with
with Workspace(sys.argv[1]).store.scratch() as folder:
    (folder / "essay.txt").write_text("Private.")
    Path(sys.argv[2]).write_text("Half a backup.")
    sweep_with(folder, Path(sys.argv[2]))
    os._exit(0)
"""


@pytest.mark.parametrize("database", [None])
@pytest.mark.parametrize("sweep", [lambda work, folder: work.delete(), lambda work, folder: Workspace(folder).close()])
def test_what_a_killed_process_left_is_swept_and_what_is_in_use_is_not(tmp_path, workspace, work, sweep):
    subprocess.run([sys.executable, "-c", KILLED, workspace.folder, tmp_path / "half.part"], check=True)
    assert list(workspace.folder.rglob("essay.txt"))
    with workspace.store.scratch() as live:
        sweep(work, workspace.folder)
        assert {path.stem for path in live.parent.iterdir()} == {live.name}
        assert live.is_dir()
    assert not (tmp_path / "half.part").exists()
