"""The teacher's marks, and the model's suggestions beside them."""
