"""Step 3 happens on the canvas, so its panel is a short guide to it."""

from groupsketch.ui.panels.heading import fixed_html, heading

_TIPS = {
    "Group": "Double-click an object, or draw a box around it, and press Group.",
    "Move": "Pick a moment on the timeline and drag the group. That sets a key.",
    "Act it out": "Press Record and drag while it plays.",
    "Bring it to life": "Give a group a behaviour, such as walk or flap, or drag a limb by its tip.",
    "Shape the path": "Bend the dotted line, and choose how each key eases.",
}


def adjust_panel() -> None:
    heading("Adjust", "Everything on the canvas can be changed, and undone.")
    tips = "".join(f"<dt>{title}</dt><dd>{text}</dd>" for title, text in _TIPS.items())
    fixed_html(f"<dl>{tips}</dl>", "tips")
