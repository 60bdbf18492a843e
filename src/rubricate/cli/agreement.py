"""`rubricate agreement`"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rubricate.cli.console import say
from rubricate.cli.options import PATH, check_outputs
from rubricate.errors import InputError
from rubricate.files import keeping_locked_outputs, write_text
from rubricate.languages import counted

if TYPE_CHECKING:
    from rubricate.evaluation.validity import Validity
    from rubricate.scale import Scale


@click.command(short_help="Check any system's scores against people's.")
@click.argument("scores", type=PATH)
@click.option("--human", required=True, metavar="COL", help="The column of the first rater's scores.")
@click.option("--second", multiple=True, metavar="COL", help="A further rater's column. May repeat.")
@click.option("--machine", required=True, metavar="COL", help="The system's scores, unrounded if you have them.")
@click.option("--group", multiple=True, metavar="COL", help="A column to check fairness by. May repeat.")
@click.option("--min", "lowest", type=float, required=True, metavar="N", help="The lowest score on the scale.")
@click.option("--max", "highest", type=float, required=True, metavar="N", help="The highest score on the scale.")
@click.option("--step", type=float, default=1, metavar="N", help="The gap between scores: 1 unless given, 0 for none.")
@click.option("-o", "--output", "outputs", type=PATH, multiple=True, required=True, help=".html or .json. May repeat.")
def agreement(
    scores: Path,
    human: str,
    second: tuple[str, ...],
    machine: str,
    group: tuple[str, ...],
    lowest: float,
    highest: float,
    step: float,
    outputs: tuple[Path, ...],
) -> None:
    """Measure how well machine scores agree with human ones, and whether they are fair.

    SCORES is a table with a row for each essay. If it has a `text` column, scores are also compared with length.
    """
    from rubricate.cli.outputs import REPORTS
    from rubricate.evaluation.validity import as_json, judge
    from rubricate.formats.ratings import read_ratings
    from rubricate.report.validity import write_validity_report

    for path in outputs:
        if path.suffix.lower() not in (*REPORTS, ".json"):
            raise click.UsageError(f"Cannot tell which format {path} should have. End it in .html or .json.")
    _check_distinct((human, *second, machine))
    check_outputs(outputs, [scores])
    scale = _scale(lowest, highest, step)
    table = read_ratings(scores, scale, (human, *second), machine, group)
    validity = judge(
        table.scores[human],
        table.scores[machine],
        scale,
        others=[table.scores[column] for column in second],
        groups=table.groups,
        lengths=table.lengths,
        ids=table.ids,
    )
    if not validity.n:
        raise InputError(f"No row of {scores} has a score in both {human!r} and {machine!r}. Check the columns.")
    with keeping_locked_outputs():
        for path in outputs:
            if path.suffix.lower() in REPORTS:
                write_validity_report(path, {f"{machine} against {human}": validity}, title=scores.name)
            else:
                write_text(path, json.dumps(as_json(validity), indent=2) + "\n")
        _summarize(validity)
    say(f"Wrote {', '.join(map(str, outputs))}.")


def _check_distinct(columns: Iterable[str]) -> None:
    seen = set()
    for column in columns:
        if column in seen:
            raise click.UsageError(f"{column!r} is named twice. Give each rater, and the machine, its own column.")
        seen.add(column)


def _scale(lowest: float, highest: float, step: float) -> "Scale":
    from pydantic import ValidationError

    from rubricate.scale import Scale

    try:
        return Scale(min=lowest, max=highest, step=step or None)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise click.UsageError(f"--min, --max and --step do not make a scale: {reason}.") from error


def _summarize(validity: "Validity") -> None:
    from rubricate.evaluation.tables import number

    figures = {"QWK": validity.qwk, "r": validity.r, "SMD": validity.smd, "PRMSE": validity.prmse}
    shown = ", ".join(f"{name} {number(value)}" for name, value in figures.items())
    say(f"{validity.verdict.label}. {validity.verdict.advice}")
    for line in (*validity.verdict.reasons, f"{counted(validity.n, 'essay')}, unrounded scores: {shown}."):
        say(f"  {line}")
    for note in validity.notes:
        say(f"Note: {note}")
