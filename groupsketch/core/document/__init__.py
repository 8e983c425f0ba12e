"""What a project is made of: shapes, groups, skeletons, moves, the story and the camera."""
