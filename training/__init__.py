"""Trains the joint detector on random creatures: `python -m training`."""
