from dataclasses import replace

import pytest

from rubricate.rubric import Rubric
from rubricate.web.rubric_form import RubricFields


def rubric_with(**keys):
    return Rubric.from_dict({"topics": [{"id": "a", "title": "Spelling", "description": "Heat rises.", **keys}]})


def edited(rubric, **typed):
    form = RubricFields.of(rubric)
    return replace(form, topics=(replace(form.topics[0], **typed),)).rubric(rubric).topics[0]


@pytest.mark.parametrize("keys", [{}, {"manual": True}, {"kind": "skill"}, {"aspects": ["length", "tone"]}])
def test_rewording_a_topic_keeps_what_was_set(keys):
    rubric = rubric_with(**keys)
    assert edited(rubric, title="Grammar") == rubric.topics[0].model_copy(update={"title": "Grammar"})


@pytest.mark.parametrize("keys", [{"manual": True}, {"kind": "content"}, {"aspects": ["length", "tone"]}])
def test_a_choice_replaces_what_was_set(keys):
    assert edited(rubric_with(**keys), kind="move thesis").nature == ("move", ("thesis",))
    assert edited(rubric_with(**keys), kind="manual").manual
    assert edited(rubric_with(**keys), kind="").given_kind is None


def test_the_teacher_chooses_a_kind_in_the_browser(page, workspace, teacher):
    topics = [
        {"id": "heat", "description": "Heat rises."},
        {"id": "polish", "description": "Reads well.", "aspects": ["length", "tone"]},
    ]
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Heat", Rubric.from_dict({"topics": topics})).id)
    page.goto(f"/assignments/{work.id}/rubric")
    chosen = page.locator("[name=topic_kind] option:checked")
    assert chosen.all_text_contents() == ["Automatic (content)", "A skill: length, tone"]
    page.locator("[name=topic_description]").first.fill("Takes a side.")
    assert chosen.first.text_content() == "Automatic"
    page.get_by_label("Scored as").first.select_option(label="A move: counterclaim, rebuttal")
    page.get_by_role("button", name="Save the rubric").click()
    page.get_by_text("The rubric is saved.").wait_for()
    natures = [topic.nature for topic in work.get().rubric.topics]
    assert natures == [("move", ("counterclaim", "rebuttal")), ("skill", ("length", "tone"))]
