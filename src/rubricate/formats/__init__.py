"""Essays and scores from files, and results to files."""

from rubricate.formats.essays import count_essays, iter_essays, read_essays
from rubricate.formats.results import CsvWriter, JsonLinesWriter
from rubricate.formats.rubrics import read_rubric
from rubricate.formats.sources import essay_files

__all__ = [
    "CsvWriter",
    "JsonLinesWriter",
    "count_essays",
    "essay_files",
    "iter_essays",
    "read_essays",
    "read_rubric",
]
