from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate.text.words import split_words


@settings(derandomize=True)
@given(st.text(st.characters(max_codepoint=127)))
def test_the_quick_way_for_ascii_gives_the_same_words(text):
    for own in (text, "".join(map(chr, range(128))), "a" * 90 + "7" * 50):
        assert split_words(f"{own} é") == (*split_words(own), "é")
