"""`rubricate compare`"""

from dataclasses import replace
from pathlib import Path

import click

import rubricate
from rubricate.cli.console import printable, progress_bar, say
from rubricate.cli.options import (
    PATH,
    Reading,
    check_outputs,
    chosen_model,
    encoder_option,
    model_options,
    reading_options,
)
from rubricate.cli.startup import head_start
from rubricate.files import keeping_locked_outputs, write_text
from rubricate.kinds import MANUAL


@click.command(short_help="Show what a second draft gained.")
@click.argument("first", type=PATH)
@click.argument("second", type=PATH)
@model_options
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    multiple=True,
    metavar="OUT",
    help="A .html or .json file; may repeat. Without it, a summary goes to standard output.",
)
@reading_options(scores=False)
@encoder_option
def compare(
    first: Path,
    second: Path,
    model_path: Path | None,
    rubric_path: Path | None,
    outputs: tuple[Path, ...],
    encoder: str | None,
    reading: Reading,
) -> None:
    """Put two drafts side by side: what changed, which scores rose or fell, and which advice was met.

    FIRST and SECOND each hold one essay. The output is fit to show the student.
    """
    head_start(model_path, encoder)
    from rubricate.cli.outputs import REPORTS
    from rubricate.formats.sources import essay_files
    from rubricate.report.comparison import Comparison

    if stray := [path for path in outputs if path.suffix.lower() not in (*REPORTS, ".json")]:
        raise click.UsageError(f"Cannot tell which format {stray[0]} should have. End it in .html or .json.")
    check_outputs(outputs, [*essay_files([first, second]), model_path, rubric_path])
    with progress_bar() as progress:
        model = chosen_model(model_path, rubric_path, encoder, progress)
        before, after = (_assess(path, model, reading) for path in (first, second))
    comparison = Comparison.of(before, after, model.rubric)
    with keeping_locked_outputs():
        for path in outputs:
            write_text(path, comparison.html() if path.suffix.lower() in REPORTS else comparison.json())
    if outputs:
        say(f"Wrote {', '.join(map(str, outputs))}.")
    else:
        click.echo(printable("\n".join(comparison.lines())))


def _assess(path: Path, model: "rubricate.Model", reading: Reading) -> "rubricate.Result":
    essays = rubricate.read_essays(path, model.rubric, **reading)
    if len(essays) != 1:
        raise rubricate.InputError(f"{path} holds {len(essays):,} essays. Give a file with one draft in it.")
    # The rest must be one judge's on both drafts.
    manual = {topic.id for topic in model.rubric.topics if topic.nature.kind == MANUAL}
    (result,) = model.assess(replace(e, scores={id: e.scores[id] for id in manual & e.scores.keys()}) for e in essays)
    if not result.sentences:
        raise rubricate.InputError(f"{path} cannot be compared. {' '.join(flag.message for flag in result.flags)}")
    return result
