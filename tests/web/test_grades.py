"""What reaches a student or a gradebook from the web app."""

import io
from zipfile import ZipFile

import pytest

from rubricate.workspace import File, Marks, example_essays


@pytest.fixture
def here(classwork):
    return f"/assignments/{classwork.id}"


@pytest.fixture
def pages(classwork, workspace):
    """What each student sees, by the essay's id."""
    links = classwork.releases.issue_links()
    return lambda: {link.essay_id: workspace.student(link.token).page().result for link in links}


@pytest.fixture
def release(client, here):
    return lambda **data: client.post(f"{here}/students/release", data=data).text


def check(classwork, entry, score=1, **options):
    marks = Marks(dict.fromkeys(classwork.get().rubric.scales, score))
    return classwork.reviews.save(entry.id, classwork.reviews.get(entry.id).version, marks, **options)


def by_sheet(classwork, workspace):
    entry, columns = classwork.reviews.entries()[0], classwork.get().rubric.scales
    classwork.intake.upload([File("a.csv", f"id,{','.join(columns)}\n{entry.key}{',1' * len(columns)}".encode())])
    return entry


def blind(classwork, workspace):
    return check(classwork, classwork.queue.draw_blind(1)[0])


def by_api(classwork, workspace):
    return check(classwork, classwork.reviews.entries()[0], scores_alone=True)


@pytest.mark.parametrize("score", [by_sheet, blind, by_api])
def test_one_scored_out_of_sight_gets_the_scores_alone(score, classwork, workspace, pages, release, client, here):
    entry = score(classwork, workspace)
    workspace.work()
    release()
    shown = pages()[entry.id]
    assert [(topic.score, topic.source, topic.evidence) for topic in shown.topics.values()] == [(1, "teacher", ())] * 5
    assert shown.feedback == ()
    with ZipFile(io.BytesIO(client.get(f"{here}/export/feedback.zip").content)) as files:
        (page,) = (files.read(name).decode() for name in files.namelist() if name.endswith(".html"))
    assert "<mark" not in page

    release(unseen="on")
    release()  # a second click takes nothing back
    assert {item.source for item in pages()[entry.id].feedback} == {"unchecked"}
    assert check(classwork, entry).outdated  # now it has been read
    release()
    assert {item.source for item in pages()[entry.id].feedback} == {"checked"}


def test_unchecked_essays_need_a_fair_model_or_the_teachers_word(classwork, workspace, pages, release):
    assert "not yet Fair" in release(unchecked="on")
    assert not any(pages().values())
    classwork.intake.upload([example_essays(scored=True)])
    workspace.work()
    release(unchecked="on")
    assert sum(map(bool, pages().values())) >= 10


def test_what_is_exported_is_what_the_student_saw_or_else_it_says_so(
    classwork, workspace, pages, release, client, here
):
    release(unchecked="on", unproven="on")
    released = [entry for entry in classwork.reviews.entries() if entry.released]
    for n, entry in enumerate(released[:5]):
        check(classwork, entry, 1 + n % 2)
    workspace.work()
    seen, now = pages(), {entry.id: entry for entry in classwork.reviews.entries()}
    assert [now[entry.id].outdated for entry in released] == [True] * 5 + [False] * len(released[5:])
    assert [now[entry.id].total for entry in released[5:]] == [seen[entry.id].total for entry in released[5:]] != []
    assert "5 students see something else" in client.get(f"{here}/export").text
    release()
    assert "something else" not in client.get(f"{here}/export").text


def test_a_withdrawn_student_stays_so_until_released_by_name(classwork, pages, release, client, here):
    first, second = (check(classwork, entry) for entry in classwork.reviews.entries()[:2])
    release()
    client.post(f"{here}/students/withdraw", data={"essay": first.id})
    assert "Withdrawn" in release(unchecked="on", unproven="on", unseen="on")
    assert (pages()[first.id], bool(pages()[second.id])) == (None, True)
    assert "You withdrew" in client.post(f"{here}/export", data={"kind": "files"}).text
    release(essay=first.id)
    client.post(f"{here}/students/withdraw")
    release()
    assert pages()[first.id]
