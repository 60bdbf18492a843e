import pytest

from rubricate.rubric import Rubric
from rubricate.workspace import File, Marks

DRAFT = "Tall buildings block the wind. </textarea></main><script>alert(1)</script>"


@pytest.fixture
def link(classwork):
    essay = classwork.queue.entries()[0]
    classwork.reviews.save(essay.id, essay.version, Marks({"plants": 2}, comment="Well argued."))
    return "/s/" + classwork.releases.issue_links([essay.id])[0].token


def test_a_link_shows_only_what_was_released(stranger, classwork, link):
    assert "not ready yet" in stranger.get(link).text
    assert "Well argued." not in stranger.get(f"{link}/drafts").text
    classwork.releases.publish()
    page = stranger.get(link).text
    assert "Well argued." in page
    assert "has not checked" not in page
    assert "/drafts" not in page
    assert [entry.checked for entry in classwork.reviews.entries() if entry.name in page] == [True]
    classwork.releases.revoke_links()
    revoked, wrong = stranger.get(link), stranger.get("/s/wrong")
    assert (revoked.status_code, revoked.text) == (404, wrong.text)
    assert "Ask your teacher" in revoked.text


def test_a_draft_is_compared_and_a_refused_one_is_kept(stranger, classwork, link):
    def send(text):
        return stranger.post(f"{link}/drafts", data={"text": text})

    classwork.releases.publish()
    assert send(DRAFT).status_code == 409
    classwork.update(draft_limit=1)
    assert send(" ").status_code == 422
    page = send(DRAFT).text
    assert "Your two drafts" in page
    assert "not your teacher&#39;s grade" in page
    assert "<script>alert" not in page
    refused = send("One draft too many.")
    assert refused.status_code == 429
    assert "One draft too many." in refused.text
    classwork.releases.revoke_links()
    assert "Sent too late." in send("Sent too late.").text


def test_the_pages_speak_the_rubrics_language(workspace, teacher, stranger):
    assignments = workspace.assignments(teacher)
    rubric = Rubric.from_dict({"language": "es", "topics": [{"id": "sol", "description": "Sol.", "manual": True}]})
    work = assignments.open(assignments.create("Calor", rubric).id)
    work.intake.upload([File("uno.txt", b"El asfalto absorbe el sol.")])
    (essay,) = work.reviews.entries()
    work.reviews.save(essay.id, essay.version, Marks({"sol": 2}))
    link = "/s/" + work.releases.issue_links()[0].token
    assert "aún no están listos" in stranger.get(link, headers={"Accept-Language": "es-MX,es"}).text
    work.releases.publish()
    work.update(draft_limit=1)
    page = stranger.get(link).text
    assert all(words in page for words in ('<html lang="es">', "Comentarios sobre tu texto", "otro borrador"))
    assert "Tu borrador está vacío" in stranger.post(f"{link}/drafts", data={"text": " "}).text


def test_the_teachers_comment_has_its_own_place(stranger, classwork, link):
    classwork.releases.publish()
    before, steps = stranger.get(link).text.split("Start with these")
    assert "From your teacher" in before
    assert "Well argued." not in steps


def test_the_teacher_reads_each_draft(client, workspace, classwork, link):
    classwork.releases.publish()
    classwork.update(draft_limit=2)
    for text in ("Roofs soak up heat.", "Parks are cool."):
        workspace.student(link.removeprefix("/s/")).submit(text)
    (essay,) = (entry for entry in classwork.reviews.entries() if entry.drafts)
    path = f"/assignments/{classwork.id}/students/{essay.id}/drafts"
    assert path in client.get(f"/assignments/{classwork.id}/students").text
    assert all(words in client.get(path).text for words in ("Parks are cool.", "<h3>Draft 3"))
    assert "Parks are cool." not in client.get(f"{path}?number=2").text
