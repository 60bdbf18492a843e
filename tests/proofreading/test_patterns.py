import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate.proofreading.patterns import Matcher, Pattern


def row(letters):
    return Matcher([frozenset({letter, "VOWEL" if letter in "ae" else "OTHER"}) for letter in letters])


@pytest.mark.parametrize(
    ("pattern", "expression"),
    [
        ("a [b] c", "(?<=a)b(?=c)"),
        ("[VOWEL&!e b|c] !a", "(?=a[bc][^a])"),
        ("[a] b? c* e", "a(?=b?c*e)"),
        ("a b? [OTHER]", "(?:(?<=a)|(?<=ab))[bc]"),
    ],
)
@settings(derandomize=True)
@given(letters=st.text("abce", max_size=20))
def test_a_pattern_finds_what_its_regular_expression_does(pattern, expression, letters):
    found = [places.start for places in row(letters).find(Pattern.parse(pattern))]
    assert found == [match.start() for match in re.finditer(expression, letters)]


def test_a_class_can_be_defined_by_its_neighbours():
    tokens = row("abcbcc")
    tokens.define("LED", [Pattern.parse("a [b]")])
    assert list(tokens.find(Pattern.parse("[LED c]"))) == [range(1, 3)]
