"""Cutting a drawing into pieces, and gathering them into objects."""
