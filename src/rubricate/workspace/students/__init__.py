"""What students are given, and what their links open."""
