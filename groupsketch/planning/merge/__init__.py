"""Joining the story's motion with the user's own work."""
