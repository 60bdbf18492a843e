"""Which score counts, how far the model can be trusted, and what may reach a student or a gradebook."""
