"""Slips in spelling, capitals, punctuation, grammar and sentence boundaries, and their corrections."""

from rubricate.proofreading.checker import checked_kinds, proofread
from rubricate.proofreading.dictionary import commonness, is_word

__all__ = ["checked_kinds", "commonness", "is_word", "proofread"]
