"""Arguments and checks that several commands share."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import click

import rubricate
from rubricate.cli.console import say
from rubricate.cli.startup import defer_unused
from rubricate.cli.wording import FIXES
from rubricate.content.methods import CHOICES, ContentSettings
from rubricate.errors import Notify, Problem, ignore
from rubricate.files import check_writable
from rubricate.methods import find_method
from rubricate.runtime import Progress

Command = TypeVar("Command", bound=Callable[..., object])

FIRST_FEW = 9  # essays that show a class's language
PATH = click.Path(path_type=Path, readable=False)  # the readers say what is wrong with a path, with status 1

encoder_option = click.option(
    "--encoder",
    metavar="NAME|FOLDER|none",
    help="The sentence encoder: OWNER/NAME[@REVISION] on Hugging Face, a folder, or `none` for n-grams alone.",
)
RUBRIC_HELP = "The rubric: a table in DOCX or ODT, a spreadsheet, Canvas's rubric CSV, YAML or JSON."
rubric_option = click.option("--rubric", "rubric_path", type=PATH, required=True, help=RUBRIC_HELP)
Reading = Mapping[str, Any]


def model_options(command: Command) -> Command:
    """Adds model_path and rubric_path, for `chosen_model`."""
    model = click.option("--model", "model_path", type=PATH, help="A model from `rubricate train`.")
    rubric = click.option("--rubric", "rubric_path", type=PATH, help="A rubric alone, for provisional scores.")
    return model(rubric(command))


def reading_options(*, scores: bool = True) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Hands the command one argument, `reading`, with the keywords for `read_essays`."""
    options = {
        "text_column": click.option("--text-column", metavar="HEADER", help="A table's column of essays, likewise."),
        "id_column": click.option(
            "--id-column", metavar="HEADER", help="A table's column of ids. Its first words are enough."
        ),
    }
    if scores:
        options["scores"] = click.option(
            "--scores", type=PATH, metavar="SHEET", help="A score sheet to join to the essays by id."
        )

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def gathered(**given: Any) -> None:
            command(reading={name: given.pop(name) for name in options}, **given)

        for option in options.values():
            option(gathered)
        return gathered

    return decorate


def _choice(flag: str, setting: str, help: str) -> Callable[[Command], Command]:
    choices, default = click.Choice(CHOICES[setting]), getattr(ContentSettings, setting)
    return click.option(flag, type=choices, default=default, show_default=True, help=help)


space_option = _choice("--space", "space", "Where the knn methods look for neighbours.")
k_option = click.option("--k", type=click.IntRange(min=1), help="How many neighbours. Without it, training chooses.")
aggregate_option = _choice("--aggregate", "aggregate", "How sentences make an essay's score.")
references_option = _choice("--references", "references", "Which reference sentences knn-manual learns from.")
background_option = click.option(
    "--background", type=PATH, multiple=True, help="Texts to fit lsa on: a table, a text file or a folder; may repeat."
)


def knn_options(command: Command) -> Command:
    """Adds space, k, aggregate, references and background."""
    return space_option(k_option(aggregate_option(references_option(background_option(command)))))


def read_background(paths: Sequence[Path]) -> tuple[str, ...]:
    if not (texts := tuple(essay.text for essay in rubricate.read_essays(paths))) and paths:
        raise rubricate.InputError(f"There are no texts in {', '.join(map(str, paths))}. Check the file.")
    return texts


@contextmanager
def wrong_call() -> Iterator[None]:
    """Options that do not go together are a wrong call, and not bad input."""
    try:
        yield
    except rubricate.InputError as error:
        raise click.UsageError(error.worded(FIXES)) from error


CONTENT_HELP = "default, or one of Hellman et al.'s: knn-mil, knn-manual, knn-annotation, olr."
ORGANIZATION_HELP = "default, or one of Persing et al.'s: avg, hp, hs, rl, rs, ra, rls, rla, rsa, rlsa."


def known_method(context: click.Context, option: click.Parameter, name: str) -> str:
    """The option's name is the kind of topic."""
    defer_unused()
    with wrong_call():
        find_method(str(option.name), name)
    return name


def _say_cause(problem: Problem) -> None:
    """For a command that lacks the options that would mend it."""
    say(f"Warning: {problem.cause}")


def chosen_model(
    model: Path | None,
    rubric: Path | None,
    encoder: str | None,
    progress: Progress,
    notify: Notify = _say_cause,
    essays: Sequence[Path] = (),
    **reading: Any,
) -> "rubricate.Model":
    """The model that --model names, or a provisional one from --rubric, in the essays' language if that names none."""
    if model and rubric:
        inside, given = (
            {topic.id for topic in read.topics}
            for read in (rubricate.load(model, encoder=encoder, notify=ignore).rubric, rubricate.read_rubric(rubric))
        )
        only = [(model, inside - given), (rubric, given - inside)]
        raise click.UsageError(
            "Give --model or --rubric, not both: a model carries the rubric that it was trained with. "
            + "".join(f"Only {path} has {', '.join(sorted(ids))}. " for path, ids in only if ids)
            + "To use a changed rubric, train again."
        )
    if model:
        return rubricate.load(model, encoder=encoder, progress=progress, notify=notify)
    if rubric:
        read = rubricate.read_rubric(rubric)
        if "language" not in read.model_fields_set:
            read = _in_language_of(essays, read, reading, notify)
        return rubricate.train([], read, encoder=encoder, progress=progress)
    raise click.UsageError("Give --model for a trained model, or --rubric for provisional scores.")


def _in_language_of(
    sources: Sequence[Path], rubric: "rubricate.Rubric", reading: Reading, notify: Notify
) -> "rubricate.Rubric":
    from rubricate.model.language import in_class_language

    stored, texts = [path for path in sources if path.is_file() or path.is_dir()], []  # a pipe can be read only once
    with suppress(rubricate.InputError):  # reading them all will say what is wrong
        texts = [own.text for own in islice(rubricate.iter_essays(stored, rubric, notify=ignore, **reading), FIRST_FEW)]
    return in_class_language(rubric, list(filter(None, texts)), notify)


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path | None]) -> None:
    """Before any work is done."""
    protect_inputs(outputs, inputs)
    check_writable(*outputs)


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    existing = [output for output in outputs if os.path.exists(output)]  # noqa: PTH110 (never raises)
    for given in inputs if existing else ():
        for output in existing:
            if given and given.exists() and output.samefile(given):
                raise click.UsageError(f"{output} is one of the inputs, and would be lost. Give -o another name.")
