"""SVG as editors save it. `reader` states the normal form and lists the passes."""
