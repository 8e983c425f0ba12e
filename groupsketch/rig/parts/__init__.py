"""Cutting a figure into a trunk and limbs that can pass each other. `puppet` lists the passes."""
