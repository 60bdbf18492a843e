import pytest

from rubricate import Rubric
from rubricate.encoders.encoder import NoEncoder, open_encoder
from rubricate.screening.misconceptions import WrongClaim, find_misconceptions
from rubricate.text.document import read_documents

MYTH = "Whales are fish of the sea."
TOPICS = [
    {"id": "style", "description": "Writes neatly.", "manual": True},
    {"id": "heat", "description": "Warm water causes bleaching.", "misconceptions": [MYTH]},
    {"id": "height", "description": "The greater the height, the greater the energy."},
    {"id": "law", "description": "Explains that energy is conserved."},
    {"id": "food", "description": "Owls hunt mice.", "references": ["Dark roofs and pavement absorb sunlight."]},
    {"id": "rooms", "description": "Gives an opinion on the rooms.", "references": ["The room was clean."]},
]


def find(*texts, topics=TOPICS, language="en", encoder=None):
    rubric = Rubric.from_dict({"language": language, "topics": topics})
    return find_misconceptions(rubric, read_documents(texts, language, NoEncoder()), encoder or NoEncoder())


@pytest.mark.parametrize(
    ("text", "topic", "misconception"),
    [
        ("I think a whale is a sea fish.", 0, MYTH),
        ("Cold water causes bleaching.", 0, ""),
        ("Bleaching is caused by cold water.", 0, ""),
        ("The greater the height, the less the energy.", 1, ""),
        ("Energy isn't conserved because the car stops.", 2, ""),
        ("Mice hunt owls.", 3, ""),
        ("Dark roofs do not absorb sunlight.", 3, ""),
    ],
)
def test_a_wrong_sentence_is_found(text, topic, misconception):
    assert find(f"Here is my essay. {text}") == [(WrongClaim(1, topic, misconception),)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Warm water causes bleaching.",
        "Cold water does not cause bleaching.",
        "Does cold water cause bleaching?",
        "Some people say whales are fish of the sea.",
        "Whales are fish of the sea. That is a myth.",
        "Whales are fish of the sea. Actually, they are mammals.",
        '"Whales are fish of the sea."',
        "Whales are not fish of the sea.",
        "The lower the height, the less the energy.",
        "If energy were not conserved, the car would fly.",
        "It is not that energy is not conserved.",
        "Mechanical energy is not conserved.",
        "Mice are hunted by owls.",
        "White roofs and pavement reflect sunlight.",
        "The room was not clean.",
    ],
)
def test_an_innocent_sentence_is_left_alone(text):
    assert find(text) == [()]


def test_a_reference_outweighs_the_description():
    topic = {"id": "a", "description": "Warm water causes bleaching.", "references": ["Cold water causes bleaching."]}
    assert find("Cold water causes bleaching.", topics=[topic]) == [()]


def test_word_vectors_find_a_synonym():
    assert find("Whales are ocean fish.", encoder=open_encoder()) == [(WrongClaim(0, 0, MYTH),)]
    assert find("Whales are ocean fish.") == [()]


def test_spanish_has_word_lists_and_other_languages_are_left_alone():
    topics = [{"id": "a", "description": "La energía se conserva."}]
    assert find("La energia no se conserva.", topics=topics, language="es-MX") == [(WrongClaim(0, 0, ""),)]
    assert find(MYTH, language="de") == [()]


def test_the_batch_changes_nothing():
    texts = [MYTH, "That is a myth.", "Mice hunt owls."]
    assert find(*texts) == [find(text)[0] for text in texts]
