"""The command line. Each command imports the library only when it runs, so that --help answers at once."""

import click

from rubricate.cli.admin import admin, backup, cache, restore
from rubricate.cli.agreement import agreement
from rubricate.cli.assess import assess
from rubricate.cli.compare import compare
from rubricate.cli.console import Commands
from rubricate.cli.evaluate import evaluate
from rubricate.cli.lti import lti
from rubricate.cli.serve import serve
from rubricate.cli.start import demo, init
from rubricate.cli.suggest import neighbours, references, suggest
from rubricate.cli.train import train


@click.group(
    cls=Commands,
    commands=[
        demo,
        init,
        serve,
        suggest,
        train,
        assess,
        compare,
        evaluate,
        agreement,
        references,
        neighbours,
        admin,
        lti,
        backup,
        restore,
        cache,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="rubricate")
def main() -> None:
    """Score essays against a rubric, and show the sentences that earned each score.

    New here? Run `rubricate demo`.
    """
