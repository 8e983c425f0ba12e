"""The built-in planner: from an English sentence to a plan, with no language model."""
