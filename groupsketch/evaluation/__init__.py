"""Scoring animations: the paper's two metrics, and measures that can see motion."""
