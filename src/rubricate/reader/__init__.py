"""A second reader: a language model on the user's own server, held to the teacher's scores.

Nothing here is imported unless a reader is set up, or a model that learned with one is opened. The one exception
is the cache, since deleting an essay erases the replies of any earlier reader.
"""
