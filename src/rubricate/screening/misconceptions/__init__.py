"""Sentences that state a misconception, or that negate or reverse a topic's claim."""

from rubricate.screening.misconceptions.finding import SYNONYMOUS, WrongClaim, find_misconceptions

__all__ = ["SYNONYMOUS", "WrongClaim", "find_misconceptions"]
