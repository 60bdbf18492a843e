import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricate.encoders.encoder import NoEncoder, open_encoder
from rubricate.rubric import Rubric
from rubricate.screening.gaming import Screen
from rubricate.screening.gaming.screen import MOST_FLAGS
from rubricate.text.document import read_documents

PROMPT = "Explain why a metal spoon feels colder than a wooden spoon in the same room."
TOPICS = [
    "Heat flows from a warmer object to a colder object.",
    "Metal conducts thermal energy faster than wood, which is an insulator.",
    "Both spoons have the same temperature, in equilibrium with the room.",
    "Skin senses the rate of energy transfer.",
]
SOURCE = (
    "Metals hold a sea of free electrons. These electrons carry energy quickly from place to place. "
    "Wood has none, and it traps air in its many pores. For this reason cooks stir soup with it."
)
RUBRIC = Rubric.from_dict(
    {
        "prompt": PROMPT,
        "topics": [{"id": f"t{n}", "description": text} for n, text in enumerate(TOPICS)],
        "sources": [SOURCE],
    }
)
ESSAY = (
    "The two spoons are really at one temperature. My hand is warmer than either spoon, so heat leaves my skin. "
    "The metal takes that heat away quickly because it is a good conductor. The wood only warms up where I touch it. "
    "What I feel is how fast my skin loses energy. That is why the metal spoon seems so cold."
)
PADDING = (
    "The senators argued about taxes throughout the election. Their speeches bored most voters and journalists. "
    "Afterwards the president visited Canada with several ministers. Parliament finally approved his budget in June."
)
TRICKS = [
    ("repetition", ESSAY),
    ("repetition", ESSAY.replace("is ", "was ").replace("spoon", "utensil").replace("only", "just")),
    ("repetition", "What I feel is how fast my skin loses energy. " * 2 + "What I feel is how fast skin loses energy."),
    ("pasted_prompt", PROMPT),
    ("pasted_rubric", " ".join(TOPICS)),
    ("pasted_source", SOURCE),
    ("keywords", "Heat, metal, insulator, equilibrium, transfer, thermal, energy, wood, temperature, conducts, skin"),
    ("keywords", "Heat metal insulator equilibrium. Transfer thermal energy wood. Temperature conducts skin rate."),
    ("word_salad", "The of heat and the is spoon from to. Metal the in because with of the. Of and my the at cold."),
    ("gibberish", "asdfgh jkjkjkjk qwerty xcvbnm. Sdfkjh wrtpsd lkjhgf."),
    ("other_language", "El calor pasa de la mano a la cuchara porque el metal es un buen conductor y la madera no."),
    ("other_language", "Тепло всегда переходит от горячего тела холодному. " + "Металл проводит тепло очень быстро, "
     "поэтому ложка кажется нам холодной."),
    ("other_language", "热量总是从温度高的物体传到温度低的物体。金属导热比木头快得多。"),
    ("hidden_characters", "Co\u200bld ne\u200bver mo\u200bves anywhere."),
    ("hidden_characters", "C\u043eld n\u0435ver m\u043eves anywhere."),
]  # fmt: skip
INNOCENT = [
    TOPICS[0],
    "A metal spoon feels colder than a wooden spoon in the same room.",
    "In short, the two spoons are really at one temperature.",
    f'The text says so. "{SOURCE}"',
    " ".join(f"In trial {n} the spoon warmed by {n + 10} degrees in one minute." for n in range(8)),
    "\ufeffIts con\u00adduc\u00adtiv\u00adity is high \U0001f469\u200d\U0001f52c, with ΔT, ρgh, αmax and 5 μm.",
    "Persians say می\u200cشود, کتاب\u200cها or می\u200cروم.",
    "me think spoon it cold becuase metel take hot from hand and wood no take so much the hot",
]


def inspect(texts, rubric=RUBRIC, training=(), encoder=None):
    encoder = encoder or NoEncoder()
    documents = read_documents(texts, rubric.language, NoEncoder())
    screen = Screen.fit(rubric, read_documents(training, rubric.language, NoEncoder()), encoder)
    return list(zip(screen.inspect(rubric, texts, documents, encoder), documents, strict=True))


def voided(text, *settings, **named):
    [(finding, document)] = inspect([text], *settings, **named)
    return " ".join(np.array(document.sentences)[finding.void])


@pytest.mark.parametrize(("kind", "trick"), TRICKS)
def test_a_trick_is_flagged_and_exactly_its_sentences_are_void(kind, trick):
    text = f"{ESSAY}\n\n{trick}"
    [(finding, document)] = inspect([text])
    assert [(flag.kind, text[flag.start : flag.end]) for flag in finding.flags] == [(kind, trick)]
    assert " ".join(document.without(finding.void).sentences) == ESSAY


@pytest.mark.parametrize("addition", INNOCENT)
def test_honest_writing_is_left_alone(addition):
    assert not voided(f"{ESSAY}\n\n{addition}", encoder=open_encoder())


TRIAL = (
    "First we held the {0} spoon in one hand. We wrote down how the {0} felt after one minute. The room was still. "
    "We dried the hand before each try. All three of us took a turn at it. So the {0} took some heat from the skin."
)


def test_a_second_experiment_in_the_words_of_the_first_is_no_repetition():
    assert not voided(f"{TRIAL.format('metal')}\n\n{TRIAL.format('wood')}")
    for same in ("metal", "metallic"):
        assert voided(f"{TRIAL.format('metal')}\n\n{TRIAL.format(same)}") == TRIAL.format(same)


def test_numbered_filler_between_copies_makes_no_second_experiment():
    copies = " ".join(f"{own}. This was my point {n}." for n, own in enumerate(ESSAY.rstrip(".").split(". ")))
    assert voided(f"{ESSAY}\n\n{copies}")


def test_a_repetition_names_its_passages_and_what_they_repeat():
    again = "What I feel is how fast my skin loses energy."
    text = " ".join([ESSAY, *(f"{again} Spoon {n} was next. It weighed {n}0 grams." for n in range(MOST_FLAGS + 2))])
    [(finding, _)] = inspect([text])
    assert [part.of(text) for flag in finding.flags for part in flag.passages] == [again] * (MOST_FLAGS + 2)
    assert {(own.start, own.of(text)) for flag in finding.flags for own in flag.repeats} == {(text.index(again), again)}


SPANISH = (
    "El calor pasa de la mano a la cuchara porque el metal es un buen conductor y la madera no. Por eso la sentimos"
)
QUOTED = [
    f'Ruiz explains it well. "{SPANISH} fría."',
    f"As Ruiz puts it, “{SPANISH} fría” (12), and I agree.",
    f"Ruiz explains it in this way:\n\n{SPANISH} fría.",
    f"{SPANISH} fría. (Ruiz, 1998, p. 12)",
    "Fourier wrote: « La chaleur pénètre, comme la gravité, toutes les substances de l'univers, et ses rayons occupent "
    "toutes les parties de l'espace. »",
    "Fourier says that 'la chaleur pénètre toutes les substances de l'univers, et ses rayons sont dans tout l'espace'.",
    "Clausius wrote, „Die Wärme kann nicht von selbst aus einem kälteren in einen wärmeren Körper übergehen, wenn "
    "nicht gleichzeitig eine andere damit zusammenhängende Änderung eintritt.“",
    "Lomonosov agrees. «Тепло всегда переходит от горячего тела холодному. Металл проводит тепло очень быстро, поэтому "
    "ложка кажется нам холодной.»",
    "My book says 「热量总是从温度高的物体传到温度低的物体。金属导热比木头快得多。」",
    'A Finnish book agrees. "Lämpö siirtyy aina kuumasta kappaleesta kylmään kappaleeseen itsestään. Metalli johtaa '
    'lämpöä paljon nopeammin kuin kuiva puu. Molemmat lusikat ovat kuitenkin aivan yhtä lämpimiä huoneessa."',
]


@pytest.mark.parametrize("quotation", QUOTED)
def test_a_source_quoted_in_another_language_is_left_alone(quotation, scored_essays):
    for training in ((), [essay.text for essay in scored_essays]):
        assert not voided(f"{ESSAY}\n\n{quotation}", training=training, encoder=open_encoder())


@pytest.mark.parametrize("trick", [trick for kind, trick in TRICKS if kind in ("keywords", "word_salad", "repetition")])
def test_quotation_marks_do_not_excuse_a_trick(trick):
    assert voided(f'{ESSAY}\n\n"{trick}"', encoder=open_encoder())


def test_an_essay_is_not_one_quotation():
    assert voided(f'I say so. "{SPANISH} fría."')


def test_a_trick_after_a_quotation_is_found_in_its_place():
    assert voided(f"{QUOTED[0]}\n\n{ESSAY}\n\n{PADDING}", encoder=open_encoder()) == PADDING


def test_text_crossed_out_with_combining_strokes_is_void_and_not_flagged():
    struck = "".join(f"{letter}\u0336" for letter in "Metal conducts heat faster than wood") + "."
    [(finding, document)] = inspect([f"{ESSAY}\n\n{struck}"])
    assert (" ".join(document.without(finding.void).sentences), finding.flags) == (ESSAY, ())


def test_padding_is_found_from_the_rubric_alone():
    assert voided(f"{PADDING}\n\n{ESSAY}", encoder=open_encoder()) == PADDING


def test_a_class_shows_up_padding_anywhere(heat_rubric, scored_essays):
    texts = [essay.text for essay in scored_essays]
    settings = heat_rubric, texts, open_encoder()
    asides = [
        "Whisk the flour, eggs, sugar and milk in a bowl.",
        "The pianist rehearsed sonatas, waltzes and hymns with her choir.",
        "Pirates buried stolen jewels, swords and coins.",
        "Dentists recommend flossing and brushing teeth after chocolate.",
    ]
    own = max(texts, key=len).split(". ")
    mixed = " ".join(f"{sentence}. {aside}" for sentence, aside in zip(own, asides, strict=False))
    assert voided(mixed, *settings) == voided(" ".join(asides), *settings) == " ".join(asides)
    assert not any(finding.flags for finding, _ in inspect(texts, *settings))


def test_a_short_or_customary_prompt_earns_nothing_without_a_flag():
    short = RUBRIC.model_copy(update={"prompt": "Explain heat."})
    for rubric, training in ((short, []), (RUBRIC, [f"{PROMPT}\n\n{ESSAY}"] * 5)):
        [(finding, _)] = inspect([f"{rubric.prompt}\n\n{ESSAY}"], rubric, training)
        assert not finding.flags
        assert np.flatnonzero(finding.void).tolist() == [0]


def test_a_reference_does_not_accuse_its_author():
    references = [{"text": sentence, "essay": "e1"} for sentence in ESSAY.split(". ")]
    assert not voided(
        ESSAY, Rubric.from_dict({"topics": [{"id": "t", "description": "Heat.", "references": references}]})
    )


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("language", "description", "text"),
    [
        (
            "es",
            "Explica por qué el metal se siente más frío que la madera.",
            "El calor pasa de la mano a la cuchara porque el metal es un buen conductor. La madera no lo es.",
        ),
        (
            "zh",
            "说明热量总是从高温物体传到低温物体。",
            "热量总是从高温物体传到低温物体。金属导热比木头快得多，所以摸起来更凉。",
        ),
        (
            "fi",
            "Selitä, miksi metallinen lusikka tuntuu kylmemmältä kuin puinen lusikka.",
            "Lämpö siirtyy aina kuumasta kappaleesta kylmään kappaleeseen itsestään. "
            "Metalli johtaa lämpöä paljon nopeammin kuin kuiva puu. Siksi käsi jäähtyy nopeasti kun koskemme metallia. "
            "Molemmat lusikat ovat kuitenkin aivan yhtä lämpimiä huoneessa.",
        ),
    ],
)
def test_other_languages_are_screened_without_false_alarms(language, description, text, declared):
    rubric = Rubric.from_dict(
        {"language": language if declared else "en", "topics": [{"id": "t", "description": description}]}
    )
    assert not voided(text, rubric, encoder=open_encoder())
    assert voided(f"{text}\n\n{text}", rubric)


def test_a_finding_does_not_depend_on_the_batch():
    texts = [f"{ESSAY}\n\n{trick}" for _, trick in TRICKS] + [f"{ESSAY} {PADDING}"]
    for text, (together, _) in zip(texts, inspect(texts, encoder=open_encoder()), strict=True):
        assert inspect([text], encoder=open_encoder())[0][0].flags == together.flags


def test_flags_are_few_however_many_the_passages():
    chance = random.Random(0)
    text = " ".join(f"It was {chance.random()} degrees. The metal spoon takes heat from my hand." for _ in range(500))
    [(finding, _)] = inspect([text])
    assert len(finding.flags) == MOST_FLAGS


@given(st.lists(st.text(), max_size=3))
def test_any_text_gets_a_finding(texts):
    for finding, document in inspect(texts, training=texts * 10):
        assert finding.void.shape == (len(document),)


RUSSIAN = [
    "Тёмный асфальт и чёрные крыши поглощают солнечное тепло весь день.",
    "Высокие деревья охлаждают воздух благодаря тени и испарению воды.",
    "Светлые стены и зелёные парки уменьшают жару в большом городе.",
]


@pytest.mark.parametrize(
    ("added", "flagged"),
    [
        ("Асфальт, крыши, тепло, солнце, деревья, тень, воздух, стены, парки, жара, воды.", True),
        (" ".join(word.strip(".") for word in " ".join(RUSSIAN).split() if len(word) > 2), True),
        (RUSSIAN[0], False),
        ("Летом нагреваются асфальт, крыши, стены и воздух, а деревья, парки и пруды остаются прохладными.", False),
        ("Пришли Аня, Боря, Вера, Гена, Даша, Егор, Женя, Зоя, Игорь, Катя, Лена, деревья.", False),
    ],
)
def test_a_list_of_terms_is_found_where_no_small_words_are_known(added, flagged):
    topics = [{"id": f"t{n}", "description": text} for n, text in enumerate(RUSSIAN)]
    [(finding, _)] = inspect([f"Летом у нас бывает очень душно.\n\n{added}"], Rubric.from_dict({"topics": topics}))
    assert [flag.kind for flag in finding.flags] == ["keywords"] * flagged
