"""`rubricate evaluate`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import rubricate
from rubricate.cli.console import print_table, progress_bar, say
from rubricate.cli.options import (
    CONTENT_HELP,
    ORGANIZATION_HELP,
    PATH,
    Reading,
    check_outputs,
    encoder_option,
    knn_options,
    known_method,
    read_background,
    reading_options,
    rubric_option,
    wrong_call,
)
from rubricate.cli.reader import announcing, reader_options
from rubricate.files import keeping_locked_outputs, write_text
from rubricate.runtime import cores

if TYPE_CHECKING:
    from rubricate.evaluation.findings import Evaluation

NONE = "none"


def _organization_methods(context: click.Context, option: click.Parameter, names: tuple[str, ...]) -> list[str]:
    return [known_method(context, option, name) for name in names if name != NONE]


@click.command(short_help="Measure how far the scores can be trusted.")
@click.argument("scored", nargs=-1, required=True, type=PATH)
@rubric_option
@click.option(
    "-o", "--output", "outputs", type=PATH, multiple=True, metavar="OUT", help="A .html or .json file; may repeat."
)
@reading_options()
@click.option("--fairness-by", multiple=True, metavar="COLUMN", help="Compare this column's groups; may repeat.")
@click.option("--group-by", metavar="COLUMN", help="Keep essays that share this column's value on one side of a split.")
@click.option("--folds", type=click.IntRange(2), metavar="K", help="Cross-validate with K folds.  [default: 5]")
@click.option("--splits", type=click.IntRange(2), metavar="N", help="Use N random 80/20 splits; Hellman et al. use 30.")
@click.option("--fold-column", metavar="COLUMN", help="Use the folds that this column gives.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Another seed gives other splits.")
@click.option(
    "--content",
    multiple=True,
    default=["default"],
    metavar="METHOD",
    help=f"{CONTENT_HELP} Or none; may repeat. A method may carry its own options, as in knn-mil:space=tfidf,k=50.",
)
@knn_options
@click.option(
    "--organization",
    multiple=True,
    default=["default"],
    metavar="METHOD",
    callback=_organization_methods,
    help=f"{ORGANIZATION_HELP} Or none; may repeat.",
)
@click.option(
    "--learn-spans/--no-learn-spans",
    default=None,
    help="Whether the default content method learns from marked spans.  [default: only when it stands alone]",
)
@click.option("--curve/--no-curve", default=True, help="Draw the learning curve.  [default: yes]")
@click.option(
    "--tricks/--no-tricks", default=True, help="Try tricks on moves, skills and organization.  [default: yes]"
)
@click.option("--sweep", is_flag=True, help="Try every k for the nearest-neighbour content methods.")
@click.option("--ablation", is_flag=True, help="Run Persing et al.'s feature ablation.")
@click.option(
    "--workers", type=click.IntRange(1), default=cores, metavar="N", help="Processes, on Linux.  [default: all cores]"
)
@encoder_option
@reader_options
def evaluate(
    scored: tuple[Path, ...],
    rubric_path: Path,
    outputs: tuple[Path, ...],
    reading: Reading,
    content: tuple[str, ...],
    background: tuple[Path, ...],
    **options: Any,
) -> None:
    """Score essays without having learned from them, and compare with your scores.

    SCORED are tables of essays, documents, folders or zips. For each topic, it says whether the scores can be
    trusted and how many more essays to score. Several methods stand side by side; the verdicts are on the first.
    """
    from rubricate.cli.outputs import REPORTS
    from rubricate.evaluation.naming import SPOKEN, parse_content
    from rubricate.evaluation.validity import as_json
    from rubricate.formats.sources import essay_files
    from rubricate.report.validity.evaluation import write_evaluation_report

    if stray := [path for path in outputs if path.suffix.lower() not in (*REPORTS, ".json")]:
        raise click.UsageError(f"Cannot tell which format {stray[0]} should have. End it in .html or .json.")
    if sum(options[way] is not None for way in ("folds", "splits", "fold_column")) > 1:
        raise click.UsageError("Give only one of --folds, --splits and --fold-column.")
    check_outputs(outputs, [*essay_files([*scored, *background]), rubric_path, reading["scores"]])
    shared = {name: options.pop(name) for name in SPOKEN} | {"background": read_background(background)}
    with wrong_call():
        methods = parse_content([name for name in content if name != NONE], shared)
    rubric = rubricate.read_rubric(rubric_path)
    essays = rubricate.read_essays(scored, rubric, **reading)
    with progress_bar() as progress:
        progress = announcing(options["reader"], progress)
        found = rubricate.evaluate(essays, rubric, content=methods, progress=progress, **options)
    title = f"rubricate on {', '.join(path.name for path in scored)}"
    with keeping_locked_outputs():
        for path in dict.fromkeys(outputs):
            if path.suffix.lower() in REPORTS:
                write_evaluation_report(path, found, title=title)
            else:
                write_text(path, json.dumps(as_json(found), indent=1, allow_nan=False) + "\n")
        _summarize(found)
    if outputs:
        say(f"Wrote {', '.join(map(str, dict.fromkeys(outputs)))}.")


def _summarize(found: "Evaluation") -> None:
    """What the options asked for comes first, as on the page."""
    from rubricate.evaluation import tables

    asked = [
        grid
        for name, own in found.chosen.items()
        for grid in (tables.method_table(f"Methods for {name}", own), *tables.significance_tables(own))
    ]
    for grid in (
        *asked,
        *map(tables.sweep_table, found.sweeps),
        *([tables.ablation_table(found.ablation)] if found.ablation else []),
        *([tables.reader_table(found.second_reader, found.names)] if found.second_reader else []),
        *tables.fairness_tables(found),
        tables.verdict_table(found),
        *tables.trick_tables(found),
        *tables.topic_tables([own for own in found.moves if "auc" in own.mean], found.names),
    ):
        say(f"{grid.caption}:")
        print_table(grid.header, grid.rows)
    say("\n".join(found.notes))
