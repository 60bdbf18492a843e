"""Taking essays and score sheets in."""
