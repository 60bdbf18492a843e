import pytest

from rubricate.encoders.encoder import NoEncoder
from rubricate.organization.frames import find_frames
from rubricate.text.document import read_documents

TEXT = "The library closes before most of us have finished practice. That leaves nowhere quiet to work."


@pytest.mark.parametrize(
    ("paragraphs", "frames"),
    [
        (["Longer Library Hours", TEXT], ("title", None)),
        (["Should Libraries Stay Open?", TEXT], ("title", None)),
        (["Have you ever been locked out?", TEXT], (None, None)),
        (["Libraries matter.", TEXT, "Keep them open."], (None, None, None)),
        (["Dear Mayor,", TEXT, "Sincerely,", "A student"], ("greeting", None, "sign_off", "sign_off")),
        (["Estimada directora:", TEXT, "Atentamente,"], ("greeting", None, "sign_off")),
        ([TEXT, "Results", TEXT, "2. Discussion", TEXT], (None, "heading", None, "heading", None)),
        ([TEXT, "- More desks", "- More lamps", TEXT], (None,) * 4),
        (["Dear Mayor,", "Sincerely,"], (None, None)),
        (["Libraries"], (None,)),
        ([], ()),
    ],
)
def test_frames(paragraphs, frames):
    [document] = read_documents(["\n\n".join(paragraphs)], "en", NoEncoder())
    assert find_frames(document) == frames
