"""Joining a new plan with the last one and with the user's own work."""
