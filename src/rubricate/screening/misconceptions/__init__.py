"""Sentences that state a misconception, or that negate or reverse a topic's claim."""

from rubricate.screening.misconceptions.differences import is_converse, may_be_true
from rubricate.screening.misconceptions.finding import SYNONYMOUS, WrongClaim, find_misconceptions, is_disowned

__all__ = ["SYNONYMOUS", "WrongClaim", "find_misconceptions", "is_converse", "is_disowned", "may_be_true"]
