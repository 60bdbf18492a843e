"""`rubricate assess`"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import click

import rubricate
from rubricate.cli.console import counted, progress_bar, say
from rubricate.cli.export import Exports, export_options
from rubricate.cli.options import PATH, chosen_model, column_options, encoder_option, protect_inputs, scores_option
from rubricate.progress import Progress

if TYPE_CHECKING:
    from rubricate.result import Result

MOST_NAMED = 20


@click.command(short_help="Score essays and show the evidence.")
@click.argument("essays", nargs=-1, required=True, type=PATH)
@click.option("--model", "model_path", type=PATH, help="A model from `rubricate train`.")
@click.option("--rubric", "rubric_path", type=PATH, help="A rubric alone, for provisional scores.")
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    multiple=True,
    metavar="OUT",
    help="A .html, .xlsx, .csv or .jsonl file; may repeat. With no file to write, JSON Lines go to standard output.",
)
@scores_option
@column_options
@encoder_option
@export_options
def assess(
    essays: tuple[Path, ...],
    model_path: Path | None,
    rubric_path: Path | None,
    outputs: tuple[Path, ...],
    scores: Path | None,
    id_column: str | None,
    text_column: str | None,
    encoder: str | None,
    exports: Exports,
) -> None:
    """Score essays, and show the sentences that earned each score.

    ESSAYS are tables of essays, text files or folders.
    """
    from rubricate.cli.outputs import STANDARD_OUTPUT, check_suffixes, write_outputs
    from rubricate.formats import count_essays, essay_files

    outputs = outputs if outputs or exports.paths else (STANDARD_OUTPUT,)
    check_suffixes(outputs)
    protect_inputs(
        [*outputs, *exports.at_risk], [*essay_files(essays), model_path, rubric_path, scores, exports.gradebook]
    )
    exports.check(outputs)
    tally = Tally()
    with progress_bar() as progress:
        model = chosen_model(model_path, rubric_path, encoder, progress)
        results = model.stream(
            rubricate.iter_essays(essays, model.rubric, scores=scores, id_column=id_column, text_column=text_column)
        )
        watched = tally.watch(
            results, count_essays(essays, id_column=id_column, text_column=text_column) or 0, progress, essays
        )
        kept = write_outputs(outputs, watched, model, keep=bool(exports.paths))
    tally.summarize()
    if model.provisional:
        say(f"Provisional, from the rubric's wording alone: {', '.join(model.provisional)}.")
    exports.write(kept, model.rubric)
    if written := [str(path) for path in (*outputs, *exports.paths) if path != STANDARD_OUTPUT]:
        say(f"Wrote {', '.join(written)}.")


@dataclass
class Tally:
    essays: int = 0
    flagged: int = 0
    unscored: int = 0
    named: list[str] = field(default_factory=list)

    def watch(
        self, results: Iterable["Result"], total: int, progress: Progress, sources: Iterable[Path]
    ) -> Iterator["Result"]:
        progress("Assessing essays", 0, total)
        for result in results:
            self.essays += 1
            self.flagged += bool(result.flags)
            self.unscored += not result.sentences
            if result.flags and len(self.named) < MOST_NAMED:
                self.named.append(f"  {result.id}: {result.flags[0].message}")
            progress("Assessing essays", self.essays, total)
            yield result
        if not self.essays:
            raise rubricate.InputError(f"There are no essays in {', '.join(map(str, sources))}. Check the file.")

    def summarize(self) -> None:
        trouble = f" {self.flagged:,} flagged, of which {self.unscored:,} could not be scored:" if self.flagged else ""
        say("\n".join([f"Assessed {counted(self.essays, 'essay')}.{trouble}", *self.named]))
        if self.flagged > len(self.named):
            say(f"  and {self.flagged - len(self.named):,} more: see the flags in the results.")
