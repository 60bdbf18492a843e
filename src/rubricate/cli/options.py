"""Arguments and checks that several commands share."""

from collections.abc import Iterable
from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)  # the readers say what is wrong with a path, with status 1

encoder_option = click.option(
    "--encoder",
    metavar="FOLDER|none",
    help="A folder that holds the sentence encoder, or `none` for character n-grams alone.",
)
scores_option = click.option("--scores", type=PATH, metavar="SHEET", help="A score sheet to join to the essays by id.")

ORGANIZATION_HELP = "default, or one of Persing et al.'s: avg, hp, hs, rl, rs, ra, rls, rla, rsa, rlsa."


def organization_method(context: click.Context, option: click.Parameter, name: str) -> str:
    from rubricate.organization.methods import METHODS

    return click.Choice(list(METHODS)).convert(name, option, context)


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    existing = [output for output in outputs if output.exists()]
    for given in inputs if existing else ():
        for output in existing:
            if given and given.exists() and output.samefile(given):
                raise click.UsageError(f"{output} is one of the inputs, and would be lost. Give -o another name.")
