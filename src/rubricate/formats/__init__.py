"""Essays and scores from files, and results to files. This imports nothing, so a reader's process starts quickly."""
