"""Pose estimation: from a picture to maps of joints and bones, and from those to a body."""
