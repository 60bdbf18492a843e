"""Assessing any number of essays: in batches, on every core, and without repeating finished work."""
