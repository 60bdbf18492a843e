"""What is front and back matter, and what only looks like it. All the texts are model-written."""

import textwrap
from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricate.text.document import segment
from rubricate.text.matter import find_apparatus
from rubricate.text.paragraphs import find_lines

ESSAY = (
    "Cities are hotter than the land around them. Dark roofs and roads take in sunlight all day, and they give it "
    "back as heat after the sun has set.\n\nThey also have few trees to give shade or to cool the air. So our town "
    "should plant more of them, and paint its roofs white."
)
ENTRIES = [
    "Lind, A., & Moor, B. (2019). How tall buildings trap heat in city streets. Town Weather, 12(3), 45-67.",
    "Moor, B. (2021). Waste heat from cars and air conditioners. Example Press.",
    "Town Office. (n.d.). Why dark roofs store heat. Retrieved May 4, 2020, from https://example.org/summer",
    "Town Office (2020, May 4). Dark roofs store heat. https://doi.org/10.1000/182",
    "Lind, A. and van Moor, B. (2019) 'How tall buildings trap heat', Town Weather, 12(3), pp. 45-67.",
    "Lind, A., 2019. Heat in the city. 2nd edn. London: Example Press.",
    "Town Office (2020) Summer heat in the streets. Available at: www.example.org/heat (Accessed: 4 May 2020).",
    'Lind, Ada. "How Tall Buildings Trap Heat." Town Weather, vol. 12, no. 3, 2019, pp. 45-67.',
    "Lind, Ada, and Bo Moor. Waste Heat from Cars and Air Conditioners. Example Press, 2021.",
    "Lind, Ada, et al. “Why Do Roofs Get Hot?” Town Weather, 4 May 2020. Web. 7 May 2020.",
    "“Dark Roofs Absorb Sunlight.” Example Encyclopedia, 2020, www.example.org/roofs. Accessed 2 Mar. 2026.",
    "Town Weather Office. Dark Roofs Absorb Sunlight. Example Press, 2020.",
    '[1] A. Lind and B. Moor, "How tall buildings trap heat," Town Weather, vol. 12, pp. 45-67, 2019.',
    "1. Lind A, Moor BC. How tall buildings trap heat. Town Weather. 2019;12(3):45-67.",
    "• https://example.org/dark-roofs-absorb-sunlight",
    "www.example.org",
    "https://example.org/a https://example.org/b",
    "Source: Town Weather - https://example.org/heat",
    "García López, A. y Ruiz, B. (2019). El calor en las ciudades. Revista del Clima, 12(3), 45-67.",
    "García, Ana. El calor en las ciudades. Editorial Ejemplo, 2019.",
]


def apparatus_of(text):
    return find_apparatus(text, find_lines(text))


def found(text):
    return [(part.kind, part.text) for part in apparatus_of(text)]


def rest(text):
    """The paragraphs that are left, as sentences."""
    apparatus = apparatus_of(text)
    left = [own for own in segment(text, "en") if not any(map(own[0].overlaps, apparatus))]
    return [[span.of(text) for span in own] for own in left]


def wrapped(text, width=70):
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))


@pytest.mark.parametrize("title", ["", "Urban Heat\n", "The Science of Heat\n", "Why are cities hot?\n"])
@pytest.mark.parametrize(
    "block",
    [
        ("Test Alpha", "Ms. Teacher", "Science 8", "2 March 2026"),
        ("Name: Test Alpha", "Teacher: Mr Beta", "Period: 3", "Date: 3/2/26"),
        ("Prueba de la Alfa", "Profesora Beta", "2º ESO B", "2 de marzo de 2026"),
        ("Nombre y apellidos: Prueba Alfa", "Asignatura: Biología", "Fecha: 02/03/2026"),
        ("Test Alpha", "Dr. B. Beta", "ENGL 101-02", "Monday, March 2nd, 2026"),
    ],
)
def test_a_name_block_in_any_order(block, title):
    for lines in permutations(block):
        assert found("\n".join(lines) + f"\n{title}{ESSAY}") == [("name_block", line) for line in lines]


@pytest.mark.parametrize(
    "block",
    [
        "Test Alpha, Period 3, March 2, 2026",
        "Name: Test Alpha     Date: ________     Class: 8B",
        "Test Alpha | AP World History | 2026-03-02",
        "test alpha\nperiod 3\n3/2/26",
        "test alpha\nmrs. beta\nenglish 9\nmarch 2",
        "By Test Alpha",
        "Test Alpha\n02/Mar/2026",
        "Test Alpha\n3rd hour",
        "Test Alpha\nMs. Teacher\nMakers and Minds\n2 March 2026",
        "Alpha 1\nTest Alpha\nMs. Teacher\nAP Language and Composition\n2 March 2026",
        "Running head: HOT CITIES 1\nWhy Dark Roofs Make Cities Hot\nTest Alpha\nExample State University",
        "Why Dark Roofs Make Cities Hot\nTest Alpha\nDepartment of Geography, Example University\n"
        "GEO 101: Weather and Climate\nDr. Bo Beta\nMarch 2, 2026",
    ],
)
def test_other_front_matter(block):
    for essay in (ESSAY, ESSAY.lower()):
        assert rest(f"{block}\n{essay}") == rest(essay)


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_reference_with_or_without_a_heading(entry):
    assert found(f"{ESSAY}\n{entry}") == [("references", entry)]
    for heading in ("", "Works Cited\n", "Sources:\n", "BIBLIOGRAFÍA\n"):
        for width in (50, 72, 90):
            assert rest(wrapped(f"{ESSAY}\n{heading}{entry}", width)) == rest(wrapped(ESSAY, width))


def test_a_wrapped_list_has_a_paragraph_for_each_entry():
    parts = apparatus_of(wrapped("\n".join([ESSAY, *ENTRIES[:4]])))
    assert [" ".join(part.text.split()) for part in parts] == ENTRIES[:4]
    assert rest(wrapped("\n".join([ESSAY, *ENTRIES]))) == rest(wrapped(ESSAY))


@pytest.mark.parametrize(
    "tail",
    [
        f"Works Cited {ENTRIES[7]} {ENTRIES[8]}",
        f"References: {ENTRIES[0]} {ENTRIES[1]}",
        f"{ENTRIES[0]} {ENTRIES[1]}",
        "https://example.org/heat",
        "(312 words)",
    ],
)
def test_matter_on_the_last_line_of_the_essay(tail):
    assert rest(f"{ESSAY} {tail}") == rest(ESSAY)


@pytest.mark.parametrize("answer", ["Physics.", "Mr. Beta:\nIt melts.", "It has to be hot to give a\nreading."])
def test_a_name_block_does_not_take_the_answer_with_it(answer):
    assert rest(f"Test Alpha\nMs. Teacher\n2 March 2026\n{answer}") == rest(answer)


def test_a_list_ends_at_the_next_section_or_the_essay():
    appendix = "Appendix A\nThe roof was at 61 degrees."
    assert rest(f"{ESSAY}\nReferences\nMy textbook\n{appendix}") == rest(f"{ESSAY}\n{appendix}")
    assert rest(f"References\n{ENTRIES[0]}\n{ESSAY}") == rest(ESSAY)


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ("1", "1 Most of them are of tar."),
        ("1", "1Most of them are of tar."),
        ("¹", "¹Most of them are of tar."),
        ("[1]", "[1] Most of them are of tar."),
        ("1", "1. Most of them are of tar."),
        ("[1]", "Notes\n1. Most of them are of tar."),
        ("", "¹ Most of them are of tar."),
        ("", "2 Ibid., 14."),
        ("", "1. Ada Lind, Heat in the City (Example Press, 2020), 14."),
    ],
)
def test_a_note(mark, note):
    text = ESSAY.replace("them.", f"them.{mark}")
    assert found(f"{text}\n{note}") == [("footnote", line) for line in note.split("\n")]


def test_matter_between_pages():
    first, second = ESSAY.replace("them.", "them.1").split("\n\n")
    text = f"Test Alpha\nMs. Teacher\n{first}\n1 Most are of tar.\nPage 1 of 2\nAlpha 2\n{second}\nWord count: 54"
    kinds = ["name_block", "name_block", "footnote", "running_head", "running_head", "word_count"]
    assert [kind for kind, _ in found(text)] == kinds
    assert rest(text) == rest(f"{first}\n{second}")


@pytest.mark.parametrize(
    "text",
    [
        "Mr. Darcy",
        "March 2, 2020",
        "500 words",
        "George Washington\nJuly 4, 1776",
        "September 11, 2001\nThat is when it happened.",
        "Name: sodium chloride\nFormula: NaCl",
        "Name: Lion\nClass: Mammalia\nDiet: meat",
        "By Evaporation\n" + ESSAY,
        "Mrs. Dalloway\n" + ESSAY,
        "World History\n" + ESSAY,
        "Dear Mr. Beta,\n" + ESSAY + "\nSincerely,\nTest Alpha",
        "Mr. Beta,\n" + ESSAY,
        "What Is the Electoral College?\nDoes the Electoral College Work?\n" + ESSAY,
        "The Electoral College\nIntroduction\n" + ESSAY,
        "Pendulum Lab\nTrial 1\nPeriod: 2.0 s\nLength: 1.00 m\nTrial 2\nPeriod: 1.4 s\n" + ESSAY,
        "Period: 2 s\nLength: 1 m\n" + ESSAY,
        "1. Dark roofs store heat.\n2. Trees give shade.\n3. Cars give off heat.",
        "1 Dark roofs store heat.\n2 Trees give shade.",
        "[1] Dark roofs store heat.\n[2] Trees give shade.",
        "1.Dark roofs store heat.2 Trees give shade.\n3 Cars give off heat.",
        "- Paris, France. It was signed on September 3, 1783.\n- Albany, New York. Austin, Texas.",
        "We used the law F = ma [1].\n1. Set up the track.\n2. Let the cart go.",
        "The area was 4 m².\n2 Carts were used.\n¹⁴C decays slowly.",
        ESSAY + "\nSources of error\nFriction\nAir resistance",
        ESSAY + "\nSources:\nThe sun\nCars",
        ESSAY + "\nNotes\n1. The roof was wet.\n2. It was windy.",
        ESSAY + "\nIn conclusion, roofs store heat (Lind, 2019).",
        ESSAY + "\nLind (2019) found the same in London. So did Moor (2021).",
        ESSAY + "\nLind, A. (2019) argues that roofs matter most. I agree.",
        ESSAY + "\nHowever, J. Lind found in 2019 that trees matter more. Source A agrees, p. 4.",
        ESSAY + "\nFinally, NASA. They have measured it since 1999.",
        ESSAY + '\n"We must plant trees before it is too late." Ada Lind, 2019.',
        ESSAY + '\n"Plant Trees." That is what the mayor said in 2019.',
        ESSAY + "\nYou can read more about it at www.example.org.",
        "Ada B. Lind. She measured the roofs, the roads and the car parks of our town every night for a summer, "
        "and found that they were much warmer than grass. London, 2019.",
        ESSAY + "\nExample.com says that roofs store heat.",
        "Dark roofs store heat, as is shown by many of the\nreferences.\nTrees give shade.",
    ],
    ids=lambda text: text.replace(ESSAY, "…")[:50],
)
def test_what_only_looks_like_matter_is_the_essay(text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "It rose by 2.5 Celsius degrees.",
        "We used Python 3.11 Beta for it.",
        "See section 4.2 Results for more.",
        "It is in Fig.2 Part A.",
        "It cost 1500.25 Euros in all.",
        "We ran v1.2 First and it worked.",
        "Its area is 4 m² in all.",
    ],
)
def test_a_number_is_no_mark(text):
    assert rest(text) == [[text]]


@pytest.mark.parametrize(
    "end", ["heat.12", "heat.¹²", "heat.[1, 2]", "heat?3", "“heat.”4", "CO2.¹", "(Lind 4).2", "5%.2"]
)
def test_a_mark_ends_a_sentence(end):
    assert rest(f"Roofs store {end} Trees cool.") == [[f"Roofs store {end}", "Trees cool."]]


PIECES = [
    *ENTRIES,
    "Works Cited",
    "Name: A",
    "3/2/26",
    "heat.1",
    "1 Tar",
    "¹ ",
    "(40 words)",
    "It fell.",
    *"\n\n\r \x1c.[1",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["", " ", "\n"]))
def test_sentences_cover_the_text_and_never_straddle_matter(pieces, between):
    text = between.join(pieces)
    spans = [span for own in segment(text, "en") for span in own]
    assert all(a.end <= b.start for a, b in pairwise(spans))
    assert "".join("".join(span.of(text) for span in spans).split()) == "".join(text.split())
    for part in apparatus_of(text):
        assert all(part.start <= span.start and span.end <= part.end for span in spans if span.overlaps(part))
