"""A rubric from any kind of file that holds one."""

from os import PathLike

from rubricate.rubric import Rubric


def read_rubric(path: str | PathLike[str]) -> Rubric:
    return Rubric.load(path)
