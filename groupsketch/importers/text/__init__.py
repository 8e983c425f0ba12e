"""Words as outlines."""
