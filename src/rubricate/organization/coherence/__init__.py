"""The default organization scorer: a regression on how the essay is written, less a penalty for disorder."""
