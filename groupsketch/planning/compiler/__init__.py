"""From a story to keys."""
