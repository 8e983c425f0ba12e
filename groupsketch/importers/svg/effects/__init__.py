"""Clips, masks, filters and opacity, worked into the shapes."""
