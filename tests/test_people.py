import random

import pytest

from rubricate.people import NEARLY, PARTLY, SAME, WITHIN, Directory, name_in, name_key, resemblance


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        ({"First name": "Ada", "Last name": "Example"}, "Ada Example"),
        ({"Surname": "Example", "first_name": " Ada "}, "Ada Example"),
        ({"Name": "Beispiel", "Vorname": "Ada"}, "Ada Beispiel"),
        ({"Nom": "Exemple", "Prénom": "Ada"}, "Ada Exemple"),
        ({"LastName": "Example", "FirstName": "Ada", "Student": "Example, Ada"}, "Example, Ada"),
        ({"Name": "Ada Example", "File name": "a.txt"}, "Ada Example"),
        ({"Teacher name": "Someone", "group": "A", "student": 7}, ""),
    ],
)
def test_the_name_in_a_row(cells, name):
    assert name_in(cells) == name


@pytest.mark.parametrize(
    ("written", "name", "degree"),
    [
        ("O’EXAMPLE, Zoe", "Zoë O'Example", SAME),
        ("exampleada", "Ada Example", SAME),
        ("AdaExample_final (2)", "Example, Ada", WITHIN),
        ("Ada Example", "Ada B. Example", WITHIN),
        ("Ada Exmaple", "Ada Example", NEARLY),
        ("example essay", "Ada Example", PARTLY),
        ("essay 10", "essay 1", 0),
        ("Ben Sample", "Ada Example", 0),
        ("测试 甲", "甲 测试", SAME),
    ],
)
def test_resemblance(written, name, degree):
    assert resemblance(written, name) == degree
    assert Directory([(name, "id")]).find(written) == ([(degree, "id")] if degree else [])


def test_everyone_is_found_first_under_their_name_in_any_order():
    draw = random.Random(1)
    parts = ["".join(draw.choices("aeioubdklmnrst", k=draw.randint(3, 8))) for _ in range(120)]
    names = list({name_key(name): name for name in (" ".join(draw.sample(parts, 2)) for _ in range(400))}.values())
    directory = Directory((name, name) for name in names)
    for name in names:
        assert directory.find(", ".join(reversed(name.upper().split())))[0] == (SAME, name)
