"""The default method for topics that ask for a part of an argument."""
