"""Pictures of drawings as strokes and fills. `tracer` lists the passes."""
