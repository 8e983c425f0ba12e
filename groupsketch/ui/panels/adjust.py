"""Step 3 happens on the canvas, so its panel is a short guide to it."""

from groupsketch.ui.panels.heading import fixed_html, heading

# A title, the key that goes with it, and what to do.
_TIPS = (
    ("Move", "V", "Pick a moment on the timeline, then drag. Bend the path by its handle."),
    ("Group", "G", "Double-click an object or box in its strokes, then press Group."),
    ("Mend a group", "B", "Brush strokes into the chosen group, or out of it with Alt."),
    ("Act it out", "R", "Press Record and drag. Your timing becomes a few keys."),
    ("Bend limbs", "J", "Find or add limbs, then drag a tip, or let it walk, flap or swim."),
    ("Split a stroke", "C", "Cut with the knife where one stroke spans two things."),
    ("Play or pause", "Space", "Ctrl+Z undoes anything, suggestions and refinements too."),
)


def adjust_panel() -> None:
    heading("Adjust", "Work right on the canvas. It is saved in this browser as you go.")
    tips = "".join(f"<dt>{title}<kbd>{key}</kbd></dt><dd>{how}</dd>" for title, key, how in _TIPS)
    fixed_html(f"<dl>{tips}</dl>", "tips")
