import rubricate
from rubricate.errors import ignore

ESSAY = """Have you ever been locked out of a building? I believe our library should stay open late.

First, students need a quiet library after practice. For example, my brother studies in a laundromat.

Some people say that late hours cost too much. However, volunteers could run the front desk.

In conclusion, the library should stay open late."""


def test_each_move_is_found_in_its_sentence():
    found = {"hook": "Have", "thesis": "I be", "counterclaim": "Some", "rebuttal": "Howe", "conclusion": "In c"}
    topics = [{"id": move, "description": move, "kind": "move", "aspects": [move]} for move in found]
    [result] = rubricate.train([], rubricate.Rubric(topics=topics), encoder="none", notify=ignore).assess([ESSAY])
    assert {id: own.evidence[0].of(ESSAY)[:4] for id, own in result.topics.items()} == found
