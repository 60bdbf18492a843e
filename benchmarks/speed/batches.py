"""The essays for each column, and what is made from them before the clock starts."""

import json
import random
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, takewhile
from pathlib import Path

import rubricate
from benchmarks.speed.writing import WRITERS, Files
from rubricate import Essay, Model, Result, Rubric
from rubricate.bundles import EXAMPLES
from rubricate.encoders.encoder import open_encoder
from rubricate.essay import LONGEST_ESSAY
from rubricate.text.document import Document, read_documents

SIZES = {"1": "1 essay", "150": "150 essays", "1500": "1,500 essays", "long": "1 very long"}
CLASS_SIZE, COMPANY = 150, 30
RUBRIC_PATH, GRID_PATH = (EXAMPLES[name].folder / "rubric.yaml" for name in ("science", "argument"))
RUBRIC, GRID = Rubric.load(RUBRIC_PATH), Rubric.load(GRID_PATH)  # claims and organization; moves and skills


class Corpus:
    """Texts in a seeded order, with made-up scores under the bundled example's rubric."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        with (folder / "essays.jsonl").open(encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in lines]
        chance = random.Random(0)
        chance.shuffle(texts)
        self.scratch = scratch
        self.essays = [
            Essay(str(n), text, {id: float(chance.choice(scale.levels)) for id, scale in RUBRIC.scales.items()})
            for n, text in enumerate(texts, 1)
        ]

    def batch(self, size: str) -> "Batch":
        (folder := self.scratch / size).mkdir(exist_ok=True)
        return Batch(self, size, [self._long()] if size == "long" else self.essays[: int(size)], folder)

    @cached_property
    def model(self) -> Model:
        return rubricate.train(self.essays[:CLASS_SIZE], RUBRIC)

    @cached_property
    def model_path(self) -> Path:
        self.model.save(path := self.scratch / "model.rubricate")
        return path

    @cached_property
    def grid_model(self) -> Model:
        return rubricate.train(self.batch(str(CLASS_SIZE)).graded, GRID)

    @cached_property
    def grid_model_path(self) -> Path:
        self.grid_model.save(path := self.scratch / "grid.rubricate")
        return path

    def _long(self) -> Essay:
        """As many essays as fit under the limit, end to end."""
        texts = accumulate((essay.text for essay in reversed(self.essays)), "{}\n\n{}".format)
        *_, text = takewhile(lambda text: len(text) <= LONGEST_ESSAY, texts)
        return replace(self.essays[0], text=text)


@dataclass(eq=False)
class Batch:
    corpus: Corpus
    size: str
    essays: list[Essay]
    folder: Path

    @cached_property
    def texts(self) -> list[str]:
        return [essay.text for essay in self.essays]

    @cached_property
    def pupils(self) -> list[Essay]:
        """What there is to learn from: a lone essay gets company."""
        return self.essays if len(self.essays) > 1 else self.essays + self.corpus.essays[1:COMPANY]

    @cached_property
    def graded(self) -> list[Essay]:
        """The same, with made-up scores under the grid."""
        chance = random.Random(0)
        scores = ({id: float(chance.choice(scale.levels)) for id, scale in GRID.scales.items()} for _ in self.pupils)
        return [replace(essay, scores=own) for essay, own in zip(self.pupils, scores, strict=True)]

    @cached_property
    def documents(self) -> list[Document]:
        return read_documents(self.texts, RUBRIC.language, open_encoder())

    @cached_property
    def results(self) -> list[Result]:
        return self.corpus.model.assess(self.essays)

    @cached_property
    def revised(self) -> str:
        """The first essay, less its second paragraph, and with another at the end."""
        first, *others = self.texts[0].split("\n\n")
        return "\n\n".join([first, *others[1:], "That is all that I have to say."])

    def file(self, name: str) -> Path:
        if not (path := self.folder / name).exists():
            WRITERS[name](Files(self.graded if name == "graded.csv" else self.essays, path))
        return path
