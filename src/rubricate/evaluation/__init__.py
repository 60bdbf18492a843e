"""Whether scores can be trusted: agreement, fairness, and methods side by side."""
