"""The class list: who the students are, and which of their attempts counts."""
