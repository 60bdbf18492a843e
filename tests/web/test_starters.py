import pytest

from rubricate.bundles import EXAMPLES, STARTERS
from rubricate.workspace import example_rubric, starter_rubric


@pytest.mark.parametrize(
    ("sent", "name", "essays"), [({}, "science", 72), ({"name": "argument"}, "argument", 38)], ids=list(EXAMPLES)
)
def test_an_example_becomes_an_assignment(client, workspace, teacher, sent, name, essays):
    assert "model-written" in client.post("/new/example", data=sent).text
    [assignment] = workspace.assignments(teacher).all()
    assert (assignment.rubric, assignment.essays) == (example_rubric(name), essays)


def test_unknown_names_and_strangers_start_nothing(client, stranger, workspace, teacher):
    assert client.post("/new/example", data={"name": "sonnet"}).status_code == 404
    assert client.get("/new?starter=sonnet").status_code == 404
    assert {stranger.get(path).url.path for path in ("/new/starters", "/new?starter=argument")} == {"/sign-in"}
    assert not workspace.assignments(teacher).all()


def test_each_starter_opens_unsaved_and_is_kept_whole(page, workspace, teacher):
    assignments = workspace.assignments(teacher)
    for made, (name, starter) in enumerate(STARTERS.items()):
        page.goto("/")
        page.get_by_role("link", name="starter").first.click()
        page.get_by_role("link", name=starter.title).click()
        page.get_by_label("Title of the assignment").fill("Mine")
        assert len(assignments.all()) == made
        page.get_by_role("button", name="Create the assignment").click()
        page.wait_for_url("**/uploads")
        assert assignments.open(page.url.split("/")[-2]).get().rubric == starter_rubric(name)


def test_the_second_example_is_a_click_away(page):
    page.get_by_role("button", name="Try the argument example").click()
    page.wait_for_url("**/assignments/*")
    assert EXAMPLES["argument"].title in page.get_by_role("heading", level=1).inner_text()
