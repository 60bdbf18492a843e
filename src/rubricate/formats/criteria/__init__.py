"""Topics from a teacher's grids: tables from any source, then each one's header, rows and weights."""
