"""Animate a drawing of several things."""
