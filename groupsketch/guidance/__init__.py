"""What tells refinement where to go: a text-to-video model, or a clip."""
