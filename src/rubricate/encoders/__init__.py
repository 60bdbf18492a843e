"""Sentences and words as vectors: where an encoder comes from, how it is run, and what is kept of its work."""
