"""Topics from a table with a row for each: in named columns, in a grid of levels, or as Canvas writes them."""

from rubricate.formats.criteria.header import is_header
from rubricate.formats.criteria.topics import read_topics

__all__ = ["is_header", "read_topics"]
