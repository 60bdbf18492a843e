"""Pointing to an essay without keeping it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Mention:
    """`number` is the essay's place in the class, from 1: ids can repeat."""

    number: int
    name: str


@dataclass(frozen=True, slots=True)
class Quotation:
    essay: Mention
    text: str
