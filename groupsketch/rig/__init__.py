"""A figure as something that bends: its skeleton, parts, skinning and inverse kinematics."""
