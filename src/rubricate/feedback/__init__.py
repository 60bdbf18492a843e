"""From scores and structure to words for the reader."""
