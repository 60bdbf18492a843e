"""How comments on passages are filed: under their column's key, with the sentences that they lie in."""

from collections.abc import Mapping
from typing import Any

from rubricate.errors import InputError
from rubricate.grading.marks import PassageComment
from rubricate.text.document import segment

MOST_COMMENTS = 150


def read_passages(filed: Mapping[str, Any], keys: Mapping[str, str]) -> dict[str, PassageComment]:
    """One whose column has left the rubric stays, as a comment on no column."""
    columns = {key: column for column, key in keys.items()}
    return {
        id: PassageComment(own["start"], own["end"], own["words"], columns.get(own["key"])) for id, own in filed.items()
    }


def file_passages(
    passages: Mapping[str, PassageComment], keys: Mapping[str, str], text: str, language: str
) -> dict[str, Any]:
    if len(passages) > MOST_COMMENTS or not all(0 <= own.start < own.end <= len(text) for own in passages.values()):
        raise InputError(f"Comments must lie inside the essay, and there may be at most {MOST_COMMENTS}.")
    sentences = [span for paragraph in segment(text, language) for span in paragraph] if passages else []
    return {
        id: {
            "start": own.start,
            "end": own.end,
            "words": own.words,
            "key": keys.get(own.column or "", ""),
            "sentences": [[span.start, span.end] for span in sentences if span.overlaps(own)],
        }
        for id, own in passages.items()
    }
