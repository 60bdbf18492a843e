"""Which score counts, what the total is, and whether it may reach a student or a gradebook."""
