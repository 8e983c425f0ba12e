"""SVG text and HTML labels as outlines."""
