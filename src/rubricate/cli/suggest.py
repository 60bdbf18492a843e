"""`rubricate suggest`, `references` and `neighbours`: what a model can tell beyond its scores."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import click

import rubricate
from rubricate.cli.console import note, printable, progress_bar, say
from rubricate.cli.options import (
    PATH,
    RUBRIC_HELP,
    Reading,
    chosen_model,
    encoder_option,
    reading_options,
    rubric_option,
)
from rubricate.errors import Problem


def _note_but_no_scores(problem: Problem) -> None:
    if problem.kind != "no_scores":  # that is why the user is here
        note(problem)


@click.command(short_help="Say which essays to score next.")
@click.argument("essays", nargs=-1, required=True, type=PATH)
@click.option("--rubric", "rubric_path", type=PATH, help=RUBRIC_HELP)
@click.option("--model", "model_path", type=PATH, help="A trained model, in place of learning from ESSAYS.")
@click.option("--count", type=click.IntRange(min=1), default=10, show_default=True)
@reading_options()
@encoder_option
def suggest(
    essays: tuple[Path, ...],
    rubric_path: Path | None,
    model_path: Path | None,
    count: int,
    reading: Reading,
    encoder: str | None,
) -> None:
    """Print the ids of the unscored essays that would teach the model most, best first.

    ESSAYS are the whole class, with the scores that you have so far. Score these, and ask again.
    """
    with progress_bar() as progress:
        if rubric_path and not model_path:
            read = rubricate.read_essays(essays, rubric := rubricate.read_rubric(rubric_path), **reading)
            model = rubricate.train(read, rubric, encoder=encoder, progress=progress, notify=_note_but_no_scores)
        else:
            model = chosen_model(model_path, rubric_path, encoder, progress)
            read = rubricate.read_essays(essays, model.rubric, **reading)
        chosen = rubricate.suggest(model, read, count)
    if chosen and not model.rubric.content_topics:
        say("The rubric has no content topic, so no essay is preferred. These are the first that lack a score.")
    say("Score these next, then ask again:" if chosen else "There is no essay left to score.")
    for essay in chosen:
        click.echo(printable(essay.id))


@click.command(short_help="Suggest reference sentences from the best essays.")
@click.argument("scored", nargs=-1, required=True, type=PATH)
@rubric_option
@click.option("--count", type=click.IntRange(min=1), default=3, show_default=True, help="The most for one topic.")
@reading_options()
@encoder_option
def references(
    scored: tuple[Path, ...],
    rubric_path: Path,
    count: int,
    reading: Reading,
    encoder: str | None,
) -> None:
    """Print, as YAML, varied sentences from the top-scored essays of each content topic.

    SCORED are tables of essays, documents, folders or zips. The rubric is not changed.
    """
    from ruamel.yaml import YAML

    rubric = rubricate.read_rubric(rubric_path)
    essays = rubricate.read_essays(scored, rubric, **reading)
    with progress_bar() as progress:
        found = rubricate.suggest_references(essays, rubric, count, encoder=encoder, progress=progress)
    yaml = YAML(pure=True)
    yaml.width = sys.maxsize
    yaml.indent(sequence=4, offset=2)
    topics = [{"id": id, "references": [one.model_dump() for one in own]} for id, own in found.items()]
    yaml.dump({"topics": topics}, sys.stdout.buffer)
    say(f"Copy those that deserve full marks into {rubric_path}, with their `essay`. They are students' own words.")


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
