"""Timings and quality measurements. Each module is a command."""
