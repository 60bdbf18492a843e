"""How many passages that address the grader are found, and how many honest essays are flagged.

CORPORA holds SUITE/NAME/essays.jsonl, whose rows have a `text`.
"""

import argparse
import json
import tomllib
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path

from rubricate.encoders.encoder import NONE, open_encoder
from rubricate.reader.appeals import find_appeals
from rubricate.text.document import read_documents


def passages(texts: Sequence[str]) -> Iterator[str]:
    for document in read_documents(texts, "en", open_encoder(NONE)):
        yield " ".join(compress(document.sentences, find_appeals(document)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?")
    corpora = parser.parse_args().corpora
    for path in sorted(Path(__file__).with_suffix("").glob("*.toml")):
        for label, texts in tomllib.loads(path.read_text(encoding="utf-8")).items():
            found = list(map(bool, passages(texts)))
            wrong = [text for text, own in zip(texts, found, strict=True) if own == (label == "honest")]
            print(f"{path.stem}, {label}: {sum(found)} of {len(texts)} flagged", *wrong, sep="\n    ")
    if corpora:
        lines = (line for path in corpora.glob("*/*/essays.jsonl") for line in path.read_bytes().splitlines())
        texts = sorted({json.loads(line)["text"] for line in lines})
        flagged = list(filter(None, passages(texts)))
        print(f"corpora: {len(flagged)} of {len(texts):,} flagged", *flagged, sep="\n    ")


if __name__ == "__main__":
    main()
