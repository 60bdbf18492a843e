"""`rubricate suggest`"""

import warnings
from pathlib import Path

import click

import rubricate
from rubricate.cli.console import printable, progress_bar, say
from rubricate.cli.options import PATH, RUBRIC_HELP, chosen_model, column_options, encoder_option, scores_option


@click.command(short_help="Say which essays to score next.")
@click.argument("essays", nargs=-1, required=True, type=PATH)
@click.option("--rubric", "rubric_path", type=PATH, help=RUBRIC_HELP)
@click.option("--model", "model_path", type=PATH, help="A trained model, in place of learning from ESSAYS.")
@click.option("--count", type=click.IntRange(min=1), default=10, show_default=True)
@scores_option
@column_options
@encoder_option
def suggest(
    essays: tuple[Path, ...],
    rubric_path: Path | None,
    model_path: Path | None,
    count: int,
    scores: Path | None,
    id_column: str | None,
    text_column: str | None,
    encoder: str | None,
) -> None:
    """Print the ids of the unscored essays that would teach the model most, best first.

    ESSAYS are the whole class, with the scores that you have so far. Score these, and ask again.
    """
    with progress_bar() as progress:
        model = chosen_model(model_path, rubric_path, encoder, progress)
        read = rubricate.read_essays(essays, model.rubric, scores=scores, id_column=id_column, text_column=text_column)
        if rubric_path:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "No scores")  # that is why the user is here
                model = rubricate.train(read, model.rubric, encoder=encoder, progress=progress)
        chosen = rubricate.suggest(model, read, count)
    say("Score these next, then ask again:" if chosen else "There is no essay left to score.")
    for essay in chosen:
        click.echo(printable(essay.id))
