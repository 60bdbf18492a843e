"""What teachers keep and do: accounts, assignments, scores and background work, in a database."""
