"""The editor's form, as a browser with no script would send it."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate import InputError, read_rubric
from rubricate.bundles import COMMENTED_RUBRIC, EXAMPLES, STARTERS
from rubricate.errors import ignore
from rubricate.rubric import Rubric
from rubricate.scale import Scale
from rubricate.web.rendering import templates
from rubricate.web.rubric_form import RubricFields
from rubricate.web.rubric_form.grids import edited
from rubricate.workspace import File, Marks, rubric_from_text

SAMPLES = Path(__file__).parents[1] / "samples" / "rubrics"
FILES = [
    COMMENTED_RUBRIC,
    *(starter.path for starter in STARTERS.values()),
    *(example.folder / "rubric.yaml" for example in EXAMPLES.values()),
    *sorted(SAMPLES.iterdir()),
]
RANGES = read_rubric(SAMPLES / "ranges.xlsx")


def shown(form):
    return templates.get_template("rubric_editor.html").render(form=form)


def fields(page, **typed):
    """What the page would send. A name in `typed` leads to the values of its first fields."""
    pairs, typed = [], {name: list(values) for name, values in typed.items()}
    for field in lxml.html.fromstring(page).xpath("//*[@name][self::input or self::textarea or self::select]"):
        if field.get("type") != "checkbox" or field.checked:
            pairs.append((field.name, typed[field.name].pop(0) if typed.get(field.name) else field.value or ""))
    return pairs


def saved(rubric, **typed):
    return RubricFields.sent(fields(shown(RubricFields.of(rubric)), **typed)).rubric(rubric)


def rubric_with(**keys):
    return Rubric.from_dict({"topics": [{"id": "a", "title": "Spelling", "description": "Heat rises.", **keys}]})


def assert_unchanged(rubric):
    assert saved(rubric) == rubric
    assert RubricFields.sent(fields(shown(RubricFields().opened(rubric)))).rubric() == rubric


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_file_that_is_opened_and_saved_is_unchanged(path):
    assert_unchanged(read_rubric(path, notify=ignore))


WORDS = st.text('aÉ <&"\n\r\t:🌋\xa0', max_size=8).map(lambda middle: f"x{middle}y")
SCALES = st.one_of(
    st.lists(st.integers(-9, 30).map(lambda n: n / 3), min_size=2, max_size=8, unique=True).map(Scale.through),
    st.builds(Scale, min=st.integers(-2, 1), max=st.integers(2, 20), step=st.sampled_from([None, 0.25, 0.5, 1])),
)


@st.composite
def topics(draw):
    scale = draw(SCALES)
    scores = st.sampled_from(scale.levels or (scale.min, scale.min + 0.1, 1.5, scale.max))
    optional = {
        "title": WORDS,
        "levels": st.dictionaries(st.sampled_from(["Good", "Not\nyet", "3", "A (1)"]), scores),
        "descriptors": st.dictionaries(scores, WORDS),
        "feedback": st.dictionaries(scores, WORDS),
        "ranges": st.just({scale.max: scale.min}),
        "weight": st.sampled_from([0, 1 / 3, 1e-5, 25]),
        "references": st.lists(st.fixed_dictionaries({"text": WORDS}, optional={"essay": WORDS}), max_size=2),
        "misconceptions": st.lists(WORDS, max_size=2),
        "aspects": st.sampled_from([["length", "tone"], ["thesis"]]),
        "example": st.just("https://essays.test"),
        "show_descriptors": st.booleans(),
    }
    return draw(st.fixed_dictionaries({"description": WORDS, "scale": st.just(scale)}, optional=optional))


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(
    st.lists(topics(), min_size=1, max_size=3),
    st.fixed_dictionaries(
        {},
        optional={
            "prompt": WORDS.map("{}\n".format),
            "sources": st.lists(WORDS, max_size=2),
            "organization": st.fixed_dictionaries({}, optional={"scale": SCALES, "weight": st.just(1 / 3)}),
        },
    ),
)
def test_any_rubric_that_is_opened_and_saved_is_unchanged(given_topics, rest):
    assert_unchanged(Rubric.from_dict(rest | {"topics": [own | {"id": f"t{n}"} for n, own in enumerate(given_topics)]}))


@pytest.mark.parametrize("keys", [{}, {"manual": True}, {"kind": "skill"}, {"aspects": ["length", "tone"]}])
def test_rewording_a_topic_keeps_what_was_set(keys):
    rubric = rubric_with(**keys)
    assert saved(rubric, topic_title=["Grammar"]) == rubric_with(**keys, title="Grammar")


@pytest.mark.parametrize("keys", [{"manual": True}, {"kind": "content"}, {"aspects": ["length", "tone"]}])
def test_a_choice_replaces_what_was_set(keys):
    assert saved(rubric_with(**keys), topic_kind=["move thesis"]).topics[0].nature == ("move", ("thesis",))
    assert saved(rubric_with(**keys), topic_kind=["manual"]).topics[0].manual
    assert saved(rubric_with(**keys), topic_kind=[""]).topics[0].given_kind is None


def test_ranges_survive_a_new_name_and_take_a_new_top():
    [renamed] = saved(RANGES, level_name=["Superb"]).topics
    assert (renamed.scale, renamed.levels["Superb"], renamed.ranges) == (Scale(max=10), 10, RANGES.topics[0].ranges)
    [raised] = saved(RANGES, level_points=["9-12"], step=["1"]).topics
    assert (raised.scale, raised.descriptors[12]) == (Scale(max=12, step=1), "Clear, arguable.")


def test_levels_of_one_score_keep_both_names_and_descriptors():
    [topic] = saved(RANGES, level_points=["2", "1", "0", "0"], step=[""]).topics
    assert (topic.levels["Fair"], topic.levels["Poor"], topic.descriptors[0]) == (0, 0, "Vague.\nNone.")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"level_name": ["good"]}, "In “Thesis”, two levels are named “good”"),
        ({"level_points": [""]}, "In “Thesis”, give the level “Excellent” its points"),
        ({"level_points": ["1"] * 4}, "“Thesis” needs at least two levels"),
        ({"level_points": ["99999999"]}, "In “Thesis”, keep the points below"),
        ({"step": ["3"]}, "In “Thesis”, steps of 3 do not lead from 0 to 10"),
        ({"step": ["1"], "level_points": ["10", "7.5"]}, "criterion 'Thesis': the level 'Good' has the score 7.5"),
        ({"topic_weight": ["-1"]}, "The weight of “Thesis” is “-1”"),
        ({"topic_title": [""], "topic_id": [""]}, "Name the one that says “Clear, arguable.”"),
    ],
)
def test_a_mistake_names_the_criterion(typed, message):
    with pytest.raises(InputError, match=message):
        saved(RANGES, **typed)


def test_a_criterion_gets_the_id_that_a_file_gives_it_or_that_it_had():
    typed = fields(shown(RubricFields()), topic_title=["Organization", "spelling (5 points)"])
    assert [topic.id for topic in RubricFields.sent(typed).rubric().topics] == ["organization_topic", "spelling"]
    pasted = RubricFields.of(rubric_with()).opened(rubric_from_text("Voice: Is lively.\nSpelling: Is right."))
    assert [topic.id for topic in pasted.rubric(rubric_with()).topics] == ["voice", "a"]


@pytest.mark.parametrize(
    "edits", [["add-level 0 0"], ["add-topic 0 0"], ["detach 0 2"], ["down 0 1", "up 0 2"], ["up 0 0"]]
)
def test_an_edit_that_says_nothing_new_changes_nothing(edits):
    form = RubricFields.of(rubric := read_rubric(SAMPLES / "english-grid.csv"))
    for edit in edits:
        form = replace(form, grids=edited(form.grids, edit)[0])
    assert RubricFields.sent(fields(shown(form))).rubric(rubric) == rubric


def post(client, path, page, fates=(), **typed):
    data = {"fates": list(fates), "editor": urlencode(pairs := fields(page.text, **typed))}
    return client.post(path, data=data | {name: value for name, value in pairs if name in ("title", "version")})


def test_imports_and_pastes_open_unsaved(client, workspace, teacher, example):
    table = b"Criterion,Description,Owner\nHeat,Warm water stresses coral.,me\n"
    pages = {
        "not read: &#39;Owner&#39;": client.post("/new/import", files={"file": ("mine.csv", table)}),
        "Covers all topics.": client.post("/new/paste", data={"text": "Criterion\tDescription\nA\tCovers all topics."}),
        "some lines have no name": client.post(
            "/new/paste", data={"text": "1. Heat: It warms.\n2. The ice then melts."}
        ),
        "Explain why": client.post("/new/paste", data={"text": (example / "rubric.yaml").read_text()}),
    }
    assert not workspace.assignments(teacher).all()
    for words, page in pages.items():
        assert all(own in page.text for own in (words, "not saved yet", "data-unsaved"))
        refused = post(client, "/new/write", page, title=["Kept title"], topic_weight=["x"])
        assert (refused.status_code, words in refused.text, "Kept title" in refused.text) == (422, True, True)
        assert "Now add the essays" in post(client, "/new/write", refused, topic_weight=["2"]).text


def test_a_new_scale_asks_what_becomes_of_the_scores_and_going_back_does_not(client, workspace, teacher):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Reef", rubric_with(levels={"Top": 5, "Near": 4, "None": 0})).id)
    work.intake.upload([File("essays.csv", b"id,text,a\nAda,Heat rises.,4\n")])
    here = f"/assignments/{work.id}/rubric"
    asked = post(client, here, client.get(here), level_points=["2", "1"])
    assert "Not saved yet" in asked.text
    assert "1 score of yours converted" in post(client, here, asked, ["stretch:a"]).text
    stale = post(client, here, asked, topic_title=["Other tab"])
    assert (stale.status_code, "Other tab" in stale.text) == (409, True)
    assert "1 score of yours restored" in post(client, here, client.get(here), level_points=["5", "4"]).text
    assert work.reviews.all()[0].marks == Marks({"a": 4})


def test_the_api_names_the_criterion_too(stranger, workspace, teacher):
    topic = {"id": "t", "title": "Thesis", "description": "Clear.", "scale": {"max": 2}, "levels": {"Good": 4}}
    bearer = {"Authorization": f"Bearer {workspace.accounts.issue_api_token(teacher, 'Mine')}"}
    answer = stranger.post("/api/v1/assignments", json={"title": "T", "rubric": {"topics": [topic]}}, headers=bearer)
    assert "criterion 'Thesis': the level 'Good' has the score 4" in answer.json()["detail"]


def test_a_new_grid_keeps_what_the_teacher_added_to_a_criterion():
    extras = {"references": [{"text": "Up.", "essay": "e1"}], "kind": "content", "feedback": {0: "More."}}
    before = rubric_with(**extras)
    form = RubricFields.of(before).opened(rubric_from_text("Spelling: Is right."))
    assert RubricFields.sent(fields(shown(form))).rubric(before) == rubric_with(**extras, description="Is right.")


def test_points_alone_show_alike_and_say_what_can_be_given():
    rubric = rubric_from_text("Requirement\tPossible\nHas a title\t5\nThesis is clear\t20")
    form = RubricFields.of(rubric)
    assert [[level.points for level in grid.scale.levels] for grid in form.grids] == [["5", "0"], ["20", "0"]]
    assert all(f"Any whole score from 0 to {top} can be given." in shown(form) for top in (5, 20))
    assert_unchanged(rubric)


def test_plain_text_stands_in_for_a_pasted_table_only_if_it_is_a_rubric_and_with_a_note():
    html, notes = b"<table><tr><td>Mon<td>Tue<tr><td>Art<td>Gym</table>", []
    with pytest.raises(InputError, match="no row that heads a rubric"):
        rubric_from_text("Mon Tue\nArt Gym", notes.append, html)
    rubric = rubric_from_text("Criterion\tDescription\nHeat\tIt rises.", notes.append, html)
    assert (rubric.topics[0].name, ["plain text" in str(note) for note in notes]) == ("Heat", [True])


def test_no_kind_is_promised_where_only_the_encoder_can_tell_it():
    def automatic(row):
        page = lxml.html.fromstring(shown(RubricFields.of(rubric_from_text(f"Criterion\tDescription\n{row}"))))
        return page.xpath("//select[@name='topic_kind']/option[1]/text()")

    assert automatic("Orthographe\tLes mots sont écrits sans fautes dans tout le texte.") == ["Automatic"]
    assert automatic("Spelling\tNo slips.") == ["Automatic (a skill: spelling)"]
