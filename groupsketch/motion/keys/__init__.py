"""Keyframes: interpolation, and reducing a dense path to a few keys."""
