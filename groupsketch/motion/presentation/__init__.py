"""The bake's last passes: entrances and exits, draw-on, and the camera."""
