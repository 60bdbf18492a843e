"""`rubricate demo` and `rubricate init`: the two ways to begin."""

import sys
from pathlib import Path

import click

from rubricate.bundles import COMMENTED_RUBRIC, DEFAULT_EXAMPLE, EXAMPLES, STARTERS, how_to_adapt
from rubricate.cli.assess import assess
from rubricate.cli.console import say
from rubricate.cli.options import PATH, encoder_option
from rubricate.cli.train import train
from rubricate.errors import InputError
from rubricate.files import replacing
from rubricate.systems import shell_word

DEMO_FOLDER = Path("rubricate-demo")


@click.command(short_help="See it work on a bundled example.")
@click.option(
    "--example",
    type=click.Choice(list(EXAMPLES)),
    default=DEFAULT_EXAMPLE,
    show_default=True,
    help=" ".join(f"{name}: {each.summary}" for name, each in EXAMPLES.items()),
)
@encoder_option
@click.pass_context
def demo(context: click.Context, example: str, encoder: str | None) -> None:
    """Train on a bundled example, and write a report on essays that the model has not seen.

    Everything goes into ./rubricate-demo, where any example but the default has a folder of its own. The essays are
    model-written and their scores model-labelled.
    """
    folder = DEMO_FOLDER if example == DEFAULT_EXAMPLE else DEMO_FOLDER / example
    for source in sorted(EXAMPLES[example].folder.iterdir()):
        _write_new(folder / source.name, source.read_bytes())
    rubric, scored, new, model, report = (
        folder / name for name in ("rubric.yaml", "scored.csv", "new.csv", "model.rubricate", "report.html")
    )
    say("The example's essays are model-written, and their scores model-labelled.")
    say(f"\n$ rubricate train {scored} --rubric {rubric} -o {model}")
    context.invoke(train, scored=(scored,), rubric_path=rubric, output=model, encoder=encoder)
    say(f"\n$ rubricate assess {new} --model {model} -o {report}")
    context.invoke(assess, essays=(new,), model_path=model, outputs=(report,), encoder=encoder)
    for name, other in EXAMPLES.items():
        if name != example:
            say(f"\nAlso try `rubricate demo --example {name}`. {other.summary}")
    click.echo(f"\nOpen the report: {report.resolve()}")
    if sys.stdout.isatty():
        click.launch(str(report.resolve()))


@click.command(short_help="Write a rubric and a score sheet to fill in.")
@click.argument("folder", type=PATH, default=".")
@click.option(
    "--starter", type=click.Choice(list(STARTERS)), help="Begin with a ready-made grid for this kind of writing."
)
def init(folder: Path, starter: str | None) -> None:
    """Write a commented rubric and an empty score sheet into FOLDER. Files that are there already are kept."""
    from rubricate.rubric import Rubric

    source = STARTERS[starter].path if starter else COMMENTED_RUBRIC
    bundled = Rubric.load(source)
    header = ",".join(("id", "text", *bundled.scales))
    contents = {folder / "rubric.yaml": source.read_bytes(), folder / "scores.csv": f"{header}\n".encode()}
    for target in contents:
        if starter and target.exists():  # keeping one file would leave a rubric and a sheet that do not match
            raise InputError(f"{target} is there already, so the starter was not written. Name another folder.")
    for target, data in contents.items():
        _write_new(target, data)
    rubric, sheet, essays, model = (
        shell_word(folder / name) for name in ("rubric.yaml", "scores.csv", "essays", "model.rubricate")
    )
    first = f"Open {rubric}. {how_to_adapt(bundled)}" if starter else f"Describe your topics in {rubric}."
    say(
        f"1. {first}\n"
        f"2. Put the essays in the folder {essays}, one file each. For a first pass:\n"
        f"     rubricate assess {essays} --rubric {rubric} -o report.html\n"
        f"3. Score some in {sheet}: a row for each, with its file's name as id, and a column for each topic id. Then:\n"
        f"     rubricate train {essays} --scores {sheet} --rubric {rubric} -o {model}\n"
        f"     rubricate assess {essays} --model {model} -o report.html"
    )


def _write_new(target: Path, data: bytes) -> None:
    if target.exists():
        say(f"Kept {target}, which is there already.")
    else:
        with replacing(target) as scratch:
            scratch.write_bytes(data)
