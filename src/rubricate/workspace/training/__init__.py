"""The background work: learning from the marks, and renewing the suggestions."""
