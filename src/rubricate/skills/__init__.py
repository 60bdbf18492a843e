"""Scoring the qualities of a whole text, from named measures."""
