"""Moves and secondary motion, as an additive layer over the keys."""
