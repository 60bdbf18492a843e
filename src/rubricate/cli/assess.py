"""`rubricate assess`"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

import rubricate
from rubricate.cli.console import progress_bar, say
from rubricate.cli.export import Exports, export_options
from rubricate.cli.options import (
    Reading,
    chosen_model,
    encoder_option,
    model_options,
    protect_inputs,
    reading_options,
)
from rubricate.cli.reader import announcing, reader_options
from rubricate.cli.startup import head_start
from rubricate.errors import ignore, warn
from rubricate.files import check_writable, keeping_locked_outputs
from rubricate.languages import counted
from rubricate.runtime import Progress

if TYPE_CHECKING:
    from rubricate.runs.checkpoint import Checkpoint
    from rubricate.runs.local import Dispatcher
    from rubricate.runs.parts import Part, Tally

PATH_OR_URL = click.Path(readable=False)  # a Path would fold the two slashes of a URL into one
FEWEST_RESUMED = 200  # essays; a smaller run is soon repeated


@click.command(short_help="Score essays and show the evidence.")
@click.argument("essays", nargs=-1, required=True, type=PATH_OR_URL)
@model_options
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH_OR_URL,
    multiple=True,
    metavar="OUT",
    help="A .html, .xlsx, .csv, .jsonl or .parquet file; may repeat. With none, JSON Lines go to standard output.",
)
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes, where a model can use several.  [default: all cores]",
)
@click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler, whose workers read ESSAYS and write OUT.")
@reading_options()
@encoder_option
@reader_options
@export_options
def assess(
    essays: tuple[str, ...],
    model_path: Path | None,
    rubric_path: Path | None,
    outputs: tuple[str, ...],
    workers: int | None,
    cluster: str | None,
    reading: Reading,
    encoder: str | None,
    reader: "rubricate.SecondReader | None",
    exports: Exports,
) -> None:
    """Score essays, and show the sentences that earned each score.

    ESSAYS are tables of essays, documents, folders or zips. If a large run is stopped, the same command resumes it.
    """
    head_start(model_path, encoder)
    from rubricate.cli.outputs import STANDARD_OUTPUT, check_suffixes, write_outputs
    from rubricate.formats.essays import count_essays
    from rubricate.formats.sources import essay_files
    from rubricate.runs.parts import SINKS, Tally

    sources = [Path(source) for source in essays]
    paths = [Path(output) for output in outputs] if outputs or exports.paths else [STANDARD_OUTPUT]
    files = [path for path in (*paths, *exports.paths) if path != STANDARD_OUTPUT]
    columns = {name: header for name, header in reading.items() if name != "scores"}
    check_suffixes(paths)
    if cluster and (
        reading["scores"] or workers or exports.paths or len(paths) > 1 or paths[0].suffix.lower() not in SINKS
    ):
        raise click.UsageError(
            "--cluster needs one -o, ending in .jsonl or .parquet, and takes no --scores, --workers or LMS options."
        )
    if reader and (cluster or workers):
        raise click.UsageError("--reader asks about one essay at a time, so it takes no --cluster or --workers.")
    inputs = sources if cluster else essay_files(sources)
    protect_inputs([*paths, *exports.at_risk], [*inputs, model_path, rubric_path, reading["scores"], exports.gradebook])
    exports.check(paths, sources)
    check_writable(*(path for path in paths if path != STANDARD_OUTPUT and not cluster))
    local = [] if cluster else sources
    with progress_bar() as progress:
        model = chosen_model(model_path, rubric_path, encoder, progress, ignore if reader else warn, local, **reading)
    if cluster:
        from rubricate import cluster as dask

        with dask.connect(cluster) as client, progress_bar() as progress:
            tally = dask.assess(client, essays, model, outputs[0], encoder=encoder, progress=progress, **columns)
        _summarize(tally, model)
        say(f"Wrote {outputs[0]}.")
        return
    tally, total = Tally(), count_essays(sources, **columns)
    # A run with a reader resumes from its replies, so an essay that the reader missed is asked about again.
    resumable = files if not reader and (total is None or total >= FEWEST_RESUMED) else []
    read = rubricate.iter_essays(sources, model.rubric, **reading)
    with keeping_locked_outputs(), _checkpoint(resumable, model, model_path) as checkpoint:
        with _started(model, reader, total, workers) as (dispatcher, progress):
            model = dispatcher.model
            parts = _watched(dispatcher.assess(read, checkpoint), tally, total or 0, progress, sources)
            kept = write_outputs(paths, parts, model, exports.consent, bool(exports.paths), checkpoint)
        _summarize(tally, model)
        if exports.paths:
            exports.write(kept, model.rubric)
    if written := [path for path in files if path.exists()]:  # a folder is not made where nobody gets a file
        say(f"Wrote {', '.join(map(str, written))}.")


@contextmanager
def _started(
    model: "rubricate.Model", reader: "rubricate.SecondReader | None", total: int | None, workers: int | None
) -> Iterator[tuple["Dispatcher", Progress]]:
    """Workers must start before the progress bar's thread does. A reader needs the bar, and has no workers."""
    from rubricate.runs.local import dispatcher_for

    if reader is None:
        with dispatcher_for(model, total, workers) as dispatcher, progress_bar() as progress:
            yield dispatcher, progress
        return
    essays = "each essay" if total is None else f"each of {counted(total, 'essay')}"
    say(f"The second reader needs one request for {essays}, unless its reply is already kept.")
    with progress_bar() as progress:
        asking = model.with_reader(reader, progress=announcing(reader, progress))
        with dispatcher_for(asking, total) as dispatcher:
            yield dispatcher, progress


@contextmanager
def _checkpoint(outputs: Sequence[Path], model: "rubricate.Model", file: Path | None) -> Iterator["Checkpoint | None"]:
    if not outputs:
        yield None
        return
    from rubricate.model.claims import is_checking
    from rubricate.runs.checkpoint import Checkpoint

    source = file.read_bytes() if file else model.rubric.model_dump_json()
    checkpoint = Checkpoint(outputs[0].absolute(), source, model.encoder.id, is_checking(model.stages))
    try:
        yield checkpoint
    except BaseException:
        checkpoint.remove_if_unused()
        raise
    checkpoint.remove()


def _watched(
    parts: Iterable["Part"], tally: "Tally", total: int, progress: Progress, sources: Iterable[Path]
) -> Iterator["Part"]:
    progress("Assessing essays", 0, total)
    for part in parts:
        tally.add(part.tally)
        progress("Assessing essays", tally.essays, total)
        yield part
    if not tally.essays:
        raise rubricate.InputError(f"There are no essays in {', '.join(map(str, sources))}. Check the file.")


def _summarize(tally: "Tally", model: "rubricate.Model") -> None:
    if tally.resumed:
        say(f"Resumed: {tally.resumed:,} were already done.")
    trouble = f" {tally.flagged:,} flagged, of which {tally.unscored:,} could not be scored:" if tally.flagged else ""
    say("\n  ".join([f"Assessed {counted(tally.essays, 'essay')}.{trouble}", *tally.named]))
    if tally.flagged > len(tally.named):
        say(f"  and {tally.flagged - len(tally.named):,} more: see the flags in the results.")
    if tally.overruled:
        say(f"Every output counts your own {counted(tally.overruled, 'score')} in place of the model's.")
    if model.provisional:
        say(f"Provisional, with no scores of yours behind them: {', '.join(model.provisional)}.")
