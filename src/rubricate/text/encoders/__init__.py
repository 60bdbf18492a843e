"""The parts of a sentence encoder: its files, its tokenizer and the two ways to run its network."""
