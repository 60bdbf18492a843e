"""Commands, each in a process of its own."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.speed.batches import GRID_PATH, RUBRIC_PATH, Batch
from benchmarks.speed.rows import CLASS, CLASSES, FEW, Action, Row
from benchmarks.speed.writing import WRITERS

ASSESS = "assess essays.csv --model MODEL"
EXPORTS = "--gradebook worksheet.csv --accept flagged --student-files out.zip"
AGREEMENT = "agreement ratings.csv --human human --machine machine --group group --min 1 --max 4 --step 0.5"


def rows() -> Iterator[Row]:
    yield Row("`--help`", partial(_command, "--help"), ("1",))
    yield Row("`train`", partial(_command, "train essays.csv --rubric RUBRIC -o out.rubricate"), CLASS, ("1500",))
    yield Row("`assess` to .jsonl", partial(_command, f"{ASSESS} -o out.jsonl"))
    yield Row("`assess` to .parquet", partial(_command, f"{ASSESS} -o out.parquet"), CLASS, ("1", "1500", "long"))
    yield Row(
        "`assess --rubric`",
        partial(_command, "assess essays.csv --rubric RUBRIC -o out.jsonl"),
        CLASS,
        ("1", "1500", "long"),
    )
    yield Row(
        "`assess` to .csv, .xlsx and .html",
        partial(_command, f"{ASSESS} -o out.csv -o out.xlsx -o out.html"),
        CLASS,
        ("1", "1500", "long"),
    )
    yield Row(
        "`assess` a Moodle zip, to grades and student files",
        partial(_command, f"assess moodle.zip --model MODEL {EXPORTS}"),
        CLASS,
        ("1", "1500", "long"),
    )
    yield Row("`compare`", _compare, ("1", "long"))
    yield Row("`suggest`", partial(_command, "suggest txt --model MODEL"), CLASS, ("1500",))
    yield Row("`references`", partial(_command, "references essays.csv --rubric RUBRIC"), CLASS, ("1500",))
    yield Row(
        "`evaluate`",
        partial(_command, "evaluate essays.csv --rubric RUBRIC -o out.html"),
        CLASS,
        ("1500",),
    )
    yield Row("grid: `train`", partial(_command, "train graded.csv --rubric GRID -o out.rubricate"), CLASS, ("1500",))
    yield Row("grid: `assess`", partial(_command, "assess txt --model GRID_MODEL -o out.jsonl"), FEW, ("1500",))
    yield Row("grid: `evaluate`", partial(_command, "evaluate graded.csv --rubric GRID -o out.html"), CLASS, ("1500",))
    yield Row("`agreement`", partial(_command, f"{AGREEMENT} -o out.html"), CLASSES)


def _command(line: str, batch: Batch) -> Action:
    def argument(word: str) -> str | Path:
        if word in WRITERS:
            return batch.file(word)
        if word.endswith("MODEL"):
            return batch.corpus.model_path if word == "MODEL" else batch.corpus.grid_model_path
        return {"RUBRIC": RUBRIC_PATH, "GRID": GRID_PATH}.get(word, word)

    return partial(_run, [sys.executable, "-m", "rubricate", *map(argument, line.split())], batch.folder)


def _compare(batch: Batch) -> Action:
    for name, text in {"first.txt": batch.revised, "second.txt": batch.texts[0]}.items():
        (batch.folder / name).write_text(text, encoding="utf-8")
    return _command("compare first.txt second.txt --model MODEL -o out.html", batch)


def _run(command: list[str | Path], folder: Path) -> None:
    if (done := subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)).returncode:
        raise RuntimeError(done.stderr)
