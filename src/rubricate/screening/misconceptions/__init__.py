"""Sentences that state a misconception, or that negate or reverse a topic's claim."""

from rubricate.screening.misconceptions.finding import WrongClaim, find_misconceptions

__all__ = ["WrongClaim", "find_misconceptions"]
