"""The steps in the side panel. Each builds its controls and wires them to the workflow."""
