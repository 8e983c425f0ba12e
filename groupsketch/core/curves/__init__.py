"""Curves as arrays: Béziers, affine maps, fitting, easing and gradients."""
