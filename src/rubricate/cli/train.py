"""`rubricate train`"""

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
from rubricate.content.methods import CHOICES, ContentSettings
from rubricate.files import keeping_locked_outputs
from rubricate.languages import counted

if TYPE_CHECKING:
    from rubricate.model import Model


@click.command(short_help="Learn from scored essays.")
@click.argument("scored", nargs=-1, type=PATH)
@rubric_option
@click.option("-o", "--output", type=PATH, required=True, metavar="MODEL", help="The model file to write.")
@reading_options()
@click.option("--content", default="default", metavar="METHOD", callback=known_method, help=CONTENT_HELP)
@knn_options
@click.option("--organization", default="default", metavar="METHOD", callback=known_method, help=ORGANIZATION_HELP)
@encoder_option
@reader_options
@click.option(
    "--fast", is_flag=True, help="For very large runs: no neural network when it assesses, and weaker evidence."
)
def train(
    scored: tuple[Path, ...],
    rubric_path: Path,
    output: Path,
    reading: Reading,
    background: tuple[Path, ...],
    **options: Any,
) -> None:
    """Learn from essays and their scores, and say how far to trust the result.

    SCORED are tables of essays, documents, folders or zips. Scores may have gaps, and essays with no scores help too.
    """
    from rubricate.formats.sources import essay_files

    check_outputs([output], [*essay_files([*scored, *background]), rubric_path, reading["scores"]])
    texts = read_background(background)
    with wrong_call():
        ContentSettings(options["content"], background=texts, **{name: options[name] for name in ("k", *CHOICES)})
    rubric = rubricate.read_rubric(rubric_path)
    essays = rubricate.read_essays(scored, rubric, **reading)
    if scored and not essays:
        raise rubricate.InputError(f"There are no essays in {', '.join(map(str, scored))}. Check the file.")
    with progress_bar() as progress:
        progress = announcing(options["reader"], progress)
        model = rubricate.train(essays, rubric, background=texts, progress=progress, **options)
    with keeping_locked_outputs():
        model.save(output)
    say(f"Read {counted(len(essays), 'essay')}, and wrote the model to {output}.")
    print_agreement(model)
    if model.reader_agreement:
        from rubricate.evaluation.tables import ON_READER, reader_table

        grid = reader_table(model.reader_agreement, {topic.id: topic.name for topic in model.rubric.criteria})
        say(f"\n{grid.caption}:")
        print_table(grid.header, grid.rows)
        say(ON_READER)


def print_agreement(model: "Model") -> None:
    from rubricate.grading.trust import written_qwk
    from rubricate.model.model import BY_HAND

    if not model.agreement:
        return
    say("\nHow well it agrees with you, on essays that it had not learned from:")
    rows = (
        (
            topic.name,
            topic.nature.label,
            str(found.scored),
            "-" if found.exact is None else f"{found.exact:.0%}",
            "-" if found.qwk is None else written_qwk(found.qwk),
            f"{found.verdict}. {found.advice}",
        )
        if (found := model.agreement.get(topic.id))
        else (topic.name, topic.nature.label, "-", "-", "-", BY_HAND)
        for topic in model.rubric.criteria
    )
    print_table(("Topic", "Kind", "Scored", "Same score", "QWK", "What to do"), rows)
    say("QWK is agreement beyond chance: 0 is guessing, 1 is perfect, and testing programs ask for 0.70.")
