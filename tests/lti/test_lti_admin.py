"""Registering and removing an LMS, and backing up and deleting what it brought."""

import subprocess

import pytest
from click.testing import CliRunner
from fastapi import Response

from rubricate.cli import main
from rubricate.errors import InputError
from rubricate.lti.keys import Keys
from rubricate.lti.platforms import Platforms, origin_of
from rubricate.workspace import Workspace
from rubricate.workspace.storage.backup import back_up, restore
from rubricate.workspace.storage.tables import Base
from tests.lti.conftest import RUBRIC
from tests.lti.lms import CLIENT, DEPLOYMENT, REGISTRATION_TOKEN, TOOL
from tests.lti.visitor import Visitor, said
from tests.serving import serving, wait_until


@pytest.fixture
def run(workspace):
    def run(*words, status=0, **options):
        stored = [
            "--data",
            str(workspace.folder),
            *["--database", workspace.store.database] * bool(workspace.store.database),
        ]
        result = CliRunner().invoke(main, ["lti", *words, *stored], catch_exceptions=False, **options)
        assert result.exit_code == status, result.output
        return result

    return run


def by_hand(lms):
    urls = [word for name in ("auth", "token", "keys") for word in (f"--{name}-url", f"{lms.address}/{name}")]
    return ["add", lms.address, "--issuer", lms.address, "--client-id", lms.client, "--deployment", DEPLOYMENT, *urls]


def rows(workspace):
    with workspace.store.reading() as db:
        return {
            table.name: found for table in Base.metadata.sorted_tables if (found := db.execute(table.select()).all())
        }


def test_a_registration_link_works_once_and_only_for_the_lms_that_it_was_made_for(run, lms, tool, workspace):
    link, admin = run("invite", f"{lms.address}/my/", "--public-url", tool).stdout.strip(), Visitor(lms, tool)

    def opened(link, address=lms.address):
        query = {"openid_configuration": f"{address}/configuration", "registration_token": REGISTRATION_TOKEN}
        return admin.get(link, params=query)

    assert "for your LMS to open" in said(admin.get(link))
    assert "has been used" in said(opened(f"{link}x"))
    assert "was made for" in said(opened(link, lms.address.replace("localhost", "127.0.0.1")))
    assert lms.calls == []
    lms.faults["configuration"].append(Response("<p>A page</p>")), lms.faults["tools"].append(Response(status_code=401))
    assert ["not an LTI registration" in said(opened(link)), "401" in said(opened(link))] == [True, True]
    assert "is registered" in said(opened(link))
    assert "has been used" in said(opened(link))
    assert ("email" in lms.tool[TOOL]["claims"], lms.tool["jwks_uri"]) == (False, f"{tool}/lti/keys")
    assert f"client id {CLIENT}, deployments: {DEPLOYMENT}" in run("list").stdout


def test_one_command_registers_moodle_or_canvas(run, workspace):
    ids = ("--client-id", "a", "--deployment", "1")
    assert "Give --lms, or else --issuer" in run("add", "https://lms.example.org", *ids, status=2).output
    assert "not a web address" in run("add", "lms.example.org", "--lms", "moodle", *ids, status=1).output
    assert (
        "uses TLS"
        in run("add", "https://a.example", "--lms", "moodle", "--keys-url", "http://a.example/", *ids, status=1).output
    )
    for _ in range(2):
        run("add", "https://lms.example.org/moodle/", "--lms", "moodle", *ids)
    run("add", "https://canvas.example.org", "--lms", "canvas", *ids)
    canvas, moodle = Platforms(workspace.store).all()
    assert (moodle.issuer, moodle.keys_url) == (
        "https://lms.example.org/moodle",
        "https://lms.example.org/moodle/mod/lti/certs.php",
    )
    assert "deployments: 1, 2" in run("allow", canvas.id, "--deployment", "2").stdout
    assert "no LMS with the id" in run("remove", "wrong", status=1).output
    run("remove", canvas.id), run("rotate-key")
    assert (Platforms(workspace.store).all(), len(Keys(workspace.store).published()["keys"])) == ([moodle], 2)


@pytest.mark.parametrize(
    "url",
    [
        "https://a.example@b.example",
        "https://a.example\\@b.example",
        "https://a.example; script-src *",
        "https://*.example",
        "file:///a",
        "https://a.example\n",
    ],
)
def test_an_address_that_could_mean_another_is_refused(url):
    with pytest.raises(InputError):
        origin_of(url)


def test_a_removed_lms_lets_nobody_in_and_finds_its_work_when_it_is_registered_again(run, lesson, lms, platform):
    student, desk = lesson.hand_in("s1")
    lesson.release(s1=2)
    assert "1 course is kept" in run("remove", platform.id).output
    lms.calls.clear(), lesson.carry()
    assert (student.get(desk.url).status_code, lesson.teacher.get(lesson.here).url.path, lms.calls) == (
        404,
        "/sign-in",
        [],
    )
    lms.client = "client-2"
    run(*by_hand(lms)), lesson.carry()
    assert (lesson.desk("t1")[1].url.path, lesson.book) == (lesson.here, {"s1": 2})


class TestInEachDatabase:
    @pytest.fixture(params=["sqlite", "postgresql"])
    def database(self, request):
        return request.getfixturevalue("postgres")() if request.param == "postgresql" else None

    def test_a_backup_has_it_all_and_sends_no_old_grade_over_a_new(self, lesson, lms, workspace, platform, tmp_path):
        lesson.release(s1=1, s2=2)
        back_up(workspace.store, file := tmp_path / "backup")
        with Workspace(tmp_path / "new") as new:
            restore(new.store, file)
            assert rows(new) == {
                name: own for name, own in rows(workspace).items() if name not in ("tokens", "tickets")
            }
        lesson.release(s1=4), lesson.carry(), Keys(workspace.store).rotate()
        key = Keys(workspace.store).current().id
        restore(workspace.store, file, replace=True), lesson.carry()
        assert (lesson.book, Keys(workspace.store).current().id) == ({"s1": 4, "s2": 2}, key)
        assert "different grade" in said(lesson.desk("t1")[0].get(f"{lesson.here}/lms"))
        Platforms(workspace.store).remove(platform.id), restore(workspace.store, file, replace=True)
        assert Platforms(workspace.store).all() == []

    def test_deletion_leaves_nothing_of_a_student_or_an_lms(self, run, lesson, lms, workspace, platform):
        lms.enrol("bio", "wombat", "Quokka", "Learner")
        lesson.hand_in("wombat", "A Quokka in the shade."), lesson.score("wombat", 3, "Well done, Quokka.")
        lesson.work.releases.publish(), lesson.carry()
        lesson.work.delete_student(lesson.essay("wombat").student_id)
        assert [word for word in ("Quokka", "wombat") if word in str(rows(workspace))] == []
        files = [path for path in workspace.folder.rglob("*") if path.is_file()]
        assert b"Quokka" not in subprocess.run(["cat", "/dev/null", *files], capture_output=True, check=True).stdout
        lesson.release(s1=1), lesson.carry()
        run("remove", platform.id, "--delete-work", input="n", status=1)
        run("remove", platform.id, "--delete-work", input="y")
        assert rows(workspace).keys() <= {"keys", "tickets"}
        assert "s1" not in [ticket.data.get("user") for ticket in rows(workspace).get("tickets", ())]


def test_the_real_server_takes_an_lms_that_is_registered_while_it_runs(run, workspace, lms):
    with serving(workspace.folder) as (_, address):
        lms.knows(address), run(*by_hand(lms))
        link, work = (teacher := Visitor(lms, address)).add_activity("t1", "bio", RUBRIC, workspace)
        teacher.open("t1", "bio", link)
        assert len(wait_until(work.roster.all)) == 3
