"""The teacher's pages, apart from reviewing."""
