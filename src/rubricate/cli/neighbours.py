"""`rubricate neighbours`"""

import json
from dataclasses import asdict
from pathlib import Path

import click

import rubricate
from rubricate.cli.console import printable, say
from rubricate.cli.options import PATH, encoder_option


@click.command(short_help="Show the scored sentences nearest to a sentence.")
@click.argument("sentence")
@click.option("--model", "model_path", type=PATH, required=True, help="A model trained with `--content knn-mil`.")
@click.option("--topic", required=True, metavar="ID", help="The topic whose scores to show.")
@click.option("--count", type=click.IntRange(min=1), default=5, show_default=True, help="How many to show.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON Lines.")
@encoder_option
def neighbours(sentence: str, model_path: Path, topic: str, count: int, as_json: bool, encoder: str | None) -> None:
    """Show why SENTENCE counts as evidence: the training sentences nearest to it, and their essays' scores."""
    found = rubricate.load(model_path, encoder=encoder).neighbours(sentence, topic, count)
    if not found:
        say("The model knows none of this sentence's words, so it has no neighbours and no strength.")
    for one in found:
        line = f"{one.similarity:.2f}  score {one.score:g}  {one.essay}: {one.text}"
        click.echo(json.dumps(asdict(one)) if as_json else printable(line))
