"""From a project's keys, limbs and behaviours to an Animation. `bake` is the way in."""
