"""Guidance from a clip of the drawing."""
