import pytest

from rubricate.claims.assertions import asserts, hedges, is_about_opinion, is_hearsay, takes_a_side
from rubricate.claims.wording import TopicClaim
from rubricate.rubric import Topic


def claim(description, language="en"):
    return TopicClaim.of(Topic(id="a", description=description), language)


@pytest.mark.parametrize(
    "sentence",
    [
        "Do tariffs raise prices?",
        "Why did the harvest fail",
        "so do tariffs raise prices",
        "One might ask whether tariffs raise prices.",
        "We are going to test whether enzymes speed up reactions.",
        "My uncle says tariffs raise prices, but I doubt it.",
        "In the next paragraph I'm going to talk about how tariffs affect prices.",
        "This essay will explore the causes of the famine.",
        "The role of enzymes will be discussed later.",
        "Let me explain what enzymes do.",
        "I don’t really understand how enzymes speed up reactions.",
        "I can't remember whether acids turn litmus red.",
        "I missed the lesson on enzymes, so no idea.",
        "I was sick on the day we did photosynthesis.",
        "It is hard to say whether tariffs raise prices.",
        "Tariffs might or might not raise prices.",
        "Maybe enzymes speed up reactions and maybe they don't.",
        "Photosynthesis is a very important concept in biology.",
        "We learned a lot about supply and demand.",
        "My report is about enzymes and reactions.",
        "There is a lot to say about tariffs and prices.",
    ],
)
def test_it_asserts_nothing(sentence):
    assert not asserts(sentence, "", "en")


@pytest.mark.parametrize(
    "sentence",
    [
        "I think tariffs probably raise prices.",
        "I will show that tariffs raise prices.",
        "I do not know why, but enzymes speed up reactions.",
        "I did not know that enzymes speed up reactions.",
        "We learned that plants make sugar from light.",
        "Enzymes are important because they speed up reactions.",
        "Photosynthesis is an important idea which says plants make sugar.",
        "Tariffs raise prices, and I will explain why.",
        "Tariffs raise prices, right?",
        "What enzymes do is speed up reactions.",
        "Energy is conserved whether or not there is friction.",
        "We cannot create energy.",
        "Did you know that enzymes speed up reactions?",
        "As we discussed in class, tariffs raise prices.",
        "The voltage determines whether there is a gap.",
        "will make a gap in the circuit",
    ],
)
def test_it_is_an_assertion(sentence):
    assert asserts(sentence, "", "en")
    assert not hedges(sentence, "en")


def test_a_question_counts_once_it_is_answered():
    assert asserts("Do tariffs raise prices?", "Yes, they do.", "en")
    assert not asserts("Do tariffs raise prices?", "Nobody knows.", "en")
    assert asserts("Do tariffs raise prices?", "They certainly do.", "en")


def test_a_view_of_others_counts_once_it_is_shared():
    assert is_hearsay("Some people think tariffs raise prices.", "", "en")
    assert not is_hearsay("Some people think tariffs raise prices.", "I agree.", "en")
    assert not is_hearsay("Economists say tariffs raise prices.", "", "en")
    assert not asserts("Economists say tariffs raise prices.", "They are wrong.", "en")
    assert is_about_opinion("People believed that the plague was a punishment.", "en")


@pytest.mark.parametrize(
    ("sentence", "hedged"),
    [
        ("Tariffs make prices go up or down.", True),
        ("Water either expands or contracts as it freezes.", True),
        ("The reaction is endothermic or exothermic.", True),
        ("Salt is soluble or insoluble in water.", True),
        ("It floats, or perhaps it sinks.", True),
        ("The total is more or less the same.", False),
        ("The total never increases or decreases.", False),
        ("Prices rise or soar.", False),
    ],
)
def test_hedging_both_ways(sentence, hedged):
    assert hedges(sentence, "en") == hedged


def test_a_claim_of_mere_change_may_be_answered_either_way():
    assert takes_a_side("Tariffs raise prices.", "en")
    assert not takes_a_side("The temperature of the water changes.", "en")


def test_spanish():
    empty = ["¿Se conserva la energía?", "Voy a explicar la energía.", "No sé si se conserva.", "Explicaré la ley."]
    assert not any(asserts(own, "", "es") for own in empty)
    assert asserts("Creo que la energía se conserva.", "", "es")
    assert hedges("La energía aumenta o disminuye.", "es")
    assert claim("La energía se conserva.", "es")
    assert not claim("Opina sobre la limpieza del hotel.", "es")


@pytest.mark.parametrize(
    "description",
    [
        "Warm water stresses coral.",
        "the open switch creates a gap",
        "Plants need light",
        "Dark roofs and pavement absorb sunlight",
        "Sun and wind power the turbines and panels of a farm.",
        "The more mass, the more energy",
    ],
)
def test_a_statement_is_a_claim(description):
    assert claim(description).parts == (description,)


@pytest.mark.parametrize(
    "description",
    [
        "Gives an opinion on the rooms.",
        "Clearly explains how enzymes work.",
        "Is able to identify random errors.",
        "The student describes the method.",
        "Sources of error are discussed.",
        "Why did the harvest fail?",
        "We changed one variable and kept the rest the same.",
        "Our town should take a specific step.",
        "Sources of error",
        "Causes of the French Revolution",
        "Safety procedures and lab equipment",
        "Water temperature.",
        "Scientific concepts",
        "Use of evidence",
    ],
)
def test_a_task_or_a_heading_is_none(description):
    assert claim(description) is None


def test_a_claim_is_put_plainly():
    found = claim(
        "The student explains that PE (potential energy) falls (on a slope). It becomes heat. Gives an example."
    )
    assert found.parts == ("potential energy falls.", "It becomes heat.")
