"""Sentences that state a misconception, or that negate or reverse a topic's claim."""

from rubricate.screening.misconceptions.finding import Slip, find_misconceptions

__all__ = ["Slip", "find_misconceptions"]
