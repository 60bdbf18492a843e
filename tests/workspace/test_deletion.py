import pytest

from rubricate import Rubric
from rubricate.claims import entailment
from rubricate.encoders import multilingual
from rubricate.encoders.cache import VectorCache
from rubricate.encoders.encoder import open_encoder
from rubricate.workspace import ConflictError, File, Marks, NotFoundError
from rubricate.workspace.training import rounds as learning

SENTENCE, DRAFT = "We ate noodles beside the quayside.", "The quayside has no trees."


def cached(*sentences):
    return set(VectorCache(open_encoder().id.digest).get(sentences))


def test_nothing_of_a_student_is_left(workspace, assignments, work, ids, mark, rubric, stored):
    quoting = rubric.model_dump()
    quoting["topics"][0]["references"] = ["Tar is hot.", {"text": SENTENCE, "essay": "e3"}]
    work.change_rubric(Rubric.from_dict(quoting), 0)
    for id in ids:
        mark(id, Marks({"plants": 1, "surfaces": 1}))
    later = assignments.open(assignments.reuse("Next year", work.id).id)
    workspace.work()
    work.releases.publish()
    work.update(draft_limit=1)
    student = workspace.student(work.releases.issue_links([ids[3]])[0].token)
    student.submit(DRAFT)
    assert cached(SENTENCE, DRAFT) == {SENTENCE, DRAFT}
    assert "quayside" in stored()
    entailment.open_entailment().judge([(SENTENCE, "Tar is hot."), (DRAFT, "Tar is hot."), (DRAFT, "Trees cool.")])
    assert len(VectorCache(entailment.CACHE_KEY).get([SENTENCE, DRAFT])) == 2

    work.delete_essay(ids[3])
    assert "quayside" not in stored()
    with pytest.raises(NotFoundError):
        student.page()
    for own in (work, later):
        assert [reference.text for reference in own.get().rubric.topics[0].references] == ["Tar is hot."]
        with pytest.raises(ConflictError):
            own.model()
    workspace.work()
    assert not cached(SENTENCE, DRAFT)
    assert not VectorCache(entailment.CACHE_KEY).get([SENTENCE, DRAFT])
    assert work.learning().taught == later.learning().taught == 3


def test_a_round_under_way_cannot_bring_a_student_back(workspace, work, ids, mark, monkeypatch):
    mark(ids[3], Marks({"plants": 1}))
    train = learning.train

    def delete_then_train(essays, *others, **named):
        if ids[3] in [essay.id for essay in essays]:
            work.delete_essay(ids[3])
        return train(essays, *others, **named)

    monkeypatch.setattr(learning, "train", delete_then_train)
    workspace.work()
    assert (work.learning().taught, work.status().error, cached(SENTENCE)) == (0, None, set())


def test_removing_a_teacher(workspace, assignments, work, stored):
    workspace.remove(assignments.teacher)
    assert (workspace.accounts.teachers(), "quayside" in stored()) == ([], False)


def test_the_vectors_of_a_class_in_another_language_go_too(workspace, assignments, rubric):
    first = "Учёный А. С. Петров сказал, что в городе очень жарко."
    rows = f'id,text\na,"{first}"\nb,Деревья дают тень и прохладу.\nc,Асфальт сильно нагревается на солнце.\n'
    work = assignments.open(assignments.create("Heat", rubric).id)
    work.intake.upload([File("class.csv", rows.encode())])
    workspace.work()
    assert VectorCache(multilingual.DIGEST).get([first])
    work.delete_essay(next(own.id for own in work.reviews.entries() if own.key == "a"))
    assert not VectorCache(multilingual.DIGEST).get([first])
