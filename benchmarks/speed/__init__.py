"""Time every feature through every way in, on essays of each number and length."""
