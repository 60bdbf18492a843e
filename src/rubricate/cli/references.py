"""`rubricate references`"""

import sys
from pathlib import Path

import click

import rubricate
from rubricate.cli.console import progress_bar, say
from rubricate.cli.options import PATH, RUBRIC_HELP, column_options, encoder_option, scores_option


@click.command(short_help="Suggest reference sentences from the best essays.")
@click.argument("scored", nargs=-1, required=True, type=PATH)
@click.option("--rubric", "rubric_path", type=PATH, required=True, help=RUBRIC_HELP)
@click.option("--count", type=click.IntRange(min=1), default=3, show_default=True, help="The most for one topic.")
@scores_option
@column_options
@encoder_option
def references(
    scored: tuple[Path, ...],
    rubric_path: Path,
    count: int,
    scores: Path | None,
    id_column: str | None,
    text_column: str | None,
    encoder: str | None,
) -> None:
    """Print, as YAML, varied sentences from the top-scored essays of each topic. The rubric is not changed.

    SCORED are tables of essays, documents, folders or zips.
    """
    from ruamel.yaml import YAML

    rubric = rubricate.read_rubric(rubric_path)
    essays = rubricate.read_essays(scored, rubric, scores=scores, id_column=id_column, text_column=text_column)
    with progress_bar() as progress:
        found = rubricate.suggest_references(essays, rubric, count, encoder=encoder, progress=progress)
    yaml = YAML(pure=True)
    yaml.width = sys.maxsize
    yaml.indent(sequence=4, offset=2)
    topics = [{"id": id, "references": [one.model_dump() for one in own]} for id, own in found.items()]
    yaml.dump({"topics": topics}, sys.stdout.buffer)
    say(f"Copy those that deserve full marks into {rubric_path}, with their `essay`. They are students' own words.")
