"""Sentences that earn nothing, whatever a scorer makes of them: gaming, and misconceptions."""
