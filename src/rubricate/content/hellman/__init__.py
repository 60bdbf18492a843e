"""The methods of Hellman et al. 2020: nearest-neighbour multiple-instance learning, and its baselines."""
