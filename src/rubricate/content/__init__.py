"""Scoring a rubric's topics, and finding the sentences that earn the scores."""
