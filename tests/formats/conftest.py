import pytest

from rubricate.rubric import Rubric


@pytest.fixture(scope="session")
def energy():
    """A rubric with one topic, from 0 to 3 in half points."""
    topic = {"id": "energy", "description": "Heat moves.", "scale": {"max": 3, "step": 0.5}, "levels": {"Full": 3}}
    return Rubric.from_dict({"topics": [topic]})


@pytest.fixture
def save(tmp_path):
    """Write a file byte for byte, and give its path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
