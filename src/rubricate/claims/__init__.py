"""Whether a sentence asserts a topic's claim, and gets it right."""
