import json
import random
import time

import pytest

import rubricate
from rubricate.runs.parts import assess_batch


@pytest.fixture(scope="package")
def plain_file(scored_essays, heat_rubric, tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "plain.rubricate"
    rubricate.train(scored_essays, heat_rubric, encoder="none").save(path)
    return path


@pytest.fixture(scope="package")
def table(scored_essays, tmp_path_factory):
    """Distinct essays, half with no id, among blank and broken lines and three kinds of line end."""
    sentences, chance = " ".join(essay.text for essay in scored_essays).split(". "), random.Random(0)
    lines = []
    for n in range(600):
        row = {"text": ". ".join(chance.sample(sentences, 4)) + " Café 🌡.", "class": n % 7}
        line = json.dumps(row | ({"id": f"e{n}"} if n % 2 else {}), ensure_ascii=False)
        lines.append(("{broken" if n % 250 == 249 else line) + chance.choice(["\n", "\r\n", "\n\n", "\r"]))
    path = tmp_path_factory.mktemp("table") / "essays.jsonl"
    path.write_bytes("".join(lines).encode())
    return path


@pytest.fixture(scope="package")
def expected(plain_file, table):
    """The results of the plainest way to assess, as JSON Lines."""
    model = rubricate.load(plain_file)
    return assess_batch(model, list(rubricate.iter_essays(table, model.rubric))).lines


@pytest.fixture(scope="package")
def same():
    def rows(lines):
        return [json.loads(line) for line in lines.splitlines()]

    def close(a, b):
        if isinstance(a, dict):
            return a.keys() == b.keys() and all(close(a[key], b[key]) for key in a)
        if isinstance(a, list):
            return len(a) == len(b) and all(map(close, a, b))
        return a == b or (isinstance(a, float) and abs(a - b) < 1e-4)

    return lambda ours, theirs: close(rows(ours), rows(theirs))


@pytest.fixture(scope="package")
def until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    return wait
