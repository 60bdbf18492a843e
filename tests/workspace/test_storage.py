import pytest
from alembic import command

from rubricate.workspace import InputError, Marks, Workspace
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
    assert run("admin", "remove", "Teacher One", "--yes").exit_code == 0
