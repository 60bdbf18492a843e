"""`rubricate demo` and `rubricate init`: the two ways to begin."""

import shlex
import sys
from importlib.resources import files
from pathlib import Path

import click

from rubricate.cli.assess import assess
from rubricate.cli.console import say
from rubricate.cli.options import PATH, encoder_option
from rubricate.cli.train import train
from rubricate.files import replacing

DEMO_FOLDER = Path("rubricate-demo")


@click.command(short_help="See it work on a bundled example.")
@encoder_option
@click.pass_context
def demo(context: click.Context, encoder: str | None) -> None:
    """Train on the bundled example, and write a report on essays that the model has not seen.

    Everything goes into ./rubricate-demo. The essays are model-written and their scores model-labelled.
    """
    _copy("example", DEMO_FOLDER)
    rubric, scored, new, model, report = (
        DEMO_FOLDER / name for name in ("rubric.yaml", "scored.csv", "new.csv", "model.rubricate", "report.html")
    )
    say("The example's essays are model-written, and their scores model-labelled.")
    say(f"\n$ rubricate train {scored} --rubric {rubric} -o {model}")
    context.invoke(train, scored=(scored,), rubric_path=rubric, output=model, encoder=encoder)
    say(f"\n$ rubricate assess {new} --model {model} -o {report}")
    context.invoke(assess, essays=(new,), model_path=model, outputs=(report,), encoder=encoder)
    click.echo(f"\nOpen the report: {report.resolve()}")
    if sys.stdout.isatty():
        click.launch(str(report.resolve()))


@click.command(short_help="Write a rubric and a score sheet to fill in.")
@click.argument("folder", type=PATH, default=".")
def init(folder: Path) -> None:
    """Write a commented rubric and an empty score sheet into FOLDER. Files that are there already are kept."""
    _copy("starter", folder)
    rubric, sheet, essays, model = (
        shlex.quote(str(folder / name)) for name in ("rubric.yaml", "scores.csv", "essays", "model.rubricate")
    )
    say(
        f"1. Describe your topics in {rubric}.\n"
        f"2. Put the essays in the folder {essays}, one file each. For a first pass:\n"
        f"     rubricate assess {essays} --rubric {rubric} -o report.html\n"
        f"3. Score some in {sheet}: a row for each, with its file's name as id, and a column for each topic id. Then:\n"
        f"     rubricate train {essays} --scores {sheet} --rubric {rubric} -o {model}\n"
        f"     rubricate assess {essays} --model {model} -o report.html"
    )


def _copy(bundle: str, folder: Path) -> None:
    for source in sorted(files("rubricate").joinpath(bundle).iterdir(), key=lambda file: file.name):
        target = folder / source.name
        if target.exists():
            say(f"Kept {target}, which is there already.")
        else:
            with replacing(target) as scratch:
                scratch.write_bytes(source.read_bytes())
