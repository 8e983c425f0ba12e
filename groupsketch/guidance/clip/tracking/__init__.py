"""Following the things in a clip from frame to frame, in colour."""
