"""Stage 2: the Group-based Displacement Network and the loop that trains it."""
